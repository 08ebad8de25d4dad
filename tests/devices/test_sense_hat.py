"""The toy on a Sense HAT. The player moves only the chip and the stick, and sees only the LEDs."""

import itertools
import subprocess
from contextlib import ExitStack

import numpy as np
import pytest

from hardware.leds.sense_matrix import STOCK_INVERSE, encode
from pimaze.commands import Verb
from pimaze.config import load_config
from pimaze.devices.fitted import display_of
from pimaze.devices.lock import device_lock
from pimaze.draw import palette
from pimaze.maze.picture.looks import CYCLE_SECONDS, LOOKS
from pimaze.runtime.assemble import StartOptions
from pimaze.runtime.maker import load_app
from pimaze.sim.simulation import ToySimulation
from tests.devices.rig import HAT, commands_from, doctor, start_toy
from tests.draw.support import paints_at
from tests.support import PIMAZE, pimaze, wait_for
from tests.tools.service.boot_files import BOOKWORM, PI_4, write, write_boot_files, write_identity
from tests.tools.wizard.test_on_virtual_pi import command, start, until_prompt  # noqa: F401
from tests.toy.support import config_with
from tests.virtual_pi import parts
from tests.virtual_pi.board import numbers_in
from tests.virtual_pi.sense_hat import DOWN, LEFT, MIDDLE, RIGHT, STOCK_GAMMA, UP, SenseHat

# No constant tilt wins it: the ball must go right, then down, then left.
BEND = ["########", "#S.....#", *["#####..#"] * 4, "#G.....#", "########"]
CONFIG = config_with(display={"kind": "sense-hat"})


@pytest.fixture
def pi(boot_pi):
    return boot_pi("pi4", spi=False, sensor="lsm9ds1")


def ball(hat):
    """The whitest LED, as (column, row)."""
    white = hat.matrix.picture().min(axis=2)
    return tuple(np.argwhere(white == white.max())[0][::-1]) if white.max() > 6 else None


@pytest.mark.parametrize("compat", [False, True], ids=["native", "32 bits on 64"])
def test_a_level_is_won_by_watching_the_framebuffer(pi, tmp_path, compat):
    hat = SenseHat(pi, compat=compat)
    daemon = start_toy(pi, tmp_path, HAT, BEND)
    wait_for(lambda: ball(hat) == (1, 1))
    assert hat.matrix.picture()[0].any(axis=1).all()  # the stock gamma would lose the walls
    for tilt, corner in ((15, 0), (6, 1)), ((3, 15), (6, 6)):
        pi.chip.tilt(*tilt, seconds=0.1)
        wait_for(lambda corner=corner: ball(hat) == corner)
    pi.chip.tilt(-15, 8, seconds=0.1)
    wait_for(lambda: "trial" in pimaze("scores", "--state-dir", tmp_path / "state").out.lower())

    hat.stick.send(MIDDLE, parts.PRESSED)
    assert daemon.wait(30) == 42
    assert not hat.matrix.picture().any() and hat.matrix.gamma == STOCK_GAMMA
    frames = hat.matrix.frames[1:-1]
    assert all(a.data != b.data for a, b in itertools.pairwise(frames))
    assert len(frames) <= 30 * (frames[-1].start - frames[0].start) + 3


def test_a_stick_that_was_touched_during_boot_comes_alive(pi, tmp_path):
    hat = SenseHat(pi, touched_in_boot=True)
    daemon = start_toy(pi, tmp_path, HAT, BEND)
    wait_for(lambda: not hat.stick.line_is_high)
    hat.stick.line_is_high = True  # as when the driver's own read of the keys has failed
    wait_for(lambda: not hat.stick.line_is_high)
    hat.stick.send(MIDDLE, parts.PRESSED)
    assert daemon.wait(30) == 42


