"""Whether anybody is playing, and so when the toy dims, sleeps and powers off."""

import math

from hardware.protocols import Reading, Vector
from pimaze.game.feel import ticks
from pimaze.toy.posture import GLANCE, GLANCE_TICKS, Posture, blend

DIM_TICKS, SLEEP_TICKS = ticks(30), ticks(120)  # of lying still
FACE_DOWN_OFF_TICKS, ASLEEP_OFF_TICKS = ticks(20), ticks(15 * 60)

# What counts as moved. A table gives up to 0.014 g of noise an axis, and a hand a few degrees
# a second of tremor; the gyroscope is compared with its own mean, as its bias can be 20.
_MOTION_BLEND, _BIAS_BLEND, _REST_BLEND = GLANCE / 0.25, GLANCE / 0.3, GLANCE / 4.0
_MOVED_G, _MOVED_DPS = 0.06, 1.5


class Attention:
    def __init__(self, posture: Posture) -> None:
        self.still_ticks = 0
        self._posture = posture
        self._missing_ticks = 0
        self._started = False
        self._rested_at: Vector = (0.0, 0.0, 1.0)
        self._spin: Vector = (0.0, 0.0, 0.0)
        self._motion = 0.0

    @property
    def moving(self) -> bool:
        return self._motion > 1

    @property
    def dims(self) -> bool:
        return max(self._missing_ticks, self.still_ticks) >= DIM_TICKS

    @property
    def sleepy(self) -> bool:
        return self.still_ticks >= SLEEP_TICKS

    @property
    def left_face_down(self) -> bool:
        return min(self._posture.face_down_ticks, self.still_ticks) >= FACE_DOWN_OFF_TICKS

    def notice_player(self) -> None:
        """A button, a key or the web page has given a command."""
        self.still_ticks = 0

    def update(self, reading: Reading | None) -> None:
        """Call after each update of the posture; with None while the sensor has a fault."""
        if reading is None:
            self._started, self._motion, self.still_ticks = False, 0.0, 0
            self._missing_ticks += GLANCE_TICKS
            return
        _, accel, gyro = reading
        self._missing_ticks = 0
        if not self._started:
            self._rested_at, self._spin, self._started = accel, gyro, True
        self._spin = blend(self._spin, gyro, _BIAS_BLEND)
        jolt = math.dist(accel, self._rested_at) / _MOVED_G
        turn = math.dist(gyro, self._spin) / _MOVED_DPS
        # A variance, in units of what counts as moved; capped, so that a knock is soon over.
        self._motion += (min(max(jolt, turn) ** 2, 9.0) - self._motion) * _MOTION_BLEND
        if self.moving:
            self.still_ticks, self._rested_at = 0, self._posture.gravity
        else:
            self.still_ticks += GLANCE_TICKS
            self._rested_at = blend(self._rested_at, accel, _REST_BLEND)
