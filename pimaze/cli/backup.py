"""`pimaze backup` and `pimaze restore`: the players, scores, own levels and config in one zip."""

import contextlib
import logging
import os
import sys
from argparse import Namespace
from pathlib import Path

from pimaze.cli.common import ask_consent, command_line, disk_faults_explained, misses_the_service
from pimaze.config import load_config
from pimaze.errors import ConfigError, InputError, Location, trying_to
from pimaze.files import paths
from pimaze.files.atomic import write_atomically
from pimaze.files.text import printable, read_bytes
from pimaze.storage.backup import Folders, make_backup
from pimaze.storage.restore import MAX_ZIP_BYTES, Archive, inventory_of, restore, undo_backups

log = logging.getLogger(__name__)

STDIO = Path("-")
_NOT_THE_SERVICES = "This is not the service's folder. To act on that one, run this with sudo."


def back_up(arguments: Namespace) -> None:
    path, folders = arguments.file, folders_of(arguments)
    if path == STDIO and sys.stdout.isatty():
        raise InputError("a zip file cannot be shown.", "Send it to a file: add `> pimaze.zip`.")
    if path != STDIO and os.path.lexists(path):  # it may be the only copy of what the card had
        raise InputError(f"{path} is there already.", "Choose another name, or delete it first.")
    if arguments.config and not arguments.config.is_file():
        raise InputError(
            "there is no such config.", "Check the path.", Location(str(arguments.config))
        )
    if misses_the_service(arguments, folders.state):
        log.warning(_NOT_THE_SERVICES)
    with disk_faults_explained(folders.state):
        backup = make_backup(folders)
    if not backup.members:
        raise InputError(f"there is nothing to back up in {folders.state}.", "Check --state-dir.")
    for sentence in backup.left_out:
        log.warning("%s", sentence)
    if path == STDIO:
        sys.stdout.buffer.write(backup.data)
        return
    # A terminal would spoil the zip, and without one sudo needs -S to ask for a password.
    by_ssh = "ssh USER@pimaze.local sudo -S pimaze backup - > pimaze.zip"
    cure = f"Choose another place. If the card is full, run this on a PC: {by_ssh}"
    with trying_to(f"write {path}", cure):
        write_atomically(path, backup.data)
    print(printable(f"Saved a backup of {folders.state} as {path}."))


def put_back(arguments: Namespace) -> None:
    """Restore a backup, after saying what it replaces."""
    path, folders = arguments.file, folders_of(arguments)
    is_piped = path == STDIO
    data = sys.stdin.buffer.read(MAX_ZIP_BYTES) if is_piped else read_bytes(path, MAX_ZIP_BYTES)
    is_undo = path.resolve() in map(Path.resolve, undo_backups(folders.state))
    try:
        archive = Archive(data, is_undo)
    except InputError as error:
        raise InputError(error.cause, error.cure, Location(str(path))) from error
    if misses_the_service(arguments, folders.state):
        log.warning(_NOT_THE_SERVICES)
    config = _config_to_replace(archive, arguments)
    with disk_faults_explained(folders.state):
        now, then = inventory_of(folders), archive.inventory
    lines = [
        f"In {folders.state}:",
        f"  Players now:        {now.players}",
        f"  From the backup:    {then.players}",
        f"  Own levels:         {now.levels} now, {then.levels} from the backup",
    ]
    if then.has_calibration:
        lines.append("  Calibration:        from the backup")
    if config:
        lines.append(f"The config {config} is replaced too.")
        lines.append("If this toy has another panel or other wiring, add --keep-config.")
    if archive.left_out:
        lines.append(f"Not restored: {', '.join(archive.left_out)}")
    print(*map(printable, lines), sep="\n")
    ask_consent(arguments, "What is there now will be kept, so this can be undone.")
    with disk_faults_explained(folders.state):
        undo = restore(archive, folders, config)
    words = ["restore", str(undo), *([] if config else ["--keep-config"])]
    print(printable(f"Restored. To undo it, run: {command_line(arguments, *words)}"))
    if config == paths.SERVICE_CONFIG:
        print("To have the toy take up that config, run: sudo pimaze service install")


def folders_of(arguments: Namespace) -> Folders:
    """Where the family's things are. A config that is broken is still worth keeping."""
    state = device_state = paths.device_state(arguments.state_dir)
    if getattr(arguments, "sim", False):
        state = paths.simulator_state(arguments.state_dir)
    settings = [paths.find_config(arguments.config)]
    with contextlib.suppress(ConfigError):
        settings.append(load_config(arguments.config).display.ledmap)
    return Folders(state, paths.own_levels(device_state), tuple(filter(None, settings)))


def _config_to_replace(archive: Archive, arguments: Namespace) -> Path | None:
    """The config in force, unless it is to be kept or is as the backup has it."""
    path = paths.find_config(arguments.config) or paths.user_config()
    if arguments.keep_config or not archive.changes_config(path):
        return None
    if path.exists() and not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot replace {path}.", "Run this with sudo, or add --keep-config.")
    return path
