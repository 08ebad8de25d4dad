"""What `pimaze bench` measures on a machine that is no Pi."""

import math

from hardware.clock import Clock
from hardware.protocols import Frame, Sensor
from hardware.sensor.mock import MockSensor
from pimaze.devices.device import DisplayDevice


class TimedWire:
    """A Display that encodes each frame for real, then waits as long as the wire would take."""

    def __init__(self, device: DisplayDevice, clock: Clock) -> None:
        self.size = device.size()
        self.frame_seconds = device.frame_seconds()
        self._encode, self._clock = device.encoder(), clock

    def show(self, frame: Frame) -> None:
        self._encode(frame)
        self._clock.sleep(self.frame_seconds)

    def close(self) -> None:
        pass


def swirled_sensor(clock: Clock) -> Sensor:
    """The mock chip, tilted round and round."""
    sensor = MockSensor(clock)
    sensor.chip.play(lambda t: ((0.2 * math.cos(2 * t), 0.2 * math.sin(2 * t), 0.98), (0, 0, 0)))
    return sensor
