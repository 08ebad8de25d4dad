"""Starting, stopping and asking after the service."""

import contextlib
import logging
import signal
import subprocess
from collections.abc import Iterator

from pimaze.errors import PimazeError
from pimaze.files import paths

_log = logging.getLogger(__name__)

UNIT = "pimaze.service"


def run_tool(*words: str) -> str:
    """Run a system tool and return what it printed."""
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise PimazeError(f"cannot run {words[0]}: {error.strerror}. Is it installed?") from error
    if done.returncode:
        raise PimazeError(f"`{' '.join(words)}` failed: {' '.join(done.stderr.split())}")
    return done.stdout.strip()


def service_state() -> str:
    """active, activating (also between restarts), failed or inactive (also without systemd)."""
    try:
        return run_tool("systemctl", "show", "--property=ActiveState", "--value", UNIT)
    except PimazeError:
        return "inactive"


@contextlib.contextmanager
def service_paused() -> Iterator[None]:
    """For root, frees the devices from the service for a while. Otherwise does nothing.

    A service that had given up is started too: the command may have cured its config.
    """
    if not paths.is_root() or service_state() == "inactive":
        yield
        return
    _log.info("Stopping the pimaze service; it starts again afterwards.")
    with _unwinding_on_hangup():
        try:
            run_tool("systemctl", "stop", UNIT)
            yield
        finally:
            run_tool("systemctl", "start", "--no-block", UNIT)


@contextlib.contextmanager
def _unwinding_on_hangup() -> Iterator[None]:
    """A dropped SSH connection, or a kill, must not leave the toy stopped."""
    fatal = [n for n in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(n) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
