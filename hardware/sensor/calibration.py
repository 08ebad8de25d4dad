"""From the chip's readings to the panel's: the mounting, the offsets and how to find them.

One pose says little about a chip: 2 g may be an offset of 1 g or twice the scale, and -1 g an
offset of -2 g or a chip that is mounted face down. But all readings at rest lie on a sphere, whose
centre is the offset and whose radius is the scale. Two tilts can confirm that a chip is an ordinary
one. For any other, lying flat and face down are the two ends of a diameter.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hardware.errors import HardwareError
from hardware.protocols import Reading, Vector
from hardware.sensor import DEFAULT_MOUNTING, DIRECTIONS, MOUNTINGS
from hardware.sensor.rest import Rest

MIN_TILT_G = 0.17  # 10 degrees: a smaller tilt does not show a direction
CLEAR_LEAD = 1.5  # of the strongest axis over the next, or the direction is in doubt

STILL_SECONDS, STILL_READINGS = 1.5, 6  # of rest, to measure the offsets in
REST_TIMEOUT = 6.0  # s, which leaves time to put the toy down
JOLT_G, JOLT_DPS = 0.15, 8.0  # a change by this much starts the measurement again at once
MAX_SLOPE_G = 0.26  # 15 degrees; more is a tilt, not an offset
MAX_OFFSET_G = 0.65  # that levelling corrects; a larger one needs the poses of a calibration
MAX_EDGE_OFFSET_G = 0.48  # more, in the panel's plane, looks too much like a tilt of 30 degrees
MIN_SURE_FACE_G = 0.58  # less than this lying flat may be an offset, or half the scale

MOVING = HardwareError("the toy is moving.", "Lay it on a table, let go, and try again.")
NOT_FLAT = HardwareError(
    "the toy is not lying flat and face up.",
    "If it is, the sensor's mounting or offset is off: run `pimaze calibrate`.",
)

SCALES = (1.0, 0.5, 2.0)  # a chip's ranges differ by factors of two, and a clone may mix them up
SCALE_TOLERANCE = 0.1  # a share; a measured scale this near to one of those is taken to be it
MIN_SCALE = 0.4  # a shorter diameter is a toy that was only tilted
MAX_ORDINARY_OFFSET_G = 0.35  # a larger one could as well be a wrong scale
MAX_ORDINARY_SLANT = math.radians(3)
# A tilt of 23 degrees. From there on, half the scale looks like a slant of 12 degrees or more,
# which a chip that is glued a little askew cannot hide.
MIN_ORDINARY_CHORD_G = 0.4
MAX_SLANT = math.asin(MAX_SLOPE_G)
MAX_DIAMETER_SLANT = math.radians(18)  # it is half of the angle by which the turn fell short


class Mounting:
    """One of the 24 ways to glue the chip in, named by its axes that point right and to the top.

    "+x+y" is face up and upright; "+y-x" is turned a quarter clockwise; "-x+y" is face down.
    """

    def __init__(self, name: str | None) -> None:
        name = name or DEFAULT_MOUNTING
        if name not in MOUNTINGS:
            raise ValueError(f"{name!r} is not a mounting, such as {DEFAULT_MOUNTING!r}")
        right, top = DIRECTIONS[name[:2]], DIRECTIONS[name[2:]]
        handedness = 1 if (top[0] - right[0]) % 3 == 1 else -1
        # For each of the panel's axes, the chip's axis and its sign.
        self._axes = right, top, (3 - right[0] - top[0], handedness * right[1] * top[1])

    def to_panel(self, vector: Vector) -> Vector:
        (x, x_sign), (y, y_sign), (z, z_sign) = self._axes
        return vector[x] * x_sign, vector[y] * y_sign, vector[z] * z_sign

    def to_chip(self, vector: Vector) -> Vector:
        chip = [0.0, 0.0, 0.0]
        for value, (axis, sign) in zip(vector, self._axes, strict=True):
            chip[axis] = value * sign
        return chip[0], chip[1], chip[2]


def find_mounting(flat: Vector, right_edge_down: Vector) -> str | None:
    """The mounting that explains two raw accelerometer readings, or None if they are unclear."""
    face = _strongest(list(flat))
    if face is None:
        return None
    fall = [level - tilted for level, tilted in zip(flat, right_edge_down, strict=True)]
    fall[DIRECTIONS[face][0]] = 0.0
    right = _strongest(fall)
    for name in MOUNTINGS:
        if name[:2] == right and _strongest(list(Mounting(name).to_chip((0, 0, 1)))) == face:
            return name
    return None


class LevellingRefused(HardwareError):
    def __init__(self, obstacle: HardwareError) -> None:
        super().__init__(f"not levelled: {obstacle.cause}", obstacle.cure)
        self.obstacle = obstacle


class Offsets(NamedTuple):
    """What the chip reads too much, in its own axes, so that they hold for any mounting."""

    accel: Vector = (0.0, 0.0, 0.0)
    gyro: Vector = (0.0, 0.0, 0.0)
    scale: float = 1.0  # what it reads for 1 g, once the offset is taken off

    def corrected(self, accel: Vector) -> Vector:
        (x, y, z), scale = minus(accel, self.accel), self.scale
        return x / scale, y / scale, z / scale


class Calibration:
    def __init__(self, mounting: str | None = None, offsets: Offsets | None = None) -> None:
        self._to_panel = Mounting(mounting).to_panel
        self._offsets = offsets or Offsets()

    def apply(self, reading: Reading) -> Reading:
        """The reading in the panel's axes: +X to its right, +Y to its top."""
        time, accel, gyro = reading
        offsets, to_panel = self._offsets, self._to_panel
        return Reading(
            time, to_panel(offsets.corrected(accel)), to_panel(minus(gyro, offsets.gyro))
        )


