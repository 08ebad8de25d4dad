"""`pimaze level add`: check a level and put it in the toy's own pack."""

import argparse
import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from pimaze.cli import level_import, options
from pimaze.cli.level_check import add_time_limit
from pimaze.errors import Exit, PimazeError
from pimaze.files import paths
from pimaze.files.text import printable

if TYPE_CHECKING:
    from pimaze.levels.level import Level
    from pimaze.levels.library import OwnLevels

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    level_import.add_arguments(parser)
    add = parser.add_argument
    add("--name", help="in place of the name in the file")
    add("--replace", action="store_true", help="take the place of your level of the same name")
    add("--unproven", action="store_true", help="add it even if no win is found in time")
    add_time_limit(parser)
    options.add_state_dir(parser)


def run(arguments: argparse.Namespace) -> int:
    from pimaze.levels.library import OwnLevels
    from pimaze.levels.maze_format import level_name

    level = level_import.imported(arguments)
    if arguments.name is not None:
        level = replace(level, name=level_name(arguments.name))
    state_dir = paths.device_state(arguments.state_dir)
    own = OwnLevels(paths.own_levels(state_dir))
    twins = [(path, other) for path, other in own.by_path().items() if other.rows == level.rows]
    if twins and not arguments.replace:
        path, twin = twins[0]
        print(printable(f"{level.name} is there already, as {twin.name} in {path}."))
    else:
        _store(_checked(level, arguments), own, arguments.replace)
    if (
        not arguments.state_dir
        and state_dir != paths.SERVICE_STATE
        and paths.SERVICE_STATE.is_dir()
    ):
        log.warning("The service keeps its own levels. To add it there, run this with sudo.")
    return Exit.OK


def _checked(level: "Level", arguments: argparse.Namespace) -> "Level":
    """With the autopilot's time as par, unless its writer has set one."""
    from pimaze.autopilot.check import Verdict
    from pimaze.autopilot.meter import check_aloud

    check = check_aloud(level, arguments.time_limit)
    if check.verdict is Verdict.UNREACHABLE:
        raise PimazeError(f"{arguments.file}: not added: {check.summary}")
    if check.verdict is Verdict.NO_WIN_FOUND and not arguments.unproven:
        raise PimazeError(
            f"{arguments.file}: not added: {check.summary}\n"
            "If you have won it yourself, add it with --unproven."
        )
    if level.par and check.par and level.par != check.par:
        log.info("Kept the file's par of %g s; the autopilot took %g s.", level.par, check.par)
    return replace(level, par=level.par or check.par)


def _store(level: "Level", own: "OwnLevels", replacing: bool) -> None:
    from pimaze.levels.adding import add_level
    from pimaze.levels.library import find_shipped

    try:
        added = add_level(level, own, replacing)
    except OSError as error:
        raise PimazeError(
            f"cannot write in {own.folder}: {error.strerror}. "
            "Check the disk and the folder's rights, or choose another --state-dir."
        ) from error
    if added.level.name != level.name:
        log.info("You have a level named %s already; --replace takes its place.", level.name)
    if find_shipped(added.level.name):
        log.info("A shipped level has that name too. To play yours, give %s.", added.path.name)
    if added.backup:
        log.info("The level that it replaces is kept as %s.", added.backup.name)
    par = f"par {level.par:g} s" if level.par else "no par"
    print(printable(f"Added {added.level.name} ({level.mode}, {par}) as {added.path}."))
