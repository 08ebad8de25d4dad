"""Balls that a moving wall presses against another wall are neither thrown nor crushed."""

import math

import numpy as np
import pytest
from pytest import approx

from physics import World
from physics._core.world import World as InterpretedWorld
from tests.physics.support import DT, add_heap, distances, run, state, track


def wedge(solver, angle, speed, balls=1, friction=0, restitution=0.4):
    """A row of balls on a floor, under a slanted wall that comes down."""
    world = World(friction=friction, restitution=restitution, solver=solver)
    world.add_wall(-500, 0, 500, 0)
    x, y = 100 * math.cos(angle), 100 * math.sin(angle)
    world.set_wall_velocity(world.add_moving_wall(-x, -1.3 + y, x, -1.3 - y), 0, speed)
    for ball in range(balls):
        world.add_ball(1.01 * ball, -0.5, 0.5)
    return world


def course(world, seconds):
    """The greatest speed, and the balls that were ever squeezed."""
    fastest, squeezed = 0, set()
    for _ in range(round(seconds / DT)):
        world.step()
        fastest = max(fastest, np.hypot(*world.velocities.T).max())
        squeezed.update(world.squeezed)
    return fastest, squeezed


@pytest.mark.parametrize("angle", [0.01, 0.1, 0.2])
@pytest.mark.parametrize("speed", [1, 5, 30])
@pytest.mark.parametrize(("balls", "friction", "e"), [(1, 0, 0.4), (1, 0, 1), (4, 0.05, 0)])
def test_a_narrow_wedge_passes_over_what_it_would_throw(solver, angle, speed, balls, friction, e):
    world = wedge(solver, angle, speed, balls, friction, e)
    fastest, squeezed = course(world, 4 / speed)
    assert fastest <= 3.001 * speed
    assert squeezed == set(range(balls))
    assert world.positions[:, 1].max() < -0.34


def test_a_ball_in_a_narrow_wedge_moves_no_faster_than_its_velocity_says(solver):
    along = track(wedge(solver, 0.1, 1), 240)[:, 0, 0]
    assert np.diff(along).max() / DT == approx(3, abs=0.2)


def test_a_wide_wedge_drives_a_ball_out_as_fast_as_it_closes(solver):
    world = wedge(solver, 0.8, 5, restitution=0)
    assert course(world, 0.5)[1] == set()
    assert world.velocities[0] == approx([5 / math.tan(0.8), 0], abs=0.3)


def test_a_flipper_that_closes_on_a_ball_does_not_throw_it(solver):
    world = World(friction=0, solver=solver)
    world.add_wall(-50, 0, 50, 0)
    world.set_wall_velocity(world.add_moving_wall(0, -0.7, 4, -1.7, pivot=(0, -0.7)), spin=2)
    world.add_ball(2.5, -0.5, 0.5)
    assert 2 * 2.5 < course(world, 0.4)[0] < 3 * 2 * 4


def test_a_fast_ball_keeps_its_speed_between_two_walls(solver):
    world = World(friction=0, solver=solver)
    world.add_wall(-99, 0, 99, 0)
    world.set_wall_velocity(world.add_moving_wall(-99, -1.01, 99, -1.01), 0.1)
    world.add_ball(0, -0.5, 0.5, vx=20)
    world.gravity = (30, 0)
    run(world, 120)
    assert world.velocities[0] == approx([50, 0], abs=0.01)


def press(solver, way, speed, friction=0.3):
    """A weightless heap in a box, and a wall that sets off across it in the direction `way`."""
    world = World(friction=friction, solver=solver)
    add_heap(world, 40, 10)
    run(world, 240)
    world.gravity = (0, 0)
    one, other = (5 + 5j + way * (-7 + side) for side in (20j, -20j))
    wall = world.add_moving_wall(one.real, one.imag, other.real, other.imag)
    world.set_wall_velocity(wall, speed * way.real, speed * way.imag)
    return world


@pytest.mark.parametrize("way", [1, 1j, -1j, 0.6 + 0.8j])
@pytest.mark.parametrize(
    ("speed", "friction", "least"), [(4, 0, 0.75), (4, 1, 0.75), (30, 0.3, 0.5)]
)
def test_a_wall_driven_through_a_heap_crushes_no_ball(solver, way, speed, friction, least):
    world = press(solver, way, speed, friction)
    for _ in range(round(15 / speed / DT)):
        world.step()
        assert distances(world).min() > least
        assert np.hypot(*world.velocities.T).max() < 4 * speed
        assert abs(world.positions - 5).max() < 4.66
    run(world, 120)
    assert distances(world).min() > 0.98
    assert world.squeezed == []


def test_a_wall_pushes_a_heap_that_has_room(solver):
    world = World(solver=solver)
    add_heap(world, 40, 8)
    world.remove_wall(2)  # the far side of the box
    world.add_wall(8, 8, 99, 8)
    world.set_wall_velocity(world.add_moving_wall(0, -20, 0, 20), 3)
    assert course(world, 2)[1] == set()
    assert world.positions[:, 0].min() > 6.4


def test_a_row_is_let_go_alike_compiled_and_interpreted(solver):
    ends = []
    for kind in World, InterpretedWorld:
        world = kind(friction=0, solver=solver)
        world.add_wall(4, -9, 4, 9)
        world.set_wall_velocity(world.add_moving_wall(0, -9, 0, 9), 4)
        for ball in range(4):
            world.add_ball(0.5 + ball, 0, 0.5)
        assert course(world, 1.2)[1] == {0, 1, 2, 3}
        ends.append(state(world))
    assert ends[0] == ends[1]


def test_a_snapshot_holds_which_balls_a_wall_has_let_go(solver):
    world, copy = press(solver, 1j, 4), World(friction=0.3, solver=solver)
    while not world.squeezed:
        world.step()
    copy.restore(world.snapshot())
    assert (run(copy, 30), state(copy)) == (run(world, 30), state(world))
