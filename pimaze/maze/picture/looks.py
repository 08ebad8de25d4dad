"""How each tile looks. Hue alone fails colour-blind players, so tiles also differ in motion."""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pimaze.draw import palette
from pimaze.draw.palette import Colour, led
from pimaze.levels.level import Tile, Trait, WallColour

CYCLE_SECONDS = 4.0  # every tile's movement repeats in this time
MOVER_LIGHT = 4.0  # times the walls': a windmill or a gate is a wall that stands out
_STEPS = 128  # in a cycle

WALLS = {  # all dim, because bright or grey walls swamp the ball
    WallColour.BLUE: palette.WALL,
    WallColour.SKY: led(0, 2.6, 8),
    WallColour.PLUM: led(4, 0, 3),
    WallColour.INDIGO: led(1, 0, 8),
    WallColour.ROSE: led(6, 0, 2.6),
    WallColour.PURPLE: led(2, 0, 6),
    WallColour.PINK: led(5, 1, 3),
    WallColour.VIOLET: led(4, 0, 6),
    WallColour.TEAL: led(0, 3, 3),
    WallColour.GREEN: led(0, 4, 1),
    WallColour.MOSS: led(1, 3, 0),
    WallColour.BROWN: led(4, 1, 0),
}


class Paint(IntEnum):
    """What an LED of the level shows."""

    FLOOR = 0
    WALL = auto()
    TRAP = auto()
    TRAPDOOR = auto()  # while it is shut
    GIVING_WAY = auto()
    GOAL = auto()
    POCKET = auto()  # one LED of its ring
    DIMPLE = auto()  # a pocket with no room for a ring
    FILLED = auto()
    SPILLING = auto()
    BUMPER = auto()
    BUMPED = auto()
    KEY = auto()
    DOOR = auto()
    PORTAL_1 = auto()
    PORTAL_2 = auto()
    PORTAL_3 = auto()
    PORTAL_4 = auto()
    STICKY_1 = auto()
    STICKY_2 = auto()
    CRUMBLING_1 = auto()
    CRUMBLING_2 = auto()
    ICE_1 = auto()
    ICE_2 = auto()
    CONVEYOR_1 = auto()
    CONVEYOR_2 = auto()
    CONVEYOR_3 = auto()
    MOVER = auto()  # a sail or a gate


class Shade(NamedTuple):
    """The colour of a Paint, and how it pulses."""

    colour: Colour
    beats: int = 0  # in a cycle
    least: float = 1.0  # the share of its light that is left at the bottom of a beat
    delay: float = 0.0  # beats


# A floor is a chequer or stripes of bright and dim in every frame, so that none looks solid.
_CONVEYOR = led(3, 10, 0)
_SHADES = {
    Paint.FLOOR: Shade(palette.BLACK),
    Paint.WALL: Shade(palette.WALL),
    Paint.TRAP: Shade(palette.RED, 7, 0.45),
    Paint.TRAPDOOR: Shade(led(4, 0, 0)),
    Paint.GIVING_WAY: Shade(led(22, 7, 0), 24, 0.3),
    Paint.GOAL: Shade(palette.CYAN, 3, 0.25),
    Paint.POCKET: Shade(led(0, 6, 3), 2, 0.45),
    Paint.DIMPLE: Shade(led(0, 14, 7), 2, 0.3),
    Paint.FILLED: Shade(palette.GREEN),
    Paint.SPILLING: Shade(palette.GREEN, 24, 0.15),
    Paint.BUMPER: Shade(palette.VIOLET),
    Paint.BUMPED: Shade(led(38, 8, 38)),
    Paint.KEY: Shade(palette.GOLD, 6, 0.1),
    Paint.DOOR: Shade(led(13, 9, 0)),  # steady: to many eyes its hue is a trap's
    Paint.PORTAL_1: Shade(palette.MAGENTA, 10, 0.35),  # the two ends of a portal beat together
    Paint.PORTAL_2: Shade(led(0, 34, 4), 12, 0.15),
    Paint.PORTAL_3: Shade(led(0, 14, 38), 6, 0.45),  # as the first, never as dim as a wall
    Paint.PORTAL_4: Shade(led(8, 36, 16), 6, 0.15, 0.5),
    Paint.STICKY_1: Shade(led(1, 1, 0)),
    Paint.STICKY_2: Shade(led(3.4, 3.4, 0), 1, 0.5),
    Paint.CRUMBLING_1: Shade(led(14.6, 5, 0)),
    Paint.CRUMBLING_2: Shade(led(7.4, 2.8, 0)),  # any dimmer is a trapdoor's on a dim Sense HAT
    Paint.ICE_1: Shade(led(0.9, 1, 2.2)),
    Paint.ICE_2: Shade(led(3.2, 3.6, 8), 3, 0.65),
    Paint.CONVEYOR_1: Shade(_CONVEYOR, 8, 0.16),
    Paint.CONVEYOR_2: Shade(_CONVEYOR, 8, 0.16, 1 / 3),
    Paint.CONVEYOR_3: Shade(_CONVEYOR, 8, 0.16, 2 / 3),
}


