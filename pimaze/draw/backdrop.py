"""A level's tiles as Paint, with a margin for a panel that is larger than the level."""

import math

import numpy as np
from numpy.typing import NDArray

from pimaze.draw.looks import LOOKS, Paint
from pimaze.game import holes, shapes
from pimaze.game.feel import is_small, ticks
from pimaze.game.game import Game
from pimaze.levels.level import Cell, Level, Mode, Tile
from pimaze.levels.tiles import Trait, tiles_with

BUMPER_FLASH_TICKS = ticks(0.15)
SPILL_WARNING = 0.75  # of the tilt that a pocket holds
_SOLID = tiles_with(Trait.WALL)
_BARE = tiles_with(Trait.BARE)
_CHANGING = Tile.POCKET + Tile.KEY + Tile.DOOR  # painted over the still tiles while they last
_TRAPDOOR_PAINTS = {
    holes.Footing.FIRM: Paint.TRAPDOOR,
    holes.Footing.GIVING: Paint.GIVING_WAY,
    holes.Footing.OPEN: Paint.TRAP,
}
_RINGS_APART = 4  # tiles from pocket to pocket; nearer rings would touch


class Backdrop:
    def __init__(self, level: Level, margin: int) -> None:
        self._level, self._margin = level, margin
        self._pockets, self._doors = level.cells(Tile.POCKET), level.cells(Tile.DOOR)
        self._trapdoors = {
            tile: cells for tile in holes.TRAPDOOR_DELAYS if (cells := level.cells(tile))
        }
        self._has_rings = not is_small(level) and not _crowd_each_other(self._pockets)
        self._still = np.zeros((level.height + 2 * margin, level.width + 2 * margin), np.uint8)
        self._paint_still_tiles()
        self._shown: object = None
        self._paints = self._still

    def paints(self, game: Game, seated: dict[Cell, int]) -> NDArray[np.uint8]:
        """Paint by row and column, margin included. Repainted only when something has changed."""
        if not (self._pockets or self._trapdoors or game.keys or game.bumped or game.cracks):
            return self._still  # nothing is painted over it; doors go with the last key
        flashing = [hit for hit, at in game.bumped.items() if game.ticks - at < BUMPER_FLASH_TICKS]
        spilling = bool(seated) and math.hypot(*game.lean) > SPILL_WARNING * game.feel.pocket_hold
        footings = [holes.trapdoor_footing(tile, game.ticks) for tile in self._trapdoors]
        fallen = [
            cell for cell, at in game.cracks.items() if game.ticks - at >= holes.CRUMBLE_TICKS
        ]
        showing = game.keys, seated, flashing, spilling, footings, game.cracks, fallen
        if showing != self._shown:
            self._shown, self._paints = showing, self._still.copy()
            for cell in self._pockets:
                if cell not in seated:
                    ring = self._ring(cell)
                    self._paint(
                        self._paints, ring or [cell], Paint.POCKET if ring else Paint.DIMPLE
                    )
            for cells, footing in zip(self._trapdoors.values(), footings, strict=True):
                self._paint(self._paints, cells, _TRAPDOOR_PAINTS[footing])
            self._paint(self._paints, list(game.cracks), Paint.GIVING_WAY)
            self._paint(self._paints, fallen, Paint.TRAP)
            self._paint(self._paints, list(seated), Paint.SPILLING if spilling else Paint.FILLED)
            self._paint(self._paints, list(game.keys), Paint.KEY)
            self._paint(self._paints, self._doors if game.keys else [], Paint.DOOR)
            for column, row, side in flashing:
                left, top = column + self._margin, row + self._margin
                self._paints[top : top + side, left : left + side] = Paint.BUMPED
        return self._paints

    def _paint(self, paints: NDArray[np.uint8], cells: list[Cell], paint: Paint) -> None:
        for column, row in cells:
            paints[row + self._margin, column + self._margin] = paint

    def _ring(self, pocket: Cell) -> list[Cell]:
        if not self._has_rings:
            return []
        around = [(pocket[0] + right, pocket[1] + down) for right, down in shapes.BESIDE]
        return [cell for cell in around if self._level.at(*cell) in _BARE]

    def _paint_still_tiles(self) -> None:
        level, margin = self._level, self._margin
        codes = shapes.tile_codes(level)
        tiles = np.zeros_like(codes)
        hidden = _CHANGING + (Tile.GOAL if level.mode is Mode.POCKETS else "")  # it does nothing
        for tile, (paints, (across, down)) in LOOKS.items():
            if tile not in hidden and level.has(tile):
                rows, columns = np.nonzero(codes == ord(tile))
                tiles[rows, columns] = np.take(
                    paints, (across * columns + down * rows) % len(paints)
                )

        # The edge is a wall: show it just outside, unless the level draws its own.
        rim = (tiles[0], tiles[-1], tiles[:, 0], tiles[:, -1])
        if any((side != Paint.WALL).any() for side in rim):
            self._still[margin - 1 :, margin - 1 :][: level.height + 2, : level.width + 2] = (
                Paint.WALL
            )
        self._still[margin:-margin, margin:-margin] = tiles
        for run in shapes.diagonal_runs(level):
            self._paint(self._still, _stair_fill(level, run), Paint.WALL)


def _crowd_each_other(pockets: list[Cell]) -> bool:
    """Whether some rings would touch, even at a corner, and so merge into a lattice."""
    taken, reach = set(pockets), range(-_RINGS_APART, _RINGS_APART + 1)
    near = [(x, y) for x in reach for y in reach if 0 < x * x + y * y < _RINGS_APART**2]
    return any((column + x, row + y) in taken for column, row in pockets for x, y in near)


def _stair_fill(level: Level, run: list[Cell]) -> list[Cell]:
    """The LEDs that make a diagonal two thick, on the side that is more walled in."""
    step = -1 if level.at(*run[0]) == Tile.SLASH else 1
    above = [(column + step, row) for column, row in run[:-1]]
    below = [(column, row + 1) for column, row in run[:-1]]

    def room(cells: list[Cell], right: int, down: int) -> int:
        return sum(_floor_ahead(level, cell, right, down) for cell in cells)

    side = above if room(above, step, -1) < room(below, -step, 1) else below
    return [cell for cell in side if level.at(*cell) == Tile.FLOOR]


def _floor_ahead(level: Level, cell: Cell, right: int, down: int, farthest: int = 6) -> int:
    for distance in range(farthest):
        if level.at(cell[0] + distance * right, cell[1] + distance * down) in _SOLID:
            return distance
    return farthest
