"""A log's lines, without what a serial monitor adds to them."""

import io
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from pimaze.sim.traces.cells import clock_seconds

MAX_LINE_LENGTH = 2000  # a longer one is noise, as from a wrong baud rate

# Arduino IDE and PlatformIO; with a date, Tera Term and CoolTerm.
_STAMP = re.compile(r"\[?(?:\d{4}-\d\d-\d\d )?(\d\d:\d\d:\d\d\.\d{3})(?: -?> ?|\] ?|\t(?=[^\t]+$))")
_ESP_LOG = re.compile(r"[IWED] \((\d{1,12})\) [^:]*: ")  # ms since boot, and a tag
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PRINTED_BYTES = re.compile(r"b'(.*?)(?:\\r)?(?:\\n)?'")  # print(port.readline())


class Line(NamedTuple):
    number: int
    text: str
    stamp: float  # s, from the serial monitor; else NaN


def lines_of(text: str) -> Iterator[Line]:
    for number, line in enumerate(io.StringIO(text), 1):
        if line.isspace():
            continue
        line = line if len(line) <= MAX_LINE_LENGTH else "..."
        line = _COLOUR.sub("", line.rstrip("\n\x1a").replace("\0", ""))
        if printed := _PRINTED_BYTES.fullmatch(line):
            line = printed[1].replace("\\t", "\t")
        if stamp := _STAMP.match(line):
            yield Line(number, line[stamp.end() :], clock_seconds(stamp[1]))
        elif stamp := _ESP_LOG.match(line):
            yield Line(number, line[stamp.end() :], int(stamp[1]) / 1000)
        else:
            yield Line(number, line, math.nan)
