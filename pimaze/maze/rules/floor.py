"""Where a ball's centre can be, and where it can go next.

A spot is a tile, or one half of a tile that a diagonal divides. No step that a ball could make is
left out, so what has no way here has none in the game. A gap too tight for a ball has a high cost.
"""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TypeAlias

from pimaze.levels.level import PORTALS, Cell, Level, Mode, Tile, Trait, tiles_with
from pimaze.maze.rules import shapes
from pimaze.maze.rules.terrain import CONVEYORS

Spot: TypeAlias = int  # twice the tile's place in the padded grid, plus the half
Side: TypeAlias = tuple[int, int]

# What it costs to roll onto a tile, in tiles of plain floor.
STICKY_COST, BESIDE_TRAP_COST = 2.5, 0.4
UPSTREAM_COST = 1.5  # more, against a conveyor
TIGHT_COST = 50.0  # past a bumper with a hair to spare, or none
PINCHED_COST = 500.0  # 0.7 LEDs wide: only the weight of many others can press a ball through

_TOP, _RIGHT, _BOTTOM, _LEFT = (0, -1), (1, 0), (0, 1), (-1, 0)
_SIDES: tuple[Side, ...] = _TOP, _RIGHT, _BOTTOM, _LEFT
_PORTAL = "O"
_BIG_BUMPER = "abcd"  # its tiles in reading order: being round, it leaves a corner of each free
_CLOSED = tiles_with(Trait.BLOCKS)
_OPEN = Tile.FLOOR + Tile.STICKY + Tile.GOAL + "".join(CONVEYORS)
# The two sides of each half.
_HALVES: dict[str, tuple[tuple[Side, Side], ...]] = {
    Tile.SLASH: ((_TOP, _LEFT), (_BOTTOM, _RIGHT)),
    Tile.BACKSLASH: ((_TOP, _RIGHT), (_BOTTOM, _LEFT)),
    "a": ((_TOP, _LEFT),),
    "b": ((_TOP, _RIGHT),),
    "c": ((_BOTTOM, _LEFT),),
    "d": ((_BOTTOM, _RIGHT),),
}
_CORNER_REACH = 0.35  # LEDs from a tile's centre to a half's, on each axis


class Floor:
    """A level's spots and the steps between them, with its doors open or shut."""

    def __init__(self, level: Level, doors_open: bool) -> None:
        self._stride = level.width + 2
        self._tiles = _padded_tiles(level, doors_open)
        self.size = 2 * len(self._tiles)
        self.portals = {self.spot_of(a): self.spot_of(b) for a, b in level.portals().items()}

    def spot_of(self, cell: Cell) -> Spot:
        return 2 * ((cell[1] + 1) * self._stride + cell[0] + 1)

    def spot_at(self, x: float, y: float) -> Spot:
        place = (int(y) + 1) * self._stride + int(x) + 1
        tile = self._tiles[place]
        if tile == "/":
            return 2 * place + (x % 1 + y % 1 > 1)
        return 2 * place + (tile == "\\" and y % 1 > x % 1)

    def centre(self, spot: Spot) -> shapes.Point:
        row, column = divmod(spot >> 1, self._stride)
        if halves := _HALVES.get(self._tiles[spot >> 1]):
            (_, down), (right, _) = halves[spot & 1]
            return column - 0.5 + _CORNER_REACH * right, row - 0.5 + _CORNER_REACH * down
        return column - 0.5, row - 0.5

    def is_goal(self, spot: Spot) -> bool:
        return self._tiles[spot >> 1] == "G"

    def links(self, spot: Spot) -> list[tuple[int, float]]:
        """Each neighbour's offset from this spot, and the cost of rolling from there to here."""
        return _links(self._patch(spot), spot & 1, self._stride)

    def beside(self, spot: Spot) -> list[Spot]:
        """The spots that one ball can roll on to, across a side. It is quicker than `links`."""
        tiles, place, sides = self._tiles, spot >> 1, _SIDES
        if halves := _HALVES.get(tiles[place]):
            (_, down), (right, _) = both = halves[spot & 1]
            is_pinched = _corner_cost(self._patch(spot), right, down) == PINCHED_COST
            if is_pinched and tiles[place] not in _BIG_BUMPER:
                return []
            sides = both
        found = []
        for right, down in sides:
            other = place + down * self._stride + right
            if (half := _half_with_side(tiles[other], (-right, -down))) is not None:
                found.append(2 * other + half)
        return found

    def is_beside_trap(self, spot: Spot) -> bool:
        tiles, place, stride = self._tiles, spot >> 1, self._stride
        return "X" in tiles[place - 1 : place + 2] + tiles[place - stride] + tiles[place + stride]

    def _patch(self, spot: Spot) -> str:
        """The 3x3 tiles round a spot."""
        tiles, left = self._tiles, (spot >> 1) - 1
        above, below = left - self._stride, left + self._stride
        return tiles[above : above + 3] + tiles[left : left + 3] + tiles[below : below + 3]


