"""A saved world."""

from __future__ import annotations

from physics._core import cython
from physics._core.grid import Grid


@cython.final
@cython.cclass
class Snapshot:
    """A whole world at one moment. Only `World.restore` looks inside; it never changes."""

    settings: object
    gravity_x: float
    gravity_y: float
    balls: bytearray
    cache: bytearray
    hits: bytearray
    moving: bytearray
    grid: Grid  # with its fixtures
    removals: bytearray

    def __init__(self) -> None:
        raise TypeError("snapshots are made by World.snapshot()")

    def __copy__(self) -> Snapshot:
        return self

    def __deepcopy__(self, memo: object) -> Snapshot:
        return self
