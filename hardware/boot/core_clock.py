"""Whether the core clock, which SPI follows, is pinned on the running system.

The kernel works out SPI's divider from the clock's fastest rate. When an unpinned clock idles,
every pulse is so long that the LEDs read it as a one, and even a black frame shows as full white.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hardware.board import ROOT, Board, boot_config, system_file
from hardware.boot import config_txt

# The firmware's settings for this boot. The service may not ask the firmware itself, so a unit of
# its own writes them here. The installer does too, before it changes them in config.txt.
RECORD = Path("/run/pimaze-firmware")

_CLOCK_KEY = re.compile(r"(arm|core|gpu)_freq(_min|_fixed)?|force_turbo")
_FIRMWARE_SECONDS = 5  # it answers at once, unless it has crashed


class CoreClock(NamedTuple):
    idle_mhz: int
    busy_mhz: int

    @property
    def pinned(self) -> bool:
        return self.idle_mhz >= self.busy_mhz

    def as_record(self) -> bytes:
        return f"core_freq={self.busy_mhz}\ncore_freq_min={self.idle_mhz}\n".encode()


def in_force(board: Board, root: Path = ROOT) -> CoreClock | None:
    """The clock since the last boot, by the firmware's word or the record. None without both."""
    settings = _clock_settings(system_file(record_under(root)) or b"")
    if not settings and root == ROOT:
        settings = _clock_settings(_ask_firmware())
    return from_settings(settings, board) if settings else None


def after_reboot(board: Board, root: Path = ROOT) -> CoreClock | None:
    """The clock by config.txt. None if it is unreadable, or if only the firmware can tell."""
    data = system_file(boot_config(root))
    if data is None:
        return None
    text = data.decode(errors="replace")
    clock = from_settings(config_txt.settings(text, board), board)
    in_doubt = config_txt.keys_in_doubt(text, board)
    if not clock.pinned and ("include" in in_doubt or any(map(_CLOCK_KEY.fullmatch, in_doubt))):
        return None
    return clock


def from_settings(settings: Mapping[str, str], board: Board) -> CoreClock:
    numbers = {key: int(v) for key, v in settings.items() if re.fullmatch(r"[0-9]{1,9}", v)}
    if board.is_pi4:
        busy = 550 if numbers.get("hdmi_enable_4kp60") else numbers.get("core_freq") or 500
        idle = numbers.get("core_freq_min") or 200
    else:  # gpu_freq sets several clocks at once, the core's among them
        busy = numbers.get("core_freq") or numbers.get("gpu_freq") or 400
        idle = numbers.get("core_freq_min") or numbers.get("gpu_freq_min") or 250
    held = numbers.get("force_turbo") or numbers.get("core_freq_fixed")
    return CoreClock(busy if held else idle, busy)


def pinning(lines: Sequence[str], settings: Mapping[str, str] | None) -> list[str]:
    """These lines of config.txt, fitted to its other settings."""
    if settings and settings.get("hdmi_enable_4kp60") == "1":
        # The Pi 4's core runs at 550 MHz for that mode, and at nothing else.
        return [s.replace("=500", "=550") if s.startswith("core_freq") else s for s in lines]
    return list(lines)


def record_under(root: Path) -> Path:
    return root / RECORD.relative_to("/")


def _clock_settings(answer: bytes) -> dict[str, str]:
    """Empty for an answer that names no clock, such as a message of failure."""
    settings = dict(re.findall(r"^(\w+)=(\w+)\s*$", answer.decode(errors="replace"), re.M))
    return settings if any(map(_CLOCK_KEY.fullmatch, settings)) else {}


def _ask_firmware() -> bytes:
    import subprocess

    try:
        question = ["vcgencmd", "get_config", "int"]
        return subprocess.run(question, capture_output=True, timeout=_FIRMWARE_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return b""
