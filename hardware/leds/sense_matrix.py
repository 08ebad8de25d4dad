"""The Sense HAT's 8x8 matrix, through the kernel's framebuffer."""

import contextlib
import fcntl
import logging
import os
from pathlib import Path

import numpy as np

from hardware.board import ROOT, named_device
from hardware.protocols import Frame

SIZE = (8, 8)
FULL = 31  # each colour has 5 bits
# The kernel sends a frame over the sensor's bus, which takes 17.5 ms at the stock 100 kHz and
# starts about 10 ms after the write. At this rate the bus is free again for each frame's reading.
FRAME_SECONDS = 1 / 30

_NAME = "RPi-Sense FB"
_SET_GAMMA, _SELECT_GAMMA, _STOCK_GAMMA = 0xF101, 0xF102, 0
# The stock table turns the lowest six values to 0, and with them the walls. Frames are linear
# light already, as the LEDs are.
_LINEAR_GAMMA = bytes(range(FULL + 1))
_RGB565 = np.array([1 << 11, 1 << 6, 1], np.uint16)  # the driver drops green's lowest bit
_BLACK = bytes(2 * SIZE[0] * SIZE[1])

_log = logging.getLogger(__name__)


def find_matrix(root: Path = ROOT) -> Path | None:
    """Its number depends on whether a monitor is plugged in."""
    found = named_device(root / "sys/class/graphics", "fb*", "name", _NAME)
    return root / "dev" / found if found else None


def encode(frame: Frame, rotation: int = 0) -> bytes:
    """The picture turned clockwise by so many degrees. Row 0 lies along the GPIO header."""
    words = np.minimum(frame, FULL) @ _RGB565
    return bytes(np.rot90(words, -rotation // 90).tobytes())


class SenseMatrix:
    """A Display for values from 0 to FULL. Only opening it can raise, with an OSError."""

    size, frame_seconds = SIZE, FRAME_SECONDS

    def __init__(self, node: Path, rotation: int = 0) -> None:
        self._node, self._rotation = node, rotation
        self._shown: bytes | None = _BLACK  # None after a failed write
        self._file = os.open(node, os.O_RDWR)
        try:
            os.pwrite(self._file, _BLACK, 0)
            fcntl.ioctl(self._file, _SET_GAMMA, _LINEAR_GAMMA)
        except OSError:
            os.close(self._file)
            raise

    def show(self, frame: Frame) -> None:
        """A picture that has not changed is not sent, which leaves the bus to the sensor."""
        data = encode(frame, self._rotation)
        if data == self._shown:
            return
        try:
            os.pwrite(self._file, data, 0)
            self._shown = data
        except OSError as error:
            if self._shown:
                _log.warning("%s takes no frames: %s. Play goes on.", self._node, error.strerror)
            self._shown = None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            os.pwrite(self._file, _BLACK, 0)
            # The table outlives the process, and other programs expect the stock one.
            fcntl.ioctl(self._file, _SELECT_GAMMA, _STOCK_GAMMA)
        os.close(self._file)
