"""The `pimaze level` commands that play nothing: list, show, generate, remove and restore.

Only a picture needs numpy, which takes a Pi Zero seconds to load, so that is imported late.
"""

import json
import logging
import os
import random
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pimaze.cli.common import command_line, disk_faults_explained, file_error, own_folder
from pimaze.errors import InputError, Location
from pimaze.files.text import printable
from pimaze.importing.loading import load_level
from pimaze.levels.adding import changing, find_removed, remove_level, removed_levels, restore_level
from pimaze.levels.generate import generate
from pimaze.levels.level import Level
from pimaze.levels.library import OwnLevels, shipped_levels, shipped_packs
from pimaze.levels.maze_format import format_maze

if TYPE_CHECKING:
    from hardware.protocols import Frame

log = logging.getLogger(__name__)

BRIGHTNESS = 0.15  # the default: the picture is exposed to match, so any would look alike
AMPLE_MILLIAMPS = 100  # an LED: more than any draws, so that no cap dims the picture
LARGE_PICTURE = 2048  # pixels a side, which the largest levels are shrunk to
MAX_SEED = 1_000_000  # of a new one, which goes in the level's name


def list_levels(arguments: Namespace) -> None:
    is_own = arguments.own or arguments.removed
    entries = _own_entries(arguments) if is_own else _shipped_entries()
    if arguments.json:
        print(json.dumps(entries, indent=2))
    elif entries:
        size = "size" if is_own else "panel"
        print(f"{size:<8}{'mode':<11}{'par':>7}  name")
        for entry in entries:
            par = f"{entry['par']:.1f} s" if entry["par"] else "-"
            file = f"  ({entry['file']})" if is_own else ""
            print(printable(f"{entry[size]:<8}{entry['mode']:<11}{par:>7}  {entry['name']}{file}"))


def show(arguments: Namespace) -> None:
    level = load_level(arguments.level, own_folder(arguments))
    if arguments.png:
        _save_picture(level, arguments.png, arguments.level)
        return
    par = f", par {level.par:g} s" if level.par else ""
    print(f"{level.name}: {level.mode}, {level.width}x{level.height}{par}")
    if level.idea:
        print(level.idea)
    columns = shutil.get_terminal_size().columns
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and level.width <= columns:
        from pimaze.sim.picture import terminal_text

        print(terminal_text(_frame(level), BRIGHTNESS, 2 if 2 * level.width <= columns else 1))
    else:
        print(*level.rows, sep="\n")


def print_generated(arguments: Namespace) -> None:
    if arguments.stage < 0:
        raise InputError(f"--stage is {arguments.stage}.", "Give 0 or more.")
    seed = random.randrange(MAX_SEED) if arguments.seed is None else arguments.seed
    print(format_maze(generate(arguments.size, seed, arguments.stage)), end="")


def remove(arguments: Namespace) -> None:
    own = OwnLevels(own_folder(arguments))
    own.by_name(arguments.name)  # so that a refusal makes no folder and needs no rights
    with disk_faults_explained(own.folder.parent), changing(own):
        level = own.by_name(arguments.name)
        binned = remove_level(level.file, level.revision, own)
    undo = command_line(arguments, "level", "restore", binned)
    print(printable(f"Removed {level.name}. To get it back, run: {undo}"))


def restore(arguments: Namespace) -> None:
    own = OwnLevels(own_folder(arguments))
    bring_back(find_removed(arguments.name, own).file, own)


def bring_back(binned: str, own: OwnLevels) -> None:
    """Restore the level that is in the bin under this file name, and say what came of it."""
    with disk_faults_explained(own.folder.parent):
        level, displaced = restore_level(binned, own)
    if displaced:
        log.info("Its later version is now in the bin, as %s.", displaced)
    print(printable(f"Restored {level.name} as {own.folder / level.file}."))


def _shipped_entries() -> list[dict[str, Any]]:
    return [
        _entry(level, f"{width}x{height}")
        for width, height in shipped_packs()
        for level in shipped_levels((width, height))
    ]


def _own_entries(arguments: Namespace) -> list[dict[str, Any]]:
    own, removed = OwnLevels(own_folder(arguments)), arguments.removed
    levels = removed_levels(own) if removed else own.levels
    if removed and not levels:
        log.info("The bin in %s is empty.", own.folder)
    elif not levels:
        log.info("No levels in %s yet. Add one with `pimaze level add FILE`.", own.folder)
    return [_entry(level, None) for level in levels]


def _entry(level: Level, panel: str | None) -> dict[str, Any]:
    return {
        "name": level.name,
        "mode": level.mode,
        "panel": panel,
        "size": f"{level.width}x{level.height}",
        "par": level.par,
        "bonus": level.bonus,
        "file": level.file or None,
    }


def _frame(level: Level) -> "Frame":
    """The whole level at its start, as a panel of its size would show it."""
    from hardware.leds.dimmer import Dimmer
    from pimaze.maze.picture.scene import Scene
    from pimaze.maze.rules.game import Game

    light = Scene(Game(level), (level.width, level.height)).draw()
    leds = level.width * level.height
    return Dimmer(leds, BRIGHTNESS, AMPLE_MILLIAMPS * leds).frame(light)


def _save_picture(level: Level, path: Path, source: str) -> None:
    from pimaze.sim.picture import save_png

    side = max(level.width, level.height)
    pitch = LARGE_PICTURE // side if side > LARGE_PICTURE // 8 else None
    try:
        if path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(
                "the picture would replace the maze.", "Choose another name.", Location(str(path))
            )
        save_png(path, _frame(level), BRIGHTNESS, pitch)
    except ImportError as error:
        raise InputError("--png needs Pillow.", "Run `pip install Pillow`.") from error
    except OSError as error:
        raise file_error(path, error, "Check the path and its rights.") from error
