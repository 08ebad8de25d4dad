"""Stacks, piles and coming to rest."""

import numpy as np
import pytest
from pytest import approx

from physics import World
from tests.physics.support import DT, G, add_floor, add_heap, distances, run, track


@pytest.mark.parametrize(
    ("solver", "ratio", "most"),
    [("impulse", 20, 0.05), ("impulse", 100, 0.11), ("shock", 1000, 0.05), ("shock", 1e6, 0.05)],
)
def test_a_heavy_ball_hardly_sinks_into_a_light_one(solver, ratio, most):
    world = World(restitution=0, solver=solver)
    add_floor(world)
    world.add_ball(0, -0.5, 0.5)
    world.add_ball(0, -1.5, 0.5, mass=ratio)
    assert abs(track(world, 360)[:, 1, 1] + 1.5).max() < most * 0.5


@pytest.mark.parametrize("up", [(0, -1), (1, 0), (-0.6, 0.8)])
def test_shock_holds_a_column_that_grows_heavier_along_any_gravity(up):
    (x, y), world = up, World(solver="shock")
    world.add_wall(5 * y, -5 * x, -5 * y, 5 * x)
    for height in 3, 0, 4, 1, 2:
        world.add_ball((height + 0.5) * x, (height + 0.5) * y, 0.5, mass=10**height)
    world.gravity = (-G * x, -G * y)
    start = world.positions.copy()
    assert abs(track(world, 60) - start).max() < 0.025


def test_a_column_of_twenty_stands(solver):
    world = World(solver=solver)
    add_floor(world)
    for height in range(20):
        world.add_ball(0, -0.5 - height, 0.5)
    run(world, 360)
    assert world.positions[-1] == approx([0, -19.5], abs=0.15)
    assert abs(world.velocities).max() < 0.02


@pytest.mark.parametrize("e", [0.0, 0.4, 0.8])
def test_a_dropped_ball_comes_to_rest(solver, e):
    world = World(restitution=e, solver=solver)
    add_floor(world)
    world.add_ball(0, -3, 0.5)
    run(world, 600)
    heights = track(world, 60)[:, 0, 1]
    assert np.ptp(heights) < 1e-6
    assert heights[-1] == approx(-0.5, abs=0.002)
    assert world.velocities[0] == approx([0, 0], abs=1e-6)
    assert world.hits == []


@pytest.mark.parametrize(("solver", "leaving"), [("impulse", 0), ("shock", -0.1)])
def test_only_shock_bounces_a_slow_impact(solver, leaving):
    world = World(restitution=0.5, solver=solver)
    world.add_wall(-5, 0, 5, 0)
    world.add_ball(0, -0.6, 0.5, vy=0.2)
    run(world, 120)
    assert world.velocities[0, 1] == approx(leaving, abs=1e-3)


@pytest.mark.parametrize(("count", "size"), [(30, 8), (300, 32), (300, 20)])
def test_a_settled_pile_does_not_jitter(solver, count, size):
    world = World(restitution=0.1, solver=solver, drag=0.5)
    add_heap(world, count, size)
    run(world, 1200)
    speeds = np.linalg.norm(np.diff(track(world, 11), axis=0), axis=2) / DT
    assert np.median(speeds) < 0.005
    assert distances(world).min() > 0.97


def test_a_pile_with_a_heavy_ball_on_it_does_not_jitter(solver):
    world = World(restitution=0.1, solver=solver, drag=0.5)
    add_heap(world, 200, 20)
    world.add_ball(10, 3, 2, mass=50)
    run(world, 1200)
    assert np.median(abs(np.diff(track(world, 11), axis=0))) / DT < 0.005


def test_a_heavy_ball_that_is_out_of_play_changes_nothing(solver):
    courses = []
    for mass in 1, 1000:
        world = World(solver=solver)
        add_heap(world, 30, 8)
        world.remove_ball(world.add_ball(4, 1, 0.5, mass=mass))
        courses.append(track(world, 60).tobytes())
    assert courses[0] == courses[1]


def test_a_heap_without_friction_moves_as_one_with_next_to_none():
    courses = []
    for friction in 0, 1e-300:
        world = World(friction=friction)
        add_heap(world, 30, 8)
        courses.append(track(world, 60))
    assert courses[0] == approx(courses[1], abs=1e-12)


def test_a_column_that_is_too_tall_for_its_place_shares_the_squeeze(solver):
    world, pitch = World(solver=solver), 0.96
    add_floor(world)
    world.add_wall(-5, -1 - 39 * pitch, 5, -1 - 39 * pitch)
    for height in range(40):
        world.add_ball(0, -0.5 - pitch * height, 0.5)
    assert -np.diff(track(world, 30)[:, :, 1]).max() > 0.93


@pytest.mark.parametrize("turn_rate", [0.7, 1.3])
def test_no_ball_of_a_tumbling_heap_is_crushed(solver, turn_rate):
    world = World(restitution=0.1, solver=solver)
    add_heap(world, 600, 32)
    for tick in range(360):
        angle = turn_rate * DT * tick
        world.gravity = (G * np.sin(angle), G * np.cos(angle))
        world.step()
        assert tick % 10 or distances(world).min() > 0.9


def test_balls_that_start_in_each_other_ease_apart(solver):
    world = World(solver=solver)
    for _ in range(5):
        world.add_ball(0, 0, 0.5)
    run(world, 240)
    assert distances(world).min() > 0.99
    assert abs(world.velocities).max() < 2
