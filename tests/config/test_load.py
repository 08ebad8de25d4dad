import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pimaze.config import SETTINGS, Config, load_config, parse_config
from pimaze.errors import ConfigError, Location
from tests.support import pimaze

SAMPLE = Path(__file__).with_name("format-1.toml")
TEXT = SAMPLE.read_text()


def test_a_format_1_file_stays_readable():
    config = load_config(SAMPLE)
    display = config.display
    assert (display.width, display.height, display.gpio, display.driver) == (32, 8, 18, "ws281x")
    assert (display.color_order, display.brightness, display.max_fps) == ("RGB", 0.2, 60)
    assert (display.max_milliamps, display.ledmap) == (900, SAMPLE.parent / "maps/ledmap.json")
    assert (config.sensor.bus, config.sensor.address) == (3, 0x69)
    assert (config.physics.solver, config.power.auto_off) == ("shock", False)


def test_the_config_loads_without_the_sensors_driver():
    program = "import sys, pimaze.config; sys.exit('hardware.sensor.driver' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_no_file_and_an_empty_one_give_the_defaults():
    assert load_config() == parse_config("", SAMPLE) == Config()


SAVED = {
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", " \r\n\r\n").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-le-unmarked": TEXT.encode("utf-16-le"),
    "utf-16-be-unmarked": TEXT.encode("utf-16-be"),
    "latin-1": f"# größer\n{TEXT}".encode("cp1252"),
    "tabs": textwrap.indent(TEXT.replace(" ", "\t"), "\t").encode(),
    "no-break-spaces": TEXT.replace(" ", "\xa0").encode(),
    "upper": TEXT.upper().replace("MAPS/LEDMAP.JSON", "maps/ledmap.json").encode(),
    "lower": TEXT.lower().encode(),
    "whole-floats": TEXT.replace("32", "32.0").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it(tmp_path, way):
    (path := tmp_path / "config.toml").write_bytes(SAVED[way])
    assert load_config(path) == parse_config(TEXT, path)


MISTAKES = {
    "[display]\n\nbrightnes = 1": "line 3: unknown key `brightnes` in [display]. Did you mean bri",
    "\n[dispaly]": "line 2: unknown section `[dispaly]`. Did you mean [display]?",
    "[leds]\nwidth = 8": "line 1: unknown section `[leds]`. Did you mean [display]?",
    "[sensor]\nWidth = 8": "line 2: width stands in [sensor]. Move it under [display].",
    "width = 8": "line 1: width stands above the first section. Move it under [display].",
    "[power]\nsolvr = 1": "line 2: unknown key `solvr` in [power]. Did you mean solver, under [ph",
    "[power]\nformat = 1": "line 2: format stands in [power]. Move it to the top",
    "display = 3": "line 1: display is a section.",
    "display.width = 65": "line 1: display.width is `65`. It must be a whole number from 8 to 64.",
    "display.width = 8.5": "line 1: display.width is `8.5`. It must be a whole number",
    "[display]\nbrightness = true": "line 2: display.brightness is `true`. It must be a number",
    "[display]\nbrightness = nan": "line 2: display.brightness is `nan`. It must be a number",
    "[display]\ngpio = '10'": 'line 2: display.gpio is `"10"`. It must be a whole number',
    "[display]\nledmap = ''": 'line 2: display.ledmap is `""`. It must be a file name',
    "[power]\nauto_off = 0": "line 2: power.auto_off is `0`. It must be true or false.",
    "[physics]\nsolver = 'x'": 'line 2: physics.solver is `"x"`. It must be "impulse" or "shock".',
    "[physics]\nsolver = shock": "line 2, column 10: `solver = shock` is not TOML. physics.solver",
    "[physics]\nsolver = “shock”": "line 2, column 10: `solver = “shock”` has curly quotes.",
    "[sensor]\nbus = 1\nbus = 2": "line 3, column 8: `bus = 2` is there twice.",
    "[sensor]\nbus = 1\nBUS = 2": "line 2: `BUS` is there twice",
    "[sensor]\nbus = 1\nmounting = 'up'": "line 3: ",
    "format = 2\n[future]": "line 1: its format is newer than 1. Upgrade pimaze.",
    "format = true": "line 1: format must be 1.",
    f"display.width = {'[' * 5000}{']' * 5000}": "a value is nested too deeply",
    f"display.width = {'9' * 5000}": "a value is nested too deeply, or has too many digits.",
}


@pytest.mark.parametrize("text", MISTAKES, ids=lambda text: ascii(text[:32]))
def test_a_mistake_is_placed_and_cured(text):
    with pytest.raises(ConfigError) as raised:
        parse_config(text, Path("c.toml"))
    assert str(raised.value).startswith(f"c.toml: {MISTAKES[text]}")


@pytest.mark.parametrize("text", [None, "[display]\nwidht = 8", "#" * 2**21], ids=range(3))
def test_a_bad_config_ends_a_command_with_78(tmp_path, text):
    path = tmp_path / "config.toml"
    if text:
        path.write_text(text)
    status, _, err = pimaze("sim", "--headless", "--seconds", 1, "--config", path)
    assert (status, err.count("\n")) == (78, 1)
    assert str(path) in err


KEYS = st.sampled_from([f"{section}.{key}" for section, keys in SETTINGS.items() for key in keys])
ODD = ["true", "[1]", "{a = 1}", "1979-05-27", "'~nobody-here/a'", '"\\u0000"', "-inf"]
VALUES = st.sampled_from(ODD) | (st.integers() | st.floats() | st.text(max_size=6)).map(repr)


@given(st.lists(st.builds("{} = {}".format, KEYS, VALUES) | st.text(max_size=9), max_size=2))
def test_any_text_is_a_config_or_a_clear_error(lines):
    try:
        assert isinstance(parse_config("\n".join(lines), Path("c.toml")), Config)
    except ConfigError as error:
        assert str(error).startswith("c.toml: ")


def test_a_mistake_has_its_cause_cure_and_place_apart():
    with pytest.raises(ConfigError) as raised:
        parse_config("[display]\nwidth = 8\ndma = 5", Path("Dr. Who/c.toml"))
    assert raised.value.cause == "display.dma = 5 can corrupt the SD card."
    assert raised.value.cure == "Use 10."
    assert raised.value.place == Location(str(Path("Dr. Who/c.toml")), line=3)
