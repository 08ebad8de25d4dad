"""The `.maze` format: optional `key: value` lines, a line `---`, then one character per LED."""

import logging
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import TypeAlias

from pimaze.errors import FileNote, InputError, Location, did_you_mean
from pimaze.files.text import plain_spaces, printable, quoted, without_tabs
from pimaze.levels.level import (
    MAX_SIDE,
    TOO_HIGH,
    TOO_WIDE,
    Level,
    LevelFault,
    Tile,
    WallColour,
    validate,
)

FORMAT = 1  # a file without a `format` key is format 1
SUFFIX = ".maze"
MAX_NAME, MAX_IDEA = 80, 160  # characters
MAX_LINES = 8 * MAX_SIDE  # room for a header and for blank lines

_KEYS = ("name", "par", "format", "world", "idea", "walls", "bonus")
_SINGLE_KEYS = _KEYS[:3]  # of the others, the last one counts
_TILES = "".join(Tile)
_CANONICAL = str.maketrans(_TILES.lower() + " ", _TILES + Tile.FLOOR)
_NOT_A_TILE = re.compile(f"[^{re.escape(_TILES)}]")
_RULE = re.compile(r"^[ \t]*-{3,}[ \t]*$", re.MULTILINE)
# A row of tiles may begin with # too, but one that is drawn with spaces also ends with it.
_COMMENT = re.compile(rf"\s*(//|;|#( |$)(?!.*#\s*$)|#.*[^{re.escape(_TILES)}\s])", re.IGNORECASE)
_ENTRY = re.compile(r"\s*(\w[\w -]{0,40}):(.*)")

log = logging.getLogger(__name__)


_Numbered: TypeAlias = tuple[int, str]  # a line's number, and the line or a value on it


def parse_maze(text: str, source: str, warn: Callable[[FileNote], None] = log.warning) -> Level:
    """The level in `text`. `source` names it in errors, and when the header does not.

    `warn` is told of each line of the header that looks like a slip and is ignored.
    """
    if text.count("\n") > MAX_LINES:
        cure = f"A level has at most {MAX_SIDE} rows."
        raise InputError("too many lines.", cure, Location(source))
    above, below = _split(text)
    header = _header(above, source, warn)
    par = _par(header["par"], source) if "par" in header else None
    values = {key: value for key, (_, value) in header.items()}

    grid, indent = _grid(below, source)
    rows = [_tiles(line, indent, source) for line in grid]
    width = max(map(len, rows))
    level = Level(
        level_name(values.get("name") or PurePath(source).stem),
        tuple(row.ljust(width, Tile.FLOOR) for row in rows),
        par,
        world=_one_line(values.get("world", ""), MAX_NAME),
        idea=_one_line(values.get("idea", ""), MAX_IDEA),
        walls=_wall_colour(header["walls"], source, warn) if "walls" in header else WallColour.BLUE,
        bonus=values.get("bonus", "").casefold() == "yes",
    )
    try:
        validate(level)
    except LevelFault as fault:
        column, row = fault.cell
        fault.place = Location(source, grid[row][0], indent + column + 1, fault.cell)
        raise
    return level


def has_header(text: str) -> bool:
    """Whether the text begins as a `.maze` file with a header does."""
    above = _RULE.split(text[:4096], maxsplit=1)
    lines = [line for line in above[0].split("\n") if line.strip() and not _COMMENT.match(line)]
    keys = set(map(_key_of, lines))
    return len(above) == 2 and "" not in keys and not keys.isdisjoint(_SINGLE_KEYS)


def header_lines(text: str) -> list[str]:
    """The lines of a level's header, as they were written."""
    written = text.split("\n")
    return [written[number - 1] for number, _ in _split(text)[0]]


def format_maze(level: Level, header: Sequence[str] = ()) -> str:
    """The level as a file. Of an earlier `header`, only the lines whose values differ change."""
    wanted = {
        "name": level_name(level.name),
        "world": _one_line(level.world, MAX_NAME),
        "walls": level.walls,
        "idea": _one_line(level.idea, MAX_IDEA),
        "par": "" if level.par is None else f"{level.par:g}",
    }
    if level.bonus:  # any other value is the writer's own, and stays
        wanted["bonus"] = "yes"
    lines = list(header)
    for key, value in wanted.items():
        places = [n for n, line in enumerate(lines) if _key_of(line) == key and _value_of(line)]
        if value == _meaning(key, _value_of(lines[places[-1]]) if places else ""):
            continue
        if not value:
            lines = [line for n, line in enumerate(lines) if n not in places]
        elif places:
            lines[places[-1]] = f"{key}: {value}"
        else:  # an empty line for this key would now be a second one
            lines = [*(line for line in lines if _key_of(line) != key), f"{key}: {value}"]
    return "\n".join([*lines, "---", *level.rows, ""])


def level_name(text: str) -> str:
    """`text` as a name: one short line that is safe to print."""
    return _one_line(text, MAX_NAME) or "Untitled"


def _split(text: str) -> tuple[list[_Numbered], list[_Numbered]]:
    """The lines of the header, and those below it."""
    lines = list(enumerate(plain_spaces(text).split("\n"), 1))
    rules = [number for number, line in lines if _RULE.fullmatch(line)]
    if len(rules) > 1 and not any(line.strip() for _, line in lines[: rules[0] - 1]):
        return lines[rules[0] : rules[1] - 1], lines[rules[1] :]  # fenced, as in Markdown
    return (lines[: rules[0] - 1], lines[rules[0] :]) if rules else ([], lines)


