"""`pimaze backup` and `pimaze restore`."""

import errno
import json
import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from hardware.clock import SimulatedClock
from hardware.sensor.calibration import Offsets
from pimaze.config import load_config
from pimaze.errors import InputError
from pimaze.files import atomic
from pimaze.storage import backup
from pimaze.storage.restore import Archive
from tests.storage.support import FIRST, SECOND, contents, holdings, open_store, save_win
from tests.support import PIMAZE, ROOT, pimaze


class Home:
    """A state folder and a config, with a family in them."""

    def __init__(self, folder, name, won, offset):
        self.folder, self.state, self.config = folder, folder / "state", folder / "etc/config.toml"
        self.flags = "--state-dir", self.state, "--config", self.config
        pimaze("player", "add", name, "--state-dir", self.state)
        for state in self.state, self.state / "sim":
            save_win(state, won, y=offset)
        store = open_store(self.state)
        store.level(Offsets((0.0, 0.0, offset / 100), (0.0, 0.0, 0.0)))
        store.progress.move("labyrinth", name)
        store.close()
        (self.state / "levels").mkdir()
        for file in f"{name}.maze", "both.maze", "old.maze~", ".order":
            (self.state / "levels" / file).write_text(f"author: {name}\n---\nS.G\n")
        self.config.parent.mkdir()
        self.config.write_text(f"# {name}'s\n[display]\nwidth = {8 * offset}\n")

    def backup(self):
        path = self.folder / "backup.zip"
        assert pimaze("backup", path, *self.flags).status == 0
        return path

    def restore(self, path, *flags):
        return pimaze("restore", path, *flags, *self.flags)

    @property
    def holdings(self):
        return holdings(self.state, self.config)


@pytest.fixture
def mia(tmp_path):
    return Home(tmp_path / "mia", "Mia", FIRST, 1)


@pytest.fixture
def leo(tmp_path):
    return Home(tmp_path / "leo", "Leo", SECOND, 2)


def zip_of(path, files, comment=b"", **options):
    with zipfile.ZipFile(path, "w", **{"compression": zipfile.ZIP_DEFLATED} | options) as archive:
        archive.comment = comment
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_restore_brings_back_everything_and_is_undone_by_the_command_it_prints(mia, leo):
    before = leo.holdings
    (leo.state / "pairings.json").write_text("ours")
    status, out, _ = leo.restore(mia.backup(), "--yes")
    assert (status, leo.holdings) == (0, mia.holdings)
    assert pimaze(*shlex.split(out.split("run: pimaze")[1]), "--yes").status == 0
    assert (leo.holdings, (leo.state / "pairings.json").read_text()) == (before, "ours")


def test_a_restore_says_what_it_replaces_and_changes_nothing_unasked(mia, leo):
    before = contents(leo.folder)
    status, out, err = leo.restore(mia.backup())
    assert (status, "--yes" in err, contents(leo.folder)) == (2, True, before)
    for words in "Leo (1 record)", "Mia (1 record)", "2 levels now", str(leo.config):
        assert words in out


def test_a_backup_that_cannot_be_written_names_a_way_that_works_if_sudo_wants_a_password(mia):
    status, _, err = pimaze("backup", mia.config / "backup.zip", *mia.flags)
    command = "@pimaze.local sudo -S pimaze backup - > pimaze.zip"
    assert status != 0
    assert command in err
    assert command in (ROOT / "docs/building/upkeep.md").read_text(encoding="utf-8")


def test_the_config_can_be_kept(mia, leo):
    before = leo.config.read_text()
    assert "replaced" not in leo.restore(mia.backup(), "--yes", "--keep-config").out
    assert leo.config.read_text() == before


def test_an_led_map_comes_back_beside_the_config_and_replaces_no_other(mia, leo, tmp_path):
    (tmp_path / "map.json").write_text(ledmap := json.dumps({"map": list(range(256))}))
    mia.config.write_text(f'[display]\nledmap = "{tmp_path}/map.json"\n')
    path = mia.backup()
    (tmp_path / "map.json").write_text("another's")
    assert leo.restore(path, "--yes").status == 0
    restored = load_config(leo.config).display.ledmap
    assert (restored.parent, restored.read_text()) == (leo.config.parent, ledmap)
    assert (tmp_path / "map.json").read_text() == "another's"


