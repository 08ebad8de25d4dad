"""Own levels are listed, found, renamed and removed by name, and told apart by their files."""

import json
import shlex

import pytest

from pimaze.errors import InputError
from pimaze.levels.adding import move_level, relabel_level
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
    before = (folder / "mia.maze").read_bytes()
    on(folder, "level", "remove", "Mia")
    assert on(folder, "level", "add", folder / "mia.maze~", "--time-limit", "0.000001").status == 0
    assert (listed(folder), (folder / "mia.maze").read_bytes()) == ({"mia.maze": "Mia"}, before)


def test_a_new_name_keeps_the_file_and_takes_no_other_levels_name(folder):
    (folder / "leo.maze").write_text("name: Leo\n---\nS.G\n")
    own = OwnLevels(folder)
    leo, mia = own.levels
    relabel_level(leo.file, leo.revision, own, name="LEO")
    for name, cause in ("Leo", "already"), (" \u200b\u3164\u200d", "needs a name"):
        with pytest.raises(InputError, match=cause):
            relabel_level(mia.file, mia.revision, own, name=name)
    relabel_level(mia.file, mia.revision, own, name="Leo 2")
    assert listed(folder) == {"leo.maze": "LEO", "mia.maze": "Leo 2"}
    assert (folder / "mia.maze").read_text() == "name: Leo 2\nnote: for Sunday\n---\nS..G\n"


def test_files_are_in_the_order_of_their_numbers(tmp_path):
    for name in "level-10", "Level-2", "level-1":
        (tmp_path / f"{name}.maze").write_text("S.G")
    assert [level.file[6:-5] for level in OwnLevels(tmp_path).levels] == ["1", "2", "10"]


def binned(folder):
    entries = json.loads(on(folder, "level", "list", "--removed", "--json").out)
    return [(entry["file"], entry["name"]) for entry in entries]


def add(folder, text, *flags):
    (path := folder.parents[1] / "new.maze").write_text(text)
    return on(folder, "level", "add", path, *flags)


@pytest.mark.parametrize("command", ["remove", "show", "check"])
@pytest.mark.parametrize(
    ("name", "typed"),
    [("❤️", "☀️"), ("Level 1-", "Level 1+"), ("C++", "C#"), ("!!!", "???"), ("Snail+", "Snail-")],
)
def test_a_command_acts_on_no_level_but_the_one_that_is_named(folder, command, name, typed):
    add(folder, "S..\n", "--name", name)
    status, _, err = on(folder, "level", command, typed)
    assert (status, f"`{name}`" in err) == (2, True)
    assert name in on(folder, "level", command, name).out


@pytest.mark.parametrize(
    ("name", "typed"), [("Zoë", "ZOE\u0308"), ("❤️", "❤"), ("Tom's", "tom’s"), ("AC/DC", "ac/dc")]
)
def test_a_name_is_found_as_another_keyboard_types_it(folder, name, typed):
    add(folder, "S..\n", "--name", name)
    assert name in on(folder, "level", "show", typed).out
    assert on(folder, "level", "remove", typed).status == 0
    assert on(folder, "level", "restore", typed).status == 0


def test_a_level_is_not_removed_by_the_name_that_it_once_had(folder):
    (folder / "leo.maze").write_text("name: Zoe\n---\nS.G\n")
    status, _, err = on(folder, "level", "remove", "leo")
    assert (status, "Did you mean `Zoe`" in err) == (2, True)


HEADER = "# Drawn on Sunday\nauthor: Mia, age 7\n\n// not yet hard\nwalls: rainbow\nName:  Ours \n"


def test_adding_and_importing_keep_the_header_as_it_was_written(folder):
    add(folder, f"{HEADER}---\ns.g\n")
    saved = (folder / "ours.maze").read_text()
    assert saved.startswith(f"{HEADER}par: ")
    assert pimaze("level", "import", folder / "ours.maze").out == saved
    add(folder, f"{HEADER}---\nS...\n", "--name", "Theirs")
    assert (folder / "theirs.maze").read_text() == (
        HEADER.replace("Name:  Ours ", "name: Theirs") + "---\nS...\n"
    )


@pytest.mark.parametrize("row", ["#S..G#", "# S  G #", "#####", "#s..g"])
def test_a_row_above_the_rule_is_not_taken_for_a_comment(folder, row):
    assert "stands above" in add(folder, f"{row}\n---\nS..\n").err


def test_a_restored_level_is_exactly_as_it_was_and_in_its_place(folder):
    data = f"{HEADER}---\ns.g\n".replace("\n", "\r\n").encode("utf-16")
    (folder / "ours.maze").write_bytes(data)
    (folder / "zoe.maze").write_text("S..")
    (folder / ".order").write_text("zoe.maze\nours.maze\nmia.maze\n")
    on(folder, "level", "remove", "Ours")
    move_level("zoe.maze", 1, OwnLevels(folder))
    assert binned(folder) == [("ours.maze~", "Ours")]
    assert on(folder, "level", "restore", "ours").status == 0
    assert ((folder / "ours.maze").read_bytes(), binned(folder)) == (data, [])
    assert list(listed(folder)) == ["ours.maze", "mia.maze", "zoe.maze"]


def test_restoring_a_replaced_level_puts_the_later_one_in_the_bin(folder):
    for rows in "S..\n", "S...\n":
        add(folder, rows, "--name", "Mia", "--replace")
    assert binned(folder) == [("mia~2.maze~", "Mia"), ("mia.maze~", "Mia")]
    on(folder, "level", "restore", "Mia")
    assert on(folder, "level", "show", "Mia").out.endswith("\nS..\n")
    on(folder, "level", "restore", "mia.maze~")
    assert on(folder, "level", "show", "Mia").out.endswith("\nS..G\n")
    assert len(binned(folder)) == 2


def test_a_removed_level_keeps_its_file_and_is_numbered_if_its_name_is_taken(folder):
    on(folder, "level", "remove", "Mia")
    add(folder, "S..\n", "--name", "MIA")
    assert "Restored Mia 2" in on(folder, "level", "restore", "Mia").out
    assert (listed(folder), binned(folder)) == ({"mia-2.maze": "MIA", "mia.maze": "Mia 2"}, [])
    assert (folder / "mia.maze").read_text() == "name: Mia 2\nnote: for Sunday\n---\nS..G\n"


def test_a_level_that_is_named_by_its_file_keeps_that_name_in_another(folder):
    (folder / "mia.maze").write_text("name: Leo\n---\nS..G\n")
    (folder / "mia.maze~").write_text("S.G\n")
    on(folder, "level", "restore", "mia")
    assert listed(folder) == {"mia.maze": "Leo", "mia-2.maze": "mia"}


def test_the_bin_shows_the_files_of_version_1_1(folder):
    (folder / "mia.maze~").write_text("name: Old\n---\nS.G\n")
    (folder / "mia-2.maze~").write_text("S..G\n")
    (folder / "half.maze~").write_text("S?")
    assert sorted(binned(folder)) == [("mia-2.maze~", "mia-2"), ("mia.maze~", "Old")]
    assert "Did you mean `Old`" in on(folder, "level", "restore", "Odl").err
    on(folder, "level", "restore", "Old")
    assert sorted(listed(folder).values()) == ["Mia", "Old"]
