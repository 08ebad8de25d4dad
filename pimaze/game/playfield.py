"""A level built as a physics world."""

from collections.abc import Iterable
from typing import NamedTuple

from physics import World
from pimaze.game import shapes
from pimaze.game.feel import (
    BALL_RADIUS,
    DRAG,
    HEAVY_MASS,
    POCKET_RADIUS,
    TICK,
    WALL_RESTITUTION,
    Feel,
)
from pimaze.game.movers import Mover, movers
from pimaze.levels.level import BALLS, Cell, Level, Tile


class Playfield(NamedTuple):
    world: World
    starts: list[Cell]  # by ball
    walls: dict[int, shapes.Segment]  # by the world's number for it
    door_walls: list[int]
    bumpers: dict[int, shapes.Bumper]  # likewise
    movers: dict[int, Mover]  # likewise


def build_playfield(level: Level, feel: Feel, solver: str) -> Playfield:
    world = World(TICK, feel.friction, feel.ball_restitution, solver, drag=DRAG)

    def add_walls(segments: Iterable[shapes.Segment]) -> dict[int, shapes.Segment]:
        return {world.add_wall(*each, restitution=WALL_RESTITUTION): each for each in segments}

    outline = shapes.outline(level, Tile.WALL)
    walls = add_walls((*outline, *shapes.diagonals(level)))
    # Shut doors are outlined together with the walls beside them, so that they make no seam.
    shut = set(shapes.outline(level, Tile.WALL + Tile.DOOR)) if level.has(Tile.DOOR) else set()
    doors = add_walls(sorted(shut.difference(outline)))

    moving = {}
    for mover in movers(level):
        points = mover.points(0)
        ends = *points[0], *points[-1]
        wall = world.add_moving_wall(*ends, radius=mover.radius, restitution=WALL_RESTITUTION)
        moving[wall] = mover

    bumpers = {}
    for bumper in shapes.bumpers(level):
        bumpers[world.add_bumper(*bumper.centre, bumper.side / 2, feel.bumper_kick)] = bumper

    hold = feel.pocket_hold * feel.gain
    for cell in level.cells(Tile.POCKET):
        world.add_bowl(*shapes.centre(cell), POCKET_RADIUS, hold, feel.pocket_damping)

    starts = level.cells(BALLS)
    for cell in starts:
        mass = HEAVY_MASS if level.at(*cell) == Tile.HEAVY else 1.0
        world.add_ball(*shapes.centre(cell), BALL_RADIUS, mass=mass)
    return Playfield(world, starts, walls | doors, list(doors), bumpers, moving)