class Look(NamedTuple):
    """A tile at the start of a level. Several paints take turns, from tile to tile."""

    paints: tuple[Paint, ...]
    stride: tuple[int, int] = (1, 1)  # how many paints on, for a step right and for a step down


_BELT = Paint.CONVEYOR_1, Paint.CONVEYOR_2, Paint.CONVEYOR_3
LOOKS: dict[str, Look] = {
    **{tile: Look((Paint.WALL,)) for tile in Tile if tile.traits & Trait.WALL},
    Tile.TRAP: Look((Paint.TRAP,)),
    Tile.GOAL: Look((Paint.GOAL,)),
    Tile.POCKET: Look((Paint.DIMPLE,)),
    Tile.BUMPER: Look((Paint.BUMPER,)),
    Tile.KEY: Look((Paint.KEY,)),
    Tile.DOOR: Look((Paint.DOOR,)),
    Tile.STICKY: Look((Paint.STICKY_1, Paint.STICKY_2)),
    Tile.PORTAL_1: Look((Paint.PORTAL_1,)),
    Tile.PORTAL_2: Look((Paint.PORTAL_2,)),
    Tile.PORTAL_3: Look((Paint.PORTAL_3,)),
    Tile.PORTAL_4: Look((Paint.PORTAL_4,)),
    Tile.TRAPDOOR: Look((Paint.TRAPDOOR,)),
    Tile.LATE_TRAPDOOR: Look((Paint.TRAPDOOR,)),
    Tile.CRUMBLING: Look((Paint.CRUMBLING_1, Paint.CRUMBLING_2)),
    Tile.ICE: Look((Paint.ICE_1, Paint.ICE_2)),
    Tile.CONVEYOR_LEFT: Look(_BELT, (-1, 0)),
    Tile.CONVEYOR_RIGHT: Look(_BELT, (1, 0)),
    Tile.CONVEYOR_UP: Look(_BELT, (0, -1)),
    Tile.CONVEYOR_DOWN: Look(_BELT, (0, 1)),
}


def colour_of(character: str) -> Colour:
    """The one colour that stands for a tile, as in a legend."""
    tile = Tile(character)
    if tile.traits & Trait.BALL:
        return palette.HEAVY_BALL if tile is Tile.HEAVY else palette.BALL
    if tile.traits & Trait.MOVES:
        return mover_colour(WallColour.BLUE)
    return _SHADES[LOOKS[tile].paints[-1]].colour if tile in LOOKS else palette.BLACK


def mover_colour(walls: WallColour) -> Colour:
    return palette.dimmed(WALLS[walls], MOVER_LIGHT)


def step_at(seconds: float) -> int:
    return int(seconds * _STEPS / CYCLE_SECONDS) % _STEPS


@cache
def cycle(walls: WallColour) -> NDArray[np.float32]:
    """The colours of the paints, by step, Paint and channel."""
    shades = _SHADES | {Paint.WALL: Shade(WALLS[walls]), Paint.MOVER: Shade(mover_colour(walls))}
    colours, beats, least, delays = map(np.array, zip(*map(shades.get, Paint), strict=True))
    wave = (1 + np.cos(2 * np.pi * (np.outer(np.arange(_STEPS) / _STEPS, beats) - delays))) / 2
    return np.asarray((least + (1 - least) * wave**2)[..., None] * colours, np.float32)
