"""Walls that slide and turn: closed forms, tunnelling, squeezing and snapshots."""

import math
import random

import numpy as np
import pytest
from pytest import approx

from physics import World
from tests.physics.support import DT, G, add_box, add_heap, run, state, track


def add_slider(world, x, vx, **options):
    """An upright wall at x that slides along the x axis."""
    wall = world.add_moving_wall(x, -50, x, 50, **options)
    world.set_wall_velocity(wall, vx)
    return wall


def side_of(world, wall):
    """Each ball's distance from the line through a wall, with a sign for its side."""
    x1, y1, x2, y2 = world.wall_ends(wall)
    return (world.positions - (x1, y1)) @ (y2 - y1, x1 - x2) / math.hypot(x2 - x1, y2 - y1)


def test_a_wall_follows_its_velocity_about_its_pivot():
    world = World()
    fixed, wall = world.add_wall(1, 2, 3, 4), world.add_moving_wall(1, 0, 3, 0, pivot=(0, 0))
    run(world, 5)
    assert (fixed, wall) == (0, 1)
    assert (world.wall_ends(fixed), world.wall_ends(wall)) == ((1, 2, 3, 4), (1, 0, 3, 0))
    world.set_wall_velocity(wall, 2, -1, spin=59)
    run(world, 1200)
    c, s = math.cos(590), math.sin(590)
    assert world.wall_ends(wall) == approx((20 + c, s - 10, 20 + 3 * c, 3 * s - 10), abs=1e-10)


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize(("u", "v"), [(2, 0), (10, 0), (1000, 0), (10, -7), (-5, -20)])
def test_a_ball_bounces_by_the_relative_velocity(solver, restitution, u, v):
    world = World(restitution=restitution, solver=solver)
    wall = add_slider(world, 0, u, radius=0.25)
    world.add_ball(1.777, 0, 0.5, vx=v)
    hits = run(world, 120)
    leaving, touch = u + restitution * (u - v), 1.027 / (u - v)
    assert world.velocities[0] == approx([leaving, 0], abs=1e-6)
    assert world.positions[0, 0] == approx(1.777 + v * touch + leaving * (1 - touch), abs=1e-6)
    assert hits == [(0, "wall", wall, approx(u - v))]


@pytest.mark.parametrize("spin", [2, -2, 20])
def test_a_blade_strikes_at_the_speed_of_the_point_that_touches(solver, spin):
    world = World(friction=0, restitution=0.5, solver=solver)
    world.set_wall_velocity(world.add_moving_wall(-6, 0, 6, 0), spin=spin)
    world.add_ball(0, 4, 0.5)
    while not world.hits:
        world.step()
    arm = math.sqrt(4**2 - 0.5**2)
    expected = 1.5 * spin * arm * np.array([-arm / 4, math.copysign(0.5 / 4, spin)])
    assert math.hypot(*world.velocities[0]) == approx(math.hypot(*expected), rel=0.01)
    assert world.velocities[0] == approx(expected, abs=0.05 * math.hypot(*expected))


@pytest.mark.parametrize("friction", [0, 0.5])
def test_a_belt_rolls_a_ball_along_at_a_third_of_its_speed(solver, friction):
    world = World(friction=friction, solver=solver)
    world.gravity = (0, G)
    world.set_wall_velocity(world.add_moving_wall(-99, 0, 99, 0), 6)
    world.add_ball(0, -0.5, 0.5)
    run(world, 120)
    assert world.velocities[0] == approx([2 if friction else 0, 0], abs=1e-3)
    assert world.spins[0] == approx(-8 if friction else 0, abs=1e-2)


@pytest.mark.parametrize("vy", [-0.5, -8, 3])
def test_a_lift_carries_a_stack(solver, vy):
    world = World(restitution=0, solver=solver)
    world.gravity = (0, G)
    lift = world.add_moving_wall(-5, 0, 5, 0)
    world.set_wall_velocity(lift, 0, vy)
    for ball in range(4):
        world.add_ball(0, -0.5 - ball, 0.5)
    run(world, 240)
    assert world.velocities[:, 1] == approx(vy, abs=1e-3)
    assert side_of(world, lift) == approx([0.5, 1.5, 2.5, 3.5], abs=0.02)


