"""How the toy is held, judged slowly enough that shakes and taps do not count."""

import math

from hardware.protocols import Reading, Vector
from pimaze.game.feel import TICK, ticks

LEVEL_DEGREES = 12
FREEZE_DEGREES = 40  # play stays within 25
PAUSE_DEGREES = 60
FACE_DOWN_DEGREES = 150
PAUSE_TICKS = ticks(0.7)
GLANCE_TICKS = 3  # between updates: 40 a second follow any hand
GLANCE = GLANCE_TICKS * TICK  # s

# Two stages, 0.3 s in all: they pass a third as much of a 5 Hz shake as one stage would.
_GRAVITY_BLEND = GLANCE / 0.15
# Tipping turns the reading but keeps its length; shaking changes its length.
_LENGTH_BLEND, _ROUGHNESS_BLEND = GLANCE / 1.0, GLANCE / 0.2
_ROUGH_G = 0.1


class Posture:
    def __init__(self) -> None:
        self.gravity: Vector = (0.0, 0.0, 1.0)  # g, in the panel's axes
        self.degrees = 0.0  # from lying face up
        self.tipped_ticks = 0  # past PAUSE_DEGREES
        self.face_down_ticks = 0
        self.seen_face_up = False
        self._started = False
        self._halfway = self.gravity
        self._length, self._roughness = 1.0, 0.0

    @property
    def rough(self) -> bool:
        """Is it being shaken, so that `degrees` cannot be trusted?"""
        return self._roughness > _ROUGH_G

    @property
    def lean(self) -> tuple[float, float]:
        """Which way a ball would roll: right and down, in g."""
        return -self.gravity[0], self.gravity[1]

    def forget(self) -> None:
        """The sensor is gone: nothing has been tipped while it was not watching."""
        self._started = False
        self.tipped_ticks = self.face_down_ticks = 0

    def update(self, reading: Reading) -> None:
        """Call every GLANCE_TICKS, with a reading in the panel's axes."""
        accel = reading.accel
        length = math.hypot(*accel)
        if not self._started:
            self.gravity = self._halfway = accel
            self._length, self._started = length, True
        self._halfway = blend(self._halfway, accel, _GRAVITY_BLEND)
        x, y, z = self.gravity = blend(self.gravity, self._halfway, _GRAVITY_BLEND)
        self.degrees = degrees = math.degrees(math.atan2(math.hypot(x, y), z))
        self._length += (length - self._length) * _LENGTH_BLEND
        self._roughness += (abs(length - self._length) - self._roughness) * _ROUGHNESS_BLEND

        self.tipped_ticks = self.tipped_ticks + GLANCE_TICKS if degrees > PAUSE_DEGREES else 0
        self.face_down_ticks = (
            self.face_down_ticks + GLANCE_TICKS if degrees > FACE_DOWN_DEGREES else 0
        )
        self.seen_face_up = self.seen_face_up or (degrees < FREEZE_DEGREES and not self.rough)


def blend(old: Vector, new: Vector, share: float) -> Vector:
    x, y, z = old
    return x + (new[0] - x) * share, y + (new[1] - y) * share, z + (new[2] - z) * share
