"""Putting a backup back: all of it or none, and so that it can be undone."""

import contextlib
import errno
import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from itertools import chain, count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple, TypeVar

from hardware.sensor.calibration import Offsets
from pimaze.config import MAX_CONFIG_BYTES, parse_config
from pimaze.config.edit import updated_config
from pimaze.errors import ConfigError, InputError, PimazeError
from pimaze.family import Family
from pimaze.files import atomic, transaction
from pimaze.files.text import decode, quoted, read_bytes, read_text
from pimaze.storage import formats
from pimaze.storage.backup import (
    COMMENT,
    FORMAT,
    LEVELS,
    MAX_FILES,
    MAX_UNPACKED_BYTES,
    SIMULATOR,
    UNDO,
    Folders,
    member_name,
    select_files,
    zipped,
)
from pimaze.storage.folder import CALIBRATION, PROGRESS, StateFolder
from pimaze.storage.formats import NewerFormatError, format_family, parse_family
from pimaze.storage.stored_file import MAX_BYTES, SET_ASIDE, SPARE

Entry = TypeVar("Entry")

MAX_ZIP_BYTES = MAX_UNPACKED_BYTES + 16 * 2**20  # with room for the zip's own records
# All that a restore writes or deletes within a state folder. No program and no config is among it.
_RESTORED = re.compile(
    r"calibration\.json(\.bak)?|(sim/)?(progress\.json|ghosts/[a-z0-9-]{1,120}\.ghost)(\.bak)?"
    r"|levels/(\.order|[^./][^/]*\.(?i:maze)~?)"
)
_IN_PLAY = re.compile(r"levels/[^./][^/]*\.(?i:maze)")
_NEWER = "a newer pimaze made this backup.", "Upgrade pimaze first."


class Inventory(NamedTuple):
    """A summary of a state folder or a backup, for the question that asks to confirm a restore."""

    players: str
    levels: str
    has_calibration: bool


class Archive:
    """A backup that has been checked from end to end. Raises InputError with the cause."""

    def __init__(self, data: bytes, is_undo: bool = False) -> None:
        """Check the zip. An undo may hold a config with a mistake, since that was there before."""
        self._zip, entries = _opened(data)
        self._state = _below("state/", entries)
        settings = {name: self._read(each) for name, each in _below("config/", entries).items()}
        self.config, self.ledmap = _config_and_ledmap(settings)
        if is_undo and settings and self.config is None:
            self.config = decode(next(iter(settings.values())))
        restored = [name for name in self._state if _RESTORED.fullmatch(name)]
        is_only_config = self.config and len(entries) == len(settings)  # nobody had played yet
        if not (restored or is_only_config or self._zip.comment == COMMENT % FORMAT):
            cure = "Choose one that the page or `pimaze backup` made."
            raise InputError("this zip is not a backup of pimaze.", cure)
        for entry in self._state.values():
            self._read(entry)
        # What stays in the zip, each with the reason
        self.left_out = [
            f"{name} (not a file of the toy's)"
            for name in self._state
            if name not in restored and not name.endswith(SET_ASIDE)
        ]
        if self.config is None:
            self.left_out += [f"{name} (the config has a mistake)" for name in settings]
        self.families: dict[str, Family] = {}  # by the folder within the state folder
        self.files: dict[str, Callable[[], bytes]] = {}  # by the path within the state folder
        for name in dict.fromkeys(name.removesuffix(SPARE) for name in restored):
            self._take(name)
        self.inventory = _inventory(self.families, list(self.files))

    def changes_config(self, path: Path) -> bool:
        """Whether it has a config, and that or its LED map differs from the one in this file."""
        if self.config is None:
            return False
        try:
            ledmap = parse_config(text := read_text(path), path).display.ledmap
            return text != self.config or self.ledmap not in (None, ledmap and read_bytes(ledmap))
        except PimazeError:
            return True

    def _take(self, name: str) -> None:
        """Add a file to those to restore. If it is damaged, its spare copy is taken instead."""
        if name.startswith(f"{LEVELS}/"):
            self.files[name] = partial(self._read, self._state[name])
            return
        is_progress = name.endswith(PROGRESS)
        parse: Callable[[bytes], Any] = formats.parse_ghost
        if is_progress or name == CALIBRATION:
            parse = parse_family if is_progress else formats.parse_offsets
        for entry in filter(None, map(self._state.get, (name, name + SPARE))):
            try:
                content = parse(self._read(entry))
            except NewerFormatError:
                raise InputError(*_NEWER) from None
            except ValueError:
                continue
            if is_progress:
                self.families[name.removesuffix(PROGRESS)] = content
            else:
                self.files[name] = partial(self._read, entry)
            return
        if is_progress:
            raise _damaged(f"{name} in it cannot be read")
        self.left_out.append(f"{name} (damaged)")  # a family can do without it

    def _read(self, entry: zipfile.ZipInfo) -> bytes:
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)  # reading to the end checks the CRC
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise _damaged(f"{quoted(entry.filename)} in it cannot be read") from None


