"""Photos with a real camera's quirks become the maze that was drawn, or are refused with why."""

import io
import math
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from pimaze.errors import InputError
from pimaze.importing.pixels import is_photo
from pimaze.importing.shapes import regions
from tests.levels import mazes
from tests.levels.drawings import GREEN, MARGIN, RED, dot, freehand, photo, sheet
from tests.levels.mazes import FIVE_BY_FIVE, put, route
from tests.support import pimaze

MAZE = tuple(row.replace("X", ".") for row in FIVE_BY_FIVE)
BARE = mazes.walls(MAZE)
OPEN = put(BARE, _=[(1, 0), (9, 10)])
DESK = (30, 22, 20)


def at(x, y):
    """The pixel of a tile in a `freehand` drawing."""
    return MARGIN + 40 * x, MARGIN + 40 * y


def with_line(image, start, end, pen, width=4):
    ImageDraw.Draw(image).line((*at(*start), *at(*end)), pen, width)
    return image


def with_dots(image, *dots):
    for tile, colour in dots:
        dot(image, at(*tile), colour)
    return image


def on_a_desk(image, clutter):
    desk = ImageOps.expand(image, 130, DESK)
    for box in clutter:
        ImageDraw.Draw(desk).rectangle(box, "white")
    return photo(desk, table=DESK, zoom=1)


def aslant(image):
    """In true perspective, with the far edge at two thirds of the near one's width."""
    side = image.width
    view = 1.5, 0.25, -0.25 * side, 0, 1.5, 0, 0, 0.5 / side
    return image.transform(image.size, Image.Transform.PERSPECTIVE, view, 2, fillcolor=DESK)


def bowed(image):
    pixels = np.asarray(image)
    lifts = 25 * np.sin(np.linspace(0, math.pi, image.width))
    rows = (np.arange(image.height)[:, None] + lifts).astype(int).clip(0, image.height - 1)
    return Image.fromarray(pixels[rows, np.arange(image.width)])


def bold_border():
    image = freehand(MAZE, pen=(165, 165, 165), width=3)
    ImageDraw.Draw(image).rectangle((*at(-0.1, -0.1), *at(10.1, 10.1)), outline="black", width=8)
    return image


def with_word():
    image = freehand(MAZE)
    ImageDraw.Draw(image).text(at(7, 3), "END", "black", anchor="mm", font_size=32, stroke_width=1)
    return image


def light_walls(width):
    """Broad white walls on a grey floor, as of a maze that was built."""
    shade = np.asarray(freehand(BARE, wobble=0, width=width))
    image = Image.fromarray(np.where(shade < 128, 240, 90).astype(np.uint8))
    return with_dots(image, ((1, 1), GREEN), ((9, 9), RED))


def solved(way, pen, width):
    image = freehand(BARE)
    ImageDraw.Draw(image).line([at(*tile) for tile in way], pen, width)
    return photo(with_dots(image, ((1, 1), GREEN), ((9, 9), RED)), zoom=1)


def careless(way):
    """The way, with a swerve into a wall above it."""
    n, x, y = [(n, x, y) for n, (x, y) in enumerate(way) if x % 2 == 0 and y > 1][2]
    return [*way[:n], (x, y - 1), *way[n + 1 :]]


def by_eye(pen=None):
    """Two shelves on no grid, and perhaps a line from dot to dot that touches the first."""
    image = sheet((580, 580))
    ImageDraw.Draw(image).rectangle((*at(0, 0), *at(10, 10)), outline="black", width=4)
    with_line(with_line(image, (0, 2.6), (7, 3.6), "black"), (10, 7.4), (3, 6.4), "black")
    way = (1, 1), (3, 1.5), (4, 3.2), (5, 1.6), (8.5, 2), (8.5, 5.4), (1.5, 4.8), (1.5, 8.5), (9, 9)
    if pen:
        ImageDraw.Draw(image).line([at(*tile) for tile in way], pen, 4)
    return photo(with_dots(image, ((1, 1), GREEN), ((9, 9), RED)), zoom=1)


