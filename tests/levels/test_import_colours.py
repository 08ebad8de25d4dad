"""Colours are tiles, in pictures and in the lists of Sense HAT lessons."""

import re
from pathlib import Path

import numpy as np
import pytest

from pimaze.errors import InputError
from pimaze.importing.inks import game_palette, game_tiles
from pimaze.levels.level import PORTALS
from pimaze.levels.maze_format import parse_maze
from pimaze.maze.picture.looks import colour_of
from tests.levels import mazes
from tests.levels.drawings import freehand
from tests.levels.mazes import pixel_art, put
from tests.support import pimaze

ROOM = ("#########", "#.......#", "#.......#", "#..###..#", "#.......#", "#.......#", "#########")
ENDS = put(ROOM, S=(7, 1), G=(1, 5))
TRAPS = put(ENDS, X=[(2, 1), (6, 4)])


def in_game_colours(rows, scale=1):
    palette = {str(tile): colour for tile, colour in game_palette().items()}
    return pixel_art(rows, scale, palette.pop("#"), palette.pop("."), **palette)


def test_every_colour_of_the_game_is_its_tile(imported):
    tiles = "".join(game_palette()).replace("U", "UU") + PORTALS
    rows = ("#" * len(tiles), tiles, "." * len(tiles), "." * len(tiles))
    assert imported(in_game_colours(rows, 3)) == rows


def test_a_screenshots_colours_are_still_nearest_to_their_own_tiles():
    tiles = list(game_palette())
    shown = np.array([255 * np.array(colour_of(tile)) ** (1 / 2.2) for tile in tiles])
    assert game_tiles(shown, np.array([100, 100] + [1] * (len(tiles) - 2))) == tiles


def test_the_palette_is_the_one_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/making/importing.md").read_text()
    written = dict(re.findall(r"`(.)` \| `#(\w{6})`", manual))
    assert written == {tile: bytes(colour).hex() for tile, colour in game_palette().items()}


@pytest.mark.parametrize("rows", [("S...", "..U.", ".S.U"), ("#####", "#SS.#", "#...#", "#####")])
def test_pockets_and_sandboxes_get_no_goal(imported, rows):
    assert imported(in_game_colours(rows)) == rows


def test_colours_that_are_only_like_the_games(imported):
    colours = {"S": "white", "G": (0, 230, 230), "X": "red"}
    assert imported(pixel_art(TRAPS, 1, (0, 70, 200), "black", **colours)) == TRAPS


def test_a_painted_level_is_held_to_the_rules(imported):
    with pytest.raises(InputError, match="tile 2,2: this door has no key"):
        imported(in_game_colours(put(ENDS, D=(2, 2))))


@pytest.mark.parametrize(
    "colours",
    [
        {"S": "deepskyblue", "G": "green", "X": "red"},
        {"S": "green", "G": "red", "X": "darkorange"},
    ],
)
def test_several_red_or_orange_marks_are_traps(imported, colours):
    assert imported(pixel_art(TRAPS, 5, **colours)) == TRAPS


def test_a_trap_in_a_drawing_leaves_room_in_its_cell(imported):
    rows = imported(freehand(mazes.FIVE_BY_FIVE), corridor=2)
    assert "".join(rows).count("X") == 3


def test_a_coloured_way_does_not_turn_light_walls_into_passages(imported):
    rows = mazes.corner_to_corner(mazes.cell_maze(7, 6, seed=1))
    assert imported(pixel_art(put(rows, t=mazes.route(rows)), 2, "white", "black", t="red")) == rows


def test_a_dotted_red_way_is_no_row_of_traps(imported):
    rows = mazes.corner_to_corner(mazes.cell_maze(7, 6, seed=1))
    assert imported(pixel_art(put(rows, t=mazes.route(rows)[2:-1:2]), t="red")) == rows


def test_an_unknown_colour_is_named_with_the_flag_that_gives_it_a_meaning(tmp_path):
    rows = put(ENDS, K=(2, 1), D=[(1, 4), (2, 4)])
    colours = {"S": "lime", "G": "red", "K": "yellow", "D": (120, 70, 20)}
    pixel_art(rows, 4, **colours).save(path := tmp_path / "castle.png")
    _, out, err = pimaze("level", "import", path)
    assert parse_maze(out, "out").rows == ENDS
    assert "left out yellow at tile 2,1. To use it, add --colour yellow=TILE" in err
    assert "left out brown at tile 1,4 and 1 more" in err
    _, out, err = pimaze("level", "import", path, "--colour", "Yellow=key", "--colour", "#784614=d")
    assert (parse_maze(out, "out").rows, "left out" in err) == (rows, False)
    assert "nothing of the colour `x`" in pimaze("level", "import", path, "--colour", "x=key").err
    assert "one of wall, floor" in pimaze("level", "import", path, "--colour", "red=lava").err


def test_the_users_word_overrules_every_guess(imported):
    image = pixel_art(put(ENDS, W=(3, 1)), 2, S="red", G="lime", W="blue")
    colours = {"red": "S", "green": "G", "blue": "#"}
    assert imported(image, colours=colours) == put(ENDS, **{"#": (3, 1)})


def test_art_with_few_walls_and_dull_colours(imported):
    rows = ("S...", "....", ".###", *("t...",) * 20, "...G")
    expected = tuple(row.replace("t", ".") for row in rows)
    assert imported(pixel_art(rows, S="blue", G="red", t=(120, 170, 110))) == expected


LESSON = put(("########", *("#...#..#", "#.#...##") * 3, "########"), S=(1, 1), G=(5, 6))


def lesson(names, flat=False):
    rows = [", ".join(names["#.SG".index(tile)] for tile in row) for row in LESSON]
    return "maze = [" + ",\n    ".join(row if flat else f"[{row}]" for row in rows) + "]\n"


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize(
    ("before", "names"),
    [
        ("", "rbbg"),
        ("", "XOwg"),
        ("b = (0, 0, 255)\nn = [0,0,0]  # nothing\nend = (0,200,0)\n", ("b", "n", "n", "end")),
    ],
)
def test_a_sense_hat_lesson(imported, before, names, flat):
    program = f"import sense_hat\n{before}{lesson(names, flat)}\nx, y = 1, 1\n"
    assert imported(program) == LESSON


@pytest.mark.parametrize("damage", ["r, b, b, b, r, b, r", "r, b, b b, r, b, b, r"])
@pytest.mark.parametrize("flat", [False, True])
def test_a_damaged_list_is_refused(imported, damage, flat):
    before, _, after = lesson("rbbg", flat).rpartition("r, b, b, b, r, b, b, r")
    with pytest.raises(InputError, match="the list breaks off, or its rows differ"):
        imported(before + damage + after)
