"""A check, and a level's picture, stay small however large the level is."""

import gc
import subprocess
import sys

import pytest

from pimaze.autopilot import routes, search
from pimaze.autopilot.check import check_level
from pimaze.maze.rules.playfield import Playfield
from tests.autopilot.support import TickingClock, drawn
from tests.support import level

MEASURED = """
import re, sys
from pimaze.cli.main import main
status = main(sys.argv[1:])
print(int(status), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def test_one_ball_among_thousands_of_pockets_is_won_at_once():
    paved = level("S" + "U" * 63, *["U" * 64] * 63)
    assert check_level(paved, TickingClock(step=1), time_limit=1000, polish=False).winnable


@pytest.mark.parametrize("rows", ["SS..U ..U.. U...U", "S.KKKK .KKK.. ....DD ....DG"])
def test_a_level_with_more_routes_than_fit_is_won_within_them(rows, monkeypatch):
    small, held, admit = drawn(rows), [], routes.RouteCache.admit
    monkeypatch.setattr(routes, "MAX_ROUTE_SPOTS", 2 * routes.Floor(small, False).size)

    def counted(cache, route):
        admit(cache, route)
        fields = (each for each in gc.get_objects() if isinstance(each, routes.FlowField))
        held.append(1 + sum(each._cache is cache and bool(each._cost) for each in fields))

    monkeypatch.setattr(routes.RouteCache, "admit", counted)
    assert check_level(small, TickingClock(), polish=False).winnable
    assert max(held) == 2


def test_forgetting_routes_changes_no_plan(monkeypatch):
    keys = drawn("S.K.. K...K ...DD ...DG")
    plan = check_level(keys, TickingClock(), polish=False).plan
    monkeypatch.setattr(routes, "MAX_ROUTE_SPOTS", routes.Floor(keys, False).size)
    assert check_level(keys, TickingClock(), polish=False).plan == plan is not None


@pytest.mark.parametrize(
    "rows", ["S.K.. K...K ...DD ...DG", "SS..U ..U.. U...U", "S%%%# ##.X. ...%G"]
)
def test_forgetting_nodes_and_memos_changes_no_plan(rows, monkeypatch):
    plan = check_level(drawn(rows), TickingClock(), polish=False).plan
    monkeypatch.setattr(search, "MAX_NODE_BYTES", 0)
    monkeypatch.setattr(routes, "MAX_MEMO_BYTES", 0)
    monkeypatch.setattr(routes, "MAX_ROUTES", 0)
    assert check_level(drawn(rows), TickingClock(), 1000, polish=False).plan == plan is not None


@pytest.mark.slow
def test_a_search_holds_no_more_worlds_of_a_vast_level_than_fit(monkeypatch):
    rows = ["S" + "." * 99 + "U" * 60, *["." * 100 + "U" * 60] * 79]
    monkeypatch.setattr(search, "MAX_NODE_BYTES", 1_500_000)
    held, share_done = [], search._share_done

    def counted(*evaluations):
        held.append(sum(isinstance(each, Playfield) for each in gc.get_objects()))
        return share_done(*evaluations)

    monkeypatch.setattr(search, "_share_done", counted)
    assert check_level(level(*rows), TickingClock(), polish=False).winnable
    assert 2 < max(held) < 15  # with no limit it is 25


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_picture_of_the_largest_level_takes_under_150_mb(tmp_path):
    pytest.importorskip("PIL")
    (maze := tmp_path / "paved.maze").write_text("\n".join(["S" + "U" * 511, *["U" * 512] * 511]))
    show = "level", "show", maze, "--png", tmp_path / "paved.png", "--state-dir", tmp_path
    run = subprocess.run([sys.executable, "-c", MEASURED, *show], capture_output=True, check=True)
    status, kilobytes = map(int, run.stdout.split())
    assert (status, kilobytes < 150 * 1024) == (0, True)
