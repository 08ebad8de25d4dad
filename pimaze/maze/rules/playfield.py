"""A level built as a physics world: all of it, or in a vast level the parts near its balls."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics import World
from pimaze.events import Event, Kind
from pimaze.levels.level import BALLS, Cell, Level, Tile, Trait, tiles_with
from pimaze.maze.rules import shapes
from pimaze.maze.rules.feel import DRAG, HEAVY_MASS, POCKET_RADIUS, WALL_RESTITUTION, Feel
from pimaze.maze.rules.movers import Gate, Mover, movers
from pimaze.maze.rules.shapes import Point, Points, Segment, centre
from pimaze.maze.rules.terrain import Cracks, opens
from pimaze.units import BALL_RADIUS, TICK

# A fixture is a straight stretch of wall, a bumper or a pocket. It takes about 300 bytes.
VAST_FROM = 4096  # tiles that make fixtures; a level with no more is built whole
MAX_NEAR_FIXTURES = 8_000  # round the balls: each of a rewind's snapshots may hold its own
MAX_FIXTURES = 40_000  # in a level that is built whole, because its balls are all over it

_FIXED = tiles_with(Trait.WALL) + Tile.DOOR + Tile.BUMPER + Tile.POCKET
_BLOCK = 4  # tiles a side
# Blocks from a ball's. It may roam this far, and twice as much is built. That leaves 8 tiles
# ahead of any ball, and the fastest covers 3 in a tick.
_ROAMING = 2

MAX_HITS = 3  # in one tick; only the hardest are reported
HEAP_FROM = 32  # balls
HEAP_EVERY_TICKS = 5  # a heap has hundreds of hits in a tick, and a sample of them sounds the same


class Playfield(NamedTuple):
    """The shape that each id in a physics world stands for."""

    walls: dict[int, shapes.Segment]
    door_walls: list[int]
    bumpers: dict[int, shapes.Bumper]
    movers: dict[int, Mover]
    fixtures: int  # how many, pockets included
    roaming: NDArray[np.bool_] | None = None  # the blocks where a ball may be; None is anywhere

    def covers(self, positions: Points) -> bool:
        return self.roaming is None or bool(
            self.roaming.take(_blocks(positions, self.roaming)).all()
        )


class StillShapes(NamedTuple):
    """The still shapes of a level, or of a part of one. Each is a row of whole numbers."""

    walls: shapes.Table  # as Segments
    shut: shapes.Table  # the outline of doors and walls together, so that they make no seam
    bumpers: shapes.Table  # as Bumpers
    pockets: shapes.Table  # as Cells

    @property
    def total(self) -> int:
        return sum(map(len, self))


class WorldBuilder:
    """Makes the worlds of one level."""

    def __init__(self, level: Level, feel: Feel, solver: str) -> None:
        self._level, self._feel, self._solver = level, feel, solver
        self.starts = level.cells(BALLS)  # by ball
        self.movers = movers(level)
        self._codes = shapes.tile_codes(level)
        self._bumper_sides = shapes.bumper_sides(self._codes)
        self._is_vast = level.count(_FIXED) > VAST_FROM

    def new_world(self) -> World:
        feel = self._feel
        return World(TICK, feel.friction, feel.ball_restitution, self._solver, drag=DRAG)

    def add_balls(self, world: World, balls: Iterable[Sequence[float]]) -> None:
        """Add the level's balls, each given as x, y, vx, vy and spin."""
        for start, (x, y, vx, vy, spin) in zip(self.starts, balls, strict=True):
            mass = HEAVY_MASS if self._level.at(*start) == Tile.HEAVY else 1.0
            world.add_ball(x, y, BALL_RADIUS, vx, vy, mass, spin=spin)

    def add_scenery(self, world: World, tick: int, doors_shut: bool) -> Playfield | None:
        """Add what the balls can meet next, as it stands at `tick`. None if that is too much."""
        if self._is_vast:
            roaming = np.zeros([side // _BLOCK + 1 for side in self._codes.shape], bool)
            roaming.put(_blocks(world.positions, roaming), True)
            roaming = _widened(roaming)
            near = self._near(_widened(roaming), doors_shut)
            if near.total <= MAX_NEAR_FIXTURES:
                return self._add(world, near, tick)._replace(roaming=roaming)
        whole = _fixtures(self._codes, self._bumper_sides, doors_shut)
        return self._add(world, whole, tick) if whole.total <= MAX_FIXTURES else None

    def _near(self, blocks: NDArray[np.bool_], doors_shut: bool) -> StillShapes:
        """The fixtures of these blocks, as if the rest of the level were solid wall."""
        rows, columns = np.nonzero(blocks)
        top, left = int(rows.min()), int(columns.min())
        blocks = blocks[top : rows.max() + 1, left : columns.max() + 1]
        kept = blocks.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)
        top, left = top * _BLOCK, left * _BLOCK
        part = np.s_[top : top + kept.shape[0], left : left + kept.shape[1]]
        codes = self._codes[part]
        kept = kept[: codes.shape[0], : codes.shape[1]]
        codes = np.where(kept, codes, np.uint8(ord(Tile.WALL)))
        found = _fixtures(codes, self._bumper_sides[part] * kept, doors_shut)
        corner = left, top
        return StillShapes(
            found.walls + corner * 2,
            found.shut + corner * 2,
            found.bumpers + (*corner, 0),  # noqa: RUF005 - these are arrays
            found.pockets + corner,
        )

    def _add(self, world: World, fixtures: StillShapes, tick: int) -> Playfield:
        def add_walls(segments: Iterable[shapes.Segment]) -> dict[int, shapes.Segment]:
            return {world.add_wall(*each, restitution=WALL_RESTITUTION): each for each in segments}

        feel = self._feel
        walls = add_walls(shapes.segments(fixtures.walls))
        doors = add_walls(sorted(set(shapes.segments(fixtures.shut)).difference(walls.values())))

        moving = {}
        for mover in self.movers:
            points = mover.points(tick)
            ends = *points[0], *points[-1]
            wall = world.add_moving_wall(*ends, radius=mover.radius, restitution=WALL_RESTITUTION)
            moving[wall] = mover

        bumpers = {}
        for bumper in map(shapes.Bumper._make, fixtures.bumpers.tolist()):
            bumpers[world.add_bumper(*bumper.centre, bumper.side / 2, feel.bumper_kick)] = bumper

        hold = feel.pocket_hold * feel.gain
        for x, y in (fixtures.pockets + 0.5).tolist():
            world.add_bowl(x, y, POCKET_RADIUS, hold, feel.pocket_damping)
        return Playfield(walls | doors, list(doors), bumpers, moving, fixtures.total)


def hit_events(world: World, playfield: Playfield, tick: int) -> list[Event]:
    """The hardest hits of the last step, each at its point of contact."""
    if len(world.positions) >= HEAP_FROM and tick % HEAP_EVERY_TICKS:
        return []
    events = []
    for ball, kind, other, speed in world.hardest_hits(MAX_HITS):
        x, y = world.positions[ball].tolist()
        if kind == "wall" and other in playfield.movers:
            events.append(Event(Kind.SWAT, (x, y), speed))
        elif kind == "wall":
            events.append(Event(Kind.HIT, _nearest_point(playfield.walls[other], x, y), speed))
        elif kind == "ball":
            other_x, other_y = world.positions[other].tolist()
            events.append(Event(Kind.CLACK, ((x + other_x) / 2, (y + other_y) / 2), speed))
    return events


def timed_events(
    playfield: Playfield, trapdoors: dict[str, Cell], cracks: Cracks, tick: int
) -> list[Event]:
    """The events of gates, trapdoors and cracks. `trapdoors` holds one cell of each kind."""
    events = [
        Event(Kind.CLUNK, mover.points(tick)[mover.length // 2])
        for mover in playfield.movers.values()
        if isinstance(mover, Gate) and mover.arrives(tick)
    ]
    for tile, cell in trapdoors.items():
        if opens(tile, tick):
            events.append(Event(Kind.TRAPDOOR, centre(cell)))
    return events + [Event(Kind.CRUMBLE, centre(cell)) for cell in cracks.falling(tick)]


def _fixtures(codes: shapes.Codes, bumper_sides: shapes.Codes, doors_shut: bool) -> StillShapes:
    walls = np.concatenate([shapes.outline_table(codes, Tile.WALL), shapes.diagonal_table(codes)])
    has_doors = doors_shut and (codes == ord(Tile.DOOR)).any()
    shut = shapes.outline_table(codes, Tile.WALL + Tile.DOOR) if has_doors else walls[:0]
    pockets = np.argwhere(codes == ord(Tile.POCKET))[:, ::-1]
    return StillShapes(walls, shut, shapes.bumper_table(bumper_sides), pockets)


def _blocks(positions: Points, blocks: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The flat index of each ball's block."""
    columns, rows = (positions / _BLOCK).astype(np.intp).T
    return np.asarray(np.ravel_multi_index((rows, columns), blocks.shape, mode="clip"))


def _widened(blocks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """These blocks, and all that are within _ROAMING of one."""
    wide = blocks.copy()
    for lines in (wide, wide.T) * _ROAMING:
        lines[1:] |= lines[:-1].copy()
        lines[:-1] |= lines[1:].copy()
    return wide


def _nearest_point(wall: Segment, x: float, y: float) -> Point:
    x1, y1, x2, y2 = wall
    share = shapes.share_along(complex(x - x1, y - y1), complex(x2 - x1, y2 - y1))
    return x1 + share * (x2 - x1), y1 + share * (y2 - y1)
