"""Floor that gives way: trapdoors, which keep time, and tiles that crumble behind a ball."""

from enum import Enum, auto
from typing import TypeAlias

from pimaze.game.feel import ticks
from pimaze.levels.level import Cell, Tile

CYCLE_TICKS = ticks(5.0)
SHUT_TICKS = ticks(3.5)  # of each cycle
WARNING_TICKS = ticks(0.75)  # the last part of that time
CRUMBLE_TICKS = ticks(1.5)  # from a ball's first touch to the hole

TRAPDOOR_DELAYS: dict[str, int] = {Tile.TRAPDOOR: 0, Tile.LATE_TRAPDOOR: CYCLE_TICKS // 2}

Cracks: TypeAlias = dict[Cell, int]  # the tick when a ball first touched each crumbling tile


class Footing(Enum):
    FIRM = auto()
    GIVING = auto()  # it still holds, but not for long
    OPEN = auto()


def trapdoor_footing(tile: str, tick: int) -> Footing:
    phase = (tick - TRAPDOOR_DELAYS[tile]) % CYCLE_TICKS
    if phase >= SHUT_TICKS:
        return Footing.OPEN
    return Footing.GIVING if phase >= SHUT_TICKS - WARNING_TICKS else Footing.FIRM


def is_hole(tile: str, cell: Cell, cracks: Cracks, tick: int) -> bool:
    """Whether a ball on this tile falls."""
    if tile in TRAPDOOR_DELAYS:
        return trapdoor_footing(tile, tick) is Footing.OPEN
    return tile == Tile.TRAP or tick - cracks.get(cell, tick) >= CRUMBLE_TICKS


def opens(tile: str, tick: int) -> bool:
    """Whether this kind of trapdoor drops open in this very tick."""
    return (tick - TRAPDOOR_DELAYS[tile]) % CYCLE_TICKS == SHUT_TICKS
