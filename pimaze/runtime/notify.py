"""Tells systemd that the daemon is ready and alive, by the sd_notify protocol."""

import logging
import math
import os
from collections.abc import Mapping

_log = logging.getLogger(__name__)

FEEDS_PER_TIMEOUT = 4  # so that one late or lost message is no kill
NO_SENSOR_STATUS = "Waiting for the sensor"  # `doctor` looks for it


class Notifier:
    """Does nothing outside systemd. No call blocks or raises."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address  # @: abstract
        self._feed_interval = _watchdog_seconds(environment) / FEEDS_PER_TIMEOUT
        self._next_feed = -math.inf if self._feed_interval else math.inf
        self._status: str | None = None
        self._warned = False

    def ready(self) -> None:
        self._send("READY=1")

    def status(self, text: str) -> None:
        """The line that `systemctl status` shows. The same text again costs nothing."""
        if text != self._status and self._send(f"STATUS={' '.join(text.split())}"):
            self._status = text

    def feed(self, now: float) -> None:
        """Call on every frame; only a few calls in each watchdog period send anything."""
        if now >= self._next_feed and self._send("WATCHDOG=1"):
            self._next_feed = now + self._feed_interval

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> bool:
        if not self._address:
            return True
        import socket

        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, self._address)
        except OSError as error:
            if not self._warned:
                _log.warning("Cannot reach systemd, which may restart the game: %s", error)
            self._warned = True
            return False
        return True


def _watchdog_seconds(environment: Mapping[str, str]) -> float:
    """The watchdog's time-out, or 0 when none watches this process."""
    microseconds = environment.get("WATCHDOG_USEC", "")
    ours = environment.get("WATCHDOG_PID") in (None, str(os.getpid()))
    return int(microseconds) / 1e6 if ours and microseconds.isdecimal() else 0.0
