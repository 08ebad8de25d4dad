"""An uncalibrated model of a player. Read its figures as a ranking of levels, not as a forecast."""

from typing import NamedTuple


class Profile(NamedTuple):
    delay: float  # s, from the panel to the hand
    foresight: float  # the share of that delay over which it guesses the ball's motion
    wrist: float  # s of lag
    tremor: float  # degrees; its idea of level is off by as much
    error: float  # the share by which it misjudges speeds, and its own tilt
    response: float  # s in which it means to correct a speed
    speed: float  # LEDs/s, far from traps


PROFILES = {
    "child": Profile(0.35, 0.75, 0.12, 1.5, 0.22, 0.40, 7.0),
    "adult": Profile(0.20, 0.9, 0.08, 0.5, 0.12, 0.22, 9.0),
}
