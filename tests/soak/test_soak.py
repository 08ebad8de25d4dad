import logging

import pytest

from pimaze.storage.folder import StateFolder
from tests.soak.simulated import CAP_MILLIAMPS, Holdings, SimulatedSoak

EVERY_DAY_STATES = {"playing", "won", "paused", "menu", "countdown", "no-sensor", "asleep"}


@pytest.mark.slow
def test_half_an_hour_of_anything(tmp_path, caplog):
    caplog.set_level(logging.ERROR)  # pytest keeps each record
    soak = SimulatedSoak(tmp_path, seed=1, fps=15, longest_rest=400)
    soak.run_until(15 * 60)
    before, frames_before = Holdings.now(), soak.panel.frames
    soak.run_until(30 * 60)
    after = Holdings.now()

    assert set(soak.entered) >= EVERY_DAY_STATES
    assert not soak.census.missed()
    assert len(soak.toy.progress.family.players) > 1
    assert soak.sounds > 100
    assert 0.95 * CAP_MILLIAMPS < soak.panel.most_milliamps <= CAP_MILLIAMPS
    assert (after.threads, after.descriptors) == (before.threads, before.descriptors)
    # Levels differ in what they hold, but one object left behind in each frame would show.
    assert after.blocks - before.blocks < (soak.panel.frames - frames_before) / 2

    soak.visitor.power_off()
    assert soak.loop.powered_off
    soak.close()
    assert StateFolder(soak.state_dir).read_family() == soak.toy.progress.family
