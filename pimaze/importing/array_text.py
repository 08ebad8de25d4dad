"""Mazes as a program's arrays: of digits, or of colours' names as in Sense HAT lessons."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from pimaze.errors import Location
from pimaze.importing.inks import name_of
from pimaze.importing.shapes import Mask, outline, reachable, tiles_of, trimmed
from pimaze.importing.sketch import (
    MIN_FLOOR,
    Mark,
    Patch,
    Role,
    Sketch,
    Unreadable,
    check_height,
    check_one_maze,
    check_size,
    has_border,
    lone_tiles,
    repeats,
)
from pimaze.importing.text import PLAIN_LETTERS, TextFrame, TextLine, find_marks
from pimaze.levels.level import Tile

_TILE = r"[0-9A-Za-z*]"
_NEXT = rf"-?(?:\d{{2,3}}|{_TILE})(?!\w)"
_SEPARATED = re.compile(
    rf"(?<![\w.-]){_NEXT}(?:(?: ?[,;] *{_NEXT})+|( +){_NEXT}(?:\1{_NEXT})*)"  # commas, or spaces
)
_RUN_TOGETHER = re.compile(rf"{_TILE}{{2,}}")
_NOT_ZERO = re.compile(r"\b255\b|[2-9]")
_ROW_NUMBER = re.compile(r" *(\d{1,3}) +(?=\d)")
_DRESSING = re.compile(r"""["']|(?<=\d)\.0*(?!\d)""")  # quotes, and the point of `1.0`
_MARKS = {"2": Role.START, "3": Role.GOAL}
_BOTH_WAYS = (
    "its 1s could be the walls or the passages.",
    "Write the walls as # and the floor as dots.",
)

_NAME = r"[A-Za-z_]\w*+"
_LIST = re.compile(
    rf"(?:=|\(|\A)\s*+\[\s*+(\[\s*+)?({_NAME}(?:\s*+(?:,?\s*+\]\s*+)?,\s*+\[?\s*+{_NAME}){{15,}}+)"
    r"(\s*+,?\s*+\](?(1)\s*+,?\s*+\]))?"
)
_COLOUR = re.compile(
    rf"\b({_NAME}) *+= *+[(\[] *+(\d{{1,3}}), *+(\d{{1,3}}), *+(\d{{1,3}}) *+[)\]]"
)
_USUAL = {"r": "red", "g": "green", "w": "white"} | dict.fromkeys("beok_", "black")  # if undefined
_TILES = {"black": Tile.FLOOR, "green": Tile.GOAL, "white": Tile.START, "red": Tile.TRAP}


def read_digit_text(lines: list[TextLine]) -> Sketch | None:
    check_height(max(Counter(len(text) for _, text in lines if text).values()))
    lines = _with_ones(_unnumbered([line for line in lines if line.text.strip(" ,;")]))
    rows = [TextLine(number, _digits(text)) for number, text in lines]
    runs = [list(run) for _, run in groupby(rows, key=lambda row: len(row.text))]
    grids = [run for run in runs if len(run) > 2 and len(run[0].text) > 2]
    if not grids:
        return None
    grid = max(grids, key=len)
    width = len(grid[0].text)
    for run in runs:
        if len(run[0].text) != width and len(run[0].text) > max(width / 2, 4):
            raise Unreadable(
                f"{len(run[0].text)} digits, but line {grid[0].number} has {width}.",
                "Make the rows equally long.",
                Location(line=run[0].number),
            )
    check_one_maze([run[0].number for run in runs if len(run[0].text) == width])
    check_size(width, len(grid))
    return replace(_read_digits([row.text for row in grid]), rows=[row.number for row in grid])


def read_letter_array(text: str, given: Mapping[str, str]) -> Sketch | None:
    code = re.sub("#.*", "", text)
    found = [each for each in _LIST.finditer(code) if each[1] or each[2].count(",") > 32]
    if not found:
        return None
    check_one_maze([code.count("\n", 0, each.start(2)) + 1 for each in found[:2]])
    first, last = (code.count("\n", 0, at) + 1 for at in found[0].span(2))
    rows = [re.findall(_NAME, row) for row in found[0][2].split("]")]
    if len(rows) == 1 and (side := math.isqrt(len(rows[0]))):
        rows = [rows[0][at : at + side] for at in range(0, len(rows[0]), side)]
    if not found[0][3] or len({*map(len, rows)}) > 1 or not (found[0][1] or len(rows) == side):
        raise Unreadable(
            f"lines {first} to {last}: the list breaks off, or its rows differ in length.",
            "Write equal rows of names between commas, or a flat list of 64.",
        )
    check_size(len(rows[0]), len(rows))
    grid, names = np.array(rows), Counter(name for row in rows for name in row)
    defined = {name: name_of([*map(int, rgb)]) for name, *rgb in _COLOUR.findall(code)}
    colours = {name: defined.get(name, _USUAL.get(name.lower(), name.lower())) for name in names}
    tiles = {name: _TILES.get(colour, "") for name, colour in colours.items()}
    edge = Counter(outline(grid).tolist()) + Counter({n: c / grid.size for n, c in names.items()})
    wall = max(names, key=lambda name: (tiles[name] != Tile.FLOOR, edge[name]))
    if Tile.FLOOR not in tiles.values():
        tiles[max(names, key=lambda name: (name != wall, names[name]))] = Tile.FLOOR
    tiles[wall] = Tile.WALL
    tiles = {n: given.get(n.lower(), given.get(colours[n], tile)) for n, tile in tiles.items()}
    walls = np.isin(grid, [name for name in names if tiles[name] == Tile.WALL])
    sketch = Sketch(walls, f"a list of colours with walls of `{wall}`", rows=range(first, last + 1))
    sketch.patches = [Patch(name.lower(), tiles_of(grid == name), False) for name in names]
    sketch.game_tiles = {name.lower(): tile for name, tile in tiles.items() if tile}
    return sketch