def inventory_of(folders: Folders) -> Inventory:
    """What a restore would replace. Raises OSError."""
    names = list(_restorable(folders))
    within = [folder for folder in ("", f"{SIMULATOR}/") if folder + PROGRESS in names]
    families = {folder: StateFolder(folders.state / folder).read_family() for folder in within}
    return _inventory(families, names)


def restore(archive: Archive, folders: Folders, config: Path | None = None) -> Path:
    """Make the folders hold what the archive does, and so too the file `config`, if it is given.

    Returns a backup of what was there. Raises OSError or InputError, with nothing changed.
    """
    roots = {folders.state, folders.levels.parent}
    if f"{SIMULATOR}/" in archive.families or (folders.state / SIMULATOR).is_dir():
        roots.add(folders.state / SIMULATOR)
    with contextlib.ExitStack() as stack:
        for folder in map(StateFolder, sorted(roots)):
            stack.enter_context(folder.lock.held())
            # This refuses a newer version's files, and sets damaged ones aside.
            folder.family.load()
            folder.offsets.load()
        changes = dict(_changes(archive, folders))
        undo = _keep_undo(folders, changes)
        by_root: dict[Path, dict[str, Callable[[], bytes] | None]] = {folders.state: {}}
        for name, content in changes.items():
            root, within = _place(name, folders)
            by_root.setdefault(root, {})[within] = content
        try:
            transaction.commit(by_root, _new_config(archive, config) if config else None)
        except OSError as error:
            if error.errno == errno.ENOSPC and not any(map(transaction.is_unfinished, by_root)):
                atomic.remove(undo)  # nothing was replaced, and the room is needed
            raise
    return undo


def undo_backups(state_dir: Path) -> list[Path]:
    """The backups of what each restore replaced, the latest first."""
    found = (state_dir / UNDO).glob("[0-9]*-*.zip")
    return sorted(found, key=lambda path: path.name, reverse=True)


def _changes(
    archive: Archive, folders: Folders
) -> Iterator[tuple[str, Callable[[], bytes] | None]]:
    """Each file's path within the state folder, and its new content or None."""
    present, wanted = _restorable(folders), dict(archive.files)
    had_progress = {name.partition(PROGRESS)[0] for name in present if PROGRESS in name}
    for folder in {"", *had_progress, *archive.families}:
        # Even an empty family is written, or a toy that is running would keep the one it has.
        family = archive.families.get(folder, Family()).restored()
        wanted[folder + PROGRESS] = wanted[folder + PROGRESS + SPARE] = partial(
            format_family, family
        )
    if CALIBRATION in wanted:
        wanted[CALIBRATION + SPARE] = wanted[CALIBRATION]
    else:  # the sensor is still the same, so its calibration stays
        present = {name: path for name, path in present.items() if CALIBRATION not in name}
    unchanged = {
        name
        for name in present.keys() & wanted.keys()
        if present[name].read_bytes() == wanted[name]()
    }
    for name, path in present.items():
        if name not in wanted and name.removesuffix(SPARE) not in unchanged:
            yield str(PurePosixPath(name).with_name(path.name)), None
    yield from ((name, content) for name, content in wanted.items() if name not in unchanged)


def _config_and_ledmap(files: Mapping[str, bytes]) -> tuple[str | None, bytes | None]:
    """The text of the one file that is a config and would not stop the toy, and its LED map."""
    for name, data in files.items():
        if len(data) <= MAX_CONFIG_BYTES:
            with contextlib.suppress(ConfigError):
                ledmap = parse_config(text := decode(data), Path(name)).display.ledmap
                return text, files.get(ledmap.name) if ledmap else None
    return None, None


def _new_config(archive: Archive, path: Path) -> tuple[Path, bytes]:
    """The config's file and content. Its LED map is saved beside it now, and replaces no other."""
    text = archive.config or ""
    if (ledmap := archive.ledmap) is not None and (
        wanted := parse_config(text, path).display.ledmap
    ):
        numbered = (path.with_name(f"ledmap-{number}.json") for number in count(2))
        for place in chain(
            [wanted] if wanted.parent == path.parent and wanted.suffix == ".json" else [], numbered
        ):
            if place != path and not os.path.lexists(place):
                atomic.write_atomically(place, ledmap)
            if place.is_file() and place.read_bytes() == ledmap:
                break
        if place != wanted:
            text = updated_config(text, {"display": {"ledmap": place.name}})
    return Path(os.path.realpath(path)), text.encode()


