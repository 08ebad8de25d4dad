"""A recording, ready to be played through the mock chip."""

import math

import numpy as np
from numpy.typing import NDArray

from hardware.sensor.motion import Sample


class Trace:
    """`samples` has a row for each of the rising `times`: g, then degrees a second, or NaN."""

    def __init__(self, times: NDArray[np.float64], samples: NDArray[np.float64]) -> None:
        self.times, self.samples = times, samples
        self.seconds = float(times[-1])

    def at(self, seconds: float) -> Sample:
        """The newest sample by then; None in a dropout. After the end, the toy lies as it was."""
        row = max(int(self.times.searchsorted(seconds, "right")) - 1, 0)
        ax, ay, az, gx, gy, gz = self.samples[row].tolist()
        if math.isnan(ax):
            return None
        return (ax, ay, az), ((gx, gy, gz) if seconds <= self.seconds else (0.0, 0.0, 0.0))
