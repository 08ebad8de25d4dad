"""Whether the toy is being moved just now. The chip's noise and a lone odd reading do not count."""

import math
from collections import deque

from hardware.protocols import Reading, Vector
from pimaze.toy.posture import FLAT, GLANCE, blend

# What counts as moved. A table gives up to 0.014 g of noise an axis, and a hand a few degrees
# a second of tremor. The gyroscope is compared with its own mean, as its bias can be 20.
_MOVED_G, _MOVED_DPS = 0.06, 1.5
_NOISE_MARGIN = 1.6  # on a noisy chip, a move must be this many times the noise
_MOST_NOISE_G = 0.15  # more than this is shaking
_NOISE_BLEND = 0.04  # for each new reading
_MOTION_BLEND, _BIAS_BLEND, _REST_BLEND = GLANCE / 0.25, GLANCE / 0.3, GLANCE / 4.0
_MOST_MOTION = 9.0  # so that a knock is soon over


class Stillness:
    def __init__(self) -> None:
        self.noise = _MOVED_G / _NOISE_MARGIN  # g: the usual change from one reading to the next
        self._last: Reading | None = None
        self._rested_at, self._spin = FLAT, (0.0, 0.0, 0.0)
        self._departures = deque([0.0] * 3, maxlen=3)  # from rest, in units of what counts as moved
        self._motion = 0.0  # their mean square

    @property
    def moving(self) -> bool:
        return self._motion > 1

    def update(self, reading: Reading, gravity: Vector) -> None:
        """Call at each glance, with the posture's smoothed gravity."""
        _, accel, gyro = reading
        if self._last is None:
            self._last, self._rested_at, self._spin = reading, accel, gyro
        if reading is not self._last:  # asleep, each reading serves for several glances
            self._take_in(reading, math.dist(accel, self._last.accel))
        departure = sorted(self._departures)[1]  # the median, which one reading cannot sway
        self._motion += (min(departure**2, _MOST_MOTION) - self._motion) * _MOTION_BLEND
        if self.moving:
            self._rested_at = gravity

    def _take_in(self, reading: Reading, change: float) -> None:
        self._last, (_, accel, gyro) = reading, reading
        jolt = math.dist(accel, self._rested_at) / max(_MOVED_G, _NOISE_MARGIN * self.noise)
        turn = math.dist(gyro, self._spin) / _MOVED_DPS
        self._departures.append(max(jolt, turn))
        # An outlier pulls each of these means only as far as an ordinary reading would.
        change = min(change, max(2 * self.noise, _MOVED_G), _MOST_NOISE_G)
        self.noise += (change - self.noise) * _NOISE_BLEND
        self._rested_at = blend(self._rested_at, accel, _REST_BLEND / max(jolt, 1.0))
        spin_share = _BIAS_BLEND if self.moving else _BIAS_BLEND / max(turn, 1.0)
        self._spin = blend(self._spin, gyro, spin_share)
