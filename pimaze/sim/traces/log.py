"""A log's values as they were written, before any unit is applied."""

from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pimaze.sim.traces.names import ROLES

MAX_VALUE = 1e19  # nanoseconds since 1970 are below this


class UnreadableLog(Exception):
    """The message gives the cause and the cure; the caller adds the file's name."""


class Log:
    def __init__(self) -> None:
        self.units: dict[str, str] = {}  # as stated in the file, by sensor: "t", "a" or "g"
        self.assumed: list[str] = []  # what to tell the user
        self.damaged: list[int] = []  # the numbers of lines that were left out
        self.chatter: list[int] = []  # the numbers of lines that hold no sample
        self.unused: dict[str, None] = {}  # the names of columns and labels that were left out
        self.last_line = 0  # where the last sample began, which may have been cut short
        self.lines = array("l")  # where each sample began
        self._values = array("d")

    def add(self, row: Iterable[float], line: int) -> None:
        """One value for each of ROLES, NaN where there is none."""
        self._values.extend(row)
        self.lines.append(line)

    def state_unit(self, sensor: str, unit: str | None) -> None:
        if unit and self.units.setdefault(sensor, unit) != unit:
            raise UnreadableLog(
                f"it gives one quantity both in {self.units[sensor]} and in {unit}. Use one unit."
            )

    def rows(self) -> NDArray[np.float64]:
        return np.array(self._values).reshape(-1, len(ROLES))
