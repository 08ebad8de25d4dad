"""Which Raspberry Pi this is, from its revision code."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path("/")

_NEW_STYLE = 1 << 23  # older codes are plain serial numbers of the Pi 1
_BCM2711, _BCM2712 = 3, 4
_MODELS = {
    0x00: "1 A",
    0x01: "1 B",
    0x02: "1 A+",
    0x03: "1 B+",
    0x04: "2 B",
    0x06: "CM1",
    0x08: "3 B",
    0x09: "Zero",
    0x0A: "CM3",
    0x0C: "Zero W",
    0x0D: "3 B+",
    0x0E: "3 A+",
    0x10: "CM3+",
    0x11: "4 B",
    0x12: "Zero 2 W",
    0x13: "400",
    0x14: "CM4",
    0x15: "CM4S",
    0x17: "5",
    0x18: "CM5",
    0x19: "500",
    0x1A: "CM5 Lite",
    0x1B: "CM0",
}


@dataclass(frozen=True)
class Board:
    revision: int

    def __str__(self) -> str:
        return f"{self.name} (revision {self.revision:04x})"

    @property
    def name(self) -> str:
        return f"Raspberry Pi {self.model}".rstrip()

    @property
    def model(self) -> str:
        """Such as "Zero 2 W"; empty for one that is newer than this table."""
        return _MODELS.get(self.revision >> 4 & 0xFF, "") if self.revision & _NEW_STYLE else "1"

    @property
    def is_pi4(self) -> bool:
        """The Pi 4's processor, which the 400 and the CM4 share."""
        return self._processor == _BCM2711

    @property
    def is_pi5(self) -> bool:
        """The Pi 5 and its kin, whose pins belong to the RP1 chip."""
        return self._processor >= _BCM2712

    @property
    def steady_core_mhz(self) -> int | None:
        """Where the core clock, which SPI follows, must be pinned; None if it needs no pin."""
        if self.is_pi5 or self.model in ("1", "1 A", "1 B", "1 A+", "1 B+", "2 B", "CM1"):
            return None
        return 500 if self.is_pi4 else 250

    @property
    def _processor(self) -> int:
        return self.revision >> 12 & 0xF if self.revision & _NEW_STYLE else 0


def read_board(root: Path = ROOT) -> Board | None:
    """The Pi whose /proc is under `root`, or None for any other machine."""
    code = system_file(root / "proc/device-tree/system/linux,revision")
    if code is not None and len(code) == 4:
        return Board(int.from_bytes(code))
    cpuinfo = system_file(root / "proc/cpuinfo") or b""
    found = re.search(rb"^Revision\s*:\s*([0-9a-f]{4,8})\s*$", cpuinfo, re.MULTILINE)
    # Other ARM boards have a Revision line too.
    if found and (int(found[1], 16) & _NEW_STYLE or re.search(rb"BCM2|Raspberry Pi", cpuinfo)):
        return Board(int(found[1], 16))
    return None


def system_file(path: Path) -> bytes | None:
    """What a file of the kernel's says, or None where this machine has none."""
    try:
        return path.read_bytes()
    except OSError:
        return None


def system_text(path: Path) -> str:
    """A one-line file of the kernel's, without its ending; empty where there is none."""
    return (system_file(path) or b"").decode(errors="replace").strip("\0\n ")


def named_device(folder: Path, pattern: str, name_file: str, name: str) -> str | None:
    """Which entry of a folder in /sys/class has this name, such as "fb1" or "event3"."""
    entries = sorted(folder.glob(pattern))
    return next((each.name for each in entries if system_text(each / name_file) == name), None)


def boot_config(root: Path = ROOT) -> Path:
    """The config.txt in force. From Bookworm on, the one in /boot is only a stub."""
    older, newer = root / "boot/config.txt", root / "boot/firmware/config.txt"
    return older if system_file(newer) is None and system_file(older) else newer


def boot_cmdline(root: Path = ROOT) -> Path:
    return boot_config(root).with_name("cmdline.txt")