def test_a_running_toy_goes_on_from_the_restored_place(mia, leo):
    store = open_store(leo.state, clock := SimulatedClock())
    store.progress.move("pockets", "Clover")  # not saved yet
    leo.restore(mia.backup(), "--yes")
    for _ in range(30):
        store.poll()
        clock.sleep(1)
    store.close()
    assert (store.progress.player.name, store.offsets.accel[2]) == ("Mia", 0.01)
    assert leo.holdings == mia.holdings


def test_a_backup_that_a_mac_has_unpacked_and_packed_again_opens(mia, leo, tmp_path):
    files = {f"pimaze/{name}": data for name, data in members(mia.backup()).items()}
    files |= {"pimaze/": "", "pimaze/.DS_Store": "x", "__MACOSX/pimaze/._state": "x"}
    assert leo.restore(zip_of(tmp_path / "again.zip", files), "--yes").status == 0
    assert leo.holdings == mia.holdings


def test_a_damaged_file_in_a_backup_gives_way_to_its_spare_copy(mia, leo):
    wanted = mia.holdings
    (mia.state / "progress.json").write_text("{")
    assert (leo.restore(mia.backup(), "--yes").status, leo.holdings) == (0, wanted)


def test_a_state_folder_that_is_damaged_can_be_restored_and_that_undone(mia, leo):
    for name in "progress.json", "progress.json.bak":
        (leo.state / name).write_text("{")
    out = leo.restore(mia.backup(), "--yes").out
    assert leo.holdings == mia.holdings
    assert pimaze(*shlex.split(out.split("run: pimaze")[1]), "--yes").status == 0
    assert (leo.state / "progress.json.corrupt").read_text() == "{"


@pytest.mark.parametrize("name", ["progress.json", "calibration.json"])
def test_a_backup_of_a_failing_card_brings_back_what_was_sound(mia, leo, name):
    for copy in name, f"{name}.bak":
        (mia.state / copy).write_text("{")
    err = pimaze("backup", mia.folder / "a.zip", *mia.flags).err
    status, out, _ = leo.restore(mia.folder / "a.zip", "--yes")
    assert (status, leo.holdings["levels"]) == (0, mia.holdings["levels"])
    assert "players and scores are left out" in err or "calibration.json (damaged)" in out


@pytest.mark.parametrize("flags", [[], ["--keep-config"]])
def test_an_undo_takes_back_no_more_and_no_less_of_the_config(mia, leo, flags):
    leo.config.write_text(text := "[display]\ntypo = 1\n")
    out = leo.restore(mia.backup(), "--yes", *flags).out
    if flags:
        leo.config.write_text(text := "# Changed since\n")
    assert pimaze(*shlex.split(out.split("run: pimaze")[1]), "--yes").status == 0
    assert leo.config.read_text() == text


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    return entry


def flipped(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"state/levels/both.maze") + 30] ^= 1
    return bytes(data)


