"""The operations on the user's own levels. None of them loses a level: it goes to the bin.

Each holds the state folder's lock, and acts on the folder as it is then. Each raises OSError if
the folder cannot be written, and InputError if the level is no longer the `revision` that is given.

The bin is the folder's `.maze~` files: `mia.maze` goes to `mia.maze~`, then to `mia~2.maze~`,
and so on.
"""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pimaze.errors import InputError
from pimaze.files import atomic
from pimaze.files.text import (
    MAX_FILE_BYTES,
    decode,
    is_blank,
    name_key,
    quoted,
    read_bytes,
    read_text,
)
from pimaze.levels.level import Level
from pimaze.levels.library import ORDER_FILE, OwnLevels, named, near_names, slug
from pimaze.levels.maze_format import (
    MAX_NAME,
    SUFFIX,
    format_maze,
    header_lines,
    level_name,
    parse_maze,
)

_IN_BIN = re.compile(
    rf"([^.].*?)(?:~(\d{{1,9}}))?({re.escape(SUFFIX)})~", re.IGNORECASE | re.DOTALL
)


class LevelGone(InputError):
    """No own level has that file, or none has it any more."""


class Saved(NamedTuple):
    """A level as it has been stored."""

    level: Level  # with its file; numbered, if its name was taken
    displaced: str = ""  # the file in the bin of the level that it replaced


class _Binned(NamedTuple):
    file: str
    origin: str  # the file that it came from
    number: int  # among those from that file


@contextlib.contextmanager
def changing(own: OwnLevels) -> Iterator[None]:
    """Hold the lock, with `own` as the folder is now. Operations within it count as one."""
    with own.lock.held():
        own.refresh()
        yield
        own.refresh()


def own_level(file: object, own: OwnLevels, revision: str | None = None) -> Level:
    """The level with this file name, which must still be at `revision` if that is given.

    The name is only compared, and never opened, so it may come from anybody.
    """
    if not (level := own.by_file(file)):
        raise LevelGone("That level is no longer there.")
    if revision not in (None, level.revision):
        raise InputError("Somebody else has just changed that level.", "Look at it again first.")
    return level


def add_level(level: Level, own: OwnLevels, header: Sequence[str] = ()) -> Saved:
    """Store a level in a new file. `header` has the lines of the file that it came from."""
    with changing(own):
        level = replace(level, name=_free_name(level.name, own))
        file = _free_file(own, slug(level.name) or "level")
        atomic.write_atomically(own.folder / file, _encoded(level, header))
        return Saved(replace(level, file=file))


def replace_level(
    file: str, revision: str, level: Level, own: OwnLevels, header: Sequence[str] | None = None
) -> Saved:
    """Store a level in place of that revision of that file, by default under its old header."""
    with changing(own):
        old = read_bytes(own.folder / own_level(file, own, revision).file)
        data = _encoded(level, header_lines(decode(old)) if header is None else header)
        displaced = ""
        if data != old:
            displaced = _copy_to_bin(file, old, own)
            atomic.write_atomically(own.folder / file, data)
        return Saved(replace(level, file=file), displaced)


def relabel_level(
    file: str, revision: str, own: OwnLevels, name: str | None = None, par: float | None = None
) -> Level:
    """Give a level a new name or par. Its file stays, and so do its identity and its place."""
    with changing(own):
        level = own_level(file, own, revision)
        if name is not None:
            level = replace(level, name=unused_name(name, own, file))
        level = replace(level, par=par or level.par)
        atomic.write_atomically(own.folder / file, _encoded(level, header_of(file, own)))
        return level


def typed_name(text: str) -> str:
    """The name that somebody has typed, as it will be stored. Raises InputError if it is blank."""
    if is_blank(text):
        raise InputError("A level needs a name.", "Type one.")
    return level_name(text)


def unused_name(text: str, own: OwnLevels, renamed: str = "") -> str:
    """The same, and InputError too if a level besides the file `renamed` has that name."""
    if _free_name(name := typed_name(text), own, renamed) != name:
        raise InputError(f"One of your levels is named {quoted(name)} already.", "Choose another.")
    return name


def move_level(file: str, place: int, own: OwnLevels) -> None:
    """Give a level that place in the pack, from 0. Levels in the bin keep their lines."""
    with changing(own):
        own_level(file, own)
        others = [level.file for level in own.levels if level.file != file]
        lines = [line for line in dict.fromkeys([*own.order(), *others]) if line != file]
        follower = others[max(place, 0) :][:1]
        lines.insert(lines.index(follower[0]) if follower else len(lines), file)
        atomic.write_atomically(own.folder / ORDER_FILE, os.fsencode("\n".join([*lines, ""])))


def remove_level(file: str, revision: str, own: OwnLevels) -> str:
    """Move that revision of a level to the bin, and return its file there."""
    with changing(own):
        own_level(file, own, revision)
        binned = _free_bin_file(file, own)
        _rename(file, binned, own)
        return binned


