import re
from dataclasses import fields
from pathlib import Path

import pytest

from pimaze.config import SECTIONS, Config, parse_config
from pimaze.config.edit import commented_config, updated_config
from pimaze.errors import ConfigError

PATH = Path("config.toml")


def test_the_commented_file_sets_nothing_and_shows_every_default():
    text = commented_config()
    assert parse_config(text, PATH) == Config()
    assert "\nformat = 1\n" in text
    for key in (key for section in SECTIONS.values() for key in fields(section)):
        live, count = re.subn(rf"(?m)^# (?={key.name} = )", "", text)
        assert count == 1
        assert key.default is None or parse_config(live, PATH) == Config()


def test_a_new_value_takes_the_place_of_its_commented_default():
    text = commented_config()
    changed = updated_config(text, {"display": {"width": 32, "ledmap": None}})
    assert changed == text.replace("# width = 16", "width = 32")


def test_comments_and_letter_case_are_kept():
    text = "# mine\n[Display]\nWIDTH = 8  # small\nGpio = 18\n\n[power]\nauto_off = False"
    changes = {
        "display": {"width": 32, "gpio": None},
        "sensor": {"bus": 3},
        "physics": {"solver": None},
    }
    assert updated_config(text, changes) == (
        "# mine\n[Display]\nWIDTH = 32  # small\n\n[power]\nauto_off = false\n\n[sensor]\nbus = 3\n"
    )


@pytest.mark.parametrize("text", ["", "display.height = 8", "display = {height = 8}", "[display]"])
def test_any_way_of_writing_a_section_can_be_changed(text):
    changes = {"display": {"width": 9, "height": 10, "ledmap": None}, "sensor": {"bus": 3}}
    config = parse_config(updated_config(text, changes), PATH)
    assert (config.display.width, config.display.height, config.sensor.bus) == (9, 10, 3)


def test_a_broken_file_is_not_changed():
    with pytest.raises(ConfigError, match="not valid TOML"):
        updated_config("[display", {"display": {"width": 9}})
