"""Installing or upgrading the service and the page: their files, their libraries, their start."""

import importlib
import importlib.util
import logging
import os
import re
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from hardware.board import boot_config, read_board
from hardware.errors import UDEV_SECONDS
from pimaze.config import Config, load_config, parse_config
from pimaze.config.edit import commented_config, updated_config
from pimaze.devices.device import Library, Needs
from pimaze.devices.fitted import fitted, found_display, needs_of
from pimaze.errors import InputError, PimazeError
from pimaze.files import paths
from pimaze.files.text import read_bytes
from pimaze.tools import service
from pimaze.tools.service import shipped
from pimaze.tools.service.changes import Change, confirm, find_boot_files, made, outstanding, show
from pimaze.tools.service.machine import Machine, run_tool, service_state, stop_page, try_tool

_log = logging.getLogger(__name__)

HIDDEN_FROM_SERVICE = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")
_RIGHTS_HEADER = (
    "# Written by `pimaze service install` for the devices that the config names.\n"
    "# An empty value clears the unit's own list.\n\n[Service]\n"
)
_APP_SETTINGS = f"""\
# Written by `pimaze service install --app FILE`, and removed by `--no-app`.

[Service]
Environment="APP_OPTION=--app {service.APP}"
"""

_PAGE_PACKAGE = "python3-aiohttp"


def install(
    machine: Machine,
    *,
    ask: bool,
    dry_run: bool,
    extra: Sequence[Change] = (),
    page: bool | None = None,
) -> None:
    """Install or upgrade the service. `page` turns the workshop page on or off, if it is given."""
    live = not (machine.staged or dry_run)
    if live and (reason := machine.why_not_installable()):
        raise reason
    config_file = machine.path(paths.SERVICE_CONFIG)
    first = None if os.path.lexists(config_file) else _first_config(machine)
    config = parse_config(first, config_file) if first else load_config(config_file)
    devices = fitted(config, read_board(machine.root), machine.root)
    needs = needs_of(devices)
    program = _program(machine)
    if live:
        _check_in_reach(program, "Install it with `sudo make install`.")
        for file in needs.readable:
            _check_in_reach(file, f"Move it to {config_file.parent}.")
    link = machine.path(service.ENABLING_LINK, follow=False)
    # An upgrade does not undo its owner's `systemctl disable`.
    enabled = link.is_symlink() or not machine.path(service.UNIT_FILE).exists()
    changes = outstanding(
        [
            *([Change(config_file, first.encode())] if first else []),
            Change(machine.path(service.SYSUSERS), shipped("sysusers.conf")),
            Change(machine.path(service.UNIT_FILE), shipped(service.UNIT, program)),
            *device_files(machine, needs),
            *extra,
            *([Change(link, Path(service.UNIT_FILE))] if enabled else []),
            *_page_changes(machine, page, program),
            *_boot_changes(machine, needs, required=live),
        ]
    )
    libraries = [each.library for each in devices if each.library]
    libraries = [each for each in libraries if machine.staged or not each.is_installed()]
    show(changes)
    for library in libraries:
        print(f"{'On the Pi, ' * machine.staged}pip will install {library.title}.")
    if dry_run:
        start = "start the service" if enabled else "leave the service disabled"
        print(f"Then: make the user {service.USER} and {start}. Nothing was changed.")
        return
    if ask and any(change.boot_file for change in changes):
        confirm("Change the boot files as shown?")
    if live:
        for library in libraries:
            install_library(library)
        _prepare_page(machine, page)
        was_playing = service_state() == "active"
        held_back = any(device.is_held_back() for device in devices)
        needs_reboot = held_back or any(change.needs_reboot for change in changes)
        playing = _switch_on(changes, enabled, was_playing, needs_reboot)
        _start_page(machine)
        print(_next_step(config, enabled, playing, needs_reboot))
    else:
        with made(changes):
            print("Staged. On the Pi, `sudo pimaze service install` adds the user and starts it.")


def app_changes(machine: Machine, app: Path | None) -> list[Change]:
    """Give the service a copy of a maker's app to run, as it cannot see home folders."""
    if app is None:  # it runs the game again; the copy stays, as it may have been edited
        return [Change(machine.path(service.APP_DROP_IN), None)]
    source = read_bytes(app)
    try:
        compile(source, str(app), "exec", dont_inherit=True)  # not run, because this is root
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(
            f"{app} is not valid Python: {error}.", f"Try it first with `pimaze sim --app {app}`."
        ) from error
    return [
        Change(machine.path(service.APP), source),
        Change(machine.path(service.APP_DROP_IN), _APP_SETTINGS.encode()),
    ]


