"""Own levels are listed, found, renamed and removed by name, and told apart by their files."""

import json
import shlex

import pytest

from pimaze.levels.adding import rename_level
from pimaze.levels.library import OwnLevels, shipped_levels
from tests.support import pimaze


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "state" / "levels").mkdir(parents=True)
    (folder / "mia.maze").write_text("name: Mia\nnote: for Sunday\n---\nS..G\n")
    return folder


def on(folder, *words):
    return pimaze(*words, "--state-dir", folder.parent)


def listed(folder):
    entries = json.loads(on(folder, "level", "list", "--own", "--json").out)
    return {entry["file"]: entry["name"] for entry in entries}


def test_an_added_level_is_found_by_every_command(tmp_path):
    (tmp_path / "drawing.maze").write_text("S..G\n")
    assert pimaze("level", "add", tmp_path / "drawing.maze", "--name", "Mia").status == 0
    assert "Mia  (mia.maze)" in pimaze("level", "list", "--own").out
    assert "S..G" in pimaze("level", "show", "mia").out
    assert json.loads(pimaze("level", "check", "Mia", "--json").out)["winnable"]
    assert "Mia: won" in pimaze("sim", "--headless", "--level", "Mia", "--tilt", "15,0").out
    assert "Did you mean `Mia`" in pimaze("level", "show", "Miah").err


def test_a_removed_level_comes_back_by_the_command_that_is_shown(folder):
    before = (folder / "mia.maze").read_bytes()
    status, out, _ = on(folder, "level", "remove", "MIA")
    assert (status, listed(folder)) == (0, {})
    assert (folder / "mia.maze~").read_bytes() == before
    assert pimaze(*shlex.split(out.split("run: pimaze")[1])).status == 0
    assert listed(folder) == {"mia.maze": "Mia"}


def test_a_level_with_no_header_comes_back_whole(folder):
    (folder / "bare.maze").write_text("SK.D\n..X.\n")
    on(folder, "level", "remove", "bare")
    on(folder, "level", "add", folder / "bare.maze~")
    assert "SK.D\n..X." in on(folder, "level", "show", "bare").out


@pytest.mark.parametrize("name", ["Leo", "../levels/mia.maze", "", "First roll"])
def test_only_an_own_level_can_be_removed(folder, name):
    status, _, err = on(folder, "level", "remove", name)
    assert (status, listed(folder)) == (2, {"mia.maze": "Mia"})
    assert "none of your levels" in err


def test_a_copied_file_is_a_level_of_its_own(folder):
    (folder / "mia copy.maze").write_text("name: Mia\n---\nS...G\n")
    assert listed(folder) == {"mia copy.maze": "Mia", "mia.maze": "Mia"}
    assert "S...G" in on(folder, "level", "show", "mia copy").out
    assert "S..G" in on(folder, "level", "show", "mia.maze").out
    status, _, err = on(folder, "level", "remove", "Mia")
    assert status == 2
    assert "mia copy.maze" in err
    on(folder, "level", "remove", "mia copy.maze")
    assert listed(folder) == {"mia.maze": "Mia"}


def test_a_shipped_name_stays_the_shipped_levels(folder):
    shipped = shipped_levels((16, 16))[0]
    (folder / "mine.maze").write_text(f"name: {shipped.name}\n---\nS...G\n")
    assert shipped.rows[1] in on(folder, "level", "show", shipped.name).out
    assert "S...G" in on(folder, "level", "show", "mine.maze").out


def test_adding_under_a_shipped_name_says_how_to_play_it(folder, tmp_path):
    (path := tmp_path / "new.maze").write_text("S...\n")
    err = on(folder, "level", "add", path, "--name", shipped_levels((16, 16))[0].name).err
    assert "S...\n" in on(folder, "level", "show", err.split("give ")[1].strip(".\n")).out


def test_replace_does_not_choose_between_two_of_one_name(folder, tmp_path):
    (folder / "copy.maze").write_text("name: Mia\n---\nS...G\n")
    (path := tmp_path / "new.maze").write_text("S...\n")
    status, _, err = on(folder, "level", "add", path, "--name", "Mia", "--replace")
    assert (status, listed(folder)) == (2, {"copy.maze": "Mia", "mia.maze": "Mia"})
    assert "several of your levels are named `Mia`" in err


def test_a_level_that_the_autopilot_cannot_win_in_time_comes_back(folder):
    undo = shlex.split(on(folder, "level", "remove", "Mia").out.split("run: pimaze")[1])
    assert pimaze(*undo, "--time-limit", "0.000001").status == 0
    assert listed(folder) == {"mia.maze": "Mia"}


def test_a_new_name_keeps_the_file_and_takes_no_other_levels_name(folder):
    (folder / "leo.maze").write_text("name: Leo\n---\nS.G\n")
    own = OwnLevels(folder)
    rename_level(folder / "leo.maze", "LEO", own)
    rename_level(folder / "mia.maze", "Leo", own)
    assert listed(folder) == {"leo.maze": "LEO", "mia.maze": "Leo 2"}
    assert "for Sunday" in (folder / "mia.maze~").read_text()
