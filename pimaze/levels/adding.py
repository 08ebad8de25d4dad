"""Changing the user's own folder of levels, without ever losing one that is there.

Each function raises OSError if the folder cannot be written.
"""

import os
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pimaze.errors import InputError
from pimaze.files.atomic import write_atomically
from pimaze.files.text import quoted
from pimaze.levels.level import Level
from pimaze.levels.library import ORDER_FILE, OwnLevels, slug
from pimaze.levels.maze_format import MAX_NAME, SUFFIX, format_maze, level_name


class Added(NamedTuple):
    level: Level  # numbered, if its name was taken
    path: Path
    backup: Path | None = None  # of the level that it replaced


def add_level(level: Level, own: OwnLevels, replacing: bool = False) -> Added:
    """Stores it in a new file or, if `replacing`, in that of the level of the same name."""
    own.refresh()
    namesakes = [
        other.file for other in own.levels if other.name.casefold() == level.name.casefold()
    ]
    if replacing and len(namesakes) > 1:
        raise InputError(
            f"several of your levels are named {quoted(level.name)}. Keep only one of "
            f"{' and '.join(quoted(file, 200) for file in namesakes)}, with `pimaze level remove`."
        )
    if replacing and namesakes:
        return replace_level(own.folder / namesakes[0], level, own)
    level = replace(level, name=_free_name(level.name, own))
    path = _free_path(own.folder, slug(level.name) or "level", SUFFIX)
    return Added(_write(path, level, own), path)


def replace_level(path: Path, level: Level, own: OwnLevels) -> Added:
    """Stores it in that file, whose old content is kept as a backup."""
    backup = _back_up(path)
    own.refresh()
    level = replace(level, name=_free_name(level.name, own, path))
    return Added(_write(path, level, own), path, backup)


def rename_level(path: Path, name: str, own: OwnLevels) -> Added:
    """The file keeps its own name, and so the level keeps its place in the pack."""
    return replace_level(path, replace(own.by_path()[path], name=level_name(name)), own)


def move_level(path: Path, place: int, own: OwnLevels) -> None:
    """Gives it that place in the pack, counted from 0. No level's file changes."""
    own.refresh()
    names = [level.file for level in own.levels if level.file != path.name]
    names.insert(min(max(place, 0), len(names)), path.name)
    write_atomically(own.folder / ORDER_FILE, os.fsencode("\n".join([*names, ""])))
    own.refresh()


def remove_level(path: Path, own: OwnLevels) -> Path:
    """Takes it out of play. Returns the backup, which can be added again."""
    backup = _back_up(path)
    path.unlink()
    own.refresh()
    return backup


def _write(path: Path, level: Level, own: OwnLevels) -> Level:
    write_atomically(path, format_maze(level).encode())
    own.refresh()
    return replace(level, file=path.name)


def _back_up(path: Path) -> Path:
    backup = _free_path(path.parent, path.stem, f"{SUFFIX}~")
    write_atomically(backup, path.read_bytes())
    return backup


def _free_name(wanted: str, own: OwnLevels, replaced: Path | None = None) -> str:
    taken = {level.name.casefold() for path, level in own.by_path().items() if path != replaced}
    name, numbers = wanted, count(2)
    while name.casefold() in taken:
        number = f" {next(numbers)}"
        name = wanted[: MAX_NAME - len(number)].rstrip() + number
    return name


def _free_path(folder: Path, stem: str, suffix: str) -> Path:
    """A broken level, or a dangling link, holds its file name too."""
    path, numbers = folder / f"{stem}{suffix}", count(2)
    while os.path.lexists(path):
        path = folder / f"{stem}-{next(numbers)}{suffix}"
    return path