def _key_of(line: str) -> str:
    entry = _ENTRY.fullmatch(plain_spaces(line))
    return entry[1].strip().casefold() if entry else ""


def _value_of(line: str) -> str:
    return plain_spaces(line).partition(":")[2].strip()


def _meaning(key: str, value: str) -> str:
    """What the reader makes of a value, spelt as the writer would spell that."""
    if key == "walls":
        return value.casefold() if value.casefold() in tuple(WallColour) else WallColour.BLUE
    if key == "par":
        return value and f"{_seconds(value):g}"
    return _one_line(value, MAX_IDEA if key == "idea" else MAX_NAME)


def _seconds(text: str) -> float:
    try:
        return float(text.lower().removesuffix("s").replace(",", "."))
    except ValueError:
        return math.nan


def _one_line(text: str, longest: int) -> str:
    return printable(" ".join(text.split())[:longest]).strip()


def _wall_colour(entry: _Numbered, source: str, warn: Callable[[FileNote], None]) -> WallColour:
    """The colour that `walls` names. Another only warns: the key may be the writer's own."""
    number, text = entry
    with suppress(ValueError):
        return WallColour(text.casefold())
    why = f"{quoted(text)} is not one of {', '.join(WallColour)}"
    warn(FileNote(f"the walls stay blue, because {why}.", place=Location(source, number)))
    return WallColour.BLUE


def _header(
    lines: list[_Numbered], source: str, warn: Callable[[FileNote], None]
) -> dict[str, _Numbered]:
    """The values by key. Comments and other keys, such as `author`, are the writer's own."""
    header: dict[str, _Numbered] = {}
    for number, text in lines:
        if not text.strip() or _COMMENT.match(text):
            continue
        place = Location(source, number, 1)
        if not (entry := _ENTRY.fullmatch(text)):
            raise InputError(
                f"{quoted(text)} stands above `---`, where only `key: value` lines and "
                "comments may.",
                "Write it as `note: ...` or `# a comment`, or move it below.",
                place,
            )
        key, value = entry[1].strip().casefold(), entry[2].strip()
        if key in header and key in _SINGLE_KEYS:
            raise InputError(f"a second `{key}`.", "Keep one.", place)
        if key == "format" and value != str(FORMAT):
            cause = f"format {quoted(value)}, but this pimaze reads format {FORMAT}."
            raise InputError(cause, "Upgrade pimaze.", place)
        if key in _KEYS and value:
            header[key] = number, value
        elif key not in _KEYS and (close := did_you_mean(key, _KEYS)):
            warn(FileNote(f"`{key}` is ignored. Did you mean `{close}`?", place=place))
    return header


def _par(entry: _Numbered, source: str) -> float:
    number, text = entry
    if not 0 < (seconds := _seconds(text)) < math.inf:
        raise InputError(
            f"par is {quoted(text)}.",
            "Give seconds above 0, such as `par: 12.5`, or leave it out.",
            Location(source, number, 1),
        )
    return seconds


def _grid(lines: list[_Numbered], source: str) -> tuple[list[_Numbered], int]:
    """The lines that are rows, without their common indentation, and that indentation."""
    drawn = {number: kept for number, text in lines if (kept := text.rstrip())}
    if not drawn:
        cure = "Draw the level with # for walls and S for the ball."
        raise InputError("no tiles.", cure, Location(source))
    if len(drawn) > MAX_SIDE:
        raise InputError(*TOO_HIGH, Location(source, list(drawn)[MAX_SIDE], 1))
    for number, text in drawn.items():
        if len(text) > 2 * MAX_SIDE:  # whatever its indentation; before its tabs are widened
            raise InputError(*TOO_WIDE, Location(source, number, MAX_SIDE + 1))
    texts = without_tabs(list(drawn.values()))
    indent = min(len(text) - len(text.lstrip(" ")) for text in texts)
    if _spaces_are_layout(dedented := [text[indent:] for text in texts]):
        return list(zip(drawn, dedented, strict=True)), indent
    drawn = dict(zip(drawn, texts, strict=True))
    return [(number, drawn.get(number, "")) for number in range(min(drawn), max(drawn) + 1)], 0


def _spaces_are_layout(rows: list[str]) -> bool:
    """Whether blank lines and indentation cannot be floor: it is dotted, or walled in."""
    dotted = any(Tile.FLOOR in row for row in rows) and not any(" " in row for row in rows)
    return dotted or all(row.startswith(Tile.WALL) for row in rows)


def _tiles(line: _Numbered, indent: int, source: str) -> str:
    number, text = line
    row = text[: MAX_SIDE + 1].translate(_CANONICAL)
    if not (stray := _NOT_A_TILE.search(row)):
        return row
    place = Location(source, number, indent + stray.start() + 1)
    if _ENTRY.fullmatch(text):
        cure = "Put `key: value` lines above a line `---`."
        raise InputError(f"{quoted(text)} is not a row.", cure, place)
    cure = (
        f"Use one of {' '.join(_TILES)}; "
        f"a maze in another style is imported if its name does not end in {SUFFIX}."
    )
    raise InputError(f"{quoted(stray[0])} is not a tile.", cure, place)
