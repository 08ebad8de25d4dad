"""Walls that come and go, and walls of very different lengths.

The cost of a step is judged by what the interpreted solver holds and searches, not by a clock.
"""

import math
import random

import pytest

from physics import World
from physics._core.world import World as InterpretedWorld
from tests.physics.support import add_box, add_heap, run, state


def add_short_walls(world, scale):
    """400 walls at random angles, in a square 20 of them wide."""
    rng = random.Random(1)
    for wall in range(400):
        x, y, angle = scale * (wall % 20), scale * (wall // 20), rng.uniform(0, math.tau)
        world.add_wall(x, y, x + scale * math.cos(angle), y + scale * math.sin(angle))


def test_removed_walls_are_dropped():
    world = InterpretedWorld()
    add_box(world, 16)
    for tick in range(150):
        paddle = world.add_wall(4, 15, 8, 15) if tick % 2 else world.add_moving_wall(4, 15, 8, 15)
        assert paddle == 4 + tick
        world.step()
        world.remove_wall(paddle)
        assert world._scenery.fixtures.count < 50
        assert world._scenery.moving.count < 25


def test_dropping_walls_changes_nothing_else(solver):
    """Both worlds end up with the same walls in play, under the same numbers."""
    courses = []
    for far_walls_go in False, True:
        world = World(solver=solver)
        far = [world.add_moving_wall(500, y, 501, y) for y in range(40)]
        far += [world.add_wall(500, y, 501, y) for y in range(40)]
        add_heap(world, 30, 10)
        world.add_bumper(2, 6, 0.5, 10)
        blade = world.add_moving_wall(4, 7, 7, 7)
        world.set_wall_velocity(blade, spin=3)
        course = []
        for wall in far:
            if far_walls_go:
                world.remove_wall(wall)
            world.step()
            course.append((state(world), world.wall_ends(blade)))
        courses.append((course, world.add_wall(0, 0, 1, 1), world.add_bumper(0, 0, 1, 1)))
    assert courses[0] == courses[1]


def test_a_snapshot_brings_dropped_walls_back(solver):
    world = World(solver=solver)
    add_heap(world, 30, 10)
    shelves = [world.add_wall(x / 10, 5, x / 10 + 0.1, 5) for x in range(100)]
    world.add_ball(5, 2, 0.5)
    saved = world.snapshot()
    expected = run(world, 60), state(world)
    for _ in range(2):
        for shelf in shelves:
            world.remove_wall(shelf)
        run(world, 60)
        assert world.positions[30, 1] > 5
        world.remove_wall(shelves[0])
        with pytest.raises(ValueError, match="wall 4 has been removed"):
            world.wall_ends(shelves[0])
        world.restore(saved)
        assert (run(world, 60), state(world)) == expected


@pytest.mark.parametrize(("scale", "length"), [(1, 1e6), (1, 3e4), (0.05, 1e6), (0.05, 500)])
def test_a_long_wall_does_not_make_a_ball_look_at_every_short_one(scale, length):
    found = []
    for with_long_wall in False, True:
        world = InterpretedWorld()
        add_short_walls(world, scale)
        if with_long_wall:
            world.add_wall(-length, 10 * scale, length, 10 * scale)
        world.step()
        found.append(world._scenery.search(10 * scale, 10 * scale, 0.5 * scale))
    assert found[1] == found[0] + 1 < 30


def test_walls_of_every_length_hold_a_ball(solver):
    world = World(solver=solver)
    add_short_walls(world, 1)
    world.gravity = (0, 60)
    lengths = [1, 30, 1000, 3e4, 1e6]
    for level, length in enumerate(lengths):
        world.add_wall(-length, 30 + 10 * level, length, 30 + 10 * level)
        world.add_ball(0.9 * length, 25 + 10 * level, 0.5, vy=200 * (level % 2))
    hits = run(world, 60)
    assert {(hit.ball, hit.other) for hit in hits} >= {(ball, 400 + ball) for ball in range(5)}
    assert all(world.positions[ball, 1] < 30 + 10 * ball for ball in range(5))
