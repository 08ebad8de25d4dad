"""The Sense HAT's model, as Raspberry Pi's own `sense-hat` library finds it."""

import importlib.util
import json
import sys

import numpy as np
import pytest

from tests.support import require
from tests.virtual_pi import parts
from tests.virtual_pi.sense_hat import DOWN, LEFT, MIDDLE, RIGHT, STOCK_GAMMA, UP, SenseHat

# The library's constructor wants RTIMULib and writes to the home folder; its matrix needs neither.
PRELUDE = """
import json, sys, types
sys.modules["RTIMU"] = types.ModuleType("RTIMU")
sys.modules["smbus"] = types.ModuleType("smbus")
import numpy, sense_hat
hat = object.__new__(sense_hat.SenseHat)
hat._fb_device, hat._rotation = hat._get_fb_device(), 0
hat._pix_map = {0: numpy.arange(64).reshape(8, 8)}
"""


@pytest.fixture
def rig(boot_pi):
    require(importlib.util.find_spec("sense_hat"), "sense-hat")
    pi = boot_pi()

    def ask(program):
        done = pi.run([sys.executable, "-c", PRELUDE + program])
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return SenseHat(pi), ask


def test_the_librarys_pixels_and_tables_reach_the_leds(rig):
    hat, ask = rig
    seen = ask("""
hat.set_pixel(6, 1, 255, 40, 128)
tables = [hat.gamma]
hat.low_light = True
low = hat.low_light
hat.gamma = list(range(31, -1, -1))
tables.append(hat.gamma)
hat.gamma_reset()
print(json.dumps([hat.get_pixel(6, 1), low, *tables]))
""")
    assert seen == [[248, 40, 128], True, list(STOCK_GAMMA), list(range(31, -1, -1))]
    assert np.argwhere(hat.matrix.picture().any(axis=2)).tolist() == [[1, 6]]
    assert hat.matrix.picture()[1, 6].tolist() == [31, 0, 8]  # 40 is lost in the stock table


def test_the_library_reads_back_what_our_driver_shows(rig):
    hat, ask = rig
    frame = np.random.default_rng(1).integers(0, 32, (8, 8, 3))
    pixels, gamma = ask(f"""
from hardware.leds.sense_matrix import SenseMatrix, find_matrix
SenseMatrix(find_matrix()).show(numpy.array({frame.tolist()}, numpy.uint8))
print(json.dumps([hat.get_pixels(), hat.gamma]))
""")
    assert (np.reshape(pixels, (8, 8, 3)) >> 3 == frame).all()
    assert gamma == list(range(32))
    assert (hat.matrix.picture() == frame).all()


def test_the_library_names_the_sticks_events(rig):
    hat, ask = rig
    for code in UP, RIGHT, DOWN, LEFT:
        hat.stick.send(code, parts.PRESSED)
    hat.stick.send(MIDDLE, parts.REPEATED)
    hat.stick.send(MIDDLE, parts.RELEASED)
    events = ask("print(json.dumps([e[1:] for e in sense_hat.SenseStick().get_events()]))")
    pressed = [[way, "pressed"] for way in ("up", "right", "down", "left")]
    assert events == [*pressed, ["middle", "held"], ["middle", "released"]]
