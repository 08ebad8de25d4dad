"""`pimaze service blank`: LEDs and PWM pins keep their state, so this follows a crash."""

import argparse
import contextlib
import logging
from typing import TYPE_CHECKING

from hardware.errors import HardwareError
from pimaze.cli import options
from pimaze.errors import Exit, PimazeError

if TYPE_CHECKING:
    from pimaze.config import Config

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)


def run(arguments: argparse.Namespace) -> int:
    from pimaze.config import load_config
    from pimaze.devices.lock import device_lock

    config = load_config(arguments.config)
    with contextlib.ExitStack() as held:
        try:
            held.enter_context(device_lock("service blank"))
        except PimazeError as refusal:  # the holder blanks them when it ends
            _log.info("The LEDs are left alone: %s", refusal)
            return Exit.OK
        _blank(config)
    return Exit.OK


def _blank(config: "Config") -> None:
    """The parts come first: a motor that runs on is the most urgent, and they load quickly."""
    from hardware.board import read_board
    from pimaze.devices.fitted import display_of, parts_of

    for part in parts_of(config).values():
        try:
            part.blank()
        except HardwareError as error:
            _log.warning("Cannot stop %s: %s", part.title, error)
    display_of(config, read_board()).blank()
