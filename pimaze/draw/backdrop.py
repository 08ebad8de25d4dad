"""A level's tiles as Paint, with a margin for a panel that is larger than the level."""

import math

import numpy as np
from numpy.typing import NDArray

from pimaze.draw.palette import Paint
from pimaze.game import shapes
from pimaze.game.feel import is_small, ticks
from pimaze.game.game import Game
from pimaze.levels.level import PORTALS, Cell, Level, Mode, Tile
from pimaze.levels.tiles import Trait, tiles_with

BUMPER_FLASH_TICKS = ticks(0.15)
SPILL_WARNING = 0.75  # of the tilt that a pocket holds
_SOLID = tiles_with(Trait.WALL)
_BARE = tiles_with(Trait.BARE)
_PAINTS: dict[str, Paint] = {
    **dict.fromkeys(_SOLID, Paint.WALL),
    Tile.TRAP: Paint.TRAP,
    Tile.GOAL: Paint.GOAL,
    Tile.BUMPER: Paint.BUMPER,
    Tile.STICKY: Paint.STICKY,
    **{digit: Paint(Paint.PORTAL_1 + index) for index, digit in enumerate(PORTALS)},
}


class Backdrop:
    def __init__(self, level: Level, margin: int) -> None:
        self._level, self._margin = level, margin
        self._pockets, self._doors = level.cells(Tile.POCKET), level.cells(Tile.DOOR)
        self._still = np.zeros((level.height + 2 * margin, level.width + 2 * margin), np.uint8)
        self._paint_still_tiles()
        self._shown: object = None
        self._paints = self._still

    def paints(self, game: Game, seated: dict[Cell, int]) -> NDArray[np.uint8]:
        """Paint by row and column, margin included. Repainted only when something has changed."""
        flashing = [hit for hit, at in game.bumped.items() if game.ticks - at < BUMPER_FLASH_TICKS]
        spilling = bool(seated) and math.hypot(*game.lean) > SPILL_WARNING * game.feel.pocket_hold
        showing = game.keys, seated, flashing, spilling
        if showing != self._shown:
            self._shown, self._paints = showing, self._still.copy()
            for cell in self._pockets:
                if cell not in seated:
                    self._paint(self._paints, self._ring(cell), Paint.POCKET)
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
        if is_small(self._level):
            return [pocket]
        around = [(pocket[0] + right, pocket[1] + down) for right, down in shapes.BESIDE]
        return [cell for cell in around if self._level.at(*cell) in _BARE] or [pocket]

    def _paint_still_tiles(self) -> None:
        level, margin = self._level, self._margin
        paint_of = np.zeros(256, np.uint8)
        for tile, paint in _PAINTS.items():
            paint_of[ord(tile)] = paint
        if level.mode is Mode.POCKETS:
            paint_of[ord(Tile.GOAL)] = Paint.FLOOR  # it does nothing there
        tiles = paint_of[shapes.tile_codes(level)]

        # The edge is a wall: show it just outside, unless the level draws its own.
        rim = (tiles[0], tiles[-1], tiles[:, 0], tiles[:, -1])
        if any((side != Paint.WALL).any() for side in rim):
            self._still[margin - 1 :, margin - 1 :][: level.height + 2, : level.width + 2] = (
                Paint.WALL
            )
        self._still[margin:-margin, margin:-margin] = tiles
        for run in shapes.diagonal_runs(level):
            self._paint(self._still, _stair_fill(level, run), Paint.WALL)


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
