"""Every shipped level is won by a hand, and none without one."""

import json
import math

import pytest

from pimaze.autopilot.check import check_level
from pimaze.levels.generate import endless_maze, generate
from pimaze.maze.rules.game import Outcome
from tests.autopilot.support import TickingClock, play_by_hand
from tests.packs import steady
from tests.packs.solutions import read_solutions, shipped, with_a_win
from tests.support import pimaze

LEVELS = with_a_win(shipped())
SOLUTIONS = read_solutions()
CURE = "run `python -m tests.packs.solve`"
# Through the stages that bring each hardship, and some far later.
GENERATED = [
    *(((16, 16), stage) for stage in (*range(18), 30, 100)),
    *(((8, 8), stage) for stage in (*range(11), 50)),
    *(((32, 8), stage) for stage in range(0, 16, 2)),
    *(((32, 32), stage) for stage in (0, 3, 5, 6, 7, 8, 20)),
    ((13, 22), 12),
    ((64, 64), 6),
    ((64, 64), 21),
]


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.key)


@each(LEVELS)
def test_its_stored_plan_wins_in_par(entry):
    assert entry.key in SOLUTIONS, CURE
    fingerprint, plan = SOLUTIONS[entry.key]
    assert fingerprint == entry.level.fingerprint, CURE
    game = play_by_hand(entry.level, plan)
    assert game.outcome is Outcome.WON, CURE
    assert entry.level.par == math.ceil(round(game.seconds * 10, 6)) / 10, CURE


def test_no_plan_outlives_its_level():
    assert set(SOLUTIONS) <= {entry.key for entry in LEVELS}, CURE


@pytest.mark.sweep
@each([entry for entry in LEVELS if not entry.is_first])
def test_no_steady_tilt_wins_it(entry):
    assert list(steady.winning_tilts(entry.level, steady.QUICK)) == []


@each([entry for entry in LEVELS if entry.is_first])
def test_a_first_level_is_won_by_one_tilt_but_not_by_none(entry):
    wins = list(steady.winning_tilts(entry.level, steady.QUICK))
    assert len(wins) >= 10
    assert (0, 0) not in wins


@pytest.mark.sweep
@pytest.mark.parametrize(("size", "stage"), GENERATED, ids=str)
def test_a_generated_level_is_won(size, stage):
    level = generate(size, seed=stage + 1, stage=stage)
    check = check_level(level, TickingClock(), polish=False)
    assert check.winnable, check.summary
    assert play_by_hand(level, check.plan).outcome is Outcome.WON


@pytest.mark.parametrize("size", [(8, 8), (16, 16)], ids=str)
@pytest.mark.parametrize("stage", [4, 12, 18, 25, 40, 70])
def test_a_maze_of_endless_is_won(size, stage):
    check = check_level(endless_maze(size, stage, stage), TickingClock(), polish=False)
    assert check.winnable, check.summary


def test_fifty_levels_are_generated():
    assert len(set(GENERATED)) == 50


@pytest.mark.parametrize("name", ["First roll", "Classic"])
@pytest.mark.slow
def test_the_autopilot_makes_par_through_the_whole_loop(name):
    level = next(entry.level for entry in LEVELS if entry.level.name == name)
    words = "--headless", "--autopilot", "--time-limit", 3600, "--json"
    result = json.loads(pimaze("sim", "--level", name, *words).out)
    assert (result["outcome"], result["gestures"], result["frozen_seconds"]) == ("won", [], 0)
    found = check_level(level, TickingClock()).par  # A par stays when a later search beats it.
    assert found - 0.1 < result["seconds"] <= found <= level.par, f"{CURE} {name!r}"
