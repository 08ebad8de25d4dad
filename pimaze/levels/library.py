"""Finding levels: the shipped packs, and the user's own folder."""

import logging
import os
import re
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pimaze.errors import InputError
from pimaze.files.lock import TIMEOUT, FolderLock
from pimaze.files.paths import FileStamp, file_stamp
from pimaze.files.text import name_key, quoted, read_bytes, read_text
from pimaze.levels.level import Level
from pimaze.levels.maze_format import SUFFIX, parse_maze

PACKS = Path(__file__).parent / "packs"
ORDER_FILE = ".order"  # file names, one a line; levels that it lacks follow, by file name
MAX_SLUG = 48  # characters: within a file name's 255 bytes in any script
MAX_NEAR_NAMES = 5

log = logging.getLogger(__name__)


def is_maze_file(path: Path) -> bool:
    return path.suffix.lower().removesuffix("~") == SUFFIX  # a backup is one too


def shipped_packs() -> dict[tuple[int, int], list[Path]]:
    """Each panel size's files, in playing order; the smallest panel first."""
    return {size: _shipped_files(size) for size in shipped_sizes()}


def shipped_sizes() -> list[tuple[int, int]]:
    sides = (folder.name.split("x") for folder in PACKS.glob("*x*") if folder.is_dir())
    return sorted((int(width), int(height)) for width, height in sides)


def shipped_levels(size: tuple[int, int]) -> list[Level]:
    return [_load_shipped(path) for path in _shipped_files(size)]


def _shipped_files(size: tuple[int, int]) -> list[Path]:
    return sorted((PACKS / f"{size[0]}x{size[1]}").glob(f"*{SUFFIX}"), key=str)


def slug(name: str) -> str:
    """The name's letters and digits, in any script, joined by hyphens: safe as a file name."""
    kept = " "
    for character in name_key(name):
        kind = unicodedata.category(character)[0]
        kept += character if kind in "LN" or (kind == "M" and kept[-1] != " ") else " "
    return "-".join(kept.split())[:MAX_SLUG].strip("-")


def _load_shipped(path: Path) -> Level:
    return parse_maze(path.read_text(encoding="utf-8"), str(path))


def find_shipped(name: str) -> Level | None:
    """The shipped level of this name or file name. Signs may be left out, but none added."""

    def words(text: str) -> str:
        return re.sub("[-_ ]", "-", name_key(text))

    paths = [path for pack in shipped_packs().values() for path in pack]
    wanted = words(name)
    unnumbered = re.sub(r"^\d\d\d?-", "", wanted)  # a file's number changes when its level moves
    for path in paths:  # by file name first, which reads one file only
        if path.stem.partition("-")[2] in (wanted, unnumbered):
            return _load_shipped(path)
    levels = map(_load_shipped, paths)
    return next((each for each in levels if wanted in (words(each.name), slug(each.name))), None)


def named(name: str, levels: Sequence[Level]) -> list[Level]:
    """The levels with this file name, else this very name, else this name in another case."""
    return (
        [level for level in levels if level.file == name]
        or [level for level in levels if level.name == name]
        or [level for level in levels if name_key(level.name) == name_key(name)]
    )


def near_names(name: str, levels: Sequence[Level], listing: str) -> str:
    """The cure for a name that no level has: those that are like it, or the command to list all."""
    import difflib

    names = {name_key(level.name): level.name for level in levels}
    wanted = slug(name), slug(name) + SUFFIX
    alike = [each.name for each in levels if slug(each.name) in wanted or each.file in wanted[1:]]
    close = [names[key] for key in difflib.get_close_matches(name_key(name), names)]
    near = list(dict.fromkeys([*alike, *close]))[:MAX_NEAR_NAMES]
    return f"Did you mean {' or '.join(map(quoted, near))}?" if near else f"See `{listing}`."


def only_one(found: Sequence[Level], name: str) -> Level | None:
    """The one level that a name has matched, if any. Raises InputError if it is ambiguous."""
    if len(found) > 1:
        files = " or ".join(quoted(level.file, 200) for level in found)
        raise InputError(f"several of your levels are named {quoted(name)}.", f"Give {files}.")
    return found[0] if found else None


def _natural(file: str) -> str:
    """What file names are sorted by, so that 2 comes before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), file.casefold())


class _File(NamedTuple):
    stamp: FileStamp
    level: Level | None = None  # None if it cannot be read


class OwnLevels:
    """The `.maze` files of a folder that may change at any moment, in playing order.

    A level is known by its file's name, which `pimaze.levels.adding` never gives to another.
    """

    def __init__(self, folder: Path, lock_timeout: float = TIMEOUT) -> None:
        self.levels: tuple[Level, ...] = ()
        self.folder, self.lock = folder, FolderLock(folder.parent, lock_timeout)
        self._files: dict[str, _File] = {}
        self._refreshing = threading.Lock()
        self.refresh()

    def refresh(self) -> None:
        """Read what has changed, and only that, so that a bad file is logged once."""
        self.lock.settle(wait=False)
        with self._refreshing:
            files = {}
            for name, stamp in self._stamps():
                known = self._files.get(name)
                files[name] = known if known and known.stamp == stamp else self._read(name, stamp)
            places = {name: place for place, name in enumerate(self.order())}
            ordered = sorted(files.items(), key=lambda item: places.get(item[0], len(places)))
            if ordered != list(self._files.items()):
                self._files = dict(ordered)
                self.levels = tuple(file.level for _, file in ordered if file.level)

    def by_file(self, file: object) -> Level | None:
        return next((level for level in self.levels if level.file == file), None)

    def by_name(self, name: str) -> Level:
        """The level that has this name or file name. Raises InputError."""
        if level := only_one(named(name, self.levels), name):
            return level
        cure = near_names(name, self.levels, "pimaze level list --own")
        raise InputError(f"none of your levels in {self.folder} is named {quoted(name)}.", cure)

    def order(self) -> list[str]:
        """The lines of the file that gives the playing order."""
        try:
            text = os.fsdecode(read_bytes(self.folder / ORDER_FILE))
        except InputError:  # there is none until a level is moved
            return []
        return list(dict.fromkeys(filter(None, re.split("\r?\n", text.lstrip("\ufeff")))))

    def _stamps(self) -> list[tuple[str, FileStamp]]:
        """The name and stamp of each file that may be a level, by name."""
        try:
            with os.scandir(self.folder) as scan:
                entries = sorted(scan, key=lambda entry: _natural(entry.name))
        except OSError:  # no folder until the first level is added
            return []
        # Hidden files are drafts, and those with a ~ are the bin. A pipe would block.
        shown = (each for each in entries if each.name[0] != "." and each.name[-1] != "~")
        return [
            (each.name, stamp) for each in shown if (stamp := file_stamp(each)) and each.is_file()
        ]

    def _read(self, name: str, stamp: FileStamp) -> _File:
        path = self.folder / name
        if not is_maze_file(path):
            log.warning("skipped %s: not a %s file. Use `pimaze level add` on it.", path, SUFFIX)
            return _File(stamp)
        try:
            level = parse_maze(read_text(path), str(path))
        except InputError as error:
            log.warning("skipped %s", error)
            return _File(stamp)
        return _File(stamp, replace(level, file=name))
