"""Each build of docs/building, from a stock card to a toy that plays with all of its parts."""

import json
import re
import subprocess
import time

import pytest

from tests.leds.support import require_libraries
from tests.support import PIMAZE, wait_for
from tests.tools.service.boot_files import files_under, write_boot_files
from tests.tools.wizard.builder import Builder, Soldered, walk
from tests.tools.wizard.test_on_virtual_pi import command, converse  # noqa: F401
from tests.virtual_pi.parts import BTN_0, PwmPin, add_button
from tests.virtual_pi.sense_hat import SenseHat

CONFIG = "/etc/pimaze/config.toml"
ALL_PARTS = {"optional parts": ["yes"], "Is there a": ["yes"] * 3}


class Toy:
    """A Pi with a staged root, whose kernel has only what config.txt asked for at its boot."""

    def __init__(self, boot_pi, hat):
        self._boot_pi, self._has_hat, self.pi = boot_pi, hat, None
        self._boot()

    def reboot(self):
        self._boot(files_under(self.pi.root / "boot"), files_under(self.pi.root / "etc"))

    def _boot(self, boot=None, etc=None):
        lines = boot["firmware/config.txt"].decode() if boot else ""

        def has(pattern):
            return re.findall(f"^{pattern}$", lines, re.MULTILINE)

        self.pi = pi = self._boot_pi(
            i2c=bool(has("dtparam=i2c_arm=on")),
            spi=bool(has("dtparam=spi=on")),
            clock_pinned=bool(has("core_freq=250")),
            **({"sensor": "lsm9ds1"} if self._has_hat else {"mounting": "-y+x"}),
        )
        write_boot_files(pi.root)
        for folder, files in ("boot", boot or {}), ("etc", etc or {}):
            for name, content in files.items():
                if isinstance(content, bytes):
                    pi.write(f"/{folder}/{name}", content)
        self.frames = SenseHat(pi).matrix.frames if self._has_hat else pi.frames
        keys = has(r"dtoverlay=gpio-key,gpio=(\d+),keycode=(\d+)")
        self.buttons = {int(gpio): add_button(pi, int(gpio), int(code)) for gpio, code in keys}
        pins = enumerate(map(int, has(r"dtoverlay=pwm-gpio,gpio=(\d+)")))
        self.pins = {gpio: PwmPin(pi, gpio, number) for number, gpio in pins}

    def install(self):
        done = self.pi.run([*PIMAZE, "service", "install", "--root", self.pi.root], input="y\n")
        assert done.returncode == 0, done.stderr

    def start(self, name, state, *flags, **options):
        files = "--config", self.pi.path(CONFIG), "--state-dir", state
        return self.pi.spawn([*PIMAZE, name, *files, *flags], **options)

    def set_up(self, state, consent):
        """Answer all of `setup` by what the LEDs show. Returns its exit status and its words."""
        panel = Soldered(walk(8, 8, serpentine=False), "RGB") if self._has_hat else None
        builder = Builder(panel or Soldered(walk(16, 16, "bottom-right")), self._tilt, ALL_PARTS)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        wizard = self.start("setup", state, bufsize=0, **pipes)
        said = converse(wizard, builder, self.frames, consent)
        self._tilt(0, 0)
        return wizard.wait(30), said

    def _tilt(self, right, down):
        self.pi.chip.tilt(right, down)
        time.sleep(0.05)  # a few of the chip's samples


@pytest.fixture
def installed(boot_pi, command):  # noqa: F811
    require_libraries()

    def after_the_first_reboot(hat):
        toy = Toy(boot_pi, hat)
        toy.install()
        toy.reboot()
        return toy

    return after_the_first_reboot


@pytest.mark.parametrize("hat", [False, True], ids=["handheld", "Sense HAT"])
@pytest.mark.slow
def test_one_install_one_setup_and_two_reboots_give_a_toy_with_every_part(installed, tmp_path, hat):
    toy = installed(hat)
    status, said = toy.set_up(tmp_path, consent="y")
    assert status == 0 and "+ dtoverlay=pwm-gpio,gpio=27" in said, said
    toy.reboot()

    pi = toy.pi
    assert "pwm_gpio@1b" in pi.path("/etc/udev/rules.d/99-pimaze.rules").read_text()
    report = json.loads(pi.run([*PIMAZE, "doctor", "--json", "--config", CONFIG]).stdout)
    checks = {check["name"]: check for check in report["checks"]}
    for name in "install", "sensor", "mounting", "button", "buzzer", "motor":
        assert checks[name]["status"] == "ok", checks[name]

    (tmp_path / "a.maze").write_text("S...G\n")
    game = toy.start("run", tmp_path, "--level", tmp_path / "a.maze", stderr=subprocess.DEVNULL)
    buzzer, motor = toy.pins[22], toy.pins[27]
    wait_for(lambda: toy.frames and any(toy.frames[-1].data))
    pi.chip.tilt(20, 0)
    wait_for(lambda: len(motor.history) > 1 and (tmp_path / "progress.json").exists())  # the win
    pi.chip.tilt(0, 0)
    wait_for(lambda: len(buzzer.history) > 1)
    toy.buttons[17].send(BTN_0, 1)
    assert game.wait(30) == 42
    assert not pi.violations


def test_a_builder_who_declines_the_boot_files_keeps_the_answers_and_is_told_the_step(
    installed, tmp_path
):
    toy = installed(hat=True)
    before = files_under(toy.pi.root / "boot")
    status, said = toy.set_up(tmp_path, consent="n")
    assert status == 1 and "run `sudo pimaze service install` and reboot" in said
    assert "motor = 27" in toy.pi.path(CONFIG).read_text()
    assert files_under(toy.pi.root / "boot") == before
