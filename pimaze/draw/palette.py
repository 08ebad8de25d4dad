"""Colours, and how each kind of tile moves: hue alone fails colour-blind players."""

from enum import IntEnum, auto
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Colour: TypeAlias = tuple[float, float, float]  # linear light


def _led(red: int, green: int, blue: int) -> Colour:
    """From LED values at the default brightness, where 38 is full."""
    return red / 38, green / 38, blue / 38


BLACK = _led(0, 0, 0)
BALL = _led(38, 38, 38)
HEAVY_BALL = _led(38, 9, 14)
WALL = _led(0, 1, 8)  # bright or grey walls swamp the ball
RED = _led(30, 2, 0)
ORANGE = _led(34, 10, 0)
GOLD = _led(38, 24, 0)
GREEN = _led(14, 38, 0)
CYAN = _led(0, 26, 30)
BLUE = _led(0, 6, 34)
VIOLET = _led(6, 0, 38)
MAGENTA = _led(30, 0, 24)

PLAYERS = {
    "violet": _led(18, 0, 38),
    "orange": ORANGE,
    "cyan": CYAN,
    "yellow": _led(34, 30, 0),
    "green": _led(0, 36, 2),
    "red": _led(36, 0, 2),
}
GHOST_LIGHT = 0.11  # of its owner's colour: plain to see, and never taken for the ball


class Paint(IntEnum):
    """What an LED of the level shows."""

    FLOOR = 0
    WALL = auto()
    TRAP = auto()
    GOAL = auto()
    POCKET = auto()
    FILLED = auto()
    SPILLING = auto()
    BUMPER = auto()
    BUMPED = auto()
    KEY = auto()
    DOOR = auto()
    STICKY = auto()
    PORTAL_1 = auto()
    PORTAL_2 = auto()
    PORTAL_3 = auto()
    PORTAL_4 = auto()


CYCLE_SECONDS = 4.0  # every tile's movement repeats in this time
_STEPS = 128  # a cycle
# Colour, beats a cycle, and the share of its light left at the bottom of a beat.
_LOOKS: dict[Paint, tuple[Colour, int, float]] = {
    Paint.FLOOR: (BLACK, 0, 1),
    Paint.WALL: (WALL, 0, 1),
    Paint.TRAP: (RED, 7, 0.55),
    Paint.GOAL: (CYAN, 3, 0.25),
    Paint.POCKET: (_led(0, 3, 2), 0, 1),
    Paint.FILLED: (GREEN, 0, 1),
    Paint.SPILLING: (GREEN, 24, 0.15),
    Paint.BUMPER: (VIOLET, 0, 1),
    Paint.BUMPED: (_led(38, 8, 38), 0, 1),
    Paint.KEY: (GOLD, 6, 0.1),
    Paint.DOOR: (_led(12, 7, 0), 6, 0.5),  # in time with the key
    Paint.STICKY: (_led(2, 2, 0), 0, 1),
    Paint.PORTAL_1: (MAGENTA, 10, 0.15),  # the two ends of a portal beat together
    Paint.PORTAL_2: (_led(0, 34, 4), 8, 0.15),
    Paint.PORTAL_3: (_led(0, 14, 38), 12, 0.35),
    Paint.PORTAL_4: (_led(22, 34, 0), 5, 0.15),
}


def paints_at(seconds: float) -> NDArray[np.float32]:
    """The colour of each Paint at this moment."""
    return _cycle()[int(seconds * _STEPS / CYCLE_SECONDS) % _STEPS]


@cache
def _cycle() -> list[NDArray[np.float32]]:
    colours, beats, least = (np.array(part) for part in zip(*map(_LOOKS.get, Paint), strict=True))
    wave = (1 + np.cos(2 * np.pi * np.outer(np.arange(_STEPS) / _STEPS, beats))) / 2
    return list(((least + (1 - least) * wave**2)[..., None] * colours).astype(np.float32))


def rainbow(hues: NDArray[np.floating]) -> NDArray[np.float32]:
    """Full colours for hues from 0 (red) round to 1."""
    from_primary = np.abs((hues[..., None] * 3 - (0, 1, 2) + 1.5) % 3 - 1.5)
    return np.asarray(np.clip(2 - 2 * from_primary, 0, 1) ** 2, np.float32)


def ghost_of(player_colour: str) -> Colour:
    return dimmed(PLAYERS[player_colour], GHOST_LIGHT)


def dimmed(colour: Colour, share: float) -> Colour:
    return colour[0] * share, colour[1] * share, colour[2] * share
