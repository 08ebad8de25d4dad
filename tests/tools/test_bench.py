import json
from importlib.util import find_spec

import pytest

from tests.support import PIMAZE, pimaze, require

STAGES = ["sensor", "physics", "draw", "encode", "wire"]


def test_on_a_pc_it_says_so_and_prints_each_stage():
    status, out, _ = pimaze("bench", "--seconds", "0.2")
    assert status == 0
    assert all(word in out for word in ("No Pi", *STAGES, "fps", "99th", "latch"))


def test_on_a_pi_it_uses_the_devices_and_leaves_them_dark(boot_pi):
    require(find_spec("spidev"), "spidev")
    pi = boot_pi()
    figures = json.loads(pi.run([*PIMAZE, "bench", "--seconds", "0.3", "--json"]).stdout)
    assert "Zero 2 W" in figures["board"]
    assert list(figures["stage_ms"]) == STAGES
    # Nothing can beat the wires, however quick or busy this machine is.
    assert figures["stage_ms"]["sensor"] > 1.5
    assert figures["reading_age_ms"] > 9
    assert figures["fps"] < 125
    assert not any(pi.frames[-1].data)


@pytest.mark.parametrize("seconds", ["0", "nan", "soon"])
def test_a_bad_time_is_refused(seconds):
    assert pimaze("bench", "--seconds", seconds).status == 2