def device_files(machine: Machine, needs: Needs) -> list[Change]:
    """The files that depend on which devices the config names."""
    unit = os.fsdecode(shipped(service.UNIT))
    prepare = shipped(service.PREPARE_UNIT) + _waiting_lines(needs)
    drop_in = shipped("pwm-pcm.conf") if needs.raw_memory else None
    blacklist = _file_of([f"blacklist {module}" for module in needs.blacklist])
    return [
        Change(machine.path(service.MODULES), _file_of(needs.modules)),
        Change(machine.path(service.BLACKLIST), blacklist, needs_reboot=True),
        Change(machine.path(service.UDEV_RULE), _file_of(needs.udev_rules), needs_reboot=True),
        Change(machine.path(service.PREPARE_FILE), prepare),
        Change(machine.path(service.RIGHTS), _rights_drop_in(unit, needs)),
        Change(machine.path(service.DROP_IN), drop_in),
    ]


def _first_config(machine: Machine) -> str:
    """The config of a new install, with the keys of any display that announces itself."""
    found = found_display(read_board(machine.root), machine.root)
    if found is None:
        return commented_config()
    print(f"Found {found[0].title}.")
    return updated_config(commented_config(), found[1])


def _program(machine: Machine) -> Path:
    """The program for the unit to run: `make install`'s if that is in use, else the running one."""
    managed = machine.root / Path(service.PROGRAM).relative_to("/")
    running = Path(sysconfig.get_path("scripts")) / "pimaze"
    if machine.staged:
        in_use = os.path.lexists(managed.parent.parent)
    else:
        in_use = managed.resolve() == running.resolve()
    return Path(service.PROGRAM) if in_use else running


def _check_in_reach(path: Path, cure: str) -> None:
    for folder in HIDDEN_FROM_SERVICE:
        if path.resolve().is_relative_to(folder):
            raise PimazeError(f"{path} is under {folder}, which the service cannot see.", cure)


def _boot_changes(machine: Machine, needs: Needs, required: bool) -> list[Change]:
    lines = needs.config_txt
    if boot := find_boot_files(machine):
        if boot.board is None:
            cpuinfo = machine.root / "proc/cpuinfo"
            _log.warning("%s names no Pi, so no model's own settings are made.", cpuinfo)
        return boot.changes(lines, needs.cmdline, needs.pinned_clock)
    missing = f"no config.txt in {boot_config(machine.root).parent}"
    if required:
        raise PimazeError(f"{missing}.", "Mount the boot partition there, and run this again.")
    words = [*lines, *(f"{name}={least}" for name, least in needs.cmdline.items())]
    _log.warning("There is %s, so these are left out: %s", missing, " ".join(words))
    return []


def _switch_on(changes: list[Change], enabled: bool, was_playing: bool, needs_reboot: bool) -> bool:
    """Make the changes, and say whether the game is playing after them."""
    try:
        with made(changes):
            run_tool("systemd-sysusers", service.SYSUSERS)
            # An earlier version's stays active once it has run, and so would not run again.
            try_tool("systemctl", "stop", service.PREPARE_UNIT)
            if not was_playing and (needs_reboot or not enabled):
                run_tool("systemctl", "daemon-reload")
                return False
            print("Starting the service: up to a minute on a Pi Zero.", flush=True)
            playing = _restart()
            if was_playing and not (playing or needs_reboot):
                raise PimazeError(
                    "the service no longer starts, so its files were put back.",
                    "`journalctl -u pimaze` says why.",
                )
    except BaseException:
        if was_playing:
            _restart("--no-block")
        raise
    return playing


def _restart(*options: str) -> bool:
    run_tool("systemctl", "daemon-reload")
    return try_tool("systemctl", "restart", *options, service.UNIT) is not None


def _next_step(config: Config, enabled: bool, playing: bool, needs_reboot: bool) -> str:
    if not enabled:
        turn_on = "`sudo systemctl enable --now pimaze`" + (" and a reboot" if needs_reboot else "")
        return f"Installed. The service stays disabled, as it was, until {turn_on}."
    new = config.sensor.mounting is None
    setup = "`sudo pimaze setup` finds the panel's wiring and the sensor's mounting."
    if needs_reboot:
        return "Installed. Next: `sudo reboot`." + (f" After it, {setup}" if new else "")
    if playing:
        return "Installed, and the toy is playing." + (f" Next: {setup}" if new else "")
    return (
        "Installed, but the game has not started. Next: `sudo reboot`, if you have not since the "
        "boot files changed. After it, `sudo pimaze doctor` finds what is wrong."
    )


