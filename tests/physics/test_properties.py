"""What holds for any world."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from physics import SOLVERS, World
from physics._core.world import World as InterpretedWorld
from tests.physics.support import DT, add_box, run, state

SIZE = 10
either_solver = pytest.mark.parametrize("name", SOLVERS)


def between(least, most):
    return st.floats(least, most)


def vectors(most):
    return st.tuples(between(-most, most), between(-most, most))


@st.composite
def crowds(draw, speed):
    """Arguments for `add_ball`, of up to 25 balls that lie apart in the box."""
    cells = draw(st.lists(st.integers(0, 24), min_size=2, max_size=25, unique=True))
    rng = random.Random(draw(st.integers(0, 1000)))
    return [
        (
            1 + 2 * (cell % 5) + rng.uniform(-0.05, 0.05),
            1 + 2 * (cell // 5) + rng.uniform(-0.05, 0.05),
            draw(between(0.2, 0.95)),
            *draw(vectors(speed)),
            draw(between(0.2, 5)),
        )
        for cell in cells
    ]


def filled(balls, *settings):
    world = World(DT, *settings)
    for ball in balls:
        world.add_ball(*ball)
    return world


def energy(world, balls):
    radius, mass = np.array(balls)[:, [2, 5]].T
    motion = (world.velocities**2).sum(axis=1) / 2 + (world.spins * radius) ** 2 / 4
    return mass @ (motion - (world.positions - SIZE / 2) @ world.gravity)


@either_solver
@given(crowds(speed=200), between(0, 1), between(0, 1))
def test_momentum_is_kept(name, balls, friction, restitution):
    world, mass = filled(balls, friction, restitution, name), np.array(balls)[:, 5]
    before = mass @ world.velocities
    run(world, 60)
    assert mass @ world.velocities == approx(before, abs=1e-8)


@either_solver
@given(crowds(speed=60), between(0, 1), between(0, 1))
def test_no_step_gains_energy(name, balls, friction, restitution):
    world = filled(balls, friction, restitution, name)
    add_box(world, SIZE)
    for _ in range(60):
        before = energy(world, balls)
        world.step()
        assert energy(world, balls) <= before * (1 + 1e-9) + 1e-9


@either_solver
@given(crowds(speed=20), between(0, 1), between(0, 1), vectors(60))
def test_energy_never_passes_its_start_under_gravity(name, balls, friction, restitution, gravity):
    world = filled(balls, friction, restitution, name)
    add_box(world, SIZE)
    world.gravity = gravity
    # A ball in contact falls in straight steps, which may be out by a tick's fall from rest.
    slack = sum(ball[5] for ball in balls) * (math.hypot(*gravity) * DT) ** 2 / 2
    start = energy(world, balls)
    for _ in range(40):
        run(world, 5)
        assert energy(world, balls) <= start + slack + 1e-6


@either_solver
@given(crowds(speed=2000), between(0, 1), between(0, 1), st.lists(vectors(5000), max_size=3))
def test_nothing_escapes_a_closed_box(name, balls, friction, restitution, pulls):
    world = filled(balls, friction, restitution, name)
    add_box(world, SIZE)
    world.add_bumper(4, 4, 0.3, 100)
    for world.gravity in [(0, 0), *pulls]:
        for _ in range(10):
            world.step()
            assert np.all(abs(world.positions - SIZE / 2) < SIZE / 2)


@either_solver
@given(crowds(speed=20), between(0, 1), between(0, 1), vectors(1), between(-1, 1), between(0, 1))
def test_no_moving_wall_forces_a_ball_out_of_a_closed_box(
    name, balls, friction, restitution, velocity, spin, pace
):
    world = filled(balls, friction, restitution, name)
    add_box(world, SIZE)
    add_mover(world, DT, (-1, 5, 11, 5), 0.3, 0, 0, pace * spin)
    add_mover(world, DT, (5, -20, 5, 20), 0, pace**4 * velocity[0], pace**4 * velocity[1], 0)
    for _ in range(20):
        world.step()
        assert np.all(abs(world.positions - SIZE / 2) < SIZE / 2)


def extremes(*values):
    return st.sampled_from(values)


places = extremes(-1e6, -1.0, 0.0, 1e-300, 0.5, 1.0, 1e6)
radii = extremes(1e-3, 0.5, 3.0, 1e4)
speeds = extremes(-1e4, 0.0, 1.0, 1e4)
pulls = extremes(-1e5, 0.0, 60.0, 1e5)
shares = extremes(-1.0, 0.0, 0.001, 1.0)
calls = st.one_of(
    st.tuples(st.just("add_ball"), places, places, radii, speeds, speeds, extremes(1e-9, 1, 1e9)),
    st.tuples(st.just("add_wall"), places, places, places, places),
    st.tuples(st.just("moving"), st.tuples(*[places] * 4), radii, shares, shares, shares),
    st.tuples(st.just("add_bumper"), places, places, radii, extremes(0, 1e4)),
    st.tuples(st.just("add_bowl"), places, places, radii, extremes(0, 1e5), extremes(0, 1e6)),
    st.tuples(st.just("__setattr__"), st.just("gravity"), st.tuples(pulls, pulls)),
)
world_settings = st.tuples(extremes(1e-6, DT, 0.1), extremes(0, 0.3, 100), extremes(0, 1))


def add_mover(world, dt, ends, radius, vx, vy, spin):
    """A moving wall, whose speeds are given as shares of their limits."""
    max_spin = 0.999 * min(0.5 / dt, 2000 / max(1e-9, math.dist(ends[:2], ends[2:])))
    wall = world.add_moving_wall(*ends, radius=radius)
    world.set_wall_velocity(wall, 1000 * vx, 1000 * vy, max_spin * spin)


def built(world_class, name, setting, script):
    world = world_class(*setting, name)
    for method, *arguments in script:
        if method == "moving":
            add_mover(world, setting[0], *arguments)
        else:
            getattr(world, method)(*arguments)
    return world


@either_solver
@given(world_settings, st.lists(calls, min_size=10, max_size=60))
def test_nothing_within_the_limits_gives_a_nan(name, setting, script):
    world = built(World, name, setting, script)
    run(world, 10)
    assert np.all(abs(world.positions) <= 1e6)
    assert np.all(abs(world.velocities) <= 1e4)
    assert np.isfinite(world.spins).all()


@either_solver
@settings(max_examples=12)
@given(
    world_settings,
    st.lists(calls.filter(lambda c: c[0] == "add_ball"), min_size=2, max_size=4),
    st.lists(calls, max_size=4),
)
def test_interpreted_code_agrees_at_the_limits_and_finds_no_index_out_of_bounds(
    name, setting, balls, others
):
    worlds = [built(kind, name, setting, balls + others) for kind in (World, InterpretedWorld)]
    for world in worlds:
        run(world, 2)
    assert state(worlds[0]) == state(worlds[1])


@given(st.integers(0, 10_000), st.integers(17, 150), extremes(0.0, -5000.0, 999_000.0))
def test_the_grid_finds_every_pair_whatever_the_sizes(seed, count, origin):
    """Pairs that are about to meet lie far apart from each other, so each must report one hit."""
    rng, world = random.Random(seed), World()
    for column, row in itertools.islice(itertools.product(range(13), repeat=2), count):
        x, y = origin + 60 * column + rng.random(), origin + 60 * row + rng.random()
        first, second = (rng.choice([0.2, 0.5, 0.5, 0.6, rng.uniform(0.2, 12)]) for _ in range(2))
        angle, apart = rng.uniform(0, math.tau), first + second + 0.05
        ux, uy = math.cos(angle), math.sin(angle)
        world.add_ball(x, y, first, 10 * ux, 10 * uy)
        world.add_ball(x + apart * ux, y + apart * uy, second)
    pairs = sorted((hit.ball, hit.other) for hit in run(world, 1))
    assert pairs == [(2 * pair, 2 * pair + 1) for pair in range(count)]


@given(st.integers(0, 10_000), extremes(0.05, 1.0, 40.0, 3000.0), extremes(0.05, 0.5, 8.0))
def test_the_grid_finds_every_wall_whatever_the_sizes(seed, length, radius):
    rng, world = random.Random(seed), World()
    for wall in range(40):
        start = (2 * length + 5 * radius + 1) * complex(*divmod(wall, 6))
        along = 1j ** rng.uniform(0, 4)
        end = start + length * along
        centre = start + along * (length * rng.random() + 1j * (radius + 0.02))
        velocity = -4j * along
        world.add_wall(start.real, start.imag, end.real, end.imag)
        world.add_ball(centre.real, centre.imag, radius, velocity.real, velocity.imag)
    assert sorted(run(world, 1)) == [(wall, "wall", wall, approx(4)) for wall in range(40)]
