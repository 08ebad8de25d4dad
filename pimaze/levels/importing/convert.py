"""From a file to a level: recognise its kind, settle its ends, and widen thin-wall corridors."""

import logging
from pathlib import Path

import numpy as np

from pimaze.errors import InputError
from pimaze.files.text import quoted, read_bytes
from pimaze.levels.importing.block_text import read_block_text
from pimaze.levels.importing.ends import End, find_ends
from pimaze.levels.importing.image import is_image, read_image
from pimaze.levels.importing.page import page_lines, page_text
from pimaze.levels.importing.sketch import Sketch, Unreadable, beside, check_size, reachable
from pimaze.levels.importing.thin_text import read_thin_text
from pimaze.levels.level import Cell, Level, Tile
from pimaze.levels.library import is_maze_file
from pimaze.levels.maze_format import SUFFIX, has_header, level_name, parse_maze

DEFAULT_CORRIDOR = 2  # LEDs

log = logging.getLogger(__name__)


def import_file(
    path: Path, corridor: int | None = None, start: Cell | None = None, goal: Cell | None = None
) -> Level:
    """The maze in a text file or an image. What was guessed is logged."""
    data = read_bytes(path)
    text = None if is_image(data) else page_text(data)
    if text is not None and (is_maze_file(path) or has_header(text)):
        if corridor or start or goal:
            log.info("%s: a %s level already, so the options are ignored", path, SUFFIX)
        return parse_maze(text, str(path))
    try:
        sketch = read_image(data) if text is None else _read_text(text)
        log.info("%s: read as %s, %dx%d %ss", path, sketch.kind, *sketch.size, sketch.unit)
        if corridor and not sketch.thin:
            log.info("%s: --corridor is ignored, since only thin walls leave a choice", path)
        ends = find_ends(sketch, start, goal)
        if trail := _trail(sketch, *ends):
            log.info("%s: took %s for a solution trail, which is floor", path, trail)
        route = "start at {}, goal at {}".format(*(_describe(sketch, end) for end in ends))
        _check_way_through(sketch, *ends, route)
        rows = _rows(sketch, *ends, corridor or DEFAULT_CORRIDOR)
    except Unreadable as error:
        raise InputError(f"{path}: {error}") from error
    log.info("%s: %s", path, route)
    return Level(level_name(path.stem), rows)


def _read_text(text: str) -> Sketch:
    lines = page_lines(text)
    if sketch := read_thin_text(lines) or read_block_text(lines):
        return sketch
    raise Unreadable(
        "found no maze in it. Draw the walls as +--+, in box-drawing characters, "
        "or as whole tiles such as #."
    )


def _describe(sketch: Sketch, end: End) -> str:
    return f"{sketch.unit} {sketch.place(end.middle)} (from {end.reason})"


def _trail(sketch: Sketch, start: End, goal: End) -> str | None:
    """Unknown characters are floor if they lead from the start to the goal; else who knows."""
    ends = {*start.tiles, *goal.tiles}
    strange = {tile: c for tile, c in sketch.strange.items() if tile not in ends}
    if not strange:
        return None
    drawn = np.zeros_like(sketch.walls)
    for x, y in (*strange, *ends):
        drawn[y, x] = True
    along = reachable((drawn | beside(drawn)) & ~sketch.walls, [start.middle])
    tile, character = next(iter(strange.items()))
    leads = any(along[y, x] for x, y in goal.tiles) and all(along[y, x] for x, y in strange)
    terrain = len(set(strange.values())) > 1 and len(strange) > 0.8 * (~sketch.walls).sum()
    if leads and len(strange) > 1 and not terrain:
        return quoted(character)
    raise Unreadable(
        f"{quoted(character)} at tile {sketch.place(tile)} could be wall, floor or a hazard. "
        f"Replace it, or name the file *{SUFFIX} if it is a pimaze level."
    )


def _check_way_through(sketch: Sketch, start: End, goal: End, route: str) -> None:
    reached = reachable(~sketch.walls, [start.middle])
    if not any(reached[y, x] for x, y in goal.tiles):
        raise Unreadable(
            f"no way through: {route}. Open a wall, or choose with --start X,Y and --goal X,Y."
        )


def _rows(sketch: Sketch, start: End, goal: End, corridor: int) -> tuple[str, ...]:
    tiles = np.where(sketch.walls, ord(Tile.WALL), ord(Tile.FLOOR)).astype(np.uint8)
    for x, y in goal.tiles:
        tiles[y, x] = ord(Tile.GOAL)
    x, y = start.middle
    if sketch.thin:
        width, height = (side * (corridor + 1) + 1 for side in sketch.size)
        check_size(width, height, "Use a smaller --corridor or a smaller maze.")
        for axis, side in enumerate(tiles.shape):
            tiles = tiles.repeat([corridor if index % 2 else 1 for index in range(side)], axis)
        x, y = (index // 2 * (corridor + 1) + 1 + (corridor - 1) // 2 for index in (x, y))
    tiles[y, x] = ord(Tile.START)
    return tuple(row.tobytes().decode() for row in tiles)
