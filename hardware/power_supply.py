"""A battery, as the kernel reports it in /sys/class/power_supply."""

from pathlib import Path
from typing import NamedTuple

from hardware.board import ROOT, system_text


class Gauge(NamedTuple):
    percent: int
    on_charger: bool  # False too where the gauge cannot tell


def find_battery(root: Path = ROOT) -> Path | None:
    """The machine's own battery. A gamepad's or a mouse's has the scope "Device"."""
    for supply in sorted((root / "sys/class/power_supply").glob("*")):
        if system_text(supply / "type") == "Battery" and system_text(supply / "scope") != "Device":
            return supply
    return None


def read_gauge(battery: Path) -> Gauge | None:
    """None if the gauge has no answer or no cell. It may be on I2C, so this can block."""
    percent = system_text(battery / "capacity")
    if not percent.isdecimal() or system_text(battery / "present") == "0":
        return None
    on_charger = system_text(battery / "status") in ("Charging", "Full")
    return Gauge(min(int(percent), 100), on_charger)  # an uncalibrated gauge can pass 100
