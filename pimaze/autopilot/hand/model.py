"""The model: it sees late and noisily, guesses the present, and steers along the safest way.

It knows the whole map, never learns, and never asks the solver about the future.
"""

import math
import random
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from pimaze.autopilot.hand import Profile
from pimaze.autopilot.hand.survey import (
    Survey,
    Timetable,
    Way,
    cell_at,
    node_at,
    survey,
    timetable_of,
    way_to,
)
from pimaze.levels.level import Cell, Tile, Trait, tiles_with
from pimaze.maze.rules import terrain
from pimaze.maze.rules.game import Game
from pimaze.units import TICK, ticks

DECISION_SECONDS = 0.05
BLUR = 0.25  # LEDs by which it misplaces a ball
MAX_WATCHED = 4  # balls that it keeps from traps at once
MAX_STALLED_SECONDS = 5.0  # without headway, after which it tries a random tilt
WAITING_RATE = 1.5  # LEDs/s of speed for each LED that is left to where it waits
GENTLE = 0.65  # of the tilt that a pocket holds: its limit while a ball is seated

_HOLES = Tile.TRAP + tiles_with(Trait.GIVES_WAY)
_TASK_COST = 1e4  # of a key or a ball; more than any way costs

LOOK_AHEAD = 5.0  # LEDs
KERB = 1.5  # LEDs short of the danger, where it waits
MAX_CROSSING = 3.0  # LEDs; it does not plan further into the danger than this
# The way must be clear at each of these paces: a share of the safe speed, and seconds lost.
PACES = (1.3, 0.0), (0.9, 0.2), (0.7, 0.5)
MAX_WAIT_TICKS = ticks(8.0)  # then it takes its chance
RESOLVE_TICKS = ticks(1.0)  # once it has set off, it does not think again for so long


class Sight(NamedTuple):
    """What the model sees of the panel at one decision."""

    positions: list[complex]
    velocities: list[complex]
    rolling: tuple[int, ...]
    seated: dict[Cell, int]
    keys: frozenset[Cell]


class Correction(NamedTuple):
    """The pull that one ball needs, and how urgently."""

    cost: float  # of its way to a target
    pull: complex  # LEDs/s²
    danger: float


