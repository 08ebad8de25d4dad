"""docs/reference says what the code does."""

import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

from pimaze.cli.flags import COMMANDS
from pimaze.cli.main import INTERRUPTED, command_parser
from pimaze.config import SECTIONS, SETTINGS, schema
from pimaze.errors import Exit
from pimaze.family import GameRecord
from pimaze.levels import maze_format
from pimaze.levels.library import ORDER_FILE
from pimaze.sim.simulation import GESTURES
from pimaze.storage import backup, formats
from pimaze.storage.folder import StateFolder
from pimaze.web import pairing
from tests.storage.support import FIRST, save_win
from tests.support import ROOT, pimaze

PAGE = "\n".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/reference/*.md")))


def table(first_heading, second_heading):
    """The cells after the first of each row, by the first."""
    [body] = re.findall(
        rf"^\| {first_heading} \| {second_heading} \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE
    )
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in body.splitlines()]
    return {first.strip("`"): rest for first, *rest in rows}


def code_words(text):
    return {span.split()[0] for span in re.findall(r"`(.+?)`", text)}


def keys_within(value):
    if isinstance(value, list):
        return set().union(*map(keys_within, value))
    return set(value).union(*map(keys_within, value.values())) if isinstance(value, dict) else set()


def test_every_command_and_flag():
    def flags(command):
        actions = command_parser(command)._actions[1:]  # past --help
        return {(action.option_strings or [action.metavar])[0] for action in actions}

    written = {command: code_words(row[0]) for command, row in table("Command", "Flags").items()}
    assert written == {f"pimaze {command}": flags(command) for command in COMMANDS}


def test_every_config_key_with_its_default_and_range():
    declared = {}
    for name, section in SECTIONS.items():
        for key in fields(section):
            setting = SETTINGS[name][key.name]
            default = "unset" if key.default is None else f"`{setting.spell(key.default)}`"
            declared[f"{name}.{key.name}"] = [default, setting.allowed(), setting.help]
    assert table("Key", "Default") == declared


def test_every_exit_status():
    assert set(map(int, table("Status", "Meaning"))) == {*Exit, INTERRUPTED}


def test_every_gesture():
    assert code_words(re.search(r"The gestures are (.+?)\.", PAGE, re.DOTALL)[1]) == GESTURES


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("sim", "--headless --tilt 0,0 --seconds 0.1"),
        ("level list", ""),
        ("level check", "first-roll"),
        ("scores", "--state-dir ."),
        ("player list", "--state-dir ."),
        ("app list", ""),
        ("doctor", ""),
        ("bench", "--seconds 0.05"),
    ],
)
def test_every_json_key(command, flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_win(tmp_path, FIRST)
    printed = json.loads(pimaze(*command.split(), *flags.split(), "--json").out)
    keys = set(printed[0] if isinstance(printed, list) else printed)
    assert code_words(table("Command", "Prints")[command][0]) == keys


def test_every_stored_file_with_its_format_and_keys(tmp_path):
    pimaze("player", "add", "Orange", "--state-dir", tmp_path)  # who has an id
    pimaze("player", "reset", "Orange", "--yes", "--state-dir", tmp_path)  # and a generation
    save_win(tmp_path, FIRST)
    StateFolder(tmp_path).change_family(
        lambda family: family.with_player(family.player.with_game(GameRecord("Pinball", 5)))
    )
    (tmp_path / "calibration.json").write_bytes(formats.format_offsets(formats.Offsets(scale=2)))
    pairing.Pairings(tmp_path).add("Linux")
    written = table("File", "Format")
    older = {int(written.pop(row)[0]) for row in list(written) if row.startswith("The same")}
    assert older == set(range(1, formats.PROGRESS_FORMAT))
    assert written.pop(f"levels/{ORDER_FILE}")
    assert int(written.pop("config.toml")[0]) == schema.FORMAT
    assert int(written.pop("levels/*.maze")[0]) == maze_format.FORMAT
    assert int(written.pop("levels/*.maze~")[0]) == maze_format.FORMAT
    assert int(written.pop(f"{backup.UNDO}/*.zip")[0]) == backup.FORMAT
    stored = {path for path in tmp_path.rglob("*.*") if path.suffix != ".bak"}
    assert stored == {path for pattern in written for path in tmp_path.glob(pattern)}
    for pattern, (version, holds) in written.items():
        own = {"progress.json": formats.PROGRESS_FORMAT, "pairings.json": pairing.FORMAT}
        assert int(version) == own.get(pattern, formats.FORMAT)
        if Path(pattern).suffix == ".json":
            assert code_words(holds) == keys_within(json.loads((tmp_path / pattern).read_text()))
