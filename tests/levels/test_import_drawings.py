"""Drawings by eye, on squared paper and in photos become the maze that was drawn."""

import io
import random
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pimaze.errors import InputError
from pimaze.importing.shapes import regions
from tests.levels import mazes
from tests.levels.drawings import GREEN, RED, coloured_in, dot, freehand, photo, sheet, stroke
from tests.levels.mazes import FIVE_BY_FIVE, route

MAZE = tuple(row.replace("X", ".") for row in FIVE_BY_FIVE)
BIRO, PENCIL, RULINGS = (30, 40, 140), (110, 110, 115), (170, 200, 230)
EVEN = {
    **{f"wobble-{n}": lambda n=n: freehand(MAZE, 1, wobble=n) for n in (0.5, 1, 4)},
    "squared": lambda: freehand(MAZE, 2, 1, BIRO, 3, (120, 170, 220)),
    "grey-rulings": lambda: freehand(MAZE, 3, rulings=(170, 170, 170)),
    "coloured-in": lambda: coloured_in(MAZE),
    "photo": lambda: photo(freehand(MAZE, 4, 1.5, PENCIL, 3, RULINGS), degrees=-12, zoom=1.2),
    "photo-of-squares": lambda: photo(coloured_in(MAZE, 5), zoom=1),
}


@pytest.mark.parametrize("kind", EVEN)
def test_a_drawing_on_an_even_grid_is_read_exactly(imported, kind):
    assert imported(EVEN[kind]()) == MAZE


def turns(rows):
    """The way's long steps down and up, which differ if a wall has opened or a gap has closed."""
    heights = np.array([y for _, y in route(rows)]) / len(rows)
    return round(float(np.abs(np.diff(heights)).sum()), 1)


@pytest.mark.parametrize("seed", range(3))
def test_lines_by_eye_keep_their_walls_and_gaps(imported, caplog, seed):
    caplog.set_level("INFO")
    rows = imported(freehand(MAZE, seed, uneven=0.45))
    walls = np.array([[tile == "#" for tile in row] for row in rows])
    assert "was fitted to" in caplog.text
    assert regions(walls, corners=True).max() == regions(~walls).max() == 1
    assert turns(rows) == pytest.approx(turns(MAZE), abs=0.3)
    assert len(rows) <= 24


def room(*lines, border=True, ends=((130, 130), (470, 370))):
    image, chance = sheet((600, 500)), random.Random(1)
    box = (90, 90, 510, 90), (510, 90, 510, 410), (510, 410, 90, 410), (90, 410, 90, 90)
    for line in (*lines, *box * border):
        stroke(image, line[:2], line[2:], chance, 1.5, "black", 4)
    for centre, colour in zip(ends, (GREEN, RED), strict=False):
        dot(image, centre, colour)
    return image


ZIGZAG = (90, 180, 420, 180), (190, 310, 510, 310)


def test_fit_gives_that_size_or_names_one_that_will_do(imported):
    rows = imported(room(*ZIGZAG), fit=(16, 16))
    assert (len(rows[0]), len(rows)) == (16, 16)
    assert len(route(rows)) > 35
    with pytest.raises(InputError, match=r"at 4x4 a corridor would close. Give --fit \d+x\d+"):
        imported(room(*ZIGZAG), fit=(4, 4))


@pytest.mark.parametrize("options", [{}, {"fit": (16, 16)}, {"corridor": 2}])
def test_the_flags_for_more_room_are_advised_only_if_none_was_given(imported, caplog, options):
    caplog.set_level("INFO")
    imported(room(*ZIGZAG), **options)
    assert "was fitted to" in caplog.text
    assert ("For more room" in caplog.text) == (not options)


def test_fit_stretches_an_even_grid_and_keeps_its_walls_thin(imported):
    rows = imported(mazes.posts(mazes.SMALL), fit=(13, 7))
    assert (rows[3], len(rows)) == ("#.....#..#..#", 7)
    with pytest.raises(InputError, match="--fit 9x7 or more"):
        imported(mazes.posts(mazes.SMALL), fit=(8, 8))


