"""The system that holds the service: its files, its tools, and starting and stopping the service.

systemd/install.sh imports this before any library is installed.
"""

import contextlib
import logging
import os
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hardware.board import ROOT, read_board, system_file
from pimaze.errors import InputError, PimazeError, trying_to
from pimaze.files import paths
from pimaze.runtime.stop import STOP_SIGNALS, signals_handled
from pimaze.tools.service import UNIT, WEB_SERVICE, WEB_SOCKET

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Machine:
    """The system that is being changed: this one, or a staged one under a folder."""

    root: Path = ROOT  # resolved

    @property
    def staged(self) -> bool:
        """Is it only a folder? Then files are written under it, and no command is run."""
        return self.root != ROOT

    def path(self, absolute: str | Path, *, follow: bool = True) -> Path:
        """Where a path of the system is now. A link that leads out of a staged root is refused."""
        path = self.root / Path(absolute).relative_to("/")
        if not Path(os.path.realpath(path if follow else path.parent)).is_relative_to(self.root):
            raise InputError(
                f"{path} leads out of {self.root} by a link.", "Make the link relative."
            )
        return path

    def has_overlay(self) -> bool:
        """Whether raspi-config's read-only overlay is on, in its newer form or its older."""
        words = (system_file(self.root / "proc/cmdline") or b"").split()
        return any(word.startswith((b"overlayroot=tmpfs", b"boot=overlay")) for word in words)

    def why_not_installable(self) -> PimazeError | None:
        if read_board(self.root) is None:
            return PimazeError(
                "this is no Raspberry Pi, so nothing was changed.",
                "`make play` plays on a PC, and "
                "`pimaze service install --root DIR` stages the service's files under DIR.",
            )
        return self.why_not_changeable()

    def why_not_changeable(self) -> PimazeError | None:
        if not (self.root / "run/systemd/system").is_dir():
            cure = "Start the game with `pimaze run` instead."
            return PimazeError("systemd is not running here.", cure)
        if self.has_overlay():
            return PimazeError(
                "the read-only overlay is on, so every change would vanish at the next boot.",
                "Turn it off in `sudo raspi-config` (Performance Options), and reboot.",
            )
        if not paths.is_root():
            return PimazeError("this needs root.", "Run it again with sudo.")
        return None


def run_tool(*words: str) -> str:
    """Run a system tool and return what it printed."""
    with trying_to(f"run {words[0]}", "Is it installed?"):
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise PimazeError(f"`{' '.join(words)}` failed: {' '.join(done.stderr.split())}")
    return done.stdout.strip()


def try_tool(*words: str) -> str | None:
    """Run a system tool and return what it printed, or None if it is missing or fails."""
    with contextlib.suppress(PimazeError):
        return run_tool(*words)
    return None


def service_state() -> str:
    """The unit's state: active, activating (also between restarts), failed or inactive."""
    state = try_tool("systemctl", "show", "--property=ActiveState", "--value", UNIT)
    return "inactive" if state is None else state  # None where there is no systemd


def stop_page() -> None:
    """Stop the workshop page, and forget its failures."""
    for unit in WEB_SOCKET, WEB_SERVICE:
        for verb in "stop", "reset-failed":
            try_tool("systemctl", verb, unit)  # it may not be installed


@contextlib.contextmanager
def service_paused() -> Iterator[None]:
    """Stop the service for this block, to free its devices. Only root can; others go on.

    A service that had given up is started too: the command may have cured its config.
    """
    if not paths.is_root() or service_state() == "inactive":
        yield
        return
    _log.info("Stopping the pimaze service; it starts again afterwards.")
    # A dropped SSH connection, or a kill, must not leave the toy stopped.
    fatal = [number for number in STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    with signals_handled(signal.default_int_handler, fatal):
        try:
            run_tool("systemctl", "stop", UNIT)
            yield
        finally:
            run_tool("systemctl", "start", "--no-block", UNIT)
