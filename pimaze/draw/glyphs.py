"""Icons and words, small enough for an 8x8 panel. A dot is dark."""

from typing import NamedTuple

from pimaze.draw import font
from pimaze.draw.palette import BLUE, CYAN, GOLD, GREEN, MAGENTA, ORANGE, RED, VIOLET, Colour


class Glyph(NamedTuple):
    rows: tuple[str, ...]
    colour: Colour

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)


def _glyph(colour: Colour, rows: str) -> Glyph:
    return Glyph(tuple(rows.split()), colour)


PLAY = _glyph(GREEN, ".#... .##.. .###. .##.. .#...")
PAUSE = _glyph(GOLD, "##..## ##..## ##..## ##..## ##..## ##..##")
RESTART = _glyph(ORANGE, "#...# #..## #.### #..## #...#")
NEXT = _glyph(CYAN, "#...# ##..# ###.# ##..# #...#")
MORE = _glyph(VIOLET, "##### ..... ##### ..... #####")
YES = _glyph(GREEN, "..... ....# ...#. #.#.. .#...")
NO = _glyph(RED, "#...# .#.#. ..#.. .#.#. #...#")

LABYRINTH = _glyph(BLUE, "###### #..... #.#### #.#..# #....# ######")
POCKETS = _glyph(GREEN, ".#.... #.#... .#.... ....#. ...#.# ....#.")
ENDLESS = _glyph(MAGENTA, ".#..#. #.##.# .#..#.")
SANDBOX = _glyph(ORANGE, "###### .####. ..##.. ..##.. .#..#. ######")
OWN_LEVELS = _glyph(CYAN, "..##.. .####. ###### .#..#. .#..#. .####.")
DIFFICULTY = _glyph(GOLD, "....## ....## ..#### ..#### ###### ######")
BRIGHTNESS = _glyph(GOLD, "#....# ..##.. .####. .####. ..##.. #....#")
LEVELLING = _glyph(CYAN, "..##.. ..##.. ...... ###### .#..#. .#..#.")
SLEEP = _glyph(VIOLET, "..###. .##... ##.... ##.... .##... ..###.")
POWER = _glyph(RED, "..##.. #.##.# #.##.# #....# #....# .####.")
SENSOR = _glyph(ORANGE, ".#..#. .#..#. ###### ###### .####. ..##..")  # a pulled plug

EASY = _glyph(GREEN, "...... ...... ...... ...... ##.... ##....")
NORMAL = _glyph(GOLD, "...... ...... ..##.. ..##.. ####.. ####..")
EXPERT = Glyph(DIFFICULTY.rows, RED)

STAR = _glyph(GOLD, "..#.. ..#.. ##### .###. .#.#.")
SMALL_STAR = _glyph(GOLD, ".#. ### .#.")


def text(words: str, colour: Colour) -> Glyph:
    return Glyph(font.rows_of(words), colour)
