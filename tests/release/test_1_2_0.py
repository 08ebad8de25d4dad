"""What version 1.2.0 stored. It wrote the backup beside this file: never edit that."""

import json
from pathlib import Path

from pimaze.levels.adding import removed_levels
from pimaze.levels.library import OwnLevels
from tests.storage.support import open_store
from tests.support import pimaze

RELEASE = Path(__file__).with_name("1.2.0")


def test_its_players_have_their_ids_records_and_games(state, caplog):
    family = open_store(state).progress.family
    mia, zoe, leo, *_ = family.players
    assert (mia.name, zoe.name, leo.name) == ("Mia", "Zoë", "Leo")
    assert (family.game, leo.id) == ("Bricks", "f0e0a1209c8de9e1c76e935999b9b4f3")
    games = [(game.name, game.best, json.loads(game.saved)) for game in mia.games + leo.games]
    assert games == [("Counter", 7, {"runs": 1}), ("Bricks", 9, {"games": 1})]
    scores = json.loads(pimaze("scores", "--json", "--state-dir", state).out)
    assert [(score["level"], score["seconds"]) for score in scores] == [
        ("Egg cup", 0.867),
        ("Bend", 1.208),
    ]
    assert not caplog.records


def test_its_levels_and_its_bin_are_there(state):
    own = OwnLevels(state / "levels")
    assert [level.name for level in own.levels] == ["Zoo", "Bend", "Old"]
    assert [level.name for level in removed_levels(own)] == ["Old"] * 3
    assert pimaze("level", "restore", "old-3.maze~", "--state-dir", state).status == 0
    assert "# kept\nauthor: Mia\n" in (state / "levels/old-3.maze").read_text()