def test_a_heap_in_a_sliding_box_behaves_as_in_a_fixed_one(solver):
    heights = []
    for vx in 0, 40:
        world = World(solver=solver)
        world.gravity = (0, G)
        for ends in (0, 0, 0, 8), (0, 8, 3.2, 8), (3.2, 8, 3.2, 0):
            world.set_wall_velocity(world.add_moving_wall(*ends), vx)
        for ball in range(5):
            world.add_ball(0.55 + 1.05 * (ball % 3) + ball // 3 / 2, 7 - ball // 3, 0.5, vx)
        run(world, 360)
        assert world.velocities == approx(np.tile((vx, 0), (5, 1)), abs=0.3)
        heights.append(world.positions[:, 1])
    assert heights[1] == approx(heights[0], abs=0.05)


@pytest.mark.parametrize("radius", [0.01, 0.5])
def test_no_ball_gets_through_a_sliding_wall(solver, radius):
    rng = random.Random(1)
    for _ in range(60):
        world = World(restitution=rng.random(), solver=solver)
        wall = world.add_moving_wall(0, -2000, 0, 2000)
        world.set_wall_velocity(wall, rng.choice([1000, rng.uniform(0, 1000)]), rng.uniform(-9, 9))
        for ball in range(8):
            x, y, mass = 1 + 2.1 * radius * ball, rng.uniform(0, radius), 10 ** rng.uniform(-2, 2)
            world.add_ball(x, y, radius, -rng.uniform(0, 2000), rng.uniform(-50, 50), mass)
        for _ in range(10):
            world.step()
            assert side_of(world, wall).min() > 0.69 * radius
            assert not world.squeezed


@pytest.mark.parametrize("radius", [0.01, 0.5])
def test_no_ball_gets_through_a_turning_wall(solver, radius):
    rng = random.Random(2)
    for _ in range(100):
        world = World(restitution=rng.random(), solver=solver)
        wall = world.add_moving_wall(-16, 0, 16, 0)
        world.set_wall_velocity(wall, spin=rng.choice([60, rng.uniform(-60, 60)]))
        world.add_ball(rng.uniform(-3, 3), -rng.uniform(1, 3), radius, 0, rng.uniform(0, 300))
        while math.hypot(*world.positions[0]) < 15:
            assert side_of(world, wall)[0] > 0.69 * radius
            world.step()


def test_a_sharp_scoop_keeps_a_heavy_load(solver):
    world = World(friction=0, restitution=0, solver=solver)
    walls = [world.add_moving_wall(0, 0, 40, y) for y in (4, -4)]
    for wall in walls:
        world.set_wall_velocity(wall, 300)
    world.add_ball(6, 0, 0.5)
    world.add_ball(12, 0, 0.9, mass=1e4)
    for _ in range(30):
        world.step()
        assert side_of(world, walls[0]).min() > 0.34
        assert side_of(world, walls[1]).max() < -0.34


@pytest.mark.parametrize("restitution", [0, 0.4, 1])
@pytest.mark.parametrize("speed", [0.5, 4, 30, 1000])
@pytest.mark.parametrize("thickness", [0, 0.5])
def test_a_wall_passes_over_a_ball_that_has_no_room(solver, restitution, speed, thickness):
    world = World(restitution=restitution, solver=solver)
    world.add_wall(0, -50, 0, 50)
    add_slider(world, -1.2 - thickness, speed, radius=thickness)
    world.add_ball(-0.5, 0, 0.5)
    squeezed = []
    for _ in range(round((3 + thickness) / speed / DT) + 30):
        world.step()
        squeezed += world.squeezed
        assert -1 < world.positions[0, 0] < -0.34
    assert set(squeezed) == {0}
    assert world.squeezed == []
    assert math.hypot(*world.velocities[0]) < 0.1
    # On its way out, the wall eases the ball back by at most the overlap that it began with.
    assert -0.5 - 0.35 * 0.5 <= world.positions[0, 0] < -0.49


def test_a_ball_pressed_by_a_wall_that_has_stopped_keeps_still(solver):
    for stop in 0.9, 0.75, 0.6, 0.3:
        world = World(solver=solver)
        world.add_wall(0, -50, 0, 50)
        wall = add_slider(world, -1 - stop, 2)
        world.add_ball(-0.5, 0, 0.5)
        run(world, 60)
        world.set_wall_velocity(wall)
        run(world, 120)
        assert np.ptp(track(world, 60), axis=0).max() < 1e-3


def test_a_piston_driven_through_a_heap_leaves_it_whole(solver):
    world = World(solver=solver)
    add_heap(world, 40, 10)
    add_slider(world, -1, 4)
    fastest = 0
    for _ in range(720):
        world.step()
        assert abs(world.positions - 5).max() < 4.66
        fastest = max(fastest, abs(world.velocities).max())
    assert fastest < 2 * math.sqrt(2 * G * 10)
    assert abs(world.velocities).mean() < 1


def windmill(solver):
    world = World(solver=solver)
    add_box(world, 12)
    world.gravity = (0, G)
    for ends in (2, 7, 10, 7), (6, 3, 6, 11):
        world.set_wall_velocity(world.add_moving_wall(*ends, radius=0.3), spin=2)
    for ball in range(20):
        world.add_ball(1 + 1.1 * (ball % 10), 0.6 + 1.1 * (ball // 10), 0.5)
    return world


def test_a_snapshot_holds_the_walls_motion(solver):
    world = windmill(solver)
    run(world, 100)
    saved = world.snapshot()
    expected = run(world, 100), state(world), world.wall_ends(4)
    world.set_wall_velocity(4, 1, 1)
    world.remove_wall(5)
    world.add_moving_wall(0, 0, 9, 9)
    run(world, 10)
    for taker in world, World(solver=solver):
        taker.restore(saved)
        assert (run(taker, 100), state(taker), taker.wall_ends(4)) == expected


def test_the_arrays_follow_a_ball_among_many_moving_walls(solver):
    world = World(restitution=0, solver=solver)
    world.add_ball(0.5, 0, 0.5)
    assert world.positions[0, 0] == 0.5
    for _ in range(100):
        add_slider(world, 0, 12)
    run(world, 10)
    assert world.positions[0, 0] == approx(1.5, abs=0.01)


def test_a_removed_wall_pushes_nothing(solver):
    world = World(solver=solver)
    world.add_ball(1, 0, 0.5)
    world.remove_wall(add_slider(world, 0, 12))
    assert run(world, 30) == []
    assert (world.positions.tolist(), world.squeezed) == ([[1, 0]], [])


def test_two_walls_that_close_on_a_ball_do_not_throw_it(solver):
    world = World(solver=solver)
    add_slider(world, -2, 3)
    add_slider(world, 2.1, -4)
    world.add_ball(0, 0, 0.5)
    squeezed = []
    for _ in range(180):
        world.step()
        squeezed += world.squeezed
    assert set(squeezed) == {0}
    assert math.hypot(*world.velocities[0]) <= 4 + 1e-9
