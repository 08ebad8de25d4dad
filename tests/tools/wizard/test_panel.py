import itertools
import json

import numpy as np
import pytest

from hardware.errors import HardwareError
from hardware.leds.chain import Wiring
from pimaze.config.schema import COLOR_ORDERS, CORNERS, LINES
from pimaze.devices.ws2812 import positions_for
from pimaze.devices.ws2812.setup import set_up_panel
from pimaze.errors import PimazeError
from tests.tools.wizard.builder import Bench, Soldered, walk

WIRINGS = list(itertools.product(CORNERS, LINES, [True, False]))
STOCK_WIRE_BYTES = 1305  # what 4096 bytes of SPI carry


def set_up(folder, panel=None, config=None, **options):
    bench = Bench(folder, panel, **options)
    if config is not None:
        bench.files.config.write_text(config)
    assert set_up_panel(bench.session)
    assert_every_pixel_is_right(bench)
    return bench


def assert_every_pixel_is_right(bench):
    """With the saved config, the game's wiring sends each pixel's colours to its own LED."""
    config, panel = bench.files.load().display, bench.panel
    assert not panel.lit
    width, height = panel.size
    frame = np.random.default_rng(0).integers(1, 256, (height, width, 3), np.uint8)
    wire = Wiring(positions_for(config), config.color_order).wire_bytes(frame)
    assert wire.tolist() == [
        0 if colour == "W" else frame[y, x, "RGB".index(colour)]
        for x, y in panel.places
        for colour in panel.order
    ]


@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (8, 32)])
@pytest.mark.parametrize("wiring", WIRINGS)
def test_every_single_panel_wiring_is_found_in_a_few_questions(tmp_path, size, wiring):
    bench = set_up(tmp_path, Soldered(walk(*size, *wiring)), config="")
    assert bench.builder.questions <= 15
    assert "Starting over" not in bench.said


@pytest.mark.parametrize("order", COLOR_ORDERS)
def test_every_colour_order_is_found(tmp_path, order):
    set_up(tmp_path, Soldered(walk(16, 8, "bottom-right"), order))


@pytest.mark.parametrize("size", [(64, 64), (9, 63), (22, 22), (64, 8), (13, 11)])
def test_any_size_is_found_within_the_default_cap(tmp_path, size):
    bench = set_up(tmp_path, Soldered(walk(*size)))
    assert bench.panel.peak_milliamps <= size[0] * size[1] + 550


def test_the_patterns_keep_to_a_tight_cap(tmp_path):
    bench = set_up(tmp_path, config="[display]\nmax_milliamps = 290\nbrightness = 1\n")
    assert 270 < bench.panel.peak_milliamps <= 290


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("grid", [(2, 2), (3, 1), (1, 2), (2, 3)])
@pytest.mark.parametrize("route", WIRINGS[::3])
def test_tiled_panels_are_found(tmp_path, route, grid, turned):
    in_a_line = 1 if 1 in grid else grid[route[1] == "columns"]
    places = []
    for number, (column, row) in enumerate(walk(*grid, *route)):
        upside_down = turned and number // in_a_line % 2
        tile = walk(16, 8, "bottom-left" if upside_down else "top-right", "columns")
        places += [(column * 16 + x, row * 8 + y) for x, y in tile]
    set_up(tmp_path, Soldered(places, board=(16, 8)), config="")


def test_tiles_turned_by_a_quarter_are_sent_to_a_ledmap(tmp_path):
    places = walk(8, 8) + [(8 + x, y) for x, y in walk(8, 8, "top-right", "columns")]
    bench = Bench(tmp_path, Soldered(places, board=(8, 8)), {"GPIO": ["", KeyboardInterrupt()]})
    with pytest.raises(KeyboardInterrupt):
        set_up_panel(bench.session)
    assert "display.ledmap" in bench.said


def test_comments_stay_and_an_old_layout_goes(tmp_path):
    old = "# Mia's toy\n[display]\nbrightness = 0.3  # outdoors\nrotation = 90\ntile_width = 8\n"
    bench = set_up(tmp_path, Soldered(walk(12, 10)), config=old)
    assert bench.files.config.read_text().startswith(old[: old.index("rotation")])


