"""The drop-in that gives the service the rights of the fitted devices, and no others."""

import re

from hardware.nodes import UDEV_SECONDS
from pimaze.devices.device import Needs

_HEADER = (
    "# Written by `pimaze service install` for the devices that the config names.\n"
    "# An empty value clears the unit's own list.\n\n[Service]\n"
)


def rights_drop_in(unit: str, needs: Needs) -> bytes | None:
    """None if the unit, which is written for the reference build, is right as it stands."""
    lines = []
    if set(needs.groups) != set(" ".join(_values(unit, "SupplementaryGroups")).split()):
        lines += ["SupplementaryGroups=", f"SupplementaryGroups={' '.join(needs.groups)}"]
    if set(needs.nodes) != set(_values(unit, "DeviceAllow")):
        lines += ["DeviceAllow=", *(f"DeviceAllow={node}" for node in needs.nodes)]
    # The minus lets the game start while a folder is missing, as it is before the reboot.
    lines += [f"ReadWritePaths=-{folder}" for folder in needs.writable]
    return (_HEADER + "".join(f"{line}\n" for line in lines)).encode() if lines else None


def waiting_lines(needs: Needs) -> bytes:
    """For the unit that runs before the game, as DeviceAllow= skips a path that is not there."""
    return "".join(
        f"ExecStart=-/usr/bin/timeout {UDEV_SECONDS:g} "
        f"/bin/sh -c 'until [ -e {node} ]; do sleep 0.1; done'\n"
        for node in needs.late_nodes
    ).encode()


def _values(unit: str, key: str) -> list[str]:
    return re.findall(rf"^{key}=(.*)$", unit, re.MULTILINE)