class HandModel:
    """A model of the player of one game."""

    def __init__(self, game: Game, profile: Profile, rng: random.Random) -> None:
        self._game, self._profile, self._rng = game, profile, rng
        level = game.level
        self._ends = frozenset(level.cells(Tile.POCKET) or level.cells(Tile.GOAL))
        self._max_watched = MAX_WATCHED if level.has(_HOLES) else 1
        self._map, self._mapped_keys = level, frozenset(game.state.keys)  # as it last took them in
        self._crossing = Crossing(timetable_of(level), profile, rng)
        lag = round(profile.delay / DECISION_SECONDS)
        self._sights: deque[Sight] = deque(maxlen=lag + 1)
        self._meant = deque([0j] * lag, maxlen=lag)  # the tilts whose effect it has not yet seen
        self._bias, self._shake, self._blur = self._noise(profile.tremor), 0j, 0j
        self._believed_gain = game.feel.gain * (1 + rng.gauss(0, profile.error))
        self._lead: int | None = None  # the ball that it is steering
        self._least_left, self._stuck_seconds, self._jiggle = math.inf, 0.0, 0j
        self._ticks, self._aim, self._tilt = 0, 0j, 0j
        self._wrist_blend = 1 - math.exp(-TICK / profile.wrist)

    def reading(self) -> tuple[float, float, float]:
        """What a perfect accelerometer reads in the next tick, in g. Call it once for each."""
        if self._ticks % ticks(DECISION_SECONDS) == 0:
            self._aim = self._next_aim()
        self._ticks += 1
        self._tilt += (self._aim - self._tilt) * self._wrist_blend
        upward = math.sqrt(max(1 - abs(self._tilt) ** 2, 0))
        return -self._tilt.real, self._tilt.imag, upward

    def _noise(self, size: float) -> complex:
        return complex(self._rng.gauss(0, size), self._rng.gauss(0, size))

    def _next_aim(self) -> complex:
        """Look at the panel, and choose the tilt that the wrist heads for, in g."""
        game, profile = self._game, self._profile
        positions = [complex(*point) for point in game.positions.tolist()]
        velocities = [complex(*velocity) for velocity in game.velocities.tolist()]
        keys = frozenset(game.state.keys)
        self._sights.append(Sight(positions, velocities, game.state.rolling, game.seated, keys))
        self._blur = 0.8 * self._blur + self._noise(0.6 * BLUR)
        self._shake = 0.6 * self._shake + self._noise(0.8 * profile.tremor)
        tilt = self._decide(self._sights[0])
        self._meant.append(tilt)
        unmeant = (self._bias + self._shake) * math.pi / 180
        return tilt * (1 + self._noise(profile.error / 2)) + unmeant

    def _decide(self, sight: Sight) -> complex:
        """Steers the ball that is nearest to a target, and any other that is in danger."""
        if sight.keys != self._mapped_keys:
            self._update_map(sight)
        level, feel = self._map, self._game.feel
        loose = [ball for ball in sight.rolling if ball not in sight.seated.values()]
        targets = sight.keys or self._ends.difference(sight.seated)
        if not loose or not targets:
            return 0j
        floor = survey(level, bool(sight.keys))
        way = way_to(level, bool(sight.keys), targets, frozenset(sight.seated), self._profile.speed)

        def cost_of(ball: int) -> float:
            waypoint = way.get(node_at(sight.positions[ball]))
            return (waypoint.cost if waypoint else 999) - 3 * (ball == self._lead)

        loose.sort(key=cost_of)
        self._lead = loose[0]
        corrections = [
            self._correction(*self._guess(sight, ball, floor), way, floor, ball == self._lead)
            for ball in loose[: self._max_watched]
        ]
        weights = [(rank == 0) + 2 * each.danger for rank, each in enumerate(corrections)]
        pull = sum(weight * each.pull for weight, each in zip(weights, corrections, strict=True))
        tilt = pull / sum(weights) / self._believed_gain
        tilt += self._jiggle_if_stalled(
            corrections[0].cost + _TASK_COST * (len(loose) + len(sight.keys))
        )
        max_pull = GENTLE * feel.pocket_hold if sight.seated else feel.max_pull
        return tilt * min(1, max_pull / (abs(tilt) or 1))

    def _update_map(self, sight: Sight) -> None:
        """Mark the floor that has cracked as traps. The model does this after each key."""
        game, self._mapped_keys = self._game, sight.keys
        gone = set(game.state.cracks.touched).difference(map(cell_at, sight.positions))
        self._map = replace(game.level, rows=game.level.rows_with(gone, Tile.TRAP))

    def _jiggle_if_stalled(self, left: float) -> complex:
        """A random tilt that fades, each time that it has been getting nowhere."""
        self._stuck_seconds += 0 if self._crossing.is_waiting else DECISION_SECONDS
        if left < self._least_left - 0.5:
            self._least_left, self._stuck_seconds = left, 0.0
        if self._stuck_seconds > MAX_STALLED_SECONDS:
            self._least_left, self._stuck_seconds, self._jiggle = math.inf, 0.0, self._noise(0.3)
        jiggle, self._jiggle = self._jiggle, self._jiggle * 0.9
        return jiggle

    def _guess(self, sight: Sight, ball: int, floor: Survey) -> tuple[complex, complex]:
        """Where a ball that was seen a moment ago is now: walls stop it, and nothing bounces."""
        position, velocity = sight.positions[ball] + self._blur, sight.velocities[ball]
        velocity += self._noise(0.3 + self._profile.error * abs(velocity))
        dt, (grip, drag, drift) = (
            DECISION_SECONDS * self._profile.foresight,
            self._surface(position),
        )
        for tilt in self._meant:
            velocity += (tilt * self._believed_gain * grip + drift - drag * velocity) * dt
            if here := floor.get(node_at(position)):
                for normal in here.wall_normals:
                    velocity -= normal * min((velocity / normal).real, 0)
            if node_at(position + velocity * dt) in floor:
                position += velocity * dt
        return position, velocity

    def _surface(self, point: complex) -> tuple[float, float, complex]:
        """The share of the pull that takes hold there, the drag, and the floor's own push."""
        tile, feel = self._game.level.at(*cell_at(point)), self._game.feel
        if flow := terrain.CONVEYORS.get(tile):
            push = complex(*flow) * feel.conveyor_speed * feel.conveyor_grip
            return 1.0, terrain.drag_on(tile) + feel.conveyor_grip, push
        return terrain.ICE_GRIP if tile == Tile.ICE else 1.0, terrain.drag_on(tile), 0j

    def _correction(
        self, position: complex, velocity: complex, way: Way, floor: Survey, is_lead: bool
    ) -> Correction:
        profile = self._profile
        around = (node_at(position + offset) for offset in (0, 0.4, -0.4, 0.4j, -0.4j))
        node = next((node for node in around if node in way), None)
        if node is None:
            return Correction(math.inf, -velocity / profile.response, 0.0)
        cost, aim, speed = way[node]
        for _ in range(2):
            if aim in way and abs(way[aim].onward - aim) < 1:  # not through a portal
                aim = way[aim].onward
        wanted = (aim - position) * speed / max(abs(aim - position), 0.8)
        if is_lead and (kerb := self._crossing.place(node, way, self._game.ticks)) is not None:
            wanted = (kerb - position) * speed / max(abs(kerb - position), speed / WAITING_RATE)
        pull = (wanted - velocity) / profile.response
        if wanted and floor[node].trap < 4:  # near a trap it brakes hard, but speeds up gently
            pull -= wanted * max((pull / wanted).real - 1.2 * profile.speed / abs(wanted), 0)
        _, drag, drift = self._surface(position + 0.2 * velocity)
        pull += drag * wanted - drift
        path = (floor.get(node_at(position + velocity * soon)) for soon in (0, 0.15, 0.3, 0.45))
        clearance = min((ahead.trap for ahead in path if ahead), default=2)
        return Correction(cost, pull, max(2 - clearance, 0) ** 2)


