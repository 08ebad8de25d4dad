"""The model of a player."""

import json

from pimaze.autopilot.hand import PROFILES
from pimaze.autopilot.hand.trial import trial, wobble_wins
from pimaze.importing.loading import load_level
from pimaze.maze.rules.feel import Difficulty
from tests.support import level, pimaze

CHILD, ADULT = PROFILES["child"], PROFILES["adult"]


def test_a_child_falls_more_often_than_an_adult_and_takes_longer():
    child, adult = (
        trial(load_level("Potholes"), profile, Difficulty.NORMAL, 8) for profile in (CHILD, ADULT)
    )
    assert child.win_rate < adult.win_rate - 0.3
    child, adult = (
        trial(load_level("Zigzag"), profile, Difficulty.NORMAL, 8) for profile in (CHILD, ADULT)
    )
    assert child.seconds > 1.1 * adult.seconds


def test_wobbling_wins_a_bare_room_but_not_a_level_of_traps():
    assert wobble_wins(level("S...", "...G"), Difficulty.EASY, 0)
    assert not wobble_wins(load_level("Stepping stones"), Difficulty.EASY, 0)


def test_the_command_adds_the_verdict_to_its_json(tmp_path):
    (path := tmp_path / "hook.maze").write_text("S..\n##.\nG..\n")
    words = "level", "check", path, "--hand", "child", "--time-limit", 0.3, "--json"
    hand = json.loads(pimaze(*words, "--difficulty", "easy").out)["hand"]
    assert hand.keys() == {"win_rate", "seconds"}
    assert hand["win_rate"] == 1
    assert 1 < hand["seconds"] < 10


def test_a_difficulty_without_a_hand_is_refused():
    result = pimaze("level", "check", "Zigzag", "--difficulty", "easy")
    assert result.status == 2
    assert "Add --hand" in result.err