def test_settings_that_are_right_take_two_questions_and_no_write(tmp_path):
    panel = Soldered(walk(32, 8, lines="columns"))
    before = set_up(tmp_path, panel).files.config.stat()
    again = set_up(tmp_path, panel)
    assert again.builder.questions == 2
    assert again.files.config.stat().st_ino == before.st_ino


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("turns", range(4))
def test_a_ledmap_is_kept_and_turned_upright(tmp_path, turns, rotation):
    mapped = np.random.default_rng(1).permutation(96).reshape(8, 12)
    (tmp_path / "map.json").write_text(json.dumps({"map": mapped.reshape(-1).tolist()}))
    held = np.rot90(mapped, turns)
    places = [tuple(np.argwhere(held == led)[0][::-1].tolist()) for led in range(96)]
    size = "width = 8\nheight = 12" if rotation else "width = 12\nheight = 8"
    config = f'[display]\nledmap = "map.json"\n{size}\nrotation = {rotation}\n'
    bench = set_up(tmp_path, Soldered(places, "RGBW"), config)
    assert 'ledmap = "map.json"' in bench.files.config.read_text()


def test_the_size_of_a_ledmap_that_gives_none_is_asked_for(tmp_path):
    places = walk(28, 8, "bottom-left", "columns")
    entries = [places.index((x, y)) for y in range(8) for x in range(28)]
    (tmp_path / "map.json").write_text(json.dumps({"map": entries}))
    slips = {"LEDs wide": ["28"], "LEDs high": ["8"]}
    set_up(tmp_path, Soldered(places), '[display]\nledmap = "map.json"\n', slips=slips)


@pytest.mark.parametrize(
    ("slips", "advice"),
    [
        ({"next to each other": ["yes"]}, "one answer was off"),
        ({"A few LEDs": ["red"], "are they now": ["green"], "ones now": ["red"]}, "was off"),
        ({"A few LEDs": ["none"]}, "DIN"),
        ({"A few LEDs": ["white"]}, "pimaze doctor"),
        ({"How much": ["more", "more"]}, "no size"),
        ({"which corner": ["again"]}, "As you wish"),
    ],
)
def test_a_wrong_answer_leads_to_a_new_start(tmp_path, slips, advice):
    bench = set_up(tmp_path, slips=slips)
    assert advice in bench.said
    assert bench.said.count("Starting over") == 1


@pytest.mark.parametrize("question", ["GPIO", "which corner", "Is all of that so"])
@pytest.mark.parametrize(
    ("stop", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (EOFError(), PimazeError)]
)
def test_stopping_leaves_the_leds_dark_and_writes_nothing(tmp_path, question, stop, raised):
    bench = Bench(tmp_path, Soldered(walk(8, 8)), {question: [stop]})
    with pytest.raises(raised):
        set_up_panel(bench.session)
    assert not bench.panel.lit
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("panel", "reach"),
    [
        (Soldered(walk(32, 32, "bottom-left", serpentine=False)), STOCK_WIRE_BYTES),
        (Soldered(walk(64, 8, serpentine=False)), 60 * 3),
        (Soldered(walk(16, 32) + [(x + 16, y) for x, y in walk(16, 32)], board=(16, 32)), 1305),
    ],
)
def test_a_panel_past_the_buffer_gets_its_size_saved_and_the_cure(tmp_path, panel, reach):
    panel.wire_bytes = reach
    bench = Bench(tmp_path, panel)
    assert not set_up_panel(bench.session)
    saved = bench.files.load().display
    assert (saved.width, saved.height) == panel.size
    assert "`sudo pimaze service install` and reboot" in bench.said

    panel.wire_bytes = 64 * 64 * 4
    set_up(tmp_path, panel)


@pytest.mark.parametrize(
    ("size", "pins", "reminded"),
    [((8, 8), [""], False), ((32, 32), ["10"], True), ((16, 16), ["4", "GPIO 18"], True)],
)
def test_a_new_pin_or_size_that_needs_the_installer_is_pointed_out(tmp_path, size, pins, reminded):
    bench = set_up(tmp_path, Soldered(walk(*size)), slips={"Which GPIO": pins})
    assert ("service install" in "".join(bench.session.reminders)) == reminded
    assert ("only a Pi 5" in bench.said) == ("4" in pins)


@pytest.mark.parametrize(("answer", "gpio"), [("yes", 10), ("no", 19)])
def test_19_may_be_the_header_pin_of_gpio_10(tmp_path, answer, gpio):
    slips = {"Which GPIO": ["19"], "Do you mean header pin 19": [answer]}
    bench = set_up(tmp_path, Soldered(walk(16, 16)), slips=slips)
    assert bench.files.load().display.gpio == gpio


def test_a_pin_that_is_not_prepared_is_saved_for_the_installer(tmp_path):
    bench = Bench(tmp_path, slips={"Which GPIO": ["18"]})
    bench.fault = HardwareError("audio is on.")
    with pytest.raises(PimazeError, match=r"audio is on.\n.*service install"):
        set_up_panel(bench.session)
    assert bench.files.load().display.gpio == 18
