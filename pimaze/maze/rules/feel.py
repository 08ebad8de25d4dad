"""What a difficulty sets: how the ball feels and steers, and the times that earn stars.

Lengths are in LEDs. They depend on the level, never on the panel.
"""

import math
from enum import StrEnum
from typing import NamedTuple

from pimaze.levels.level import BALLS, Cell, Level, Mode, Tile, Trait, tiles_with
from pimaze.maze.rules.shapes import BESIDE, CellSet, Point
from pimaze.units import TICK, pull_at

HEAVY_MASS = 5.0  # of a plain ball's
WALL_RESTITUTION = 0.35
DRAG = 0.8  # per second
STICKY_DRAG = 9.0  # per second: at full tilt the ball crawls at under 5 LEDs/s
POCKET_RADIUS = 0.9
SMALL_SIDE = 8  # tiles; on a level this small the usual pull is too quick to follow
SMALL_LEVEL_GAIN = 0.6

SMOOTHING_SECONDS = 0.012  # takes the edge off the noise; past 15 ms the ball feels late
DEAD_BELOW = pull_at(0.6)  # g; the ball rests on a table that is not quite level
FULL_FROM = pull_at(1.6)  # g; between the two the pull fades in

_BLEND = TICK / (SMOOTHING_SECONDS + TICK)
_MAX_KNOCK = 2.0  # times `max_pull`; more would ring on in the filter

# Times par. The autopilot that sets par goes flat out; a model of a brisk player who sees the
# panel 0.2 s late takes about 2 to 2.7 times as long, and of a careful one 3 to 5 times.
THREE_STARS, TWO_STARS = 2.5, 5.0

# The autopilot's pace at normal difficulty, to within a factor of two on most levels.
_SECONDS_A_STEP, _SECONDS_A_BALL = 0.12, 0.6
_MAX_SEARCHED = 64 * 64  # tiles: a Pi Zero must not stall on a vast level
_IN_THE_WAY = tiles_with(Trait.BLOCKS)


class Difficulty(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


def is_small(level: Level) -> bool:
    return max(level.width, level.height) <= SMALL_SIDE


class Feel(NamedTuple):
    """The physical constants that differ by difficulty, by mode and by a level's size."""

    gain: float  # LEDs/s² per g; a real ball's 700 is unplayable
    pocket_hold: float = pull_at(15)  # g that a pocket holds its ball against
    pocket_damping: float = 5.0  # per second
    max_pull: float = pull_at(25)  # g; the tilts that give commands are far steeper
    ball_restitution: float = 0.7  # steel on steel, so that one ball can knock another out
    friction: float = 0.05  # more would brake a ball that is pressed along a wall
    bumper_kick: float = 12.0  # LEDs/s
    conveyor_speed: float = 6.0  # LEDs/s
    conveyor_grip: float = 2.5  # per second; a full tilt on easy still makes way against it


_FEELS = {
    Difficulty.EASY: Feel(gain=60, pocket_hold=pull_at(22), pocket_damping=8),
    Difficulty.NORMAL: Feel(gain=100),
    Difficulty.EXPERT: Feel(gain=150),
}
# Held upright and shaken: only knocks are clamped, and grains grip so that a heap has a slope.
# Its conveyors are strong enough to lift balls.
_SANDBOX = Feel(
    gain=100,
    max_pull=2.5,
    ball_restitution=0.2,
    friction=0.2,
    bumper_kick=24,
    conveyor_speed=18,
    conveyor_grip=14,
)


def feel_of(level: Level, difficulty: Difficulty) -> Feel:
    feel = _SANDBOX if level.mode is Mode.SANDBOX else _FEELS[difficulty]
    if is_small(level):
        return feel._replace(
            gain=feel.gain * SMALL_LEVEL_GAIN,
            bumper_kick=feel.bumper_kick * SMALL_LEVEL_GAIN,
            conveyor_speed=feel.conveyor_speed * SMALL_LEVEL_GAIN,
        )
    return feel


def steer(feel: Feel, lean: Point, ax: float, ay: float) -> tuple[Point, Point]:
    """Turn one tick's reading into the new smoothed lean in g, and the balls' pull in LEDs/s².

    A real ball feels exactly the in-plane reading, shakes included, so there is no sensor fusion.
    """
    max_pull, gain = feel.max_pull, feel.gain
    size = math.sqrt(ax * ax + ay * ay)
    clamp = min(1.0, _MAX_KNOCK * max_pull / size) if size else 0.0
    right, down = lean
    right += (-ax * clamp - right) * _BLEND
    down += (ay * clamp - down) * _BLEND

    size = math.sqrt(right * right + down * down)
    if size <= DEAD_BELOW:
        return (right, down), (0.0, 0.0)
    if size > max_pull:
        gain *= max_pull / size
    elif size < FULL_FROM:
        fade = (size - DEAD_BELOW) / (FULL_FROM - DEAD_BELOW)
        gain *= fade * fade * (3 - 2 * fade)
    return (right, down), (right * gain, down * gain)


def stars(seconds: float, level: Level, difficulty: Difficulty) -> int:
    par = _par(level, difficulty)
    return 1 + (seconds <= TWO_STARS * par) + (seconds <= THREE_STARS * par)


def three_star_seconds(level: Level, difficulty: Difficulty) -> float:
    return THREE_STARS * _par(level, difficulty)


def estimated_par(level: Level) -> float:
    """Guess a par where the autopilot has set none, from the way past the keys to a goal."""
    balls, keys = level.cells(BALLS), CellSet.of(level, Tile.KEY)
    at, steps = balls[0], 0
    for _ in range(min(len(keys), 4)):
        at, walked = _nearest(level, at, keys)
        keys = keys.toggled([at] if at in keys else [])
        steps += walked
    ends = CellSet.of(level, Tile.POCKET if level.has(Tile.POCKET) else Tile.GOAL)
    steps += _nearest(level, at, ends)[1]
    return _SECONDS_A_STEP * steps + _SECONDS_A_BALL * len(balls)


def _par(level: Level, difficulty: Difficulty) -> float:
    # A stronger pull covers the same way in less time, by the square root.
    pace = math.sqrt(feel_of(level, Difficulty.NORMAL).gain / feel_of(level, difficulty).gain)
    return (level.par or estimated_par(level)) * max(pace, 1.0)


def _nearest(level: Level, start: Cell, targets: CellSet) -> tuple[Cell, int]:
    """The nearest target and the steps to it. A search cut short is scaled up to the level."""
    portals, seen, front, steps = level.portals(), {start}, [start], 0
    while front and len(seen) < _MAX_SEARCHED:
        if found := [cell for cell in front if cell in targets]:
            return min(found), steps
        beside = ((x + dx, y + dy) for x, y in front for dx, dy in BESIDE)
        free = (cell for cell in beside if level.at(*cell) not in _IN_THE_WAY)
        front = list({portals.get(cell, cell) for cell in free} - seen)
        seen.update(front)
        steps += 1
    return start, round(steps * math.sqrt(level.width * level.height / len(seen)))
