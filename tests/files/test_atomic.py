import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from pimaze.files import atomic
from pimaze.files.atomic import write_atomically
from pimaze.files.paths import is_root

USER = (4321, 4322)
needs_root = pytest.mark.skipif(not is_root(), reason="needs root")


@pytest.fixture(params=[pytest.param("root", marks=needs_root), "user"])
def either_user(request, monkeypatch):
    """Root reaches the file another way."""
    monkeypatch.setattr(atomic, "is_root", lambda: request.param == "root")


@pytest.fixture
def their_folder(tmp_path):
    (tmp_path / "theirs").mkdir()
    os.chown(tmp_path / "theirs", *USER)
    return tmp_path / "theirs"


def owner(path):
    return path.stat().st_uid, path.stat().st_gid


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def test_it_makes_folders_and_keeps_the_mode(tmp_path, monkeypatch, either_user):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "a" / "b" / "file"
    write_atomically(path, b"old")
    path.chmod(0o640)
    write_atomically(path.relative_to(tmp_path), b"new")
    assert path.read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert list(path.parent.iterdir()) == [path]


def test_the_data_is_synced_before_the_rename_and_again_after_the_folder(
    tmp_path, monkeypatch, either_user
):
    path, synced = tmp_path / "file", []
    path.write_bytes(b"old")

    def note(descriptor):
        found = os.fstat(descriptor)
        synced.append(
            ("folder" if stat.S_ISDIR(found.st_mode) else found.st_size, path.read_text())
        )

    monkeypatch.setattr(os, "fsync", note)
    write_atomically(path, b"newer")
    assert synced == [(5, "old"), ("folder", "newer"), (5, "newer")]


def test_writers_of_one_file_leave_each_others_drafts_alone(tmp_path, either_user):
    contents = [bytes([writer]) * 1000 for writer in range(4)]
    with ThreadPoolExecutor(len(contents)) as writers:
        list(writers.map(partial(write_atomically, tmp_path / "file"), contents * 25))
    (only,) = tmp_path.iterdir()
    assert only.read_bytes() in contents


def test_the_draft_of_a_killed_writer_is_removed(tmp_path, either_user):
    (tmp_path / f".file.{os.getpid()}.tmp").write_bytes(b"ha")
    write_atomically(tmp_path / "file", b"new")
    assert [file.name for file in tmp_path.iterdir()] == ["file"]


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch, either_user):
    (path := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_ones_own_link_stays_a_link(tmp_path, either_user):
    (tmp_path / "dotfiles").mkdir()
    (tmp_path / "config").symlink_to(tmp_path / "dotfiles")
    (tmp_path / "link").symlink_to("config/../config/file")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "dotfiles" / "file").read_bytes() == b"new"


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path.name)])
def test_only_a_regular_file_is_replaced(tmp_path, either_user, make):
    make(tmp_path / "odd")
    with pytest.raises(OSError, match=r"regular file|symbolic links"):
        write_atomically(tmp_path / "odd", b"new")


def test_a_file_system_without_modes_or_owners_is_fine(tmp_path, monkeypatch, either_user):
    (path := tmp_path / "cmdline.txt").write_bytes(b"old")
    for call in ("fchmod", "fchown"):
        monkeypatch.setattr(os, call, failing(errno.EPERM))  # as vfat does
    write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


@needs_root
def test_what_root_creates_goes_to_the_folders_owner_whatever_the_umask(their_folder):
    path = their_folder / "levels" / "file"
    umask = os.umask(0o077)
    try:
        write_atomically(path, b"new")
    finally:
        os.umask(umask)
    assert owner(path) == owner(path.parent) == USER
    assert [stat.S_IMODE(made.stat().st_mode) for made in (path, path.parent)] == [0o644, 0o755]


@needs_root
def test_root_keeps_an_existing_files_owner(tmp_path):
    (path := tmp_path / "file").touch()
    os.chown(path, *USER)
    write_atomically(path, b"new")
    assert owner(path) == USER


@needs_root
@pytest.mark.parametrize(("target", "written"), [("file", "link"), (".", "link/file")])
def test_root_follows_no_link_of_another_user(tmp_path, their_folder, target, written):
    (tmp_path / "file").write_bytes(b"root's")
    (their_folder / "link").symlink_to(tmp_path / target)
    os.lchown(their_folder / "link", *USER)
    with pytest.raises(PermissionError, match="another user's link"):
        write_atomically(their_folder / written, b"new")
    assert (tmp_path / "file").read_bytes() == b"root's"
