"""A chip's offsets and scale, from the toy lying flat and then being tilted.

Lying flat, an offset of -0.5 g looks like half the scale, and a sideways offset like a slope.
Tilting tells them apart: all readings at rest lie on a sphere, whose centre is the offset and
whose radius is the scale.
"""

import math
from collections.abc import Sequence

from hardware.protocols import Vector
from hardware.sensor.calibration import MAX_OFFSET_G, MAX_SLOPE_G, Offsets, minus
from hardware.sensor.rest import Rest

SCALES = (1.0, 0.5, 2.0)  # a chip's ranges differ by factors of two, and a clone may mix them up
ORDINARY_G = 0.12  # a chip that reads 1 g this closely has the right scale
# How far off each piece of evidence for a scale may well be.
OFFSET_SPREAD_G = 0.35
RADIUS_SPREAD = 0.25  # as a logarithm; mostly from a chip that is fixed a few degrees askew


def fit_offsets(flat: Rest, tilted: Sequence[Vector]) -> Offsets | None:
    """None if the toy was not level, or the chip is fixed at a slant."""
    face = max(range(3), key=lambda axis: abs(flat.accel[axis]))
    sign, height = math.copysign(1, flat.accel[face]), abs(flat.accel[face])
    scale = _scale(height, _radius(flat.accel, tilted, face, sign))
    centre = minus(flat.accel, _along(face, sign * scale))
    if max(map(abs, centre)) > MAX_OFFSET_G * max(scale, 1):
        return None

    sideways = math.dist(centre, _along(face, centre[face]))
    if sideways > MAX_SLOPE_G * scale:
        # Where the centre would be, if a slope and not an offset gave the sideways reading.
        upright = math.sqrt(max(scale**2 - sideways**2, 0.0))
        if_sloping = _along(face, sign * (height - upright))
        if _misfit(if_sloping, scale, tilted) <= _misfit(centre, scale, tilted):
            return None
    return Offsets(centre, flat.gyro, scale)


def _radius(flat: Vector, tilted: Sequence[Vector], face: int, sign: float) -> float | None:
    """A chord from the top of a sphere has length² = 2 * radius * drop."""
    drops = sum(sign * (flat[face] - reading[face]) for reading in tilted)
    squares = sum(math.dist(flat, reading) ** 2 for reading in tilted)
    return squares / (2 * drops) if drops > 0 else None


def _scale(height: float, radius: float | None) -> float:
    """The likeliest, by least squares over the offset that it needs and the radius as measured."""
    if radius is None or abs(height - 1) <= ORDINARY_G:
        return 1.0
    return min(
        SCALES,
        key=lambda scale: math.hypot(
            (height / scale - 1) / OFFSET_SPREAD_G, math.log(radius / scale) / RADIUS_SPREAD
        ),
    )


def _misfit(centre: Vector, radius: float, readings: Sequence[Vector]) -> float:
    return sum((math.dist(reading, centre) - radius) ** 2 for reading in readings)


def _along(axis: int, length: float) -> Vector:
    x, y, z = (length if each == axis else 0.0 for each in range(3))
    return x, y, z
