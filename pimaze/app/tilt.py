"""The sensor's reading as an app gets it."""

from typing import NamedTuple

from hardware.protocols import Reading
from hardware.sensor.calibration import Calibration, Offsets


class Tilt(NamedTuple):
    """The way that a ball would roll, in g. Both are 0 when the toy lies level."""

    right: float
    down: float
    reading: Reading  # calibrated, in the panel's axes: +X is its right and +Y its top
    raw: Reading  # in the chip's axes


class TiltMeter:
    """Turns raw readings into tilts. Levelling the toy replaces `offsets`."""

    def __init__(self, mounting: str | None = None, offsets: Offsets | None = None) -> None:
        self.mounting = mounting
        self.offsets = offsets or Offsets()

    @property
    def offsets(self) -> Offsets:
        return self._offsets

    @offsets.setter
    def offsets(self, offsets: Offsets) -> None:
        self._offsets = offsets
        self._calibration = Calibration(self.mounting, offsets)

    def tilt(self, raw: Reading) -> Tilt:
        reading = self._calibration.apply(raw)
        return Tilt(-reading.accel[0], reading.accel[1], reading, raw)