LEVEL = {"state/levels/a.maze": "S.G"}
BAD = {
    "not a zip": (lambda good: b"<html>", "not a zip"),
    "cut short": (lambda good: good.read_bytes()[:-30], "damaged"),
    "a wrong bit": (flipped, "damaged"),
    "bad scores": ({"state/progress.json": "{"}, "damaged"),
    "newer scores": ({"state/progress.json": '{"format": 4}'}, "newer"),
    "foreign": ({"holiday/beach.jpg": "x", "notes.txt": "x"}, "not a backup"),
    "a foreign config": ({"config/config.toml": "[server]"}, "not a backup"),
    "empty": ({}, "not a backup"),
    "upwards": (LEVEL | {"state/../../x.maze": ""}, "leads outside"),
    "upwards on Windows": (LEVEL | {"state\\..\\..\\x.maze": ""}, "leads outside"),
    "absolute": (LEVEL | {"/etc/pimaze/config.toml": ""}, "leads outside"),
    "a link": (LEVEL | {link("state/levels/b.maze"): "/etc/passwd"}, "leads outside"),
    "one vast file": ({"state/levels/a.maze": bytes(21 * 2**20)}, "too large"),
    "vast in all": ({f"state/levels/{n}.maze": bytes(2**23) for n in range(17)}, "too large"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_zip_is_refused_by_its_cause_with_nothing_changed(mia, tmp_path, kind):
    (made, cause), path = BAD[kind], tmp_path / "bad.zip"
    path.write_bytes(made(mia.backup())) if callable(made) else zip_of(path, made, compresslevel=1)
    before = contents(tmp_path)
    status, _, err = mia.restore(path, "--yes")
    assert (status, cause in err, contents(tmp_path)) == (2, True, before)


def test_a_refusal_has_its_cause_and_its_cure_apart():
    with pytest.raises(InputError) as raised:
        Archive(b"text")
    assert raised.value.cause == "this is not a zip file."
    assert raised.value.cure.startswith("Choose a backup")


def test_only_the_familys_kinds_of_file_are_restored(mia, tmp_path):
    others = {"state/pairings.json": "x", "state/apps/a.py": "x", "state/.transaction.json": "x"}
    out = mia.restore(zip_of(tmp_path / "a.zip", LEVEL | others), "--yes").out
    assert out.count("(not a file of the toy's)") == len(others)
    assert b"x" not in contents(mia.state).values()


@pytest.mark.parametrize("free_files", range(0, 12, 3))
def test_a_card_that_fills_up_during_a_restore_is_left_as_it_was(mia, leo, monkeypatch, free_files):
    room, create, path = iter(range(free_files)), atomic.create, mia.backup()
    before = contents(leo.folder)

    def create_while_there_is_room(*arguments):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        create(*arguments)

    monkeypatch.setattr(atomic, "create", create_while_there_is_room)
    status, _, err = leo.restore(path, "--yes")
    assert (status, "Free some space" in err, contents(leo.folder)) == (1, True, before)


@pytest.mark.parametrize("flags", [[], ["--keep-config"]])
@pytest.mark.slow
def test_a_restore_that_is_killed_at_any_step_is_done_whole_or_not_at_all(
    mia, leo, tmp_path, flags
):
    before, after = leo.holdings, mia.holdings
    after |= {"config": before["config"]} if flags else {}
    words = "-m", "tests.storage.restore_killer", mia.backup(), leo.folder, tmp_path / "cut", *flags
    subprocess.run([sys.executable, *words], cwd=ROOT, check=True, timeout=600)
    cuts = sorted((tmp_path / "cut").iterdir(), key=lambda path: int(path.name))
    found = [holdings(each / "state", each / "etc/config.toml") for each in cuts]
    undone = found.count(before)
    assert min(undone, len(found) - undone) > 10
    assert found == [before] * undone + [after] * (len(found) - undone)
    assert not list((tmp_path / "cut").rglob(".transaction*"))


def test_a_backup_needs_no_room_on_the_card(mia, leo):
    def no_room():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    words = [*PIMAZE, "backup", "-", *mia.flags]
    done = subprocess.run(words, capture_output=True, preexec_fn=no_room, check=True)
    subprocess.run([*PIMAZE, "restore", "-", "--yes", *leo.flags], input=done.stdout, check=True)
    assert leo.holdings == mia.holdings


def test_a_backup_says_what_it_leaves_out_and_overwrites_nothing(mia, leo):
    (mia.state / "levels/linked.maze").symlink_to(leo.state / "levels/Leo.maze")
    status, _, err = pimaze("backup", path := mia.folder / "a.zip", *mia.flags)
    assert (status, "levels/linked.maze is left out, because it is a link" in err) == (0, True)
    before = path.read_bytes()
    assert (pimaze("backup", path, *leo.flags).status, path.read_bytes()) == (2, before)


def test_a_restore_writes_through_no_link(mia, leo, tmp_path):
    (tmp_path / "app.py").write_text("mine")
    (leo.state / "levels/Mia.maze").symlink_to(tmp_path / "app.py")
    status, _, err = leo.restore(mia.backup(), "--yes")
    assert (status, "is a link" in err, (tmp_path / "app.py").read_text()) == (2, True, "mine")


def test_a_backup_of_too_much_is_still_one_that_can_be_restored(mia, leo):
    for number in range(backup.MAX_UNPACKED_BYTES // 2**23):
        with Path(mia.state, f"film-{number}").open("wb") as file:
            file.truncate(2**23)
    assert "too large" in pimaze("backup", path := mia.folder / "a.zip", *mia.flags).err
    assert (leo.restore(path, "--yes").status, leo.holdings) == (0, mia.holdings)
