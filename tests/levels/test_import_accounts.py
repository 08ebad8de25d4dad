"""Whatever strays into a good file, the level is the same, or it is reported, or it is refused."""

import contextlib
import json
import random

import pytest
from PIL import ImageDraw

from pimaze.errors import InputError
from tests.levels import mazes
from tests.levels.mazes import blocks, corner_to_corner, posts, put
from tests.levels.test_import_styles import DATA, IMAGES, MARKABLE, TEXTS

PLAIN = mazes.cell_maze(7, 6, seed=1)
MARKED = put(PLAIN, S=(7, 9), G=(3, 1))
TRIES = 15


@pytest.fixture
def outcome(imported, caplog):
    caplog.set_level("INFO")

    def rows_and_messages(content):
        caplog.clear()
        return imported(content), caplog.messages

    return rows_and_messages


@pytest.mark.parametrize("style", TEXTS | DATA)
def test_a_stray_letter_or_word_in_text(outcome, style):
    text = (TEXTS | DATA)[style](MARKED if style in MARKABLE else PLAIN)
    (good, said), chance = outcome(text), random.Random(style)
    for _ in range(TRIES):
        at, stray = chance.randrange(len(text)), chance.choice(["Q", "k", "kd", "hello", "?"])
        damaged = text[:at] + stray + text[at + chance.choice([0, len(stray)]) :]
        with contextlib.suppress(InputError):
            rows, messages = outcome(damaged)
            assert rows == good or any("left out" in new for new in {*messages} - {*said}), damaged


@pytest.mark.parametrize("style", ["pixels", "scaled", "lines", "white-on-black", "coloured"])
def test_a_stray_colour_is_named_or_refused(outcome, style):
    chance = random.Random(style)
    for _ in range(TRIES // 3):
        image = IMAGES[style](PLAIN)
        name = chance.choice(["magenta", "cyan", "orange", "purple"])
        side = image.width // len(PLAIN[0])
        left, top = (side * chance.randrange(1, n - 1) for n in (len(PLAIN[0]), len(PLAIN)))
        ImageDraw.Draw(image).rectangle((left, top, left + side - 1, top + side - 1), name)
        with contextlib.suppress(InputError):
            assert f"left out {name} at" in "".join(outcome(image)[1]), (name, left, top)


@pytest.mark.parametrize("line", range(1, 13, 2))
def test_rows_beyond_a_word_are_never_lost(imported, line):
    lines = blocks(corner_to_corner(PLAIN)).splitlines()
    lines[line] = lines[line][:4] + "kd" + lines[line][6:]
    with pytest.raises(InputError, match=f"line {line + 1}: a word stands inside"):
        imported("\n".join(lines))


def test_letters_and_lines_that_are_left_out_are_placed(outcome):
    rows, messages = outcome("My maze\n\n" + posts(put(MARKED, K=(5, 3))))
    assert rows == MARKED
    assert "left out `K` at cell 2,1" in "".join(messages)
    assert "lines 3 to 15; left out 1 line(s) of other text, from line 1" in "".join(messages)


def test_a_long_file_that_is_no_maze_is_not_called_too_large(imported):
    with pytest.raises(InputError, match="found no maze"):
        imported(json.dumps([{"x1": n, "y1": 0} for n in range(400)], indent=1))
