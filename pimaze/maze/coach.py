"""Helping a player who is getting nowhere: measuring headway, showing the way, offering a skip."""

from array import array
from collections import deque
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import numpy as np

from pimaze.levels.level import Mode, Tile
from pimaze.maze.rules.floor import Floor, Spot
from pimaze.maze.rules.game import Game
from pimaze.maze.rules.shapes import CellSet, Point
from pimaze.units import ticks

FIRST_HELP_TICKS, NEXT_HELP_TICKS = ticks(60), ticks(30)  # of play without progress
HELPS_AN_OFFER = 3  # every third help is an offer to skip
HINT_TICKS = ticks(4)
MAX_HINT_TILES = 48
# An offer stops the game, so it waits a while for the balls to be slow.
CALM_SPEED, MAX_WAIT_TICKS = 3.0, ticks(10)

SPOTS_A_TICK = 40  # 512x512 tiles of open floor are then searched within a minute of play
SAMPLE_TICKS = ticks(0.25)
MAX_WATCHED = 8  # balls
LONG_ATTEMPT_SECONDS = 45.0  # after this, winning back ground that a fall has lost is progress too

_UNREACHED, _HOLE = -1, -2


class Help(Enum):
    HINT = auto()
    OFFER = auto()


class Coach:
    """Watches all the attempts at one level."""

    def __init__(self, game: Game, can_offer: bool) -> None:
        self.failures_at_progress = 0
        self._game, self._headway, self._can_offer = game, Headway(game), can_offer
        self._helps = self._hint_ticks = 0

    def tick(self, failures: int) -> Help | None:
        """Follow one tick of play. Returns the help that is due in it."""
        self._hint_ticks = max(self._hint_ticks - 1, 0)
        if self._headway.tick():
            self._helps, self.failures_at_progress = 0, failures
        overdue = self._headway.stalled_ticks - FIRST_HELP_TICKS - self._helps * NEXT_HELP_TICKS
        if overdue < 0:
            return None
        has_way = bool(self._headway.way(1))
        if self._can_offer and ((self._helps + 1) % HELPS_AN_OFFER == 0 or not has_way):
            speeds = np.abs(self._game.velocities[list(self._game.state.rolling)])
            if overdue < MAX_WAIT_TICKS and speeds.max(initial=0) > CALM_SPEED:
                return None
            self._helps += 1
            return Help.OFFER
        self._helps += 1
        self._hint_ticks = HINT_TICKS if has_way else 0
        return Help.HINT if has_way else None

    def way(self) -> list[Point]:
        """The way from the ball while a hint lasts, and otherwise nothing."""
        return self._headway.way(MAX_HINT_TILES) if self._hint_ticks else []


class Route:
    """The way from everywhere to the nearest of some tiles. It is found a little at a time."""

    def __init__(self, floor: Floor, ends: CellSet, holes: CellSet) -> None:
        self.inputs = floor, ends, holes
        self.is_complete = False
        self._floor = floor
        self._steps = array("i", [_UNREACHED]) * floor.size
        self._onward = array("i", [0]) * floor.size
        self._search = self._spread(ends, holes)

    def work(self, spots: int) -> None:
        """Search so many more spots."""
        self.is_complete = sum(1 for _ in islice(self._search, spots)) < spots

    def steps_from(self, point: Point) -> int | None:
        """The tiles to roll, or None if the search has found no way from there, so far."""
        steps = self._steps[self._floor.spot_at(*point)]
        return steps if steps >= 0 else None

    def way_from(self, point: Point, most: int) -> list[Point]:
        """The first points of the way, a tile apart. It is empty where none is known."""
        floor, way = self._floor, []
        spot = floor.spot_at(*point)
        if self._steps[spot] == 0:
            way.append(floor.centre(spot))
        while self._steps[spot] > 0 and len(way) < most:
            way.append(floor.centre(entrance := self._onward[spot]))
            spot = floor.portals.get(entrance, entrance)
        return way

    def _spread(self, ends: CellSet, holes: CellSet) -> Iterator[None]:
        """Search breadth first, backwards from the ends, and yield after each spot."""
        floor, steps, onward = self._floor, self._steps, self._onward
        for hole in holes:
            steps[floor.spot_of(hole)] = _HOLE
            yield
        front: deque[tuple[Spot, bool]] = deque()  # and whether it has waited a turn
        for spot in map(floor.spot_of, ends):
            steps[spot] = 0
            front.append((spot, True))
            yield
        while front:
            spot, has_waited = front.popleft()
            if not has_waited and floor.is_beside_trap(spot):  # so a safer way gets there first
                front.append((spot, True))
            else:
                entrance = floor.portals.get(spot, spot)
                for before in floor.beside(entrance):
                    if steps[before] == _UNREACHED and not floor.is_goal(before):
                        steps[before], onward[before] = steps[spot] + 1, entrance
                        front.append((before, False))
            yield


