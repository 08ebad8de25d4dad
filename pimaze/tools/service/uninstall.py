"""Removing the service. It imports no library, so that it works when the venv is broken."""

import contextlib
import logging
import pwd
import shutil

from pimaze.errors import PimazeError, trying_to
from pimaze.files import paths
from pimaze.tools import service
from pimaze.tools.service.changes import Change, confirm, find_boot_files, made, outstanding, show
from pimaze.tools.service.machine import Machine, run_tool, service_state, stop_page, try_tool

_log = logging.getLogger(__name__)


def uninstall(machine: Machine, *, ask: bool, dry_run: bool, purge: bool) -> None:
    live = not (machine.staged or dry_run)
    if live and (reason := machine.why_not_changeable()):
        raise reason
    boot = find_boot_files(machine)
    removals = [Change(machine.path(place, follow=False), None) for place in service.ALL_FILES]
    changes = outstanding([*removals, *(boot.undoing() if boot else [])])
    folders = [machine.path(paths.SERVICE_CONFIG.parent), machine.path(paths.SERVICE_STATE)]
    data = [folder for folder in folders if folder.exists()]
    show(changes)
    for folder in data:
        print(f"remove {folder} and all in it" if purge else f"keep {folder} (--purge removes it)")
    if dry_run:
        print("Nothing was changed.")
        return
    needs_reboot = any(change.boot_file for change in changes)
    if ask and (needs_reboot or (purge and data)):
        confirm("Go ahead?")
    with made(changes):
        if live:
            _switch_off()
    if live:
        _remove_user()
    with contextlib.suppress(OSError):  # it stays if it holds a drop-in of the owner's
        machine.path(service.DROP_IN).parent.rmdir()
    for folder in data if purge else []:
        with trying_to(f"remove {folder}", "Remove it yourself."):
            if folder.is_symlink():
                folder.unlink()
            else:
                shutil.rmtree(folder)
    print("Removed." + (" The boot files take effect at the next reboot." if needs_reboot else ""))


def _switch_off() -> None:
    stop_page()
    if service_state() != "inactive":
        run_tool("systemctl", "stop", service.UNIT)
    try_tool("systemctl", "stop", service.PREPARE_UNIT)  # it may never have run
    run_tool("systemctl", "daemon-reload")
    if service_state() == "failed":
        run_tool("systemctl", "reset-failed", service.UNIT)


def _remove_user() -> None:
    """Remove the user that the install made, but not a maker's own login of that name."""
    ours = service.USER, str(paths.SERVICE_STATE)
    if not any((user.pw_name, user.pw_dir) == ours for user in pwd.getpwall()):
        return
    try:
        if paths.SERVICE_STATE.exists():  # or the next user to get that number would own it
            run_tool("chown", "--recursive", "root:root", str(paths.SERVICE_STATE))
        run_tool("userdel", service.USER)
    except PimazeError as error:
        _log.warning("The user %s stays, which does no harm: %s", service.USER, error)
