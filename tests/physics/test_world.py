"""Surfaces, bumpers, bowls, removals and the arrays."""

import re

import numpy as np
import pytest
from pytest import approx

from physics import Hit, World
from tests.physics.support import add_floor, run, track
from tests.support import ROOT


@pytest.mark.parametrize(
    ("of_ball", "of_other", "of_pair"),
    [(None, None, 0.4), (0.8, None, 0.8), (None, 0.0, 0.0), (0.2, 1.0, 0.6)],
)
class TestAPairsSurface:
    def test_restitution_on_a_wall(self, solver, of_ball, of_other, of_pair):
        world = World(restitution=0.4, solver=solver)
        world.add_wall(1, -5, 1, 5, restitution=of_other)
        world.add_ball(0, 0, 0.5, vx=10, restitution=of_ball)
        run(world, 20)
        assert world.velocities[0, 0] == approx(-10 * of_pair, abs=1e-9)

    def test_restitution_of_two_balls(self, solver, of_ball, of_other, of_pair):
        world = World(restitution=0.4, solver=solver)
        world.add_ball(0, 0, 0.5, vx=10, restitution=of_ball)
        world.add_ball(2, 0, 0.5, restitution=of_other)
        run(world, 20)
        assert world.velocities[1, 0] == approx(5 * (1 + of_pair))

    def test_friction_on_a_wall(self, solver, of_ball, of_other, of_pair):
        world = World(friction=0.4, solver=solver)
        add_floor(world, friction=of_other)
        world.add_ball(0, -0.5, 0.5, vx=100, friction=of_ball)
        run(world, 60)
        assert 100 - world.velocities[0, 0] == approx(30 * of_pair, rel=0.01, abs=1e-9)

    def test_friction_of_two_balls(self, solver, of_ball, of_other, of_pair):
        world = World(friction=0.4, restitution=1, solver=solver)
        world.add_ball(0, 0, 0.5, vx=10, spin=200, friction=of_ball)
        world.add_ball(2, 0, 0.5, friction=of_other)
        run(world, 20)
        assert world.velocities[1] == approx([10, 10 * of_pair], abs=1e-9)


@pytest.mark.parametrize(("arriving", "leaving"), [(0.3, 15), (10, 15), (100, 40)])
def test_a_bumper_kicks_once(solver, arriving, leaving):
    world = World(restitution=0.4, solver=solver)
    world.add_wall(50, 50, 51, 50)
    world.add_bumper(-90, 9, 1, 15)
    bumper = world.add_bumper(1.6, 0, 1, 15)
    world.add_ball(0, 0, 0.5, vx=arriving)
    assert run(world, 60) == [Hit(0, "bumper", bumper, approx(arriving))]
    assert world.velocities[0] == approx([-leaving, 0])


@pytest.mark.parametrize(("gravity", "held"), [(0, True), (45, True), (55, False)])
def test_a_bowl_holds_a_ball_against_less_than_its_pull(solver, gravity, held):
    world = World(solver=solver)
    world.add_bowl(0, 0, 1, pull=50, damping=20)
    world.add_ball(0.1, 0.6, 0.45)
    world.gravity = (gravity, 0)
    run(world, 600)
    assert (np.hypot(*world.positions[0]) < 1) == held
    assert (np.hypot(*world.velocities[0]) < 1e-3) == held


def test_a_bowl_without_damping_does_not_wind_a_ball_up(solver):
    world = World(solver=solver)
    world.add_bowl(0, 0, 1, pull=50, damping=0)
    world.add_ball(0.5, 0, 0.45)
    assert abs(track(world, 3000)[-200:]).max() == approx(0.5, rel=0.01)


def test_a_door_opens_under_a_resting_ball(solver):
    world = World(solver=solver)
    door = add_floor(world)
    below = world.add_wall(-5, 3, 5, 3)
    world.add_ball(0, -0.5, 0.5)
    assert run(world, 30) == []
    world.remove_wall(door)
    world.remove_wall(door)
    assert run(world, 60)[0] == (0, "wall", below, approx((2 * 60 * 3) ** 0.5, rel=0.01))


def test_a_wall_may_be_added_in_play(solver):
    world = World(solver=solver)
    world.add_ball(0, 0, 0.5, vx=10)
    run(world, 12)
    wall = world.add_wall(2, -1, 2, 1)
    assert run(world, 12) == [(0, "wall", wall, approx(10))]


def test_a_removed_ball_keeps_its_row_and_touches_nothing(solver):
    world = World(solver=solver)
    add_floor(world)
    lower, upper = world.add_ball(0, -0.5, 0.5), world.add_ball(0, -1.5, 0.5)
    run(world, 30)
    where = world.positions[lower].tolist()
    world.remove_ball(lower)
    run(world, 240)
    assert world.positions[lower].tolist() == where
    assert world.velocities[lower].tolist() == [0, 0]
    assert world.positions[upper] == approx([0, -0.5], abs=0.002)
    assert world.add_ball(5, -5, 0.5) == 2


def test_a_ball_is_moved_past_a_wall_and_takes_no_force_along(solver):
    world = World(solver=solver)
    add_floor(world)
    world.add_ball(0, -0.5, 0.5)
    run(world, 30)
    world.move_ball(0, 3, 0.5, vx=2)
    assert run(world, 60) == []
    assert world.velocities[0] == approx([2, 30])


def test_the_arrays_are_read_only_and_follow_the_world():
    world = World()
    world.step()
    assert world.positions.shape == world.velocities.shape == (0, 2)
    for ball in range(100):
        assert world.add_ball(2 * ball, 1, 0.5, vy=ball) == ball
        assert world.positions[ball].tolist() == [2 * ball, 1]
        assert world.velocities[ball].tolist() == [0, ball]
    for array in world.positions, world.velocities, world.spins:
        assert array.dtype == np.float64
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_an_old_view_outlives_its_world():
    world = World()
    world.add_ball(1, 2, 0.5)
    view = world.positions
    for ball in range(1000):
        world.add_ball(ball, 9, 0.5)
    del world
    assert view.tolist() == [[1, 2]]


def test_the_hardest_hits_are_the_fastest_of_all(solver):
    world = World(solver=solver)
    assert world.hardest_hits(3) == []
    world.add_wall(-1, 0, 3000, 0)
    for ball in range(1500):
        world.add_ball(2 * ball, -0.501, 0.5, vy=2 + ball * 37 % 1500 / 100)
    world.step()
    by_speed = sorted(world.hits, key=lambda hit: -hit.speed)
    assert len(by_speed) == 1500
    for most in 0, 3, 1500, 10**30:
        assert world.hardest_hits(most) == by_speed[:most]
    with pytest.raises(ValueError, match="most must be 0 or more"):
        world.hardest_hits(-1)


def test_the_manuals_examples_print_what_it_says(capsys):
    manual = (ROOT / "docs/reference/physics.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```.*?```text\n(.*?)```", manual, re.S)
    assert len(examples) == 2
    for code, printed in examples:
        exec(code, {})
        assert capsys.readouterr().out == printed