def test_corridor_widens_the_gaps_of_a_fitted_drawing(imported):
    wall = (300, 90, 300, 220), (300, 260, 300, 410)
    for corridor in 1, 3:
        rows = imported(room(*wall), corridor)
        assert min(column.count(".") for column in [*zip(*rows, strict=True)][1:-1]) == corridor


def test_a_line_that_stops_just_short_of_a_wall_closes_it(imported):
    with pytest.raises(InputError, match="no way through"):
        imported(room((98, 230, 503, 260)))


def test_a_slanted_wall_in_an_even_grid_is_not_dropped(imported):
    image = mazes.line_drawing(mazes.SMALL, pitch=60, line=3, margin=20)
    ImageDraw.Draw(image).line((200, 80, 260, 140), "black", 3)
    with pytest.raises(InputError, match="walls close off a part"):
        imported(image)


def test_a_drawing_with_no_border_gets_one_around_its_marks(imported):
    rows = imported(room(*ZIGZAG, border=False, ends=((130, 140), (470, 350))))
    assert set(rows[0] + rows[-1]) == {"#"}
    assert sum("####" in row for row in rows) == 4


def test_traps_leave_a_way_past_and_writing_is_reported(imported, caplog):
    caplog.set_level("INFO")
    image = room(*ZIGZAG)
    for centre in (250, 245), (380, 245):
        dot(image, centre, "orange")
    ImageDraw.Draw(image).text((100, 30), "By Mia", "black", font_size=36)
    rows = imported(image)
    assert "X" in "".join(rows) and route(rows, blocked="#X")
    assert set(rows[0]) == {"#"}
    assert "left out ink around the maze" in caplog.text


def test_a_page_of_writing_is_no_maze(imported):
    image = sheet((500, 300))
    ImageDraw.Draw(image).text((20, 20), "Dear Sam,\nhere is my list:\nmilk", "black", font_size=50)
    with pytest.raises(InputError, match="found no"):
        imported(image)


def test_a_grey_mark_is_reported(imported, caplog):
    caplog.set_level("INFO")
    dot(image := freehand(MAZE), (290, 210), (150, 150, 150))
    assert imported(image) == MAZE
    assert "left out grey at cell 2,1" in caplog.text


@pytest.mark.parametrize(
    ("size", "cause"), [((3000, 3), "no maze"), ((2, 3000), "no maze"), ((20_001, 9), "long")]
)
def test_a_sliver_of_a_picture_is_refused(imported, size, cause):
    noise = np.random.default_rng(0).integers(0, 256, size[::-1], np.uint8)
    with pytest.raises(InputError, match=cause):
        imported(Image.fromarray(noise))


LARGEST = {
    "art.png": (lambda: mazes.pixel_art(mazes.cell_maze(12, 12, 1)), (5000, 5000), {}, "scale 200"),
    "by-eye.png": (lambda: freehand(MAZE, uneven=0.45), (5000, 5000), {}, "was fitted"),
    "camera.jpg": (
        lambda: Image.open(io.BytesIO(photo(freehand(MAZE)))), (5000, 5000), {}, "5x5 cells"
    ),
    "wide.jpg": (lambda: freehand(MAZE), (8400, 2970), {}, "read as"),
    "web.jpg": (lambda: freehand(MAZE), (5000, 5000), {"progressive": True}, "5x5 cells"),
    "print.jpg": (
        lambda: freehand(MAZE), (5000, 5000), {"progressive": True, "subsampling": 0}, "Scale it"
    ),
}  # fmt: skip


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
@pytest.mark.parametrize("name", LARGEST)
@pytest.mark.slow
def test_the_largest_picture_takes_under_200_mb(tmp_path, name):
    draw, size, options, said = LARGEST[name]
    image = draw().convert("RGB").resize(size, Image.Resampling.NEAREST)
    image.save(tmp_path / name, compress_level=1, **options)
    script = (
        f"from pimaze.cli.main import main; main(['level', 'import', '{name}']);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, text=True, capture_output=True, check=True
    )
    *level, peak = run.stdout.split()
    assert said in run.stderr
    assert name != "art.png" or len(level[-1]) == 25
    assert int(peak) * 1024 < 200e6