QUIRKS = {
    "solved-in-pencil": lambda: solved(route(MAZE)[2:-2], "grey", 4),
    "solved-from-dot-to-dot": lambda: solved(route(MAZE), "darkviolet", 7),
    "pencil-touches-a-wall": lambda: solved(careless(route(MAZE)), "grey", 4),
    "own-pen-touches-a-wall": lambda: solved(careless(route(MAZE))[2:-2], "black", 4),
    "word": lambda: photo(with_word(), zoom=1),
    "light-walls": lambda: photo(light_walls(16), zoom=1),
    "thick-light-walls": lambda: photo(light_walls(30), zoom=1),
    "pen-beside": lambda: photo(with_line(freehand(MAZE), (10.7, 2), (11.2, 11), "black", 16)),
    "keyboard": lambda: on_a_desk(freehand(MAZE), [(x, 9, x + 50, 70) for x in range(0, 800, 60)]),
    "aslant": lambda: photo(aslant(freehand(MAZE)), zoom=1),
    "turned": lambda: photo(freehand(MAZE, wobble=0), degrees=25, zoom=1),
    "bowed": lambda: photo(bowed(freehand(MAZE)), zoom=1),
    "bold-border": lambda: photo(bold_border(), zoom=1),
    "dry-pen": lambda: photo(with_line(freehand(MAZE, wobble=0), (4, 4), (7, 4), "#aaa", 6)),
    "pale-and-dark-marks": lambda: photo(
        with_dots(freehand(BARE), ((1, 1), (175, 215, 165)), ((9, 9), (110, 20, 20))), zoom=1
    ),
    "colour-outside": lambda: photo(
        with_dots(freehand(MAZE), ((3, 11.2), "orange"), ((7, 11.2), "orange")), zoom=1
    ),
}


def some_slow(kinds, quick):
    return [pytest.param(kind, marks=[] if kind in quick else pytest.mark.slow) for kind in kinds]


@pytest.mark.parametrize("kind", some_slow(QUIRKS, ("keyboard", "pencil-touches-a-wall")))
def test_a_photo_is_read_exactly(imported, kind):
    assert imported(QUIRKS[kind]()) == MAZE


@pytest.mark.slow
def test_a_trail_in_another_pen_is_left_out_where_there_is_no_grid(imported):
    rows = imported(by_eye("darkgreen"))
    walls = np.array([[tile == "#" for tile in row] for row in rows])
    assert regions(walls, True).max() == 1
    assert np.abs(np.diff([x for x, _ in route(rows)])).sum() > len(rows[0])  # round both shelves
    assert len(rows) <= len(imported(by_eye())) + 1  # no corridor is split along its length


@pytest.mark.slow
def test_a_label_beside_the_sheet_is_no_wall(imported):
    label = [(x, 722, x + 6, 750) for x in range(330, 620, 16)]
    assert imported(on_a_desk(freehand(OPEN), label)) == put(OPEN, S=(1, 1), G=(9, 9))


@pytest.mark.slow
def test_a_round_maze_with_one_opening_has_its_goal_in_the_middle(imported):
    image = sheet((600, 600))
    for ring, gap in enumerate((270, 90, 270)):
        edge = 60 + 80 * ring
        box, half = (edge, edge, 600 - edge, 600 - edge), 2000 / (300 - edge)
        ImageDraw.Draw(image).arc(box, gap + half, gap - half, "black", 5)
    way = np.array(route(rows := imported(photo(image, zoom=1)))) / (len(rows[0]), len(rows))
    ends = sorted((way[0], way[-1]), key=lambda end: end[1])
    assert ends[0][1] < 0.2 and abs(ends[1] - 0.5).max() < 0.1
    assert way[:, 1].max() > 0.7  # through the middle ring's gap, at the bottom


@pytest.mark.slow
def test_a_ring_between_two_others_is_no_trail(imported):
    pen = ImageDraw.Draw(image := sheet((700, 700)))
    for edge, gap in (80, 82), (170, 528), (260, 262):
        pen.rectangle((edge, edge, 700 - edge, 700 - edge), outline="black", width=5)
        pen.line((315, gap, 385, gap), "white", 9)
    rows = imported(photo(image, zoom=1))
    assert max(y for _, y in route(rows)) > 0.75 * len(rows)  # round to the gap at the bottom


@pytest.mark.slow
def test_porches_open_no_way_round_the_outside(imported):
    image = ImageOps.expand(freehand(put(MAZE, _=[(1, 0), (9, 10)])), 80, "white")
    for x, y, length in (2, 2, -3), (4, 2, -3), (10, 12, 3), (12, 12, 3):
        with_line(image, (x, y), (x, y + length), "black")
    rows = imported(photo(image, zoom=1))
    walls = np.array([[tile == "#" for tile in row] for row in rows])
    assert regions(np.pad(walls, 1, constant_values=True), True).max() == 1  # one way only
    assert np.abs(np.diff([x for x, _ in route(rows)])).sum() > 1.8 * len(rows[0])