def _unnumbered(lines: list[TextLine]) -> list[TextLine]:
    """The lines without a first column that counts the rows."""
    numbered = [(line, match) for line in lines if (match := _ROW_NUMBER.match(line.text))]
    numbers = [int(match[1]) for _, match in numbered]
    steps = [after - before for before, after in pairwise(numbers)]
    if max(steps.count(1), steps.count(-1)) < max(len(steps) - 2, 4):
        return lines
    cut = {line.number: line.text[match.end() :] for line, match in numbered}
    return [TextLine(number, cut.get(number, text)) for number, text in lines]


def _with_ones(lines: list[TextLine]) -> list[TextLine]:
    """The lines, with a grid of 0 and another number, such as 255, rewritten as 0 and 1."""
    text = "\n".join(line.text for line in lines)
    if 20 * text.count("1") > text.count("0"):
        return lines
    others = Counter(_NOT_ZERO.findall(text)).most_common(1)
    if not others or 5 * others[0][1] < text.count("0"):
        return lines
    return [TextLine(number, row.replace(others[0][0], "1")) for number, row in lines]


def _digits(text: str) -> str:
    """The line's longest stretch of tiles, without separators; nothing if it is not digits."""
    text = _DRESSING.sub("", text)
    separated = [_run_together(row[0]) for row in _SEPARATED.finditer(text)]
    rows = [row for row in separated + _RUN_TOGETHER.findall(text) if _mostly_binary(row)]
    return max(rows, key=len, default="")


def _run_together(row: str) -> str:
    """The row with one character a tile: `-` for a negative number, `?` for a long one."""
    return re.sub(r"[ ,;]|(?<=-)[\w?]", "", re.sub(r"\d{2,}", "?", row))


def _mostly_binary(row: str) -> bool:
    letters = sum(c.isalpha() and c not in PLAIN_LETTERS + "xXo" for c in set(row))
    return letters < 2 and ("0" in row or "1" in row) and "0123" not in row


def _read_digits(rows: list[str]) -> Sketch:
    grid = np.array(rows).view("U1").reshape(len(rows), -1)
    if (step := repeats(grid == "1")) > 1 and has_border(grid[:, ::step] == "1"):
        return _read_digits([row[::step] for row in rows])
    wall = _wall_digit(grid == "0", grid == "1")
    walls = grid == wall
    frame = TextFrame(rows, range(len(rows)), range(len(rows[0])), lambda x, y: (x, y))
    marks = find_marks(frame, walls) + [
        Mark(role, tile, f"`{digit}`", rank=99, weak=True)
        for digit, role in _MARKS.items()
        for tile in tiles_of(grid == digit)
    ]
    odd = ~np.isin(grid, list("01" + PLAIN_LETTERS))
    strange = {(x, y): rows[y][x] for x, y in tiles_of(odd)}
    sketch = Sketch(walls, f"digits with walls of `{wall}`", marks=marks, strange=strange)
    return replace(sketch, lone=lone_tiles(grid), written=frame.written("01"))


def _wall_digit(zeros: Mask, ones: Mask) -> str:
    """The digit of the walls: 1, unless the 1s are passages inside a border of 0s."""
    if has_border(ones) or not ones.any():
        return "1"
    passages = ~zeros
    joined = reachable(passages, tiles_of(passages)[:1])
    gaps = np.count_nonzero(np.diff(outline(trimmed(ones)).astype(int)) < 0)
    if has_border(zeros) and joined.sum() == passages.sum() and ones.mean() > MIN_FLOOR:
        if outline(zeros).all() and gaps <= 2:  # or a border of 1s, with a margin
            raise Unreadable(*_BOTH_WAYS)
        return "0"
    if ones[0, 0] and ones[-1, -1] and joined[-1, -1] and (zeros | ones).all():
        raise Unreadable(*_BOTH_WAYS)
    return "1"
