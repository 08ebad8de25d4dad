"""A maker's own program, in the simulator, on the virtual Pi and on their own devices."""

import importlib.util
import json
import re
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from PIL import Image

import pimaze as api
from hardware import Reading
from pimaze.testing import Simulator
from tests.support import PIMAZE, ROOT, pimaze, require, wait_for

EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
APPS = [path for path in EXAMPLES if "pimaze.App)" in path.read_text()]


@pytest.fixture
def write_app(tmp_path):
    def write(body):
        path = tmp_path / "mine.py"
        path.write_text(f"import pimaze\nclass Mine(pimaze.App):\n{textwrap.indent(body, '  ')}\n")
        return path

    return write


def headless(app, *flags):
    status, out, err = pimaze("sim", "--headless", "--json", "--app", app, *flags)
    assert status == 0, err
    return json.loads(out)


@pytest.mark.parametrize("size", ["8x8", "32x8"])
@pytest.mark.parametrize("example", APPS, ids=lambda path: path.stem)
def test_each_example_moves_when_tilted(example, size, tmp_path):
    gif = tmp_path / "run.gif"
    result = headless(example, "--size", size, "--tilt", "12,14", "--seconds", 0.6, "--gif", gif)
    assert result["seconds"] == 0.6
    with Image.open(gif) as image:
        assert image.n_frames > 3


def test_the_example_with_its_own_devices_prints_a_moving_dot():
    script = ROOT / "examples" / "own_devices.py"
    out = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, check=True
    ).stdout
    assert "o" in out
    assert {len(line) for line in out.split()} == {24}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_is_short_and_in_the_manual(example):
    assert len(example.read_text().splitlines()) < 40
    assert f"examples/{example.name}" in (ROOT / "docs/making/games.md").read_text()


def test_the_manual_names_all_that_is_public():
    page = (ROOT / "docs/reference/api.md").read_text()
    for name in "README.md", "adding.md":  # what only the shell calls
        page += (ROOT / "docs/developing" / name).read_text()
    members = [name for kind in (api.App, api.Canvas) for name in vars(kind) if name[0] != "_"]
    assert [
        name for name in (*api.__all__, *members) if not re.search(rf"[`.]{name}\b", page)
    ] == []


def test_a_game_ends_a_headless_run_by_its_event():
    result = headless(ROOT / "examples" / "coin_chase.py", "--tilt", "15,14")
    assert (result["outcome"], result["events"]["won"]) == ("won", 1)
    assert result["events"]["key"] >= 1
    assert result["seconds"] == pytest.approx(20, abs=0.02)


def test_the_tilt_is_the_way_a_ball_would_roll(write_app):
    app = write_app("def tick(self, tilt): self.emit(f'{tilt.right:.2f} {tilt.down:.2f}')")
    assert headless(app, "--tilt", "30,0", "--seconds", 1)["events"].keys() <= {
        "0.50 0.00",
        "0.50 -0.00",
    }
    assert headless(app, "--tilt", "0,30", "--seconds", 1)["events"].popitem()[1] == 120


def test_importing_pimaze_loads_no_library():
    code = "import pimaze, sys; print('numpy' in sys.modules, pimaze.TICK, 'numpy' in sys.modules)"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert out.stdout.split()[:2] == ["False", str(1 / 120)]


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("def tick(self, tilt): 1 / 0", "ZeroDivisionError"),
        ("def draw(self, canvas): canvas.fill('red')", "ValueError"),
        ("def tick(self tilt): pass", "SyntaxError"),
        ("import nowhere", "ModuleNotFoundError"),
    ],
)
def test_a_mistake_shows_its_own_traceback(write_app, tmp_path, body, mistake):
    words = "--headless", "--seconds", 1, "--gif", tmp_path / "a.gif", "--app", write_app(body)
    status, _, err = pimaze("sim", *words)
    assert status == 1
    assert mistake in err
    assert 'mine.py", line 3' in err
    assert "loop.py" not in err


@pytest.mark.parametrize(
    ("body", "flags", "cure"),
    [
        ("pass\n", ["--autopilot"], "Leave one out"),
        ("pass\n", ["--level", "first-roll"], "Leave one out"),
        ("pass", ["--app", "nowhere.py"], "no such file"),
        ("pass", ["--app", __file__], "has no app"),
    ],
)
def test_a_wrong_file_or_flag_gets_the_cure(write_app, body, flags, cure):
    status, _, err = pimaze("sim", "--headless", "--app", write_app(body), *flags)
    assert (status, cure in err) == (2, True)


