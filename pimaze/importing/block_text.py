"""Text mazes whose walls are whole tiles, such as `#`, `X` or `██`, and the text around them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_low
from string import digits

import numpy as np

from pimaze.errors import Location
from pimaze.importing.array_text import read_digit_text
from pimaze.importing.shapes import Mask, tiles_of
from pimaze.importing.sketch import (
    BORDER_SHARE,
    Sketch,
    Unreadable,
    check_height,
    check_one_maze,
    check_size,
    has_border,
    lone_tiles,
    repeats,
)
from pimaze.importing.text import PLAIN_LETTERS, WORDS, TextFrame, TextLine, find_marks, heading

_FLOORS = ".-_0·░□⬜"
_WORD = "\0"  # stands for each letter of a word
_SOLID = 0.85  # a row with this much wall is a top or a bottom
_WALLS = "#█▓▒■⬛🧱XxWw*%@"
_HARMLESS = _FLOORS + " oO•∙°+" + PLAIN_LETTERS  # floor, trails' usual dots, and marks
_NO_WALLS = _FLOORS + _WORD + "1 \n"
_SEPARATORS = " ,;"
_LETTERS = re.compile(r"([^\W\d_]{2,})")

_UPPER = str.maketrans("▀▄", "█ ")
_NOT_LOWER = re.compile("[^█ ]")
_QUOTED_TILES = re.compile(r"""(?:(["']).\1, ?){2,}(["']).\2""")
_QUOTED_TILE = re.compile(r"""["'](.)["'](?:, ?)?""")
_EMPTY_CELL = re.compile(r"[^,;0][,;]{2,}[^,;0]")
_CELLS = re.compile(r"(?:[^,;0]?[,;]){2,}[^,;0]?")


def read_block_text(lines: list[TextLine]) -> Sketch | None:
    lines = _plain_blocks(lines)
    wordless = _without_words("\n".join(line.text for line in lines))
    counts = Counter(wordless)
    counts["X"] += counts.pop("x", 0)
    wall = max(_WALLS, key=counts.__getitem__)
    rare, common = sorted(sorted(digits, key=counts.__getitem__)[-2:], key=counts.__getitem__)
    if 20 * counts[rare] > counts[common] > counts[wall] and (sketch := read_digit_text(lines)):
        return sketch
    edge = _border_character(wordless, counts)
    unusual = edge not in _WALLS and counts[edge] > 20 * counts[wall]
    if unusual:
        wall = edge
    elif counts[common] > 4 * counts[wall] and common in "01":
        wall = common
    if not counts[wall]:
        return None
    texts = [line.text.replace(wall.lower(), wall) for line in lines]
    masked = wordless.replace(wall.lower(), wall).split("\n")
    plain = [TextLine(line.number, text) for line, text in zip(lines, masked, strict=True)]
    found = _maze_rows(plain, style := _BlockStyle(wall, _floor_character(masked, wall)))
    if found is None:
        return None
    rows, columns = found
    sketch = _read(texts, rows, columns, wall, style.floor)
    sketch.rows = [lines[row].number for row in rows]
    return sketch if has_border(sketch.walls) or not unusual else None


def _plain_blocks(lines: list[TextLine]) -> list[TextLine]:
    """Redraw roundabout ways of writing tiles as one character a tile and one line a row."""
    text = "\n".join(line.text for line in lines)
    if text.count("[][]") > 2:
        return [TextLine(number, row.replace("[]", "##")) for number, row in lines]
    if sum("█" in row and ("▀" in row or "▄" in row) for _, row in lines) > 1:
        return [TextLine(number, half) for number, row in lines for half in _halves(row)]
    if "0" not in text and _EMPTY_CELL.search(text):
        return [TextLine(number, _from_spreadsheet(row)) for number, row in lines]
    return [TextLine(number, _from_list(row)) for number, row in lines]


def _floor_character(texts: list[str], wall: str) -> str:
    """The floor's character in the lines with walls. A title's rule would look like floor."""
    count = "".join(text for text in texts if wall in text).count
    floors = _FLOORS + "oO" * (count("o") + count("O") > count(" "))
    floor = max(floors.replace(wall, ""), key=count)
    return floor if 5 * count(floor) > count(wall) else " "


def _border_character(text: str, counts: Counter[str]) -> str:
    """The commonest character that stands in long runs, as a top and a bottom would."""
    runs = [c for c, _ in counts.most_common(5) if c not in _NO_WALLS and text.count(5 * c) > 1]
    return runs[0] if runs else "#"


def _without_words(text: str) -> str:
    """The text with NULs for words. Letters that could be walls, marks or a trail stay."""
    pieces = _LETTERS.split(text)
    masked = {word: _WORD * len(word) for word in set(pieces[1::2]) if _is_word(word.lower())}
    return "".join(map(masked.get, pieces, pieces))


def _is_word(letters: str) -> bool:
    walled = len(set(letters) - set("xwo")) <= 2 and re.search("xx|ww|oo|^x.*x$", letters)
    between = letters.strip("sge")  # a trail may run up to a mark
    trail = len(between) > 1 and (len(set(between)) == 1 or set(between) <= set("udlr"))
    tiles = len(set(letters)) == 1 or set(letters) <= set("xosgeabv") or walled or trail
    return letters in WORDS or not tiles


def _read(texts: list[str], rows: list[int], columns: range, wall: str, floor: str) -> Sketch:
    check_height(len(rows))
    cut = [texts[row][columns.start : columns.stop].ljust(len(columns)) for row in rows]
    grid = np.array(cut).view("U1").reshape(len(rows), len(columns))
    step = _separated(~np.isin(grid, list(_SEPARATORS))) or repeats(grid == wall)
    walls = (grid == wall)[:, ::step]
    check_size(walls.shape[1], walls.shape[0])
    if min(walls.shape) < 2 or walls.all():
        raise Unreadable("its walls leave no room for a maze.", "Is it the right file?")

    before, after = texts[: rows[0]], texts[rows[-1] + 1 :]
    inside = [
        text[: columns.start].ljust(columns.start) + row.replace(wall, " ") + text[columns.stop :]
        for text, row in zip((texts[row] for row in rows), cut, strict=True)
    ]
    span = range(len(before), len(before) + len(rows))
    frame = TextFrame(before + inside + after, span, columns, lambda x, y: (x // step, y))
    known = _HARMLESS + wall + (_SEPARATORS if step > 1 else "")
    odd = [c for c in set("".join(cut)) if c not in known and not heading(c)]
    odd += ["-", "+"] if "|" in odd and wall != "+" else []  # the rest of a trail of lines
    strange = {(x // step, y): cut[y][x] for x, y in tiles_of(np.isin(grid, odd))}
    kind = f"block text with walls of `{wall}`" + (f", {step} columns a tile" if step > 1 else "")
    sketch = Sketch(walls, kind, marks=find_marks(frame, walls), strange=strange)
    sketch.lone = lone_tiles(grid[:, ::step])
    sketch.written = frame.written(" " + floor + _SEPARATORS * (step > 1))
    return sketch


def _separated(written: Mask) -> int:
    """Columns a tile, if separators stand between the tiles; else 0."""
    step = int(np.gcd.reduce(np.flatnonzero(written.any(axis=0))))
    return step if 1 < step < written.shape[1] - 1 else 0


def _halves(text: str) -> list[str]:
    """The two rows that a line of half blocks holds."""
    if set(text).isdisjoint("▀▄█"):
        return [text]
    lower = _NOT_LOWER.sub(" ", text.replace("▄", "█").replace("▀", " "))
    return [text.translate(_UPPER).rstrip(), lower.rstrip()]


def _from_spreadsheet(text: str) -> str:
    """A spreadsheet's row as tiles. An empty cell is floor."""
    if not _CELLS.fullmatch(text):
        return text
    return "".join(cell or " " for cell in re.split("[,;]", text)).rstrip()


def _from_list(text: str) -> str:
    """A program's row, such as `['#', ' ', 'S'],`, as tiles."""
    row = _QUOTED_TILES.search(text)
    return _QUOTED_TILE.sub(r"\1", row[0]).rstrip() if row else text


@dataclass(frozen=True)
class _BlockStyle:
    wall: str
    floor: str

    def extent(self, text: str) -> tuple[int, int] | None:
        """The first column that holds a tile, and one past the last."""
        tiles = [tile for tile in self.wall + self.floor.strip() if tile in text]
        return (min(map(text.find, tiles)), max(map(text.rfind, tiles)) + 1) if tiles else None

    def share(self, text: str) -> float:
        """How much of the text is wall."""
        return text.count(self.wall) / max(len(text), 1)


def _maze_rows(lines: list[TextLine], style: _BlockStyle) -> tuple[list[int], range] | None:
    """Which lines are the maze's rows, and which columns it fills."""
    texts = [line.text for line in lines]
    runs = [_trimmed(run, texts, style) for run in _runs(texts, style)]
    mazes = [run for run in runs if _is_maze([texts[row] for row in run], style)]
    if not mazes:
        return None
    check_one_maze([lines[run[0]].number for run in mazes])
    rows = mazes[0]
    columns = _with_marks(_columns([texts[row] for row in rows], style), rows, texts, style)
    _check_rows(rows, columns, lines, style)
    _check_nothing_lost(lines[rows[0] :: -1], columns, style)
    _check_nothing_lost(lines[rows[-1] :], columns, style)
    cut = [texts[row][columns.start : columns.stop] for row in rows]
    walled_in = style.share("".join(text[:1] for text in cut)) >= BORDER_SHARE
    spanned = list(range(rows[0], rows[-1] + 1))
    corridor = len(spanned) == len(rows) + 1 and _has_posts(spanned, columns, texts, style)
    blank_is_floor = style.floor == " " and (corridor or not walled_in)
    return spanned if blank_is_floor else rows, columns


def _check_nothing_lost(outwards: list[TextLine], columns: range, style: _BlockStyle) -> None:
    """Refuse lines beyond the edge that are as wide as rows, unless they are a boxed heading."""

    def is_as_wide(line: TextLine) -> bool:
        return len(line.text) == columns.stop and line.text[columns.start] in style.wall + _WORD

    lost = list(takewhile(is_as_wide, outwards[1:]))
    winds = any(_WORD not in text and not _solid(text, style) for _, text in lost)
    if lost and (winds or not _solid(outwards[0].text, style)):
        raise Unreadable(
            "a word stands inside the maze.",
            "Remove it, or name the file *.maze if its letters are tiles.",
            Location(line=next((n for n, text in lost if _WORD in text), lost[0].number)),
        )


def _has_posts(rows: list[int], columns: range, texts: list[str], style: _BlockStyle) -> bool:
    """Whether every other tile of every other row is wall, as in a maze of cells."""
    step = 4 if len(columns) % 4 == 2 else 2  # one or two characters a tile
    posts = [texts[row][columns.start : columns.stop : step] for row in rows[::2]]
    return all(set(text) == {style.wall} for text in posts)


def _columns(texts: list[str], style: _BlockStyle) -> range:
    """The columns that the tiles fill, judged by lines without words, which hold no legend."""
    walled = [text for text in texts if style.wall in text]
    extents = [extent for text in walled if _WORD not in text and (extent := style.extent(text))]
    if len(extents) > len(walled) // 2:
        return range(min(a for a, _ in extents), max(b for _, b in extents))
    extents = [extent for text in walled if (extent := style.extent(text))] or [(0, 0)]
    return range(median_low(a for a, _ in extents), median_low(b for _, b in extents))


def _runs(texts: list[str], style: _BlockStyle) -> list[list[int]]:
    """Lines that could be rows, cut at other text, and at a blank line between two borders."""
    runs: list[list[int]] = [[]]
    for row, text in enumerate(texts):
        if not text:
            continue
        run = runs[-1]
        if not _could_be_row(text, style):
            runs.append([])
        elif run and run[-1] < row - 1 and _borders(texts[run[-1]], text, style):
            runs.append([row])
        else:
            run.append(row)
    return [run for run in runs if run]


def _could_be_row(text: str, style: _BlockStyle) -> bool:
    written = len(text) - text.count(" ") - text.count(_WORD)
    open_floor = style.floor != " " and text.count(style.floor) >= max(written - 3, 3)
    return style.wall in text or open_floor or set(text) <= set(f" *:{style.floor}{PLAIN_LETTERS}")


def _solid(text: str, style: _BlockStyle) -> bool:
    start, stop = style.extent(text) or (0, 0)
    return stop - start > 2 and style.share(text[start:stop]) >= _SOLID


def _borders(above: str, below: str, style: _BlockStyle) -> bool:
    """Whether these are a bottom and a top, and not a zigzag's walls, open at opposite ends."""
    (a, b), (c, d) = (style.extent(text) or (0, 0) for text in (above, below))
    return _solid(above, style) and _solid(below, style) and (a - c) * (b - d) <= 0


def _trimmed(run: list[int], texts: list[str], style: _BlockStyle) -> list[int]:
    """The run without the comments, rules and labels at either end."""
    columns = _columns([texts[row] for row in run], style)
    for _ in range(2):
        worded = [
            index
            for index, row in enumerate(run[: len(run) // 2 + 1])
            if _WORD in texts[row][columns.start : columns.stop]
        ]
        if worded and _is_heading([texts[row] for row in run[: worded[-1] + 1]], style):
            run = run[worded[-1] + 1 :]
        while len(run) > 2 and _is_outside(run, texts, style):
            run = run[1:]
        run = run[::-1]
    return run


def _is_heading(texts: list[str], style: _BlockStyle) -> bool:
    """Whether these are comments, perhaps between rules: no line winds as a maze's row does."""
    return all(
        _WORD in text or _solid(text, style) or text.count(style.wall) <= 2 for text in texts
    ) and not any(_WORD in text and text.count(style.wall) > 8 for text in texts[1:-1])


def _is_outside(run: list[int], texts: list[str], style: _BlockStyle) -> bool:
    """Whether the run's first line is a label or a rule, and not a row."""
    first, second = texts[run[0]], texts[run[1]]
    if style.wall not in first:
        return _is_label(first, second, style) if style.floor == " " else len(first) != len(second)
    if first.count(style.wall) <= 2 and set(first) & set(digits) - {style.wall, style.floor}:
        return True  # a size, such as `12 x 12`
    both = _solid(first, style) and _solid(second, style)
    lengths = len(first.strip()), len(second.strip())
    return both and style.share(first.strip()) == 1 and lengths[0] > lengths[1] + 2


def _is_label(text: str, row: str, style: _BlockStyle) -> bool:
    """Whether the row is a border, and any marks in the text stand at its gaps."""
    start, stop = style.extent(row) or (0, 0)
    gaps = {x + aside for x in range(start, stop) if row[x] != style.wall for aside in (-1, 0, 1)}
    marks = {x for x, character in enumerate(text) if character in PLAIN_LETTERS}
    return style.share(row[start:stop]) >= BORDER_SHARE and marks <= gaps


def _is_maze(texts: list[str], style: _BlockStyle) -> bool:
    walled = [text for text in texts if style.wall in text]
    columns = _columns(texts, style)
    cut = [text[columns.start : columns.stop] for text in texts]
    prose = 2 * sum(_WORD in text for text in cut) >= len(cut)
    roomy = any(style.share(text.ljust(len(columns))) < 1 for text in cut)
    return len(walled) > 1 and len(texts) > 2 and len(columns) > 1 and roomy and not prose


def _with_marks(columns: range, rows: list[int], texts: list[str], style: _BlockStyle) -> range:
    """The columns, widened to take in a mark beyond a side that has no border."""
    sides = ["".join(texts[row].ljust(x + 1)[x] for row in rows) for x in (columns[0], columns[-1])]
    left, right = (style.share(side) < BORDER_SHARE for side in sides)
    plain = [texts[row] for row in rows if _WORD not in texts[row]]
    marks = [text.find(mark) for text in plain for mark in PLAIN_LETTERS if mark in text]
    return range(
        min([columns.start, *marks]) if left else columns.start,
        max([columns[-1], *marks]) + 1 if right else columns.stop,
    )


def _check_rows(rows: list[int], columns: range, lines: list[TextLine], style: _BlockStyle) -> None:
    """Refuse a row that has a word in it, or is so long that it would shift the border."""
    extents = [style.extent(lines[row].text[: columns.stop]) or (0, 0) for row in rows]
    usual = median_low(stop for _, stop in extents)
    framed = all(_solid(lines[row].text[:usual], style) for row in (rows[0], rows[-1]))
    ends = sum(stop == usual for _, stop in extents) / len(rows)
    for row, (_, stop) in zip(rows, extents, strict=True):
        number, text = lines[row]
        if _WORD in text[columns.start : columns.stop]:
            raise Unreadable("a word stands inside the maze.", "Remove it.", Location(line=number))
        if framed and ends >= BORDER_SHARE and stop > usual:
            raise Unreadable(
                "this row is longer than the others.", "Trim it.", Location(line=number)
            )