class RestFinder:
    """Waits for the toy to lie still, and to pass the test `is_flat`."""

    def __init__(self, is_flat: Callable[[Rest], bool] = lambda rest: True) -> None:
        self.progress = 0.0  # 0 to 1; falls back when the toy moves
        self._is_flat = is_flat
        self._readings: list[Reading] = []
        self._deadline: float | None = None
        self._obstacle = MOVING

    def add(self, reading: Reading) -> Rest | None:
        """Add a reading. Return the statistics of the rest once it has lasted long enough.

        Raises LevellingRefused at the time limit.
        """
        if self._deadline is None:
            self._deadline = reading.time + REST_TIMEOUT
        if reading.time > self._deadline:
            raise LevellingRefused(self._obstacle)
        if self._readings and _jolted(self._readings[0], reading):
            self._readings, self._obstacle = [], MOVING
        self._readings.append(reading)
        seconds = reading.time - self._readings[0].time
        self.progress = min(seconds / STILL_SECONDS, len(self._readings) / STILL_READINGS, 1.0)
        if self.progress < 1:
            return None
        rest, self._readings = Rest.of(self._readings), []
        if not rest.fault and rest.still and self._is_flat(rest):
            return rest
        self._obstacle, self.progress = rest.fault or (NOT_FLAT if rest.still else MOVING), 0.0
        return None


