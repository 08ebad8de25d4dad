"""The grid against trying every pair. It runs interpreted, where every index is checked."""

import random

import numpy as np
import pytest

from physics import World
from physics._core.pairs import RADIUS_MARGIN
from physics._core.world import World as InterpretedWorld
from tests.physics.support import run, state


@pytest.mark.parametrize("radii", [[0.5], [0.2, 0.3, 0.7], [0.1] * 20 + [0.5] * 8 + [2, 9]])
@pytest.mark.parametrize(("width", "height"), [(16, 16), (200, 0), (0, 200), (70, 70), (3000, 1)])
@pytest.mark.parametrize("origin", [-8, 990_000])
def test_every_close_pair_is_found_once(radii, width, height, origin):
    rng, world = random.Random(1), InterpretedWorld()
    balls = [
        (origin + width * rng.random(), origin + height * rng.random(), rng.choice(radii))
        for _ in range(200)
    ]
    for ball in balls:
        world.add_ball(*ball)
    world._detect(1 / 120)
    contacts = world._contacts
    found = [(contacts.a[k], contacts.b[k]) for k in range(contacts.count)]

    x, y, radius = np.array(balls).T
    close = np.hypot(x[:, None] - x, y[:, None] - y) < RADIUS_MARGIN * (radius[:, None] + radius)
    assert sorted(found) == list(zip(*np.triu(close, 1).nonzero(), strict=True))

    ends = contacts.batch_ends.at[: contacts.batch_ends.count].tolist()
    assert ends[-1] == len(found)
    for start, stop in zip([0, *ends], ends, strict=False):
        assert len({ball for pair in found[start:stop] for ball in pair}) == 2 * (stop - start)


@pytest.mark.parametrize("heading", [1, -1])
def test_an_impact_is_handed_on_from_patch_to_patch(solver, heading):
    """Rows of five balls, of which some lie across the edge of a patch, each pass a blow along."""
    world = World(friction=0, restitution=1, solver=solver)
    for row in range(700):
        for place in range(5):
            x, y = 6 * (row % 27) + 1.001 * place * heading, 2 * (row // 27)
            world.add_ball(x, y, 0.5, vx=0 if place else 10 * heading)
    assert len(run(world, 1)) == 700 * 4
    assert abs(world.velocities[:, 0].reshape(-1, 5) - [0, 0, 0, 0, 10 * heading]).max() < 1e-9


def test_a_heap_of_several_patches_gives_the_same_bits_interpreted(solver):
    worlds = [kind(solver=solver) for kind in (World, InterpretedWorld)]
    for world in worlds:
        for ball in range(520):
            row, column = divmod(ball, 26)
            world.add_ball(column + row % 2 / 2, 0.87 * row, 0.5, vx=ball % 7, vy=ball % 5)
        world.add_wall(-5, 17.03, 40, 17.03)
        world.gravity = (0, 60)
        assert len(run(world, 2)) > 100
    assert state(worlds[0]) == state(worlds[1])
