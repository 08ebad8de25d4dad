"""The toy's sensor, built from the config."""

import contextlib
from collections.abc import Iterator

from hardware.board import read_board
from hardware.clock import Clock
from hardware.errors import HardwareError
from hardware.sensor.bus import open_bus
from hardware.sensor.driver import Driver
from hardware.sensor.faults import SensorFault
from pimaze.config.sensor import SensorConfig


def open_sensor(config: SensorConfig, clock: Clock) -> Driver:
    """Never fails: a missing bus or chip is a fault that the sensor reports and recovers from."""
    device = f"/dev/i2c-{config.bus}"
    return Driver(lambda: open_bus(device), clock, config.address, device, config.chip)


@contextlib.contextmanager
def explained_on_a_pc() -> Iterator[None]:
    """A fault's cure is a Pi's, and would mislead on any other machine."""
    try:
        yield
    except SensorFault as fault:
        if read_board():
            raise
        raise HardwareError(
            f"{fault.cause}. This is not a Raspberry Pi: run this on the toy, "
            "or play here with `pimaze sim`."
        ) from fault
