"""What can be wrong with the sensor, each with its cure."""

import errno
from collections.abc import Sequence

from hardware.errors import HardwareError, node_error

CLOCK_ADDRESSES = (0x68, 0x69)  # the MPU6050's, of which a clock module takes the first
MOVE_TO_0X69 = "tie the sensor's AD0 pin to 3.3 V, which moves it to 0x69"
DAMAGED_CURE = "The sensor is damaged: replace it."
CHECK_WIRES = "Check its wires: VCC to pin 1, SDA to pin 3, SCL to pin 5, GND to pin 6"


class SensorFault(HardwareError):
    """A fault of the sensor or of its bus."""


class NoAnswer(SensorFault):
    """Nothing acknowledges the addresses at which the sensor should be."""

    def __init__(self, device: str, addresses: Sequence[int]) -> None:
        where = " or ".join(f"{address:#04x}" for address in addresses)
        self.clause = f"no sensor answers at {where} on {device}"
        cure = f"{CHECK_WIRES}. If it is another kind of chip, `sudo pimaze calibrate` finds it."
        super().__init__(f"{self.clause}.", cure)


def cannot_open(device: str, error: OSError) -> SensorFault:
    if isinstance(error, FileNotFoundError):
        return SensorFault(
            f"{device} does not exist, so I2C is off or sensor.bus is wrong.",
            "Run `sudo raspi-config nonint do_i2c 0`, which adds dtparam=i2c_arm=on, and reboot.",
        )
    fault = node_error(device, error, "i2c", "Check sensor.bus.")
    return SensorFault(fault.cause, fault.cure)


def bus_error(device: str, addresses: Sequence[int], error: OSError) -> SensorFault:
    if error.errno == errno.ETIMEDOUT:
        return SensorFault(
            f"the bus {device} is hung.",
            "Switch the power off and on, and look for a short on SDA or SCL.",
        )
    return NoAnswer(device, addresses)  # a loose wire's mix of errnos must count as one state


def only_elsewhere(silence: NoAnswer, addresses: Sequence[int]) -> SensorFault:
    where = " and ".join(f"{address:#04x}" for address in addresses)
    return SensorFault(
        f"{silence.clause}; something answers at {where}, but it is no chip that pimaze knows.",
        "If that is the sensor, replace it with one that docs/building/wiring.md lists. "
        f"If it is another part, the sensor is not connected. {CHECK_WIRES}.",
    )


def taken_by_kernel(address: int) -> SensorFault:
    if address not in CLOCK_ADDRESSES:
        return SensorFault(
            f"a kernel driver owns address {address:#04x}.",
            "Remove its dtoverlay line from config.txt, and reboot.",
        )
    return SensorFault(
        f"a kernel driver owns address {address:#04x}, probably a clock module's.",
        f"Remove its dtoverlay line (such as i2c-rtc) from config.txt, or {MOVE_TO_0X69}.",
    )


def clock_module(address: int) -> SensorFault:
    return SensorFault(
        f"a clock module answers at {address:#04x}.", f"Unplug it, or {MOVE_TO_0X69}."
    )


def other_chip(found: object, name: str) -> SensorFault:
    return SensorFault(
        f"the sensor is the {found}, and the config describes another.",
        f'Run `sudo pimaze calibrate`, which sets sensor.chip = "{name}".',
    )


def unknown_chip(address: int, chip_id: int, names: Sequence[str]) -> SensorFault:
    """The fault of a chip with an unknown id. `names` are the families at this address."""
    chips, values = " or ".join(map(str.upper, names)), '" or "'.join(names)
    return SensorFault(
        f"the chip at {address:#04x} has the unknown id {chip_id:#04x}, so it is left alone.",
        f'If it is a clone of the {chips}, set sensor.chip = "{values}" and '
        f"sensor.address = {address:#04x}{_mind_a_clock(address)}.",
    )


def no_id(address: int) -> SensorFault:
    return SensorFault(
        f"something answers at {address:#04x}, but with no id, so it is left alone.",
        f"Check the wires{_mind_a_clock(address)}.",
    )


def settings_refused(address: int) -> SensorFault:
    return SensorFault(
        f"the chip at {address:#04x} does not keep its settings.",
        f"Check its VCC and GND wires{_mind_a_clock(address)}.",
    )


def browned_out() -> SensorFault:
    return SensorFault(
        "the sensor lost its settings, probably in a dip of power, and is being restarted.",
        "If it happens again, check its VCC and GND wires and the battery.",
    )


def frozen() -> SensorFault:
    return SensorFault(
        "the sensor's readings do not change.",
        "Switch the power off and on; if that does not help, replace the sensor.",
    )


def stuck_axis(axis: str) -> SensorFault:
    return SensorFault(f"the {axis} axis is stuck at full scale.", DAMAGED_CURE)


def weightless() -> SensorFault:
    return SensorFault(
        "the sensor feels no gravity: its readings are far from 1 g.",
        "Lay the toy down; if that does not help, replace the sensor.",
    )


def _mind_a_clock(address: int) -> str:
    return f". If a clock module is wired too, {MOVE_TO_0X69}" if address in CLOCK_ADDRESSES else ""
