"""Endless's mazes."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pimaze.levels.generate import endless_maze
from pimaze.levels.level import validate
from tests.levels.mazes import put, route


@settings(max_examples=60)
@given(st.tuples(st.integers(8, 40), st.integers(8, 40)), st.integers(), st.integers(0, 200))
def test_a_maze_has_a_way_past_every_trap_to_each_key_and_the_goal(size, seed, stage):
    level = endless_maze(size, seed, stage)
    validate(level)
    assert (level.width, level.height) == size
    assert route(level.rows, blocked="#X")
    assert all(route(put(level.rows, G=key), blocked="#XD") for key in level.cells("K"))


@pytest.mark.parametrize("size", [(8, 8), (16, 16)])
def test_traps_grow_in_small_steps_with_no_see_saw(size):
    traps = [
        sum(len(endless_maze(size, seed, stage).cells("X")) for seed in range(30)) / 30
        for stage in range(2, 30)
    ]
    assert traps[-1] > traps[0] + 1
    assert all(
        abs(later - earlier) < 0.3 * (traps[-1] - traps[0]) + 0.3
        for earlier, later in pairwise(traps)
    )