def _keep_undo(folders: Folders, changes: Collection[str]) -> Path:
    """Back up the present files for an undo. Refuse if it would miss one that is to be replaced."""
    backup = zipped(folders)
    for name in changes:
        path = Path(*_place(name, folders))
        if os.path.lexists(path) and member_name(f"state/{name}") not in backup.members:
            raise InputError(
                f"{path} is a link, a folder or too large, so it could not be brought back.",
                "Move it away first.",
            )
    buffer = io.BytesIO(backup.data)
    if CALIBRATION in changes and f"state/{CALIBRATION}" not in backup.members:
        with zipfile.ZipFile(buffer, "a") as archive:  # or the undo would leave the new one
            archive.writestr(f"state/{CALIBRATION}", formats.format_offsets(Offsets()))
    taken = {path.name.partition("-")[0] for path in undo_backups(folders.state)}
    number = max((int(each) for each in taken if each.isdecimal()), default=0) + 1
    path = folders.state / UNDO / f"{number:04}-{date.today()}.zip"
    atomic.write_atomically(path, buffer.getvalue())
    return path


def _restorable(folders: Folders) -> dict[str, Path]:
    """The files that are there now and of a kind that a restore replaces."""
    state = _below("state/", select_files(folders)[0])
    return {name: path for name, path in state.items() if _RESTORED.fullmatch(name)}


def _place(name: str, folders: Folders) -> tuple[Path, str]:
    """The folder whose lock guards a file, and the file's path within that."""
    first, _, rest = name.partition("/")
    if first == LEVELS:
        return folders.levels.parent, f"{folders.levels.name}/{rest}"
    return (folders.state / SIMULATOR, rest) if first == SIMULATOR else (folders.state, name)


def _inventory(families: Mapping[str, Family], names: Sequence[str]) -> Inventory:
    def counted(number: int, noun: str) -> str:
        return f"{number} {noun}{'' if number == 1 else 's'}"

    players = [
        f"{player.name} ({counted(len(player.records), 'record')}{', simulator' * bool(folder)})"
        for folder, family in sorted(families.items())
        for player in family.players
    ]
    levels = counted(sum(bool(_IN_PLAY.fullmatch(name)) for name in names), "level")
    return Inventory(", ".join(players) or "nobody", levels, CALIBRATION in names)


def _below(folder: str, entries: Mapping[str, Entry]) -> dict[str, Entry]:
    return {name[len(folder) :]: each for name, each in entries.items() if name.startswith(folder)}


def _opened(data: bytes) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """The zip and its files by name, judged by its directory alone: nothing is unpacked yet."""
    if not data.startswith(b"PK"):
        raise InputError("this is not a zip file.", "Choose a backup, whose name ends in .zip.")
    # Each entry of the directory begins so. They are counted first, since each costs memory.
    if data.count(b"PK\x01\x02") > 2 * MAX_FILES:
        raise _too_large(f"more than {MAX_FILES:,} files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _damaged("its end is missing or cannot be read") from None
    if (found := re.fullmatch(COMMENT.replace(b"%d", rb"(\d+)"), archive.comment)) and (
        int(found[1]) > FORMAT
    ):
        raise InputError(*_NEWER)
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        _check_entry(entry)
        name = entry.filename.replace("\\", "/")
        if name in entries:
            raise _damaged(f"{quoted(name)} is in it twice")
        if not (name.endswith(("/", ".DS_Store")) or name.startswith("__MACOSX/")):
            entries[name] = entry
    if sum(entry.file_size for entry in entries.values()) > MAX_UNPACKED_BYTES:
        raise _too_large(f"more than {MAX_UNPACKED_BYTES >> 20} MB")
    # Safari unpacks a download, and packing that again puts one more folder round it.
    tops = {name.partition("/")[0] for name in entries}
    if len(tops) == 1 and tops.isdisjoint(("state", "config")):
        entries = _below(f"{tops.pop()}/", entries)
    return archive, entries


def _check_entry(entry: zipfile.ZipInfo) -> None:
    path = PureWindowsPath(entry.filename)  # it knows drives, and both kinds of slash
    if path.anchor or ".." in path.parts or stat.S_ISLNK(entry.external_attr >> 16):
        raise InputError(
            f"{quoted(entry.filename)} in this zip leads outside the toy's folder, so it is no "
            "backup of pimaze.",
            "Choose another.",
        )
    if entry.file_size > MAX_BYTES:
        raise _too_large(f"a file of more than {MAX_BYTES >> 20} MB")
    is_encrypted = entry.flag_bits & 1
    if is_encrypted or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            "this zip has a password or an unusual compression.",
            "Choose the backup as it was made.",
        )


def _damaged(cause: str) -> InputError:
    return InputError(f"this backup is damaged: {cause}.", "Copy it again, or choose another.")


def _too_large(what: str) -> InputError:
    return InputError(
        f"this zip is too large when unpacked: it has {what}.", "Is it the right file?"
    )
