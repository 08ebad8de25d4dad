"""What version 1.1.0 stored and printed. It wrote the files beside this one: never edit them."""

import json
from pathlib import Path

from hardware.sensor.calibration import Offsets
from pimaze.config import load_config
from pimaze.importing.loading import load_level
from pimaze.levels.adding import removed_levels
from pimaze.levels.library import OwnLevels
from tests.storage.support import open_store
from tests.support import pimaze

RELEASE = Path(__file__).with_name("1.1.0")


def test_all_that_its_backup_holds_is_there(state, caplog):
    scores = json.loads(pimaze("scores", "--json", "--state-dir", state).out)
    assert scores == json.loads((RELEASE / "scores.json").read_text())
    assert [score["player"] for score in scores] == ["Mia", "Zoë"]

    store, own = open_store(state), OwnLevels(state / "levels")
    progress, (zoo, bend) = store.progress, own.levels
    assert (zoo.name, bend.name) == ("Zoo", "Bend")
    assert [level.name for level in removed_levels(own)] == ["Old"]
    assert (progress.player.name, progress.place.difficulty) == ("Zoë", "expert")
    assert progress.ghost(bend, "expert").at(0) == [(0.5, 0.5)]
    assert progress.ghost(load_level("egg-cup"), "normal", progress.family.named("Mia")).at(0.5)
    assert store.offsets == Offsets((0.04, -0.02, 0.11), (1.5, -0.5, 2.25))
    assert load_config(state.with_name("config") / "config.toml").display.width == 8
    assert not caplog.records