@pytest.mark.slow
def test_walls_that_run_off_the_picture_still_count(imported):
    image = sheet((600, 450))
    for line in (200, 0, 200, 330), (400, 120, 400, 450):
        ImageDraw.Draw(image).line(line, "black", 5)
    dot(image, (90, 90), GREEN)
    dot(image, (510, 360), RED)
    rows = imported(photo(image, degrees=0, aslant=0, zoom=1))
    assert np.abs(np.diff([y for _, y in route(rows)])).sum() > len(rows)  # down, up and down


def test_letters_in_the_corridors_are_no_walls(imported):
    maze = mazes.corner_to_corner(mazes.cell_maze(30, 20, 1))
    image = mazes.line_drawing(mazes.walls(maze), pitch=28, margin=20)
    x, y = next((x, y) for y in range(3, 39, 2) for x in range(2, 59, 2) if maze[y][x] == ".")
    ImageDraw.Draw(image).text((21 + 14 * x, 21 + 14 * y), "I", "black", anchor="mm", font_size=18)
    assert imported(image) == maze


def test_a_grid_with_one_opening_has_its_goal_in_its_room(imported):
    room = [(x, y) for x in range(7, 12) for y in range(7, 12)]
    maze = put(mazes.cell_maze(9, 9, 2), _=[*room, (1, 0)])
    assert imported(mazes.line_drawing(maze, margin=20))[9][9] == "G"


def faint_wall():
    """A photo in which a line crosses the way at tile 7,2, too faintly to be sure of."""
    image = with_line(freehand(MAZE, wobble=0), (6, 2), (8, 2), (212, 212, 212), 4)
    return photo(image, degrees=0, aslant=0, zoom=1)


def test_a_doubt_is_refused_with_its_place_and_ringed_in_the_preview(tmp_path):
    (tmp_path / "m.jpg").write_bytes(faint_wall())
    said = pimaze("level", "import", tmp_path / "m.jpg", "--preview", tmp_path / "seen.png")
    place = re.search(r"a faint line may be a wall at pixel (\d+),(\d+)", said.err).groups()
    assert not said.out and math.dist(map(int, place), at(7, 2)) < 15
    seen = np.asarray(Image.open(tmp_path / "seen.png"))
    scale = len(seen) / freehand(MAZE).height
    ring = np.argwhere((seen == (255, 0, 208)).all(axis=2)).mean(axis=0)[::-1] / scale
    assert math.dist(ring, at(7, 2)) < 15
    wall, floor = (seen[int(scale * y), int(scale * x)] for x, y in (at(3, 2.3), at(3, 3)))
    assert wall[2] > wall[0] + 50 and floor[2] < floor[0]


@pytest.mark.slow
def test_corners_choose_one_of_two_mazes(tmp_path):
    both = sheet((1500, 580))
    both.paste(freehand(OPEN))
    both.paste(freehand(MAZE), (920, 0))
    both.save(path := tmp_path / "m.png")
    corners = ",".join(f"{920 + x},{y}" for x, y in (at(0, 0), at(10, 10), at(10, 0), at(0, 10)))
    out = pimaze("level", "import", path, "--corners", corners, "--corridor", 1).out
    assert tuple(out.split("---")[1].split()) == MAZE
    for wrong, cause in ("1,2,3", "four corners"), ("0,0,9,9,20,20,99,99", "enclose no maze"):
        assert cause in pimaze("level", "import", path, "--corners", wrong).err


def test_the_preview_never_replaces_the_picture(tmp_path):
    mazes.pixel_art(MAZE).save(path := tmp_path / "m.png")
    before = path.read_bytes()
    assert "would replace" in pimaze("level", "import", path, "--preview", path).err
    assert path.read_bytes() == before


@pytest.mark.slow
def test_a_closed_off_part_of_an_unmarked_drawing_is_refused(imported):
    with pytest.raises(InputError, match="walls close off a part of the maze at pixel"):
        imported(freehand(put(BARE, **{"#": (7, 6)}), uneven=0.45))


