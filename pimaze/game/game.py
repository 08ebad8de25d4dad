"""One attempt at one level."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import physics
from pimaze.events import Event, Kind
from pimaze.game import holes, shapes, surfaces
from pimaze.game.feel import TICKS_PER_SECOND, Difficulty, feel_of
from pimaze.game.movers import Mover
from pimaze.game.playfield import build_playfield
from pimaze.game.reports import clockwork_events, hit_events
from pimaze.game.seats import SETTLE_TICKS, WIN_TICKS, Seats, next_seats, seat_events
from pimaze.game.steering import Steering
from pimaze.levels.level import Cell, Level, Mode, Tile
from pimaze.levels.tiles import Trait, tiles_with

Points: TypeAlias = NDArray[np.float64]  # (balls, 2): x and y in LEDs

_ACTIVE_TILES = tiles_with(Trait.ACTS)


class Outcome(StrEnum):
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


class Snapshot(NamedTuple):
    """The whole state of a game. It fits any Game of the same level, difficulty and solver."""

    world: physics.Snapshot
    lean: tuple[float, float]
    ticks: int
    outcome: Outcome
    positions: Points
    rolling: tuple[int, ...]
    keys: frozenset[Cell]
    seats: Seats
    bumped: dict[shapes.Bumper, int]
    last_fall: Cell | None
    cracks: holes.Cracks


class Game:
    """Its state is replaced, never changed in place, so a snapshot copies nothing but the world."""

    def __init__(
        self, level: Level, difficulty: Difficulty = Difficulty.NORMAL, solver: str = "impulse"
    ) -> None:
        self.level = level
        self.difficulty = difficulty
        self.feel = feel_of(level, difficulty)
        self._steering = Steering(self.feel)
        self._playfield = build_playfield(level, self.feel, solver)
        self._world = self._playfield.world
        self._portals = level.portals()
        self._pockets = set(level.cells(Tile.POCKET))
        self._has_active_tiles = level.has(_ACTIVE_TILES)
        self._has_own_drags = level.has("".join(surfaces.DRAGS))
        self._has_pushing_floor = level.has(surfaces.PUSHING)
        self._gives_way = level.has(tiles_with(Trait.GIVES_WAY))
        self._trapdoors = {
            tile: cells[0] for tile in holes.TRAPDOOR_DELAYS if (cells := level.cells(tile))
        }
        self.movers: list[Mover] = list(self._playfield.movers.values())

        self.ticks = 0
        self.outcome = Outcome.PLAYING
        self.positions: Points = self._world.positions.copy()
        self.previous = self.positions  # a tick ago, for drawing between ticks
        self.rolling = tuple(range(len(self.positions)))  # balls that are in no goal or trap
        self.keys = frozenset(level.cells(Tile.KEY))  # still to collect
        self.bumped: dict[shapes.Bumper, int] = {}  # the tick of each one's last hit
        self.last_fall: Cell | None = None  # the goal or trap that last took a ball
        self.cracks: holes.Cracks = {}
        self._seats: Seats = {}
        self._seats_before = self._seats  # a tick ago
        self._events: list[Event] | None = None  # of the last step; None if it played no tick

    @property
    def seconds(self) -> float:
        return self.ticks / TICKS_PER_SECOND

    @property
    def velocities(self) -> Points:
        """LEDs/s; holds until the next step."""
        return self._world.velocities

    @property
    def lean(self) -> tuple[float, float]:
        """The smoothed tilt in g, right and down."""
        return self._steering.lean

    @property
    def seated(self) -> dict[Cell, int]:
        """The ball in each filled pocket."""
        if not self._seats:
            return {}
        settled_by = self.ticks - SETTLE_TICKS
        return {cell: ball for cell, (ball, came) in self._seats.items() if came <= settled_by}

    @property
    def events(self) -> list[Event]:
        """What happened in the last step. There are none after `restore`, so a rewind is silent.

        Hits and seats are worked out only here, so a search that never asks pays nothing for them.
        """
        if self._events is None:
            return []
        events = hit_events(self._playfield, self.ticks)
        if self.movers or self._gives_way:
            events += clockwork_events(self._playfield, self._trapdoors, self.cracks, self.ticks)
        if self._pockets:
            events += seat_events(self._seats_before, self._seats, self.ticks)
        return events + self._events

    def step(self, ax: float, ay: float) -> None:
        """One tick, from the accelerometer in g: +X is the panel's right, +Y its top."""
        if self.outcome is not Outcome.PLAYING:
            self._events = None
            return
        self._events, self._seats_before = [], self._seats
        self._world.gravity = self._steering.pull(ax, ay)
        if self._has_pushing_floor:
            self._push_balls()
        for wall, mover in self._playfield.movers.items():
            self._world.set_wall_velocity(wall, *mover.velocity(self.ticks))
        self._world.step()
        self.ticks += 1
        self.previous, self.positions = self.positions, self._world.positions.copy()
        if self._playfield.bumpers:
            self._note_bumps()
        if self._has_active_tiles:
            self._cross_tiles()
        if self._gives_way:
            self._drop_balls()
        if self._pockets and self.outcome is Outcome.PLAYING:
            self._seat_balls()
        if self.outcome is not Outcome.PLAYING:
            at = shapes.centre(self.last_fall) if self.last_fall else None
            self._events.append(Event(Kind(self.outcome.value), at, self.seconds))

    def is_hole(self, cell: Cell, ticks_ahead: int = 0) -> bool:
        """Whether a ball on this tile falls, now or that much later."""
        return holes.is_hole(self.level.at(*cell), cell, self.cracks, self.ticks + ticks_ahead)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self._world.snapshot(),
            self._steering.lean,
            self.ticks,
            self.outcome,
            self.positions,
            self.rolling,
            self.keys,
            self._seats,
            self.bumped,
            self.last_fall,
            self.cracks,
        )

    def restore(self, snapshot: Snapshot) -> None:
        self._world.restore(snapshot.world)
        self._steering.lean = snapshot.lean
        self.ticks, self.outcome = snapshot.ticks, snapshot.outcome
        self.previous = self.positions = snapshot.positions
        self.rolling, self.keys, self._seats = snapshot.rolling, snapshot.keys, snapshot.seats
        self.bumped, self.last_fall = snapshot.bumped, snapshot.last_fall
        self.cracks, self._events = snapshot.cracks, None

    def _report(self, kind: Kind, at: shapes.Point, value: float = 0.0) -> None:
        if self._events is not None:
            self._events.append(Event(kind, at, value))

    def _note_bumps(self) -> None:
        for hit in self._world.hits:
            if hit.kind == "bumper":
                bumper = self._playfield.bumpers[hit.other]
                self.bumped = self.bumped | {bumper: self.ticks}
                self._report(Kind.BUMP, bumper.centre, hit.speed)

    def _push_balls(self) -> None:
        world, points = self._world, self.positions.tolist()
        velocities, pull = world.velocities.tolist(), world.gravity
        for ball in self.rolling:
            x, y = points[ball]
            if (tile := self.level.at(int(x), int(y))) in surfaces.PUSHING:
                world.move_ball(
                    ball, x, y, *surfaces.pushed(tile, velocities[ball], pull, self.feel)
                )

    def _drop_balls(self) -> None:
        """The floor may open under a ball that has not moved."""
        points = self.positions.tolist()
        for ball in self.rolling:
            if self.is_hole(cell := (int(points[ball][0]), int(points[ball][1]))):
                self._lose(ball, cell)

    def _cross_tiles(self) -> None:
        starts, ends = self.previous.tolist(), self.positions.tolist()
        for ball in self.rolling:
            start, end = starts[ball], ends[ball]
            if int(start[0]) != int(end[0]) or int(start[1]) != int(end[1]):
                came_from = self.level.at(int(start[0]), int(start[1]))
                for cell in shapes.cells_entered(start, end):
                    if not self._enter(ball, cell, came_from):
                        break
                    came_from = self.level.at(*cell)

    def _enter(self, ball: int, cell: Cell, came_from: str) -> bool:
        """Apply a tile to the ball whose centre has crossed onto it. Does the ball roll on?"""
        tile = self.level.at(*cell)
        if self._has_own_drags:
            self._world.set_drag(ball, surfaces.drag_on(tile))
        if tile == Tile.TRAP or (self._gives_way and self.is_hole(cell)):
            self._lose(ball, cell)
        elif tile == Tile.GOAL and self.level.mode is Mode.LABYRINTH:
            self._report(Kind.GOAL, shapes.centre(cell))
            self._fall(ball, cell)
            if not self.rolling and self.outcome is Outcome.PLAYING:
                self.outcome = Outcome.WON
        elif cell in self._portals:
            self._report(Kind.PORTAL, shapes.centre(self._portals[cell]))
            self._jump(ball, self._portals[cell], *self.velocities[ball].tolist())
        else:
            if cell in self.keys:
                self._collect(cell)
            elif tile == Tile.CRUMBLING and cell not in self.cracks:
                self.cracks = self.cracks | {cell: self.ticks}
                self._report(Kind.CRACK, shapes.centre(cell))
            elif tile in surfaces.PUSHING and came_from not in surfaces.PUSHING:
                self._report(Kind.SKID if tile == Tile.ICE else Kind.CARRY, shapes.centre(cell))
            return True
        return False

    def _lose(self, ball: int, cell: Cell) -> None:
        """A sandbox gives the ball back, at its start."""
        self._report(Kind.FALL, shapes.centre(cell))
        if self.level.mode is Mode.SANDBOX:
            self._jump(ball, self._playfield.starts[ball])
        else:
            self._fall(ball, cell)
            self.outcome = Outcome.LOST

    def _collect(self, key: Cell) -> None:
        self.keys -= {key}
        self._report(Kind.KEY, shapes.centre(key))
        if not self.keys and self._playfield.door_walls:
            self._report(Kind.DOOR, shapes.centre(self.level.cells(Tile.DOOR)[0]))
            for wall in self._playfield.door_walls:
                self._world.remove_wall(wall)

    def _jump(self, ball: int, cell: Cell, vx: float = 0.0, vy: float = 0.0) -> None:
        self._world.move_ball(ball, *shapes.centre(cell), vx, vy)
        self.previous = self.previous.copy()  # a snapshot may hold the old one
        self.previous[ball] = self.positions[ball] = shapes.centre(cell)

    def _fall(self, ball: int, cell: Cell) -> None:
        self._jump(ball, cell)
        self._world.remove_ball(ball)
        self.rolling = tuple(other for other in self.rolling if other != ball)
        if self.outcome is Outcome.PLAYING:
            self.last_fall = cell

    def _seat_balls(self) -> None:
        self._seats = next_seats(self._seats, self._pockets, self.positions.tolist(), self.ticks)
        if len(self._seats) == len(self.rolling):
            last_came = max((came for _, came in self._seats.values()), default=self.ticks)
            if self.ticks - last_came >= WIN_TICKS:
                self.outcome = Outcome.WON