def test_two_apps_in_a_file_are_named_but_a_base_class_is_none(write_app):
    path = write_app("pass")
    path.write_text(f"{path.read_text()}class Child(Mine): pass\n")
    assert pimaze("sim", "--headless", "--seconds", 0.1, "--app", path).out.startswith("Child")
    path.write_text(f"{path.read_text()}class Other(Mine): pass\n")
    assert "Child and Other" in pimaze("sim", "--headless", "--app", path).err


WHITE_THEN_A_MISTAKE = """
def tick(self, tilt): assert tilt.right < 0.3
def draw(self, canvas): canvas.fill((9, 9, 9)); canvas.brightness = 100
"""


def test_on_the_toy_an_app_is_capped_locked_shown_its_fault_and_left_dark(
    boot_pi, write_app, tmp_path
):
    require(importlib.util.find_spec("spidev"), "spidev")
    pi = boot_pi()
    words = [*PIMAZE, "run", "--app", write_app(WHITE_THEN_A_MISTAKE), "--state-dir", tmp_path]
    daemon = pi.spawn(words, stderr=subprocess.PIPE, text=True)

    def lit():
        return pi.frames[-1].pixels(16, 16).any(axis=2).sum() if pi.frames else 0

    wait_for(lambda: lit() == 256)
    assert "is using the sensor and the LEDs" in pi.run(words).stderr
    pi.chip.unplug()
    wait_for(lambda: 0 < lit() < 128)
    pi.chip.plug()
    wait_for(lambda: lit() == 256)
    pi.chip.tilt(30, 0)
    assert "AssertionError" in daemon.communicate(timeout=60)[1]
    wait_for(lambda: lit() == 0)
    assert daemon.returncode == 1
    assert max(frame.milliamps() for frame in pi.frames) <= 256 + 550


class Devices:
    size, frame_seconds = (16, 16), 0.0

    def __init__(self):
        self.frames, self.closed = [], 0

    def read(self):
        return Reading(0.0, (0.0, 0.0, 1.0), (0.0, 0.0, 0.0))

    def show(self, frame):
        self.frames.append(frame)

    def close(self):
        self.closed += 1


def test_a_makers_own_display_is_capped_and_closed():
    devices = Devices()

    class White(api.App):
        def draw(self, canvas):
            canvas.fill((1, 1, 1))
            if devices.frames:
                self.emit("power-off")

    api.run(White, sensor=devices, display=devices)
    assert 400 < int(devices.frames[0].sum()) * 20 / 255 <= 550
    assert devices.closed == 2


def test_what_falls_off_the_canvas_is_left_out():
    canvas = api.Canvas((8, 8))
    for x, y in (-1, 3), (3, -0.5), (8, 3), (-30, -30), (1e6, 2):
        canvas.pixel(x, y)
        canvas.ball(x - 2 * (x < 0), y - 2 * (y < 0) + 9 * (x == 8))
    canvas.text("away", at=(-40, 2))
    canvas.balls([])
    assert not canvas.light.any()
    canvas.rect(-2, 6, 4, 9, (0, 1, 0))
    assert np.argwhere(canvas.light[..., 1]).tolist() == [[6, 0], [6, 1], [7, 0], [7, 1]]


def test_text_takes_numbers_small_letters_and_accents():
    def written(words):
        (canvas := api.Canvas((32, 8))).text(words, at=(0, 0))
        return canvas.light.tobytes()

    assert written("Zoë") == written("ZOE") != written("ZO?") == written("ZO猫")
    assert written(42) == written("42") != written("")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e30, 1e300])
def test_a_wild_colour_is_black_or_full_and_only_the_apps_own_sums_are_warned_of(value):
    class Wild(api.App):
        def draw(self, canvas):
            colour = value, 0, 0
            canvas.rect(0, 0, 8, 7, colour)
            canvas.circle(2, 2, 2, colour)
            canvas.text(1, colour, at=(4, 0))
            canvas.sprite(api.Sprite("#.#", colour), 0, 4)
            canvas.balls([(2, 2), (value, 7.5)], colour)
            canvas.pixel(7, 7, (0, 1, 0))

        def obey(self, command):
            np.zeros(1) / 0

    toy = Simulator(Wild, (8, 8))
    assert set(toy.frame[:7].flat) <= {0, 38}
    assert toy.frame[7].tolist() == [[0, 0, 0]] * 7 + [[0, 38, 0]]
    with pytest.raises(RuntimeWarning, match="invalid value"):
        toy.press()
