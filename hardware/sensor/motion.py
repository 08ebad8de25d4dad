"""How the emulated toy is moved. Everything here is in the panel's axes."""

import math
from collections.abc import Callable
from typing import TypeAlias

from hardware.clock import Clock
from hardware.protocols import Vector

# Accelerometer (g) and gyroscope (degrees a second), or None while the sensor is cut off.
Sample: TypeAlias = tuple[Vector, Vector] | None


def gravity(right: float, down: float) -> Vector:
    """What an ideal accelerometer reads with the right and bottom edges lowered, in degrees."""
    angle = math.hypot(right, down)
    if not angle:
        return 0.0, 0.0, 1.0
    share = math.sin(math.radians(angle)) / angle
    return -share * right, share * down, math.cos(math.radians(angle))


class Motion:
    """A tilt with a shake on top, or else a recording."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._tilt: Callable[[float], tuple[float, float]] = lambda time: (0.0, 0.0)
        self._shake: Callable[[float], float] = lambda time: 0.0
        self._recording: Callable[[float], Sample] | None = None
        self._last_up, self._last_time = gravity(0, 0), clock.now()

    @property
    def plays_a_recording(self) -> bool:
        return self._recording is not None

    def tilt(self, right: float, down: float, seconds: float = 0.0) -> None:
        """Lower the right and bottom edges, in degrees, at once or evenly. 180 is face down."""
        start = self._clock.now()
        from_right, from_down = self._tilt(start)

        def turning(time: float) -> tuple[float, float]:
            share = max(time - start, 0.0) / seconds
            if share >= 1:
                return right, down
            return from_right + (right - from_right) * share, from_down + (down - from_down) * share

        self._tilt = turning if seconds else lambda time: (right, down)
        self._recording = None

    def shake(self, g: float = 2.0, seconds: float = 0.6, hz: float = 6.0) -> None:
        """Shake from side to side."""
        start = self._clock.now()
        self._shake = lambda time: (
            g * math.sin(math.tau * hz * (time - start)) if 0 <= time - start < seconds else 0.0
        )

    def play(self, recording: Callable[[float], Sample]) -> None:
        """Follow `recording(seconds from now)` until the next `tilt`."""
        start = self._clock.now()
        self._recording = lambda time: recording(max(time - start, 0.0))

    def _is_cut_off(self, time: float) -> bool:
        return self._recording is not None and self._recording(time) is None

    def _feel(self, time: float) -> Sample:
        if self._recording is not None:
            return self._recording(time)
        x, y, z = up = gravity(*self._tilt(time))
        return (x + self._shake(time), y, z), self._turn_rate(up, time)

    def _turn_rate(self, up: Vector, time: float) -> Vector:
        """The even turn that leads from the last sample's pose to this one."""
        (ax, ay, az), (bx, by, bz), seconds = up, self._last_up, time - self._last_time
        self._last_up, self._last_time = up, time
        x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        sine = math.hypot(x, y, z)
        if not sine or seconds <= 0:
            return 0.0, 0.0, 0.0
        rate = math.degrees(math.atan2(sine, ax * bx + ay * by + az * bz)) / seconds / sine
        return x * rate, y * rate, z * rate
