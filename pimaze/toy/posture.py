"""How the toy is held, judged slowly enough that shakes and taps do not count."""

import math

from hardware.protocols import Reading, Vector
from pimaze.game.feel import TICK, ticks

LEVEL_DEGREES = 12
FREEZE_DEGREES = 40  # play stays within 25
PAUSE_DEGREES = 60
FACE_DOWN_DEGREES = 150
STEEPEST_HOLD = 47  # degrees from flat that can be taken as level; 45, and a little tremor
FLAT: Vector = (0.0, 0.0, 1.0)
PAUSE_TICKS = ticks(0.7)
GLANCE_TICKS = 3  # between updates: 40 a second follow any hand
GLANCE = GLANCE_TICKS * TICK  # s

# Two stages, 0.3 s in all: they pass a third as much of a 5 Hz shake as one stage would.
_GRAVITY_BLEND = GLANCE / 0.15
# Tipping turns the reading but keeps its length; shaking changes its length.
_LENGTH_BLEND, _ROUGHNESS_BLEND = GLANCE / 1.0, GLANCE / 0.2
_ROUGH_G = 0.1


class Posture:
    """`degrees` and `lean` are from the neutral: the way of holding it that counts as level."""

    def __init__(self) -> None:
        self.gravity = FLAT  # g, in the panel's axes
        self.neutral = FLAT  # the same, of unit length
        self.true_degrees = 0.0  # from lying face up
        self.degrees = 0.0
        self.lean = (0.0, 0.0)  # which way a ball would roll: right and down, in g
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

    def from_neutral(self, accel: Vector) -> Vector:
        """`accel` after the shortest rotation that lays the neutral flat (Rodrigues' formula)."""
        (x, y, z), (a, b, c) = accel, self.neutral
        along = a * x + b * y
        shift = along / (1 + c) + z
        return x - a * shift, y - b * shift, along + c * z

    def forget(self) -> None:
        """Judge afresh from the next reading, as if the toy had not been tipped until now."""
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
        self.gravity = blend(self.gravity, self._halfway, _GRAVITY_BLEND)
        felt = self.from_neutral(self.gravity)
        self.lean = -felt[0], felt[1]
        self.degrees = degrees = _degrees(felt)
        self.true_degrees = true_degrees = _degrees(self.gravity)
        self._length += (length - self._length) * _LENGTH_BLEND
        self._roughness += (abs(length - self._length) - self._roughness) * _ROUGHNESS_BLEND

        self.tipped_ticks = self.tipped_ticks + GLANCE_TICKS if degrees > PAUSE_DEGREES else 0
        self.face_down_ticks = (
            self.face_down_ticks + GLANCE_TICKS if true_degrees > FACE_DOWN_DEGREES else 0
        )
        self.seen_face_up = self.seen_face_up or (true_degrees < STEEPEST_HOLD and not self.rough)


def _degrees(gravity: Vector) -> float:
    return math.degrees(math.atan2(math.hypot(gravity[0], gravity[1]), gravity[2]))


def blend(old: Vector, new: Vector, share: float) -> Vector:
    x, y, z = old
    return x + (new[0] - x) * share, y + (new[1] - y) * share, z + (new[2] - z) * share


def unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return (vector[0] / length, vector[1] / length, vector[2] / length) if length else FLAT
