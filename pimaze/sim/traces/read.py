"""Reading a trace, whether `pimaze record` wrote it or someone's own sketch."""

import logging
import math
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hardware.sensor.mock import Sample
from pimaze.errors import Location
from pimaze.files.text import quoted, read_text
from pimaze.sim.traces import labelled, table, units
from pimaze.sim.traces.log import RawLog, UnreadableLog, lines_of
from pimaze.sim.traces.units import Values

logger = logging.getLogger(__name__)

MAX_BYTES, MAX_LINES = 32 * 2**20, 1_000_000  # these hold the longest recording
SAMPLE_LINES = 300  # from the top, that the shape of the log is judged by
MAX_DAMAGED_SHARE = 0.05  # a serial line garbles a few; more, and the log has been misunderstood
FACE_DOWN = -0.5  # g, out of the panel
TURNED_OVER = (-1, 1, -1) * 2  # half a turn about the panel's upright axis, for both sensors
MAX_NAMED = 12  # columns in a message


class Trace:
    """A recording, ready to be played through the mock chip.

    `samples` has a row for each of the rising `times`: g, then degrees a second, or NaN.
    """

    def __init__(self, times: NDArray[np.float64], samples: NDArray[np.float64]) -> None:
        self.times, self.samples = times, samples
        self.seconds = float(times[-1])

    def at(self, seconds: float) -> Sample:
        """The newest sample by then; None in a dropout. After the end, the toy lies as it was."""
        row = max(int(self.times.searchsorted(seconds, "right")) - 1, 0)
        ax, ay, az, gx, gy, gz = self.samples[row].tolist()
        if math.isnan(ax):
            return None
        return (ax, ay, az), ((gx, gy, gz) if seconds <= self.seconds else (0.0, 0.0, 0.0))


def read_trace(path: Path, turn_over: bool = False) -> Trace:
    """Read a sensor log, and tell the user which units it took and what it left out."""
    try:
        text = read_text(path, MAX_BYTES)
        log = _parse(text)
        rows = log.rows()
        stray = units.stray_stamps(rows[:, 0])
        _refuse_if_damaged(log, text)
        log.damaged = sorted([*log.damaged, *np.array(log.lines)[stray].tolist()])
        trace = _convert(rows[~stray], log)
    except UnreadableLog as error:
        error.place = error.place._replace(file=str(path))
        raise
    summary = f"{len(trace.times)} samples over {trace.seconds:.2f} s"
    logger.info("%s: %s; %s.", path, summary, "; ".join(log.assumed))
    _report_left_out(path, log)
    if turn_over:
        trace.samples *= TURNED_OVER
    elif np.nanmedian(trace.samples[:, 2]) < FACE_DOWN:
        logger.warning(
            "%s: it lies mostly face down, which pauses the game. To play it face up, add "
            "--turn-over.",
            path,
        )
    return trace


def _report_left_out(path: Path, log: RawLog) -> None:
    if log.unused:
        names = ", ".join(map(quoted, islice(log.unused, MAX_NAMED)))
        more = len(log.unused) - MAX_NAMED
        logger.info("%s: left out %s%s.", path, names, f" and {more} more" if more > 0 else "")
    for kind, lines in (("damaged line(s)", log.damaged), ("line(s) of text", log.chatter)):
        if lines:
            logger.warning("%s: left out %d %s, from line %d.", path, len(lines), kind, lines[0])


def _parse(text: str) -> RawLog:
    if text.count("\n") > MAX_LINES:
        raise UnreadableLog(f"it has more than {MAX_LINES:,} lines.", "Cut out the part to play.")
    sample = list(islice(lines_of(text), SAMPLE_LINES))
    layout = table.find_header(sample)
    if layout is None and labelled.is_labelled(sample):
        return labelled.read_labelled(lines_of(text))
    return table.read_table(lines_of(text), layout or table.guess_layout(sample), sample)


def _refuse_if_damaged(log: RawLog, text: str) -> None:
    samples, damaged = len(log.lines), [line for line in log.damaged if line != log.last_line]
    if len(damaged) > MAX_DAMAGED_SHARE * samples or (log.damaged and not samples):
        first = next(line for line in lines_of(text) if line.number == log.damaged[0])
        raise UnreadableLog(
            f"a value in {quoted(first.text, 60)} is missing or is no plain number "
            f"({len(log.damaged)} such line(s) in all).",
            "Mend or delete them.",
            Location(line=first.number),
        )


def _convert(rows: Values, log: RawLog) -> Trace:
    if not len(rows):
        raise UnreadableLog("it holds no samples.", "Make one with `pimaze record FILE`.")
    times = units.seconds(rows[:, 0], log)
    accel = units.accel_in_g(rows[:, 1:4], times, log)
    gyro = units.gyro_in_dps(rows[:, 4:], log)
    units.require_gravity(accel, times, gyro)
    return Trace(times, np.hstack((accel, gyro)))