@pytest.mark.parametrize("installed", [False, True], ids=["stock", "installed"])
def test_on_an_idle_pi_4_the_frames_leave_the_bus_to_the_sensor(boot_pi, tmp_path, installed):
    card = tmp_path / "card"
    write_boot_files(card, BOOKWORM)
    if installed:
        write_identity(card, PI_4)
        write(card / "proc/device-tree/hat/product", "Sense HAT\0")
        assert "Found the Sense HAT" in pimaze("service", "install", "--root", card, "--yes").out
    settings = numbers_in((card / "boot/firmware/config.txt").read_text())
    pi = boot_pi("pi4", spi=False, sensor="lsm9ds1", booted_with=settings)
    assert pi.i2c.hz == (100_000 if installed else 40_000)
    hat, app = SenseHat(pi), tmp_path / "fade.py"
    app.write_text(
        "import pimaze\nclass Fade(pimaze.App):\n    n = 0\n    def draw(self, canvas):\n"
        "        self.n += 1\n        canvas.pixel(self.n % 8, 0, (1, 1, 1))\n"
    )
    flags = ["--config", pi.write("/config.toml", HAT), "--app", app]
    daemon = pi.spawn([*PIMAZE, "run", *flags], stderr=subprocess.PIPE, text=True)
    wait_for(lambda: len(hat.matrix.frames) > 30)
    first, *_, last = frames = hat.matrix.frames[5:30]
    on_the_wire = sum(frame.time - frame.start for frame in frames[:-1])
    assert on_the_wire < 0.92 * (last.start - first.start)
    assert f"up to {30 if installed else 19} frames" in daemon.stderr.readline()
    assert doctor(pi, HAT)["core-clock"]["status"] == ("ok" if installed else "warn")


def test_doctor_passes_the_hat_only_if_it_can_be_used(pi):
    def statuses():
        checks = doctor(pi, HAT)
        return checks["matrix"]["status"], checks["joystick"]["status"]

    hat = SenseHat(pi, compat=True)
    assert statuses() == ("ok", "ok")
    assert hat.matrix.frames and not any(any(frame.data) for frame in hat.matrix.frames)
    assert pi.run([*PIMAZE, "service", "blank", "--config", pi.path("/config.toml")]).stderr == ""
    hat.matrix.broken = True
    pi.i2c.others.clear()  # the HAT's microcontroller no longer answers
    assert statuses() == ("fail", "fail")
    with device_lock("run"):
        assert statuses()[0] == "skip"


def test_a_failing_matrix_is_outlived_and_a_crash_is_cleaned_up(pi, tmp_path):
    hat = SenseHat(pi)
    daemon = start_toy(pi, tmp_path, HAT, BEND)
    wait_for(lambda: ball(hat))
    hat.matrix.broken = True
    hat.stick.remove()
    pi.chip.tilt(15, 0, seconds=0.1)
    assert any("takes no frames" in line for line in daemon.stderr)
    hat.matrix.broken = False
    wait_for(lambda: ball(hat) == (6, 1))

    daemon.kill()
    daemon.wait()
    assert hat.matrix.picture().any()
    assert pi.run([*PIMAZE, "service", "blank", "--config", tmp_path / "config.toml"]).stderr == ""
    assert not hat.matrix.picture().any() and hat.matrix.gamma == STOCK_GAMMA


def test_doctor_names_the_cure_for_a_missing_a_forbidden_and_an_unused_hat(pi):
    checks = doctor(pi, HAT)
    assert "dtoverlay=rpi-sense" in checks["matrix"]["cure"] and "led-device" not in checks
    SenseHat(pi)
    pi.forbid("/dev/fb1")
    checks = doctor(pi, HAT)
    assert "usermod -aG video" in checks["matrix"]["cure"]
    assert [checks[name]["status"] for name in ("joystick", "sensor")] == ["ok", "ok"]
    assert "pimaze setup" in doctor(pi, "")["display"]["cure"]


