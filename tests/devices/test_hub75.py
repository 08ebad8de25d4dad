"""What a HUB75 config does without the library. tests/hub75 runs the panel itself."""

import json
import os
import re
import sys
import tomllib
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from hardware.board import Board
from hardware.clock import RealClock
from hardware.errors import HardwareError
from hardware.leds import hub75
from hardware.sensor.mock import MockSensor
from pimaze.config import parse_config
from pimaze.config.schema import DisplayConfig
from pimaze.devices.device import Library
from pimaze.devices.fitted import display_of, fitted
from pimaze.devices.hub75 import Hub75
from pimaze.devices.setup import InputEnded
from pimaze.errors import ConfigError, PimazeError
from pimaze.runtime.opened import open_devices
from pimaze.tools.service.install import install_library
from pimaze.tools.setup import set_up
from tests.devices.rig import doctor
from tests.support import PIMAZE, ROOT, pimaze
from tests.tools.service.boot_files import PI_4, PI_5, files_under, write, write_identity
from tests.tools.service.conftest import card  # noqa: F401
from tests.tools.service.test_devices import rights
from tests.tools.service.test_staged_install import CONFIG, added_lines, service
from tests.tools.wizard.builder import Bench

HUB75 = '[display]\nkind = "hub75"\n'
WITHOUT_LIBRARY = (
    f"import sys; sys.modules['{hub75.MODULE}'] = None\n"
    "from pimaze.cli.main import main; sys.exit(main(sys.argv[1:]))"
)


def parsed(text):
    return parse_config(text, Path("config.toml"))


def test_the_kind_alone_is_the_usual_panel():
    keys = parsed(HUB75).display
    assert (keys.width, keys.height, keys.color_order, keys.pinout) == (64, 32, "RGB", "bonnet")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("width = 16\nheight = 16", "32x32, 64x32, 64x64"),
        ("width = 32\nheight = 64", "rotation"),
        ("rotation = 90", "rotation"),
        ('color_order = "GRBW"', "no white"),
        ("max_milliamps = 200", "200 mA when dark"),
    ],
)
def test_keys_that_no_such_panel_has_are_refused(keys, words):
    with pytest.raises(ConfigError, match=words):
        parsed(HUB75 + keys)


@pytest.mark.parametrize("pinout", hub75.PINOUTS)
def test_the_pins_that_a_clash_names_are_enough_for_all_three_parts(pinout):
    text = f'{HUB75}pinout = "{pinout}"\n[parts]\nbutton = {{}}\nbuzzer = {{}}\nmotor = {{}}\n'
    with pytest.raises(ConfigError, match="GPIO 17, which is taken by the HUB75 panel") as refusal:
        fitted(parsed(text.format(17, 22, 27)))
    fitted(parsed(text.format(*re.findall(r"\d+", refusal.value.cure))))


@pytest.mark.parametrize("size", hub75.SIZES)
def test_the_simulator_takes_the_config_on_any_machine(tmp_path, size):
    write(tmp_path / "config.toml", f"{HUB75}width = {size[0]}\nheight = {size[1]}\n")
    write(tmp_path / "a.maze", "S...G\n")
    flags = ["--level", tmp_path / "a.maze", "--tilt", "20,0", "--seconds", "2", "--json"]
    done = pimaze("sim", "--headless", "--config", tmp_path / "config.toml", *flags)
    assert done.status == 0 and json.loads(done.out)["outcome"] == "won"


def test_an_older_pi_is_told_that_it_needs_a_pi_5(boot_pi):
    pi = boot_pi("pi4")
    assert "needs a Pi 5" in doctor(pi, HUB75)["led-driver"]["detail"]
    done = pi.run([*PIMAZE, "run", "--config", pi.path("/config.toml")])
    assert done.returncode == 78 and "needs a Pi 5" in done.stderr


def test_a_missing_library_is_named_with_its_cure(boot_pi):
    pi = boot_pi("pi5")
    words = ["run", "--config", pi.write("/config.toml", HUB75)]
    done = pi.run([sys.executable, "-c", WITHOUT_LIBRARY, *words])
    assert done.returncode == 78 and "Piomatter" in done.stderr and "service install" in done.stderr


def test_a_makers_own_display_is_not_held_to_the_panels_keys():
    class Paper:
        size, frame_seconds, close = (8, 8), 0.01, tuple

    config = parsed(f"{HUB75}max_milliamps = 600\n")
    with ExitStack() as stack:
        assert open_devices(config, stack, MockSensor(RealClock()), Paper()).dimmer.white > 1


def test_the_install_gives_the_service_only_the_pio_device(card):  # noqa: F811
    write_identity(card, PI_5)
    write(card / CONFIG, HUB75)
    assert "pip will install Adafruit's Piomatter (GPL 2)" in service("install", card).out
    assert added_lines(card) == ["dtoverlay=", "dtparam=i2c_arm=on"]
    assert rights(card, "SupplementaryGroups") == ["i2c gpio"]
    assert rights(card, "DeviceAllow") == ["char-i2c rw", "/dev/pio0 rw"]
    assert 'KERNEL=="pio0"' in (card / "etc/udev/rules.d/99-pimaze.rules").read_text()
    assert not list(card.rglob("*pwm-pcm*"))


def test_the_install_refuses_an_older_pi(card):  # noqa: F811
    write_identity(card, PI_4)
    write(card / CONFIG, HUB75)
    before, done = files_under(card), pimaze("service", "install", "--yes", "--root", card)
    assert done.status == 78 and "needs a Pi 5" in done.err and files_under(card) == before


def test_the_extra_is_the_version_that_the_install_brings():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"]["hub75"] == [hub75.REQUIREMENT]


def test_setup_takes_an_older_pi_back_to_a_chain_of_leds(tmp_path):
    bench = Bench(tmp_path, slips={"Use another display": ["yes"], "Which GPIO": [EOFError()]})
    bench.files.config.write_text(f'{HUB75}width = 64\nheight = 64\ncolor_order = "RBG"\n')
    session = replace(bench.session, display=display_of(bench.files.load(), bench.session.board))
    with pytest.raises(InputEnded):
        set_up(session)
    assert bench.files.load().display == DisplayConfig() and "needs a Pi 5" in bench.said


@pytest.mark.slow
def test_setup_brings_the_library_if_it_may_and_the_service_can_read_it(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "lamp-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("lamp.py", "")
        wheel.writestr("lamp-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: lamp\nVersion: 1")
        wheel.writestr("lamp-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("lamp-1.dist-info/RECORD", "")
    for key, value in ("NO_INDEX", 1), ("FIND_LINKS", tmp_path), ("TARGET", tmp_path / "site"):
        monkeypatch.setenv(f"PIP_{key}", str(value))
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(Hub75, "library", lamp := Library("the lamp", "lamp", "lamp==1"))
    slips = {"Which kind": ["hub75", ""], "Install it now": ["no", "yes"]}
    bench = Bench(tmp_path, slips=slips, board=Board(PI_5))
    umask = os.umask(0o077)
    try:
        for stop in "the lamp, which is not installed", "no /dev/pio0":
            display = display_of(bench.files.load(), Board(PI_5), root=tmp_path)
            with pytest.raises(HardwareError, match=stop):
                set_up(replace(bench.session, display=display))
    finally:
        os.umask(umask)
    assert lamp.is_installed() and (tmp_path / "site/lamp.py").stat().st_mode & 0o004
    with pytest.raises(PimazeError, match="could not be installed"):
        install_library(lamp._replace(requirement="lamp==2"))