@lru_cache(16_384)  # about 10 MB; a vast, jumbled level has another patch at nearly every tile
def _links(patch: str, half: int, stride: int) -> list[tuple[int, float]]:
    return [
        (2 * (down * stride + right) + other - half, cost)
        for (right, down), other, cost in _steps(patch, half)
    ]


def _padded_tiles(level: Level, doors_open: bool) -> str:
    """The rows end to end inside a wall, with the tiles that are alike to a route made alike."""
    plain = [tile for tile in Tile if tile not in (*_OPEN, *_CLOSED, *_HALVES)]
    plain += [] if level.mode is Mode.LABYRINTH else [Tile.GOAL]
    kinds: dict[str, str] = dict.fromkeys(plain, Tile.FLOOR) | dict.fromkeys(PORTALS, _PORTAL)
    kinds[Tile.DOOR] = Tile.FLOOR if doors_open else Tile.WALL
    table = {ord(tile): ord(kind) for tile, kind in kinds.items()}
    rows = [row.translate(table) for row in level.rows]
    for column, top, side in shapes.bumpers(level):
        if side == 2:
            for row, pair in (top, _BIG_BUMPER[:2]), (top + 1, _BIG_BUMPER[2:]):
                rows[row] = rows[row][:column] + pair + rows[row][column + 2 :]
    edge = Tile.WALL * (level.width + 3)
    return edge + (2 * Tile.WALL).join(rows) + edge


def _steps(patch: str, half: int) -> Iterator[tuple[Side, int, float]]:
    """The way to each neighbour of the middle of 3x3 tiles, its half, and the cost."""
    here = _tile(patch, 0, 0)
    cost = (STICKY_COST if here == Tile.STICKY else 1.0) + BESIDE_TRAP_COST * (Tile.TRAP in patch)
    flow = CONVEYORS.get(here)
    sides = _HALVES[here][half] if here in _HALVES else _SIDES
    if here in _BIG_BUMPER:
        cost = TIGHT_COST
    elif here in _HALVES:
        cost = max(cost, _corner_cost(patch, sides[1][0], sides[0][1]))
    for right, down in sides:
        if (other := _half_with_side(_tile(patch, right, down), (-right, -down))) is not None:
            yield (right, down), other, cost + UPSTREAM_COST * ((right, down) == flow)
    for right, down in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        square = here, _tile(patch, right, 0), _tile(patch, 0, down), _tile(patch, right, down)
        if all(tile in _OPEN for tile in square) and Tile.GOAL not in square[1:3]:
            is_upstream = flow in ((right, 0), (0, down))
            yield (right, down), 0, cost * math.sqrt(2) + UPSTREAM_COST * is_upstream


def _tile(patch: str, right: int, down: int) -> str:
    return patch[4 + 3 * down + right]


@cache
def _half_with_side(tile: str, side: Side) -> int | None:
    if tile in _HALVES:
        return next((half for half, sides in enumerate(_HALVES[tile]) if side in sides), None)
    return None if tile in _CLOSED else 0


def _corner_cost(patch: str, right: int, down: int) -> float:
    """The cost of passing between the middle tile's diagonal and what stands at this corner."""
    towards, across = ("\\", "/") if right == down else ("/", "\\")
    opposite, beside = _tile(patch, right, down), _tile(patch, right, 0) + _tile(patch, 0, down)
    if opposite in Tile.WALL + towards or Tile.WALL in beside or across in beside:
        return PINCHED_COST
    return TIGHT_COST if opposite == Tile.BUMPER else 0.0
