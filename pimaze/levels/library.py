"""Finding levels: the shipped packs, the user's own folder, and files."""

import logging
import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pimaze.errors import InputError, did_you_mean
from pimaze.files.text import quoted, read_bytes, read_text
from pimaze.files.watch import FolderWatch
from pimaze.levels.level import Level
from pimaze.levels.maze_format import SUFFIX, parse_maze

PACKS = Path(__file__).parent / "packs"
ORDER_FILE = ".order"  # file names, one a line; levels that it lacks follow, by file name
MAX_SLUG = 48  # characters: within a file name's 255 bytes in any script

log = logging.getLogger(__name__)


def load_level(name_or_path: str, own_folder: Path | None = None) -> Level:
    """The level in that file, else the shipped level of that name or file name, else an own one."""
    if os.path.exists(name_or_path) and not os.path.isdir(name_or_path):  # noqa: PTH110, PTH112
        return load_file(Path(name_or_path))
    if os.sep in name_or_path:
        return load_file(Path(name_or_path))  # says why it cannot be read
    if shipped := find_shipped(name_or_path):
        return shipped
    own = OwnLevels(own_folder).levels if own_folder else ()
    if found := _find_own(name_or_path, own):
        return found
    levels = [*own, *(level for size in shipped_packs() for level in shipped_levels(size))]
    cure = _suggestion(name_or_path, levels, "pimaze level list")
    raise InputError(f"no file and no level is named {quoted(name_or_path, 200)}. {cure}")


def load_file(path: Path) -> Level:
    """A `.maze` file as it is; any other is imported, and what was guessed is logged."""
    if is_maze_file(path):
        return parse_maze(read_text(path), str(path))
    from pimaze.levels.importing import import_file

    return import_file(path)


def is_maze_file(path: Path) -> bool:
    return path.suffix.lower().removesuffix("~") == SUFFIX  # a backup is one too


def shipped_packs() -> dict[tuple[int, int], list[Path]]:
    """Each panel size's files, in playing order; the smallest panel first."""
    packs: dict[tuple[int, int], list[Path]] = {}
    for path in sorted(PACKS.glob(f"*x*/*{SUFFIX}")):
        width, height = map(int, path.parent.name.split("x"))
        packs.setdefault((width, height), []).append(path)
    return dict(sorted(packs.items()))


def shipped_levels(size: tuple[int, int]) -> list[Level]:
    return [_load_shipped(path) for path in shipped_packs().get(size, [])]


def slug(name: str) -> str:
    """The name's letters and digits, in any script, joined by hyphens: safe as a file name."""
    folded = unicodedata.normalize("NFC", name).casefold()
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in folded)
    return "-".join(kept.split())[:MAX_SLUG].strip("-")


def _load_shipped(path: Path) -> Level:
    return parse_maze(path.read_text(encoding="utf-8"), str(path))


def find_shipped(name: str) -> Level | None:
    paths = [path for pack in shipped_packs().values() for path in pack]
    wanted = slug(name)
    unnumbered = re.sub(r"^\d\d\d?-", "", wanted)  # a file's number changes when its level moves
    for path in paths:  # by file name first, which reads one file only
        if path.stem.partition("-")[2] in (wanted, unnumbered):
            return _load_shipped(path)
    return next((level for level in map(_load_shipped, paths) if slug(level.name) == wanted), None)


def _find_own(name: str, levels: Sequence[Level]) -> Level | None:
    """The closest kind of match counts: the file, the name as written, then either one loosely."""
    wanted = slug(name) or None  # a name with no letters or digits matches only as written
    found = (
        [level for level in levels if level.file == name]
        or [level for level in levels if level.name.casefold() == name.casefold()]
        or [level for level in levels if wanted in (slug(level.name), slug(Path(level.file).stem))]
    )
    if len(found) > 1:
        files = " or ".join(quoted(level.file, 200) for level in found)
        raise InputError(f"several of your levels are named {quoted(name)}. Give {files}.")
    return found[0] if found else None


def _suggestion(name: str, levels: Sequence[Level], listing: str) -> str:
    close = did_you_mean(name, [level.name for level in levels])
    return f"Did you mean {quoted(close)}?" if close else f"See `{listing}`."


class OwnLevels:
    """The `.maze` files of a folder that may change at any moment, in playing order."""

    def __init__(self, folder: Path) -> None:
        self.levels: tuple[Level, ...] = ()
        self.folder = folder
        self._seen: dict[Path, tuple[object, Level | None]] = {}
        self._watch, self._has_links = FolderWatch(folder), False
        self.refresh()

    def refresh(self) -> None:
        """Reads only what changed, so a bad file is logged once."""
        if not (self._watch.may_have_changed() or self._has_links):
            return
        seen = {}
        for path, stamp in self._stamps():
            known = self._seen.get(path)
            seen[path] = known if known and known[0] == stamp else (stamp, self._read(path))
        seen = {path: seen[path] for path in self._in_order(list(seen))}
        if list(seen.items()) != list(self._seen.items()):
            self._seen = seen
            self.levels = tuple(level for _, level in seen.values() if level)

    def by_path(self) -> dict[Path, Level]:
        return {path: level for path, (_, level) in self._seen.items() if level}

    def path_of(self, name: str) -> Path:
        """The file of the level that has this name or file name."""
        if level := _find_own(name, self.levels):
            return self.folder / level.file
        cure = _suggestion(name, self.levels, "pimaze level list --own")
        raise InputError(f"none of your levels in {self.folder} is named {quoted(name)}. {cure}")

    def _in_order(self, paths: list[Path]) -> list[Path]:
        try:
            listed = os.fsdecode(read_bytes(self.folder / ORDER_FILE)).splitlines()
        except InputError:  # there is none until a level is moved
            return paths
        places = {name: place for place, name in enumerate(listed)}
        return sorted(paths, key=lambda path: places.get(path.name, len(listed)))

    def _stamps(self) -> list[tuple[Path, object]]:
        try:
            paths = sorted(self.folder.iterdir(), key=lambda path: path.name.casefold())
        except OSError:  # no folder until the first level is added
            return []
        self._has_links = any(map(os.path.islink, paths))  # their targets change unannounced
        stamps: list[tuple[Path, object]] = []
        for path in paths:
            try:
                # Hidden files and backups are an editor's; reading a pipe would block.
                if not path.name.startswith(".") and not path.name.endswith("~") and path.is_file():
                    status = path.stat()
                    stamps.append((path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size)))
            except OSError:  # removed meanwhile
                continue
        return stamps

    @staticmethod
    def _read(path: Path) -> Level | None:
        if not is_maze_file(path):
            log.warning("skipped %s: not a %s file. Use `pimaze level add` on it.", path, SUFFIX)
            return None
        try:
            return replace(load_file(path), file=path.name)
        except InputError as error:
            log.warning("skipped %s", error)
            return None