class Crossing:
    """The choice to wait before a trapdoor, a gate or a windmill, or to go."""

    def __init__(self, timetable: Timetable, profile: Profile, rng: random.Random) -> None:
        self._timetable, self._profile, self._rng = timetable, profile, rng
        self._kerb: complex | None = None
        self._since = self._going_until = 0
        self._misjudged: float | None = None  # s by which its sense of the rhythm is off

    @property
    def is_waiting(self) -> bool:
        return self._kerb is not None

    def place(self, node: complex, way: Way, tick: int) -> complex | None:
        """Where to wait for the way ahead to clear, or None to go on."""
        zone = self._timetable.zone
        kerb, self._kerb = self._kerb, None
        if kerb is None or kerb not in way or abs(kerb - node) > LOOK_AHEAD:
            kerb, self._since = None, tick
            if not zone or node in zone or tick < self._going_until:
                return None
        path = _path(node, way)
        entry = next((far for ahead, far, _ in path if ahead in zone), LOOK_AHEAD)
        if entry >= LOOK_AHEAD:
            return None
        if self._misjudged is None:
            self._misjudged = self._rng.gauss(0, self._profile.error)
        is_barred = any(
            self._timetable.is_barred(ahead, tick + ticks(seconds / pace + lost + self._misjudged))
            for ahead, far, seconds in path
            if entry <= far <= entry + MAX_CROSSING
            for pace, lost in PACES
        )
        if is_barred and tick - self._since < MAX_WAIT_TICKS:
            short_of_it = (ahead for ahead, far, _ in path[::-1] if far <= entry - KERB)
            self._kerb = next(short_of_it, node) if kerb is None else kerb
        elif is_barred or entry <= KERB + 0.5:
            self._going_until, self._misjudged = tick + RESOLVE_TICKS, None
        return self._kerb


def _path(node: complex, way: Way) -> list[tuple[complex, float, float]]:
    """The nodes ahead, each with its distance and the seconds to it at the safe speed."""
    path, far, seconds = [(node, 0.0, 0.0)], 0.0, 0.0
    while far < LOOK_AHEAD + MAX_CROSSING:
        _, onward, speed = way[node]
        step = abs(onward - node)
        if not 0 < step < 1 or onward not in way:  # the target, or a portal
            break
        node, far, seconds = onward, far + step, seconds + step / speed
        path.append((node, far, seconds))
    return path