def test_setup_finds_the_hat_and_follows_how_it_is_held(boot_pi, command, tmp_path):  # noqa: F811
    # Held with the GPIO header on the right, so that the chip's Y points right and its X down.
    pi = boot_pi("pi4", spi=False, sensor="lsm9ds1", mounting="+y-x")
    hat, wizard = SenseHat(pi), start(pi, command("setup"))

    def arrow_as_seen():
        lit = np.argwhere(np.rot90(hat.matrix.picture().any(axis=2), -1))
        down, right = lit.mean(axis=0) - 3.5
        return ("left", "right")[int(right > 0)] if abs(right) > abs(down) else "down"

    def answer(text=""):
        wizard.stdin.write(f"{text}\n".encode())
        return until_prompt(wizard)

    assert "The display is the Sense HAT" in until_prompt(wizard)
    assert "Lay the toy" in answer(arrow_as_seen())
    answer()
    for way, tilt in ("right", (25, 0)), ("down", (0, 25)):
        assert arrow_as_seen() == way
        pi.chip.tilt(*tilt)
        answer()
    assert "service install" in answer()
    assert wizard.wait(30) == 0
    config = load_config(tmp_path / "config.toml")
    assert (config.display.kind, config.display.rotation) == ("sense-hat", 270)
    assert (config.sensor.chip, config.sensor.mounting) == ("lsm9ds1", "+y-x")


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_stick_turns_with_the_picture(pi, rotation):
    """Pushed towards the edge at which the picture's top is shown, it means up."""
    hat, frame = SenseHat(pi), np.zeros((8, 8, 3), np.uint8)
    frame[0] = 31
    lit = np.frombuffer(encode(frame, rotation), np.uint16).reshape(8, 8) > 0
    edges = {UP: lit[0], RIGHT: lit[:, 7], DOWN: lit[7], LEFT: lit[:, 0]}
    [top] = [key for key, edge in edges.items() if edge.all()]
    assert (top == RIGHT) == (rotation == 90)
    config = config_with(display={"kind": "sense-hat", "rotation": rotation})
    poll, _ = commands_from(pi, display_of(config, None, pi.root))
    hat.stick.click(top)
    assert poll() == [Verb.UP]


@pytest.mark.parametrize("compat", [False, True], ids=["own gamma", "stock gamma"])
@pytest.mark.parametrize("menu_brightness", [0.25, 0.5, 1, 2])
def test_every_tile_is_told_apart_in_five_bits(menu_brightness, compat):
    """Any two differ for at least half of their cycle, and only the floor goes dark."""
    dimmer = display_of(CONFIG).dimmer()
    dimmer.brightness *= menu_brightness
    moments = np.arange(0, CYCLE_SECONDS, 1 / 30)
    looks = np.array([[*paints_at(moment), palette.BALL] for moment in moments], "f")
    values = dimmer.frame(looks).astype(int)
    assert values.max() == min(31, round(31 * menu_brightness))
    if compat:
        shown = np.array(list(STOCK_GAMMA))[STOCK_INVERSE[values]]
        assert abs(shown - values).max() <= 1 and (shown == values)[values <= 12].all()
        values = shown
    for a, b in itertools.combinations(range(values.shape[1]), 2):
        is_one_tile = any({a, b} <= set(look.paints) for look in LOOKS.values())
        if not is_one_tile and (looks[:, a] != looks[:, b]).any():
            assert (values[:, a] != values[:, b]).any(axis=1).mean() >= 0.5, (a, b)
    assert (values.any(axis=(0, 2)) == looks.any(axis=(0, 2))).all()


def test_the_simulator_shows_the_hats_own_values(pi, tmp_path):
    (tmp_path / "ramp.py").write_text(
        "import pimaze\nclass Ramp(pimaze.App):\n    def draw(self, canvas):\n"
        "        for n in range(64): canvas.pixel(n % 8, n // 8, (n / 63, 0.05, 1 - n / 63))\n"
    )
    app = load_app(tmp_path / "ramp.py")
    simulated = ToySimulation(
        CONFIG, display_of(CONFIG).size(), StartOptions(app=app), ExitStack()
    ).loop.frame()
    hat, flags = SenseHat(pi), ["--config", pi.write("/config.toml", HAT), "--app"]
    pi.spawn([*PIMAZE, "run", *flags, tmp_path / "ramp.py"], stderr=subprocess.DEVNULL)
    wait_for(lambda: hat.matrix.picture().any())
    assert (hat.matrix.picture() == simulated).all() and simulated.max() == 31
