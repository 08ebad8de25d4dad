"""Starting the wizard on the builder's terminal and the real devices."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hardware.board import read_board
from pimaze.devices.fitted import display_of
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.devices.setup.console import Console
from pimaze.devices.setup.files import Files
from pimaze.devices.setup.session import Session
from pimaze.tools.service.control import service_paused
from pimaze.tools.wizard.interrupts import Interrupts


@contextlib.contextmanager
def real_session(command: str, config: Path | None, state: Path | None) -> Iterator[Session]:
    """With the devices to itself."""
    files, interrupts = Files(config, state), Interrupts()
    files.check(command)
    console, board = Console(interrupts.read), read_board()
    display, sensor = display_of(files.load(), board), partial(open_sensor, clock=interrupts)
    with interrupts.installed(), service_paused(), device_lock(command):
        yield Session(console, files, interrupts, board, display, sensor)