class Remaining(NamedTuple):
    """What is left to do in a level. Less is further on."""

    keys: int
    balls: int
    steps: int  # of the ball that is nearest to the next key, goal or pocket


class _Sample(NamedTuple):
    """The game at one moment, kept until the route reaches its balls."""

    tick: int
    seconds: float  # of the attempt
    keys: int
    balls: int
    points: list[Point]


class Headway:
    """Measures how long it is since a player got further along the route than ever before."""

    def __init__(self, game: Game) -> None:
        self._game, level = game, game.level
        self._open = Floor(level, doors_open=True)
        self._shut = Floor(level, doors_open=False) if level.has(Tile.DOOR) else self._open
        self._ends = CellSet.of(level, Tile.POCKET if level.mode is Mode.POCKETS else Tile.GOAL)
        self._needs_keys = level.has(Tile.DOOR)
        self._route: Route | None = None
        self._sample: _Sample | None = None
        self._best: Remaining | None = None
        self._best_of_attempt: Remaining | None = None
        self._now = self._gained_at = 0
        self._attempt_seconds = 0.0

    @property
    def stalled_ticks(self) -> int:
        """The ticks of play without progress. It stands still while the route is being found."""
        return (self._sample.tick if self._sample else self._now) - self._gained_at

    def tick(self) -> bool:
        """Follow one tick of play, with a bounded share of the search. Has the player got on?"""
        if self._sample is None and self._now % SAMPLE_TICKS == 0:
            self._sample = self._take_sample()
        self._now += 1
        if not (self._sample and self._route):
            return False
        sample, route = self._sample, self._route
        if sample.points and route.steps_from(sample.points[0]) is None and not route.is_complete:
            route.work(SPOTS_A_TICK)
            return False
        self._sample = None
        known = [steps for steps in map(route.steps_from, sample.points) if steps is not None]
        if known:
            return self._note(Remaining(sample.keys, sample.balls, min(known)), sample)
        if sample.keys and not route.inputs[2]:  # a level may be won with its doors shut
            self._needs_keys = False
        return False

    def way(self, most: int) -> list[Point]:
        """The first points of the way, from the first ball that has one."""
        ways = (self._route.way_from(point, most) for point in self._loose()[1] if self._route)
        return next(filter(None, ways), [])

    def _loose(self) -> tuple[int, list[Point]]:
        """How many balls still need steering, and where the first of them are."""
        game = self._game
        seated = set(game.seated.values())
        loose = islice((ball for ball in game.state.rolling if ball not in seated), MAX_WATCHED)
        points = [(x, y) for x, y in game.positions[list(loose)].tolist()]
        return len(game.state.rolling) - len(seated), points

    def _take_sample(self) -> _Sample:
        state = self._game.state
        keys = len(state.keys) if self._needs_keys else 0
        ends = state.keys if keys else self._ends.toggled(self._game.seated)
        inputs = self._shut if state.keys else self._open, ends, state.cracks.fallen
        if self._route is None or self._route.inputs != inputs:
            self._route = Route(*inputs)
        return _Sample(self._now, self._game.seconds, keys, *self._loose())

    def _note(self, left: Remaining, sample: _Sample) -> bool:
        if sample.seconds < self._attempt_seconds:  # the level has begun again
            self._best_of_attempt = None
        self._attempt_seconds = sample.seconds
        to_beat = self._best_of_attempt if sample.seconds >= LONG_ATTEMPT_SECONDS else self._best
        self._best = min(left, self._best or left)
        self._best_of_attempt = min(left, self._best_of_attempt or left)
        if to_beat is None or left >= to_beat:
            return False
        self._gained_at = sample.tick
        return True
