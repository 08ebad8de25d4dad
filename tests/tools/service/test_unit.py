"""The unit as systemd's own tools judge it."""

import shutil
import subprocess

import pytest

from tests.support import pimaze, require
from tests.tools.service.boot_files import write


@pytest.fixture(params=[10, 18], ids=["spi", "pwm"])
def unit(request, card):
    require(shutil.which("systemd-analyze"), "systemd-analyze")
    write(card / "etc/pimaze/config.toml", f"[display]\ngpio = {request.param}\n")
    assert pimaze("service", "install", "--root", card, "--yes").status == 0
    return card / "etc/systemd/system/pimaze.service"


def analyze(*words):
    return subprocess.run(["systemd-analyze", *words], capture_output=True, text=True)


def test_systemd_accepts_the_unit(unit):
    result = analyze("verify", "--recursive-errors=no", unit)
    assert (result.returncode, result.stderr) == (0, "")


def test_exposure_is_at_most_1_5(unit):
    result = analyze("security", "--offline=true", "--threshold=15", unit)
    assert result.returncode == 0, result.stdout
    assert ("/dev/mem" in result.stdout) == unit.with_suffix(".service.d").exists()
