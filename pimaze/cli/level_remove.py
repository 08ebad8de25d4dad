"""`pimaze level remove`: take one of the user's own levels out of play, and keep a copy."""

import argparse
import shlex

from pimaze.cli import options
from pimaze.errors import Exit, PimazeError
from pimaze.files.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="your level's name, or its file's name")
    options.add_state_dir(parser)


def run(arguments: argparse.Namespace) -> int:
    from pimaze.levels.adding import remove_level
    from pimaze.levels.library import OwnLevels

    own = OwnLevels(options.own_folder(arguments))
    path = own.path_of(arguments.name)
    name = own.by_path()[path].name
    try:
        backup = remove_level(path, own)
    except OSError as error:
        raise PimazeError(
            f"cannot write in {own.folder}: {error.strerror}. Check the disk and its rights."
        ) from error
    undo = ["pimaze", "level", "add", str(backup), "--unproven"]  # it may have been added so
    undo += ["--state-dir", str(arguments.state_dir)] if arguments.state_dir else []
    print(printable(f"Removed {name}. To get it back, run: {shlex.join(undo)}"))
    return Exit.OK