def restore_level(binned: str, own: OwnLevels) -> Saved:
    """Bring a file back from the bin. A later version of it goes there in its place.

    It is unchanged, unless another level has taken its name. Then it is numbered, as a new one is.
    """
    with changing(own):
        entry = next((each for each in _bin(own) if each.file == binned), None)
        if entry is None or (level := _read_binned(entry, own)) is None:
            raise InputError("That level is no longer in the bin.")
        file, displaced, later = entry.origin, "", own.by_file(entry.origin)
        if later and name_key(later.name) == name_key(level.name):
            displaced = _copy_to_bin(file, read_bytes(own.folder / file), own)
        elif os.path.lexists(own.folder / file):
            file = _free_file(own, Path(file).stem)
        level = replace(level, name=_free_name(level.name, own, file), file=file)
        text = read_text(own.folder / binned)
        if parse_maze(text, file).name == level.name:  # with no header, it is named after its file
            _rename(binned, file, own)
        else:
            atomic.write_atomically(own.folder / file, _encoded(level, header_lines(text)))
            atomic.remove(own.folder / binned)
        return Saved(level, displaced)


def removed_levels(own: OwnLevels) -> list[Level]:
    """The levels in the bin, each with its file there, the last to be removed first."""
    return [level for entry in _bin(own) if (level := _read_binned(entry, own))]


def find_removed(name: str, own: OwnLevels) -> Level:
    """The last level with this name to be removed, or the one in this file. Raises InputError."""
    levels = removed_levels(own)
    if found := named(name, levels):
        return found[0]
    cure = near_names(name, levels, "pimaze level list --removed")
    raise InputError(f"no removed level in {own.folder} is named {quoted(name)}.", cure)


def header_of(file: str, own: OwnLevels) -> list[str]:
    """The header of a level or, if that has been removed, of its last version in the bin."""
    binned = (entry.file for entry in _bin(own) if entry.origin == file)
    if found := file if own.by_file(file) else next(binned, None):
        return header_lines(read_text(own.folder / found))
    return []


def _encoded(level: Level, header: Sequence[str]) -> bytes:
    """The file's content, which is sure to be read again."""
    text = format_maze(level, header)
    if len(data := text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise InputError(f"{quoted(level.name)} has too long a header to be saved.", "Shorten it.")
    if header:
        parse_maze(text, level.name)
    return data


def _rename(source: str, target: str, own: OwnLevels) -> None:
    atomic.rename(own.folder / source, own.folder / target)
    atomic.sync_folder(own.folder)


def _bin(own: OwnLevels) -> list[_Binned]:
    """The bin's files, the last removed first.

    A Pi's clock may be wrong, so the versions of one level are ordered by their numbers.
    """
    times: dict[str, int] = {}
    entries = []
    for path in own.folder.glob("*~"):
        if (match := _IN_BIN.fullmatch(path.name)) and path.is_file():
            entries.append(entry := _Binned(path.name, match[1] + match[3], int(match[2] or 1)))
            with contextlib.suppress(FileNotFoundError):  # it has just been restored
                times[entry.origin] = max(times.get(entry.origin, 0), path.lstat().st_ctime_ns)
    return sorted(entries, key=lambda e: (times.get(e.origin, 0), e.origin, e.number), reverse=True)


def _read_binned(entry: _Binned, own: OwnLevels) -> Level | None:
    try:
        level = parse_maze(read_text(own.folder / entry.file), entry.origin)
    except InputError:  # an editor's copy of a file that was half written
        return None
    return replace(level, file=entry.file)


def _copy_to_bin(file: str, data: bytes, own: OwnLevels) -> str:
    binned = _free_bin_file(file, own)
    atomic.write_atomically(own.folder / binned, data)
    return binned


def _free_bin_file(file: str, own: OwnLevels) -> str:
    last = max((entry.number for entry in _bin(own) if entry.origin == file), default=0)
    stem, suffix = Path(file).stem, Path(file).suffix
    names = (f"{file}~" if n == 1 else f"{stem}~{n}{suffix}~" for n in count(last + 1))
    return next(name for name in names if not os.path.lexists(own.folder / name))


def _free_file(own: OwnLevels, stem: str) -> str:
    """A file name that no level has had, not even a broken one or one in the bin."""
    taken = {entry.origin for entry in _bin(own)}
    files = (f"{stem}{SUFFIX}" if n == 1 else f"{stem}-{n}{SUFFIX}" for n in count(1))
    return next(f for f in files if f not in taken and not os.path.lexists(own.folder / f))


def _free_name(wanted: str, own: OwnLevels, renamed: str = "") -> str:
    taken = {name_key(level.name) for level in own.levels if level.file != renamed}
    name, numbers = wanted, count(2)
    while name_key(name) in taken:
        number = f" {next(numbers)}"
        name = wanted[: MAX_NAME - len(number)].rstrip() + number
    return name
