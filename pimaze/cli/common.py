"""What several commands share: their folders, and what they tell and ask the user."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pimaze.errors import InputError, Location, PimazeError
from pimaze.files import paths
from pimaze.files.text import printable
from pimaze.tools import agrees


def own_folder(arguments: Namespace) -> Path:
    """Where the user's own levels are, for a command that has --state-dir."""
    return paths.own_levels(paths.device_state(arguments.state_dir))


def misses_the_service(arguments: Namespace, state_dir: Path) -> bool:
    """Whether the service has a folder, and a command without sudo has defaulted to another."""
    is_other = state_dir != paths.SERVICE_STATE
    return not arguments.state_dir and is_other and paths.SERVICE_STATE.is_dir()


@contextmanager
def disk_faults_explained(state_dir: Path) -> Iterator[None]:
    """Turn a failure to use the state folder into its cause and its cure."""
    try:
        yield
    except OSError as error:
        from pimaze.storage.folder import folder_error  # the level commands need none of storage

        raise folder_error(state_dir, error) from error


def file_error(path: Path, error: OSError, cure: str) -> InputError:
    return InputError(f"{error.strerror}.", cure, Location(str(path)))


def command_line(arguments: Namespace, *words: str | Path) -> str:
    """A command for the user to type, which acts on the same folders as this one."""
    line = ["pimaze", *map(str, words)]
    for flag in "state_dir", "config":
        if value := getattr(arguments, flag, None):
            line += [f"--{flag.replace('_', '-')}", str(value)]
    return "sudo " * ("SUDO_USER" in os.environ) + shlex.join(line)


def ask_consent(arguments: Namespace, loss: str) -> None:
    """Say what would be lost, and end the command unless the user agrees or has given --yes."""
    if arguments.yes:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(loss, "Nothing was changed. Add --yes to go on.")
    with suppress(EOFError):
        if agrees(f"{printable(loss)} Go on?"):
            return
    raise PimazeError("nothing was changed.")