@pytest.mark.slow
def test_a_wall_that_breaks_into_dashes_is_not_dropped(imported):
    image = freehand(put(MAZE, _=[(x, 4) for x in range(3, 8)]), wobble=0)
    for x in np.arange(2.5, 7.5, 0.55):
        with_line(image, (x, 4), (x + 0.22, 4), "black")
    with pytest.raises(InputError, match="a broken line may be a wall"):
        imported(photo(image, zoom=1))


def under_a_thumb():
    image = freehand(MAZE)
    ImageDraw.Draw(image).ellipse((-80, at(0, 4)[1], *at(1.5, 6)), (205, 150, 125))
    return photo(image, zoom=1)


def in_glare():
    """A lamp's reflection, which wipes out the wall at tile 5,4."""
    seen = ImageOps.exif_transpose(Image.open(io.BytesIO(photo(freehand(MAZE), 0, 0, 0, zoom=1))))
    away = np.hypot(*(np.indices(seen.size[::-1]).T - at(5, 4)[::-1]).T)
    white = (1.5 * np.exp(-((away / 60) ** 2))).clip(0, 1)
    seen.paste("white", mask=Image.fromarray((255 * white).astype(np.uint8)))
    return seen


def in_two_pens():
    image = freehand(put(MAZE, _=[(5, 4)]), wobble=0)
    return photo(with_line(image, (4.3, 4), (5.7, 4), "darkorange", 5))


def two_starts():
    image = with_line(sheet((580, 580)), (5, 1), (5, 9), "black")
    return photo(with_dots(image, ((1, 1), GREEN), ((9, 9), "blue")), zoom=1)


def shopping_list():
    image = sheet((700, 580))
    lines = ("Milk, eggs and bread for Tuesday\n" * 12).strip()
    ImageDraw.Draw(image).text((60, 40), lines, "black", font_size=38)
    return photo(image, zoom=1)


def house():
    image = sheet((580, 580))
    walls = (1, 4), (1, 10), (9, 10), (9, 4), (1, 4), (5, 0), (9, 4)
    for line in walls, ((4, 10), (4, 7), (6, 7), (6, 10)):
        ImageDraw.Draw(image).line([at(*corner) for corner in line], "black", 4)
    return photo(image, zoom=1)


REFUSALS = {
    "a line may be a wall or show the way": lambda: by_eye("black"),
    "found closed shapes, but no maze": house,
    "something covers the maze": under_a_thumb,
    "glare may hide a wall": in_glare,
    "a coloured line may be a wall": in_two_pens,
    "found no border round a maze": two_starts,
    "found no maze": shopping_list,
}


@pytest.mark.parametrize("cause", some_slow(REFUSALS, ("something covers the maze",)))
def test_a_photo_that_cannot_be_trusted_is_refused_with_the_cause(imported, cause):
    with pytest.raises(InputError, match=cause):
        imported(REFUSALS[cause]())


def test_a_programs_jpeg_of_white_lines_on_black_is_no_photo(imported):
    image = ImageOps.invert(mazes.line_drawing(OPEN, pitch=60, margin=20).convert("RGB"))
    image.save(file := io.BytesIO(), "JPEG")
    assert not is_photo(file.getvalue(), np.asarray(Image.open(file)))
    assert imported(file.getvalue()) == put(OPEN, S=(1, 1), G=(9, 9))


@pytest.mark.parametrize(("row", "start"), [("wowwwrww", (1, 0)), ("wwwwwrww", (1, 1))])
def test_a_trap_in_a_lessons_border_is_no_gap(imported, row, start):
    rows = [row, "woooooow", "wwwowwow", "wooowrow", "wowwwwww", "woooooow", "wwwwwwgw", "w" * 8]
    level = imported("level = " + str([[*row] for row in rows]).replace("'", ""))
    assert level[0][5] == level[3][5] == "X" and level[start[1]][start[0]] == "S"


def test_scipy_is_needed_only_for_a_photo(tmp_path):
    mazes.line_drawing(MAZE).save(tmp_path / "clean.png")
    Image.open(io.BytesIO(photo(freehand(MAZE), zoom=0.5))).save(tmp_path / "photo.jpg")
    script = (
        "import sys; sys.modules['scipy'] = None\n"
        "import pimaze.cli.run, pimaze.web.server\n"
        "from pimaze.cli.main import main\n"
        "print([main(['level', 'import', name]) for name in ('clean.png', 'photo.jpg')])"
    )
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert ran.stdout.endswith(b"[0, 2]\n") and b"pip install scipy" in ran.stderr
