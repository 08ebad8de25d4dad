"""Keys and buttons, as the kernel's input devices report them."""

import contextlib
import errno
import fcntl
import os
import struct
from pathlib import Path

from hardware.board import ROOT, named_device

_EVENT = struct.Struct("llHHi")  # seconds, microseconds, type, code and value
_EV_KEY = 1
_RELEASED, _PRESSED = 0, 1  # 2 is the auto-repeat of a key that is held
_EVIOCGRAB = 0x40044590
_MOST_EVENTS = 64  # in one read, which is all that the kernel keeps for a simple device


def find_keys(name: str, root: Path = ROOT) -> Path | None:
    """The node of the input device with this name."""
    found = named_device(root / "sys/class/input", "event*", "device/name", name)
    return root / "dev/input" / found if found else None


class Keys:
    """One input device. Nothing here blocks, and each fault is an OSError."""

    def __init__(self, node: Path) -> None:
        self._file = os.open(node, os.O_RDONLY | os.O_NONBLOCK)
        # Without the grab, a joystick would also type at the Pi's login prompt.
        with contextlib.suppress(OSError):
            fcntl.ioctl(self._file, _EVIOCGRAB, 1)

    def changes(self) -> list[tuple[int, bool]]:
        """Since the last call: the code of each key that has moved, and whether it went down."""
        try:
            data = os.read(self._file, _MOST_EVENTS * _EVENT.size)
        except BlockingIOError:
            return []
        if not data:
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        return [
            (code, value == _PRESSED)
            for _, _, kind, code, value in _EVENT.iter_unpack(data)
            if kind == _EV_KEY and value in (_PRESSED, _RELEASED)
        ]

    def close(self) -> None:
        os.close(self._file)