def _rights_drop_in(unit: str, needs: Needs) -> bytes | None:
    """A systemd drop-in that grants just what the devices need, or None if the unit does."""
    lines, groups = [], " ".join(re.findall("(?m)^SupplementaryGroups=(.*)", unit)).split()
    if set(needs.groups) != set(groups):
        lines += ["SupplementaryGroups=", f"SupplementaryGroups={' '.join(needs.groups)}"]
    if set(needs.nodes) != set(re.findall("(?m)^DeviceAllow=(.*)", unit)):
        lines += ["DeviceAllow=", *(f"DeviceAllow={node}" for node in needs.nodes)]
    # The minus lets the game start while a folder is missing, as it is before the reboot.
    lines += [f"ReadWritePaths=-{folder}" for folder in needs.writable]
    return _file_of(lines, _RIGHTS_HEADER)


def _file_of(lines: Sequence[str], header: str = "") -> bytes | None:
    """A file's content, or None where there are no lines and so no need for the file."""
    return (header + "".join(f"{line}\n" for line in lines)).encode() if lines else None


def _waiting_lines(needs: Needs) -> bytes:
    """Lines that wait for late nodes before the game starts: DeviceAllow= skips a missing path."""
    return "".join(
        f"ExecStart=-/usr/bin/timeout {UDEV_SECONDS:g} "
        f"/bin/sh -c 'until [ -e {node} ]; do sleep 0.1; done'\n"
        for node in needs.late_nodes
    ).encode()


def install_library(library: Library) -> None:
    """Have pip put it beside pimaze, where the service's user can read it."""
    print(f"Installing {library.title}.", flush=True)
    words = [sys.executable, "-m", "pip", "install", "--no-cache-dir", library.requirement]
    if subprocess.run(words, stdin=subprocess.DEVNULL, umask=0o022).returncode:
        raise PimazeError(
            f"{library.title} could not be installed. The lines above say why.",
            "Check the network, and run this again. A 32-bit system first needs "
            "`sudo apt install g++`.",
        )
    importlib.invalidate_caches()


def _has_page(machine: Machine) -> bool:
    return machine.path(service.WEB_SOCKET_FILE).exists()


def _page_changes(machine: Machine, choice: bool | None, program: Path) -> list[Change]:
    """The page's units. With no `choice` it stays as it was: on, disabled or absent."""
    if not (_has_page(machine) if choice is None else choice):
        return [Change(machine.path(place, follow=False), None) for place in service.WEB_FILES]
    link = machine.path(service.WEB_LINK, follow=False)
    return [
        Change(machine.path(service.WEB_SERVICE_FILE), shipped(service.WEB_SERVICE, program)),
        Change(machine.path(service.WEB_SOCKET_FILE), shipped(service.WEB_SOCKET)),
        *([Change(link, Path(service.WEB_SOCKET_FILE))] if choice else []),
    ]


def _prepare_page(machine: Machine, choice: bool | None) -> None:
    """Stop the page, or install its package. This runs before any file is changed."""
    if choice is False:
        stop_page()
    elif (choice or _has_page(machine)) and not importlib.util.find_spec("aiohttp"):
        if not any(folder.endswith("python3/dist-packages") for folder in sys.path):
            raise PimazeError(
                "the workshop page needs aiohttp, so nothing was changed.",
                f"Run `{sys.executable} -m pip install aiohttp`, and then this again.",
            )
        print(f"Installing the system package {_PAGE_PACKAGE}.", flush=True)
        run_tool("apt-get", "update")
        run_tool("apt-get", "install", "--yes", "--no-install-recommends", _PAGE_PACKAGE)


def _start_page(machine: Machine) -> None:
    """Start the page once its files are in place. A server of the last version is ended first."""
    if not machine.path(service.WEB_LINK, follow=False).is_symlink():
        return
    stop_page()
    if try_tool("systemctl", "start", service.WEB_SOCKET) is None:
        print(
            "The workshop page has not started; another program may have its port. "
            f"`systemctl status {service.WEB_SOCKET}` says why."
        )
        return
    listening = run_tool("systemctl", "show", "--property=Listen", "--value", service.WEB_SOCKET)
    port = listening.split()[0].rpartition(":")[2]  # a drop-in may have changed it
    # An IPv4 address is for phones that do not know `.local` names.
    addresses = [each for each in (try_tool("hostname", "-I") or "").split() if ":" not in each]
    hosts = [f"{socket.gethostname().partition('.')[0]}.local", *addresses[:1]]
    print("The workshop page is at", " or ".join(f"http://{host}:{port}/" for host in hosts))
