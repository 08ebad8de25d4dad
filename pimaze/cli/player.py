"""What the `pimaze player` commands and `pimaze scores` share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pimaze.cli import options
from pimaze.errors import Exit, InputError, PimazeError
from pimaze.files import paths
from pimaze.files.text import printable

if TYPE_CHECKING:
    from pimaze.toy.family import Family


def add_folder(parser: argparse.ArgumentParser) -> None:
    options.add_state_dir(parser)
    parser.add_argument("--sim", action="store_true", help="the simulator's, not the toy's")


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the player's name")
    add_folder(parser)


def add_name_and_consent(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    parser.add_argument("--yes", action="store_true", help="do not ask")


def state_dir(arguments: argparse.Namespace) -> Path:
    return (paths.simulator_state if arguments.sim else paths.device_state)(arguments.state_dir)


def read_family(arguments: argparse.Namespace) -> "Family":
    """Changes nothing on the disk: the toy may be running."""
    from pimaze.storage.folder import StateFolder
    from pimaze.toy.family import Family

    folder = StateFolder(state_dir(arguments))
    try:
        return folder.family.load(repair=False) or Family()
    except OSError as error:
        raise PimazeError(folder.explain(error)) from error


def change_family(
    arguments: argparse.Namespace, change: Callable[["Family"], "Family"], done: str
) -> int:
    """A toy that is running takes the change up within a few seconds."""
    from pimaze.storage.folder import StateFolder

    folder, before = StateFolder(state_dir(arguments)), read_family(arguments)
    try:
        after = change(before)
    except ValueError as error:
        raise InputError(f"{error}.") from error
    if not getattr(arguments, "yes", True):
        _ask_consent(before, arguments.name)
    try:
        folder.save_family(before, after, {})
    except OSError as error:
        raise PimazeError(folder.explain(error)) from error
    print(printable(done))
    return Exit.OK


def _ask_consent(family: "Family", name: str) -> None:
    player = family.named(name)
    loss = printable(f"{player.name}'s records ({len(player.records)}) would be lost for good.")
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{loss} Add --yes to go on.")
    print(f"{loss} Go on? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise PimazeError("nothing was changed.")
