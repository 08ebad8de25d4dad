"""Mazes for the tests, and the ways in which other programs would write them.

A maze here is rows of `#` and `.` with cells at odd places, as `--corridor 1` gives them.
"""

from hypothesis import strategies as st
from PIL import Image, ImageDraw

from pimaze.levels.generate import NARROW_CORRIDORS, generate

SMALL = (
    "#########",
    "#...#...#",
    "###.#.#.#",
    "#...#.#.#",
    "#.###.#.#",
    "#.....#.#",
    "#########",
)
FIVE_BY_FIVE = (
    "###########",
    "#S......#X#",
    "#######.#.#",
    "#.........#",
    "#.#########",
    "#.#X..#...#",
    "#.###.#.#.#",
    "#.......#.#",
    "#.#######.#",
    "#......X#G#",
    "###########",
)
# By the arms up, right, down and left as bits.
LIGHT = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
HEAVY = " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"
DOUBLE = " ║═╚║║╔╠═╝═╩╗╣╦╬"


def walls(rows):
    return tuple("".join(c if c == "#" else "." for c in row) for row in rows)


def cell_maze(columns, rows, seed):
    return walls(generate((2 * columns + 1, 2 * rows + 1), seed, NARROW_CORRIDORS + 1).rows)


MAZES = st.builds(cell_maze, st.integers(6, 12), st.integers(6, 12), st.integers(0, 10**6))


def put(rows, **places):
    """put(rows, S=(1, 1)); `_` puts floor, and several places may be given in a list."""
    grid = [list(row) for row in rows]
    for tile, where in places.items():
        for x, y in where if isinstance(where, list) else [where]:
            grid[y][x] = tile.replace("_", ".")
    return tuple(map("".join, grid))


def corner_to_corner(rows):
    return put(rows, S=(1, 1), G=(len(rows[0]) - 2, len(rows) - 2))


def route(rows, blocked="#"):
    """The tiles of the shortest way from S to G, or None."""
    tiles = {(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row)}
    ways = [[place] for place, c in tiles.items() if c == "S"]
    seen = {way[0] for way in ways}
    for way in ways:
        x, y = way[-1]
        if tiles[x, y] == "G":
            return way
        for step in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if step not in seen and tiles.get(step, "#") not in blocked:
                seen.add(step)
                ways.append([*way, step])
    return None


def posts(rows, width=3, post="+", level="-", upright="|"):
    def draw(x, y, tile):
        if x % 2:
            return level * width if tile == "#" else tile.strip(".").center(width)
        return post if y % 2 == 0 else upright if tile == "#" else tile.replace(".", " ")

    return _drawn(rows, draw)


def boxes(rows, pieces=LIGHT, width=1, compact=False):
    def wall(x, y):
        return 0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x] == "#"

    def draw(x, y, tile):
        arms = wall(x, y - 1) + 2 * wall(x + 1, y) + 4 * wall(x, y + 1) + 8 * wall(x - 1, y)
        size = width if x % 2 else 1
        return pieces[arms] * size if tile == "#" else tile.strip(".").center(size)

    return "".join(_drawn(rows, draw).splitlines(True)[:: 2 if compact else 1])


def underscores(rows, width=1):
    lines = []
    for y in range(0, len(rows), 2):
        bars = ["|" if y and tile == "#" else " " for tile in rows[y - 1][::2]]
        floors = [("_" if tile == "#" else " ") * width for tile in rows[y][1::2]] + [""]
        lines.append("".join(bar + floor for bar, floor in zip(bars, floors, strict=True)))
    return "\n".join(lines) + "\n"


def blocks(rows, wall="#", floor=" ", between="", **others):
    tiles = {"#": wall, ".": floor, **others}
    lines = [between.join(tiles.get(c, c.ljust(len(floor))) for c in row) for row in rows]
    return "\n".join(lines) + "\n"


def half_blocks(rows):
    pairs = zip(rows[::2], (*rows[1::2], "." * len(rows[0])), strict=True)
    return "".join(
        "".join(" ▀▄█"[(a == "#") + 2 * (b == "#")] for a, b in zip(*pair, strict=True)) + "\n"
        for pair in pairs
    )


def ruled(image, pitch, colour):
    draw = ImageDraw.Draw(image)
    for n in range(0, max(image.size), pitch):
        draw.line((n, 0, n, image.height), colour)
        draw.line((0, n, image.width, n), colour)
    return image


def pixel_art(rows, scale=1, wall="black", floor="white", margin=0, **others):
    size = len(rows[0]) * scale + 2 * margin, len(rows) * scale + 2 * margin
    image = Image.new("RGBA", size, floor)
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            left, top = margin + x * scale, margin + y * scale
            colour = {"#": wall, **others}.get(tile, floor)
            image.paste(colour, (left, top, left + scale, top + scale))
    return image


def line_drawing(rows, pitch=16, line=2, wall="black", floor="white", margin=0, trail=None):
    """`trail` is the colour in which the way from S to G is drawn."""
    size = [side // 2 * pitch + line + 2 * margin for side in (len(rows[0]), len(rows))]
    image = Image.new("RGBA", size, floor)
    draw = ImageDraw.Draw(image)

    def stroke(a, b, colour):
        (left, top), (right, bottom) = (
            [margin + n * pitch // 2 for n in end] for end in sorted((a, b))
        )
        draw.rectangle((left, top, right + line - 1, bottom + line - 1), colour)

    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            if tile == "#" and (x + y) % 2:
                stroke((x - x % 2, y - y % 2), (x + x % 2, y + y % 2), wall)
    way = route(rows) if trail else []
    for step in range(1, len(way)):
        stroke(way[step - 1], way[step], trail)
    return image


def _drawn(rows, draw):
    lines = ["".join(draw(x, y, c) for x, c in enumerate(row)) for y, row in enumerate(rows)]
    return "\n".join(lines) + "\n"
