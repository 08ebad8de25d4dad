"""Tiles as shapes. Runs of tiles become single segments, so a ball never catches on a seam."""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pimaze.levels.level import Cell, Level, Tile

Segment: TypeAlias = tuple[int, int, int, int]  # x1, y1, x2, y2
Point: TypeAlias = tuple[float, float]

BESIDE = ((0, -1), (-1, 0), (1, 0), (0, 1))  # from a tile to the four that share a side with it


class Bumper(NamedTuple):
    column: int  # of its top left tile
    row: int
    side: int  # tiles

    @property
    def centre(self) -> Point:
        return self.column + self.side / 2, self.row + self.side / 2


def tile_codes(level: Level) -> NDArray[np.uint8]:
    """The tiles' character codes, by row and column."""
    codes = np.frombuffer("".join(level.rows).encode("ascii"), np.uint8)
    return codes.reshape(level.height, level.width)


def outline(level: Level, solid_tiles: str) -> list[Segment]:
    """The borders between these tiles and the rest; beyond the level's edge is solid."""
    is_solid = np.zeros(256, bool)
    is_solid[list(solid_tiles.encode())] = True
    solid = np.ones((level.height + 2, level.width + 2), bool)
    solid[1:-1, 1:-1] = is_solid[tile_codes(level)]
    across = [(first, y, last, y) for y, first, last in _borders(solid)]
    return across + [(x, first, x, last) for x, first, last in _borders(solid.T)]


def _borders(solid: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Line, start and end of each unbroken stretch where a row differs from the one above."""
    border = solid[1:] != solid[:-1]
    lines, changes = (axis.tolist() for axis in np.nonzero(border[:, 1:] != border[:, :-1]))
    return zip(lines[::2], changes[::2], changes[1::2], strict=True)


def diagonal_runs(level: Level) -> Iterator[list[Cell]]:
    """Each unbroken diagonal, from its top tile down."""
    for tile, step in ((Tile.SLASH, -1), (Tile.BACKSLASH, 1)):
        for column, row in level.cells(tile):
            if level.at(column - step, row - 1) != tile:
                run = [(column, row)]
                while level.at(column := column + step, row := row + 1) == tile:
                    run.append((column, row))
                yield run


def diagonals(level: Level) -> Iterator[Segment]:
    for run in diagonal_runs(level):
        (first_column, top), (last_column, bottom) = run[0], run[-1]
        if level.at(first_column, top) == Tile.SLASH:
            yield first_column + 1, top, last_column, bottom + 1
        else:
            yield first_column, top, last_column + 1, bottom + 1


def bumpers(level: Level) -> list[Bumper]:
    """One for each 2x2 block of bumper tiles, and one for each tile left over."""
    cells = level.cells(Tile.BUMPER)
    unclaimed, found = set(cells), []
    for column, row in cells:
        if (column, row) in unclaimed:
            block = {(column + right, row + down) for right in (0, 1) for down in (0, 1)}
            whole = block <= unclaimed
            unclaimed -= block if whole else {(column, row)}
            found.append(Bumper(column, row, 2 if whole else 1))
    return found


def centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def cells_entered(start: Point, end: Point) -> Iterator[Cell]:
    """Each tile that a straight path enters, in order, however long the path is."""
    (x, y), (end_x, end_y) = start, end
    column, row = math.floor(x), math.floor(y)
    last_column, last_row = math.floor(end_x), math.floor(end_y)
    right, down = end_x > x, end_y > y
    while column != last_column or row != last_row:
        to_column = (column + right - x) / (end_x - x) if column != last_column else math.inf
        to_row = (row + down - y) / (end_y - y) if row != last_row else math.inf
        if to_column < to_row:
            column += 1 if right else -1
        else:
            row += 1 if down else -1
        yield column, row
