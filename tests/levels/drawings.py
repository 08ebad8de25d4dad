"""Mazes as a child draws them, and as a phone photographs the sheet. All are seeded."""

import io
import math
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

GREEN, RED = (34, 177, 76), (237, 28, 36)
MARGIN = 90  # pixels


def sheet(size, rulings=None, pitch=40):
    image = Image.new("RGB", size, (245, 242, 232) if rulings else "white")
    for at in range(MARGIN % pitch, max(size), pitch) if rulings else ():
        ImageDraw.Draw(image).line((at, 0, at, size[1]), rulings)
        ImageDraw.Draw(image).line((0, at, size[0], at), rulings)
    return image


def stroke(image, start, end, chance, wobble, pen, width):
    steps = max(round(math.dist(start, end) / 20), 1)
    points = np.linspace(start, end, steps + 1)
    shaky = [tuple(at + chance.gauss(0, wobble) for at in point) for point in points]
    ImageDraw.Draw(image).line(shaky, pen, width, "curve")


def dot(image, centre, colour, radius=14):
    x, y = centre
    ImageDraw.Draw(image).ellipse((x - radius, y - radius, x + radius, y + radius), colour)


def freehand(rows, seed=0, wobble=1.0, pen="black", width=4, rulings=None, uneven=0.0, cell=80):
    """Thin walls. The cells' sizes vary by the share `uneven`. S, G and X become dots."""
    chance = random.Random(seed)
    xs, ys = (
        MARGIN + np.cumsum([0, *np.repeat(
            [cell / 2 * (1 + chance.uniform(-uneven, uneven)) for _ in range(side // 2)], 2
        )])
        for side in (len(rows[0]), len(rows))
    )  # fmt: skip
    image = sheet((int(xs[-1]) + MARGIN, int(ys[-1]) + MARGIN), rulings)
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            if tile == "#" and (x + y) % 2:
                ends = (xs[x - x % 2], ys[y - y % 2]), (xs[x + x % 2], ys[y + y % 2])
                stroke(image, *ends, chance, wobble, pen, width)
            elif tile in "SGX":
                centre = xs[x] + chance.uniform(-6, 6), ys[y] + chance.uniform(-6, 6)
                dot(image, centre, {"S": GREEN, "G": RED, "X": "darkorange"}[tile], cell // 7)
    return image


def coloured_in(rows, seed=0, pen=(50, 50, 60), rulings=(180, 205, 230), square=40):
    """Each wall is a square of the paper, scribbled over with a crayon."""
    chance = random.Random(seed)
    size = [2 * MARGIN + square * side for side in (len(rows[0]), len(rows))]
    image = sheet(tuple(size), rulings, square)
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            left, top = MARGIN + square * x, MARGIN + square * y
            colour = {"#": pen, "S": GREEN, "G": RED}.get(tile)
            for down in range(3, square, 5) if colour else ():
                ends = (left + 1, top + down), (left + square - 1, top + down)
                stroke(image, *ends, chance, 1.0, colour, 5)
    return image


def photo(image, seed=0, degrees=4.0, aslant=0.03, table=(110, 80, 50), zoom=1.5):
    """A JPEG of the sheet on a table, shaded, stored on its side with an orientation tag."""
    chance = np.random.default_rng(seed)
    turned = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=table)
    width, height = turned.size
    wider = aslant * width
    corners = (-wider, 0, 0, height, width, height, width + wider, 0)
    size = round(zoom * width), round(zoom * height)
    seen = turned.transform(size, Image.Transform.QUAD, corners, 2, fillcolor=table)
    y, x = np.ogrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j]
    light = 0.95 - chance.uniform(0.1, 0.3) * x - chance.uniform(0, 0.2) * y**2
    pixels = np.asarray(seen.filter(ImageFilter.GaussianBlur(zoom / 2))) * light[..., None]
    pixels = pixels * (1, 0.95, 0.85) + chance.normal(0, 3, (*light.shape, 1))
    stored = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).rotate(90, expand=True)
    tags = Image.Exif()
    tags[0x0112] = 6  # turn it clockwise to view it
    stored.save(file := io.BytesIO(), "JPEG", quality=80, exif=tags)
    return file.getvalue()