class Leveller:
    """Finds the offsets from raw readings, once the toy lies flat and still.

    One pose cannot show the scale, nor a large sideways offset: those are taken from `known`.
    """

    def __init__(self, mounting: str | None, known: Offsets | None = None) -> None:
        self._mounting, self._known = Mounting(mounting), known or Offsets()
        self._finder = RestFinder(self._is_flat)

    @property
    def progress(self) -> float:
        return self._finder.progress

    def add(self, reading: Reading) -> Offsets | None:
        """Add a reading, and return the offsets when done. Raises LevellingRefused on a timeout."""
        if (rest := self._finder.add(reading)) is None:
            return None
        known, to_panel = self._known, self._mounting.to_panel
        x, y, z = to_panel(rest.accel)
        face_offset = z - known.scale
        if to_panel(known.corrected(rest.accel))[2] < MIN_SURE_FACE_G:
            # Half the scale, corrected as an offset, would put the pause gesture out of reach.
            face_offset = to_panel(known.accel)[2]
        return Offsets(self._mounting.to_chip((x, y, face_offset)), rest.gyro, known.scale)

    def _is_flat(self, rest: Rest) -> bool:
        """Whether the toy lies flat with or without the known offsets, which may be stale."""
        bare = Offsets(scale=self._known.scale)
        return any(self._looks_flat(each.corrected(rest.accel)) for each in (self._known, bare))

    def _looks_flat(self, accel: Vector) -> bool:
        x, y, z = self._mounting.to_panel(accel)
        # A chip on its edge has its worst axis, Z, in the panel's plane.
        chip_x, chip_y, _ = self._mounting.to_chip((x, y, 0))
        return (
            math.hypot(chip_x, chip_y) <= MAX_SLOPE_G
            and math.hypot(x, y) <= MAX_EDGE_OFFSET_G
            and abs(z - 1) <= MAX_OFFSET_G
        )


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def ordinary_offsets(flat: Rest, tilted: Sequence[Vector]) -> Offsets | None:
    """The offsets of a chip with the right scale and small offsets; None if the tilts disagree."""
    offsets = _resting_on(flat, _nearest_axis(flat.accel), 1.0)
    is_small = max(map(abs, offsets.accel)) <= MAX_ORDINARY_OFFSET_G
    is_telling = all(math.dist(flat.accel, each) >= MIN_ORDINARY_CHORD_G for each in tilted)
    fits = is_small and is_telling and _slant(flat, tilted, offsets) <= MAX_ORDINARY_SLANT
    return offsets if fits else None


def diameter_offsets(flat: Rest, face_down: Vector) -> Offsets | None:
    """The offsets and scale of any chip. None if the two poses are not opposite and level."""
    diameter = minus(flat.accel, face_down)
    up, length = _nearest_axis(diameter), math.hypot(*diameter)
    if length < 2 * MIN_SCALE or _dot(diameter, up) < length * math.cos(MAX_DIAMETER_SLANT):
        return None
    radius = length / 2
    scale = next((each for each in SCALES if abs(radius / each - 1) <= SCALE_TOLERANCE), radius)
    return _resting_on(flat, up, round(scale, 2))


def was_level(flat: Rest, tilted: Sequence[Vector], offsets: Offsets) -> bool:
    """Whether the flat pose's sideways reading is an offset, and not a slope or a slanted chip."""
    return _slant(flat, tilted, offsets) <= MAX_SLANT


def _strongest(vector: list[float]) -> str | None:
    _, second, first = sorted(range(3), key=lambda axis: abs(vector[axis]))
    if abs(vector[first]) < max(MIN_TILT_G, CLEAR_LEAD * abs(vector[second])):
        return None
    return ("+" if vector[first] > 0 else "-") + "xyz"[first]


def _jolted(first: Reading, latest: Reading) -> bool:
    return (
        math.dist(first.accel, latest.accel) > JOLT_G
        or math.dist(first.gyro, latest.gyro) > JOLT_DPS
    )


def _resting_on(flat: Rest, up: Vector, scale: float) -> Offsets:
    x, y, z = (scale * each for each in up)
    return Offsets(minus(flat.accel, (x, y, z)), flat.gyro, scale)


def _slant(flat: Rest, tilted: Sequence[Vector], offsets: Offsets) -> float:
    """The largest angle, in radians, by which the tilted readings disagree with these offsets.

    With the right offsets, all readings at rest lie on the unit sphere. The line from the flat
    reading to a tilted one then dips by asin(length / 2) from the level, and any other dip is the
    error.
    """
    up, slants = offsets.corrected(flat.accel), []
    for reading in tilted:
        chord = minus(up, offsets.corrected(reading))
        length = math.hypot(*chord)
        slants.append(abs(_asin(_dot(chord, up) / length) - _asin(length / 2)))
    return max(slants)


def _nearest_axis(vector: Vector) -> Vector:
    """The unit vector along one of the chip's axes that is nearest to this direction."""
    axis = max(range(3), key=lambda each: abs(vector[each]))
    x, y, z = (math.copysign(1, vector[axis]) if each == axis else 0.0 for each in range(3))
    return x, y, z


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _asin(sine: float) -> float:
    return math.asin(min(max(sine, -1.0), 1.0))
