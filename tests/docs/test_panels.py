"""The buyer's table says what the program does."""

import math
import re
from pathlib import Path

import pytest

from hardware.board import Board
from hardware.errors import UnfixableError
from hardware.leds.hub75 import SIZES
from pimaze.config import parse_config
from pimaze.config.schema import KINDS
from pimaze.devices.fitted import display_of
from pimaze.maze.catalogue import levels_for
from pimaze.tools.setup import SUPPLY_MARGIN, pi_milliamps
from tests.support import ROOT
from tests.tools.service.boot_files import PI_5, ZERO_2_W

NAMES = {"Sense HAT": "sense-hat", "WS2812": "ws2812", "HUB75": "hub75"}
ROWS = re.findall(
    rf"^\| ({'|'.join(NAMES)}) \| (\d+)x(\d+) \| (.+?) \| (\d+) \| ([\d.]+) A \| .+? \| (\d+) \|$",
    (ROOT / "docs/building/panels.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)


def test_every_kind_and_every_hub75_size_has_a_row():
    assert {NAMES[row[0]] for row in ROWS} == set(KINDS)
    assert {(int(row[1]), int(row[2])) for row in ROWS if row[0] == "HUB75"} == set(SIZES)


@pytest.mark.parametrize(("name", "width", "height", "pi", "fps", "amps", "levels"), ROWS)
def test_a_row(name, width, height, pi, fps, amps, levels, monkeypatch):
    # The install enlarges spidev's buffer, and a large panel then gets the slower waveform.
    monkeypatch.setattr("pimaze.devices.ws2812.live_bufsiz", lambda: math.inf)
    text = f'[display]\nkind = "{NAMES[name]}"\nwidth = {width}\nheight = {height}'
    config, board = parse_config(text, Path("config.toml")), Board(ZERO_2_W)
    try:
        display_of(config, board).needs()
    except UnfixableError:
        board = Board(PI_5)
    assert pi == ("5" if board.is_pi5 else "Any")

    display = display_of(config, board)
    assert int(fps) == min(int(1 / display.frame_seconds()), config.display.max_fps)
    milliamps = display.milliamps() / (1 - SUPPLY_MARGIN) + pi_milliamps(board)
    assert float(amps) == math.ceil(milliamps / 500) / 2
    assert int(levels) == len(levels_for(display.size()))
