"""Putting a level in the user's own folder, without ever losing one that is there."""

import os
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pimaze.files.atomic import write_atomically
from pimaze.levels.level import Level
from pimaze.levels.library import OwnLevels, slug
from pimaze.levels.maze_format import MAX_NAME, SUFFIX, format_maze


class Added(NamedTuple):
    level: Level  # numbered, if its name was taken
    path: Path
    backup: Path | None = None  # of the level that it replaced


def add_level(level: Level, own: OwnLevels, replacing: bool = False) -> Added:
    """Raises OSError. The toy finds its place in a pack by name, so no two levels share one."""
    own.refresh()
    by_name = {other.name.casefold(): path for path, other in own.by_path().items()}
    if replacing and (path := by_name.get(level.name.casefold())):
        backup = _free_path(own.folder, path.stem, f"{SUFFIX}~")
        write_atomically(backup, path.read_bytes())
        write_atomically(path, format_maze(level).encode())
        return Added(level, path, backup)

    name, numbers = level.name, count(2)
    while level.name.casefold() in by_name:
        number = f" {next(numbers)}"
        level = replace(level, name=name[: MAX_NAME - len(number)].rstrip() + number)
    path = _free_path(own.folder, slug(level.name) or "level", SUFFIX)
    write_atomically(path, format_maze(level).encode())
    return Added(level, path)


def _free_path(folder: Path, stem: str, suffix: str) -> Path:
    """A broken level, or a dangling link, holds its file name too."""
    path, numbers = folder / f"{stem}{suffix}", count(2)
    while os.path.lexists(path):
        path = folder / f"{stem}-{next(numbers)}{suffix}"
    return path
