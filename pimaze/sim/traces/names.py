"""What people call a sensor's values, and their units."""

import functools
import re
import unicodedata
from typing import NamedTuple

ACCEL, GYRO = ("ax", "ay", "az"), ("gx", "gy", "gz")
ROLES = ("t", *ACCEL, *GYRO)
MAX_LENGTH = 80  # of a name

# Patterns, as they stand in a name that has been stripped to its letters and digits.
_TIME = (
    "(?:t|ts|elapsed|epoch|unix|timer|zeit|tempo|tiempo"
    "|(?!delta|diff|loop|dt)[a-z]{0,8}(?:time|stamp))?"
)
_TIME_UNITS = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "µs": "us|usecs?|micros|microseconds?",
    "ns": "ns|nanos|nanoseconds?",
    "min": "mins?|minutes",
}
_SENSORS = {
    "a": "a|ac|acc|acce|accl|acc?el(?:ero|erometer|eration)?|linearacceleration|gforce|gf",
    "g": "g|gy|gyr|g[iy]ro|gyroscope|w|omega|rot|rotation|rate|rotationrate|angularvelocity",
}
_UNITS = {
    "g": "g",
    "mg": "mg",
    "m/s²": "ms2|mss|mps2",
    "°/s": "dps|ds|degs|degps|degsec|degrees?s|degrees?sec|s|sec",  # the degree sign is stripped
    "m°/s": "mdps",
    "rad/s": "rads|radps|radsec|rps",
    "counts": "lsb|counts?|adc",
    "raw": "raw|out",  # mostly counts, but some say it of any value that is not filtered
}
_ANY_SENSOR, _ANY_UNIT = "|".join(_SENSORS.values()), "|".join(_UNITS.values())
_SOURCE = r"(?:raw|imu|mpu(?:\d{4})?)?"
_AXIS = [
    re.compile(rf"{_SOURCE}{order}(?:in)?(?P<unit>{_ANY_UNIT})?")
    for order in (
        rf"(?P<sensor>{_ANY_SENSOR})(?P<axis>xyz|[xyz])(?:axis)?",
        rf"(?P<axis>xyz|[xyz])(?:axis)?(?P<sensor>(?!g$)(?:{_ANY_SENSOR}))?",  # x_g is in g
        rf"(?!ag$)(?P<sensor>{_ANY_SENSOR})(?P<axis>)",  # a/g: heads all six values
    )
]


class Name(NamedTuple):
    sensor: str  # "t", "a" or "g"; "" for a bare axis
    axis: str  # "" for a sensor as a whole
    unit: str | None


def understand(text: str) -> Name | None:
    """The meaning of a column's name or a value's label, such as `AccX (m/s^2)`."""
    return _understand(text) if len(text) <= MAX_LENGTH else None


def unit_named(text: str, sensor: str) -> str | None:
    return _matching(_TIME_UNITS if sensor == "t" else _UNITS, _plain(text))


@functools.lru_cache(maxsize=256)
def _understand(text: str) -> Name | None:
    plain = _plain(text)
    for pattern in _AXIS:
        if match := pattern.fullmatch(plain):
            sensor = _matching(_SENSORS, match["sensor"]) or ""
            return Name(sensor, match["axis"].replace("xyz", ""), _matching(_UNITS, match["unit"]))
    for unit, pattern_text in _TIME_UNITS.items():
        if re.fullmatch(f"{_TIME}(?:in)?(?:{pattern_text})(?:elapsed)?", plain):
            return Name("t", "", unit)
    return Name("t", "", None) if plain and re.fullmatch(_TIME, plain) else None


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\u03bc", "u")
    return re.sub("[^a-z0-9]", "", folded)


def _matching(patterns: dict[str, str], text: str | None) -> str | None:
    return next(
        (key for key, pattern in patterns.items() if re.fullmatch(pattern, text or "")), None
    )
