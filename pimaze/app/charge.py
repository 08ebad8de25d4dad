"""The battery, as an app is told of it."""

from typing import NamedTuple


class Charge(NamedTuple):
    percent: int
    low: bool = False  # for half a minute now, so it is no mere sag
    on_charger: bool = False
