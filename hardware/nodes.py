"""Device nodes that cannot be opened: whether to wait for them, and what to advise."""

import errno
import os

from hardware.errors import HardwareError

# The service starts early in the boot, perhaps before udev has made a node and set its group.
UDEV_SECONDS = 10.0


class NodeNotReady(HardwareError):
    """The node is missing or belongs to root alone, which udev may be about to change."""


def is_service() -> bool:
    """systemd sets the first of these for the game, and the second for what runs after it."""
    return "NOTIFY_SOCKET" in os.environ or "SERVICE_RESULT" in os.environ


def udev_patience() -> float:
    """The seconds from the start in which a node that is not ready counts as no fault."""
    return UDEV_SECONDS if is_service() else 0.0


def permission_cure(group: str, error: OSError) -> str:
    """The service has its groups from its unit, so `usermod` is advice for people only."""
    if not is_service():
        return f"Join the {group} group with `sudo usermod -aG {group} $USER`, and log in again"
    if error.errno == errno.EPERM:  # from the unit's DeviceAllow= lines, not from the node's mode
        return (
            "The service may use only devices that were there when it started. "
            "If `sudo systemctl restart pimaze` does not help, run `sudo pimaze service install`"
        )
    return (
        f"The service needs a udev rule that gives it to the group {group}: see its group with "
        "`ls -l`, then run `sudo pimaze service install` and reboot"
    )
