"""Logs with a sample on each line, in columns, with a header or without."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise, repeat
from statistics import mode

import numpy as np

from pimaze.errors import Location
from pimaze.files.text import quoted
from pimaze.sim.traces.log import (
    ACCEL,
    DELIMITERS,
    GYRO,
    MAX_VALUE,
    ROLES,
    LogLine,
    RawLog,
    UnreadableLog,
    cell_number,
    clock_seconds,
    split_cells,
    understand,
    unit_in,
    unit_named,
    uses_decimal_commas,
)
from pimaze.sim.traces.units import steady_share

ADD_A_HEADER = "Put a header above the samples, such as t_s,ax_g,ay_g,az_g,gx_dps,gy_dps,gz_dps."
RISING_SHARE = 0.9  # of its steps go up or nowhere, in a column that is the time
CLEARLY_STEADIER = 2  # times the share of samples with one length

# What comes before the values, as in `a/g: 1 2 3` and `(1, 2, 3)`.
_TAG = re.compile(r"^(?:[^\d:]+:\s*|[A-Za-z$]+\s*,\s*)?[(\[]?")
_OTHER_QUANTITY = re.compile("(?i)roll|pitch|yaw|ypr|rpy|angle|orient|euler|head|mag|temp|quat")
_OTHER_UNIT = re.compile(r"(?i)\W*(?:°|deg|degrees?|rad|radians?|[uµμm]t|gauss)\W*")
_STARTS_AS_A_NUMBER = re.compile(r"""[\s"']*[-+\u2212]?[.,]?\d""")


@dataclass
class TableLayout:
    delimiter: str
    columns: dict[str, int]  # by role
    header_line: int = 0  # 0 if there is none
    titles: list[str] = field(default_factory=list)
    width: int = 0  # cells in most lines

    def split(self, text: str) -> list[str]:
        return split_cells(text if self.header_line else _untagged(text), self.delimiter)


def find_header(lines: Sequence[LogLine]) -> TableLayout | None:
    for place, line in enumerate(lines):
        for delimiter in DELIMITERS:
            titles = split_cells(line.text.removeprefix("#"), delimiter)
            if any(map(_STARTS_AS_A_NUMBER.match, titles)):
                continue
            if set(ACCEL) <= _named_columns(titles).keys():
                below = [later.text for later in lines[place + 1 :]]
                titles = _fitted(titles, below, delimiter)
                if not set(ACCEL) <= _named_columns(titles).keys():
                    raise _no_axes(line.number, ",".join(titles))
                rows = filter(_is_a_sample, (split_cells(text, delimiter) for text in below))
                width = mode([*map(len, rows)] or [0])
                return TableLayout(delimiter, _named_columns(titles), line.number, titles, width)
    return None


def guess_layout(lines: Sequence[LogLine]) -> TableLayout:
    """Guess the columns from most sketches' order: time, accelerometer, temperature, gyroscope."""
    tables = {delimiter: _numbers(lines, delimiter) for delimiter in DELIMITERS}
    delimiter = max(tables, key=lambda delimiter: len(tables[delimiter]))
    width = len(tables[delimiter][0]) if tables[delimiter] else 0
    _refuse_other_header(lines, width)
    if not width or (width <= 1 + len(ACCEL) and _tagged_otherwise(lines, delimiter)):
        raise UnreadableLog("no accelerometer values found.", ADD_A_HEADER)
    table = np.array(tables[delimiter])
    first = int(width > 3 and _is_time(table[:, 0].tolist()))
    if width - first not in (3, 6, 7):
        raise UnreadableLog(f"cannot tell what its {width} columns are.", ADD_A_HEADER)
    roles = ["t"] * first + [*ACCEL] + [*GYRO] * (width - first > 3)
    if width - first == 6:
        leading, trailing = (steady_share(half) for half in np.hsplit(table[:, first:], 2))
        if trailing > CLEARLY_STEADIER * leading:
            roles[first:] = *GYRO, *ACCEL
    if width - first == 7:  # a temperature is further from 0 than a turn rate mostly is
        sizes = np.abs(np.median(table, axis=0))
        roles.insert(first + 3 if sizes[first + 3] > sizes[-1] else width, "temperature")
    return TableLayout(delimiter, {role: place for place, role in enumerate(roles)}, width=width)


def read_table(lines: Iterable[LogLine], layout: TableLayout, sample: Sequence[LogLine]) -> RawLog:
    log = RawLog()
    _read_titles(layout, sample, log)
    if not layout.header_line:
        log.assumed.append(f"columns {' '.join(layout.columns)} (assumed)")
    commas = uses_decimal_commas(c for line in sample for c in layout.split(line.text))
    for line in lines:
        if line.number <= layout.header_line:
            continue
        log.last_line = line.number
        try:
            if row := _row(line, layout, commas, log):
                log.add(row, line.number)
        except (ValueError, IndexError):
            parts = layout.split(line.text)
            _refuse_new_order(parts, layout, line.number)
            (log.damaged if _is_a_sample(parts) else log.chatter).append(line.number)
    return log


def _refuse_new_order(parts: list[str], layout: TableLayout, number: int) -> None:
    """Refuse a repeated header that differs, as one layout must suit logs that were joined."""
    columns = _named_columns(parts)
    if layout.titles and len(parts) == len(layout.titles) and set(ACCEL) <= columns.keys():
        names = zip(map(understand, parts), map(understand, layout.titles), strict=True)
        if any(
            new and old and new != old._replace(unit=new.unit and old.unit) for new, old in names
        ):
            raise UnreadableLog(
                f"this header differs from that in line {layout.header_line}.",
                "Cut the file in two there.",
                Location(line=number),
            )


def _tagged_otherwise(lines: Sequence[LogLine], delimiter: str) -> bool:
    """Whether most samples begin with the name of another quantity, as in `mag: 1 2 3`."""
    samples = (line for line in lines if _numbers([line], delimiter))
    tag = mode([re.split("[:,]", line.text)[0].strip() for line in samples] or [""])
    name = understand(tag)
    return name.sensor == "g" if name else bool(_OTHER_QUANTITY.match(tag))


def _refuse_other_header(lines: Sequence[LogLine], width: int) -> None:
    """Refuse titles that we do not know: their columns could hold anything, such as angles."""
    for line, below in pairwise(lines):
        for delimiter in DELIMITERS:
            titles, row = (split_cells(each.text, delimiter) for each in (line, below))
            if len(titles) < 3 or _is_a_sample(titles) or _is_a_sample(split_cells(line.text, " ")):
                continue
            # Any message has spaces, so there it takes a word for a quantity to make a header.
            named = sum(bool(understand(title) or _OTHER_QUANTITY.match(title)) for title in titles)
            fits = len(titles) in (len(row), width) and (named or delimiter != " ")
            above = (fits or (named and delimiter != " ")) and _is_a_sample(row) and len(row) > 2
            # Further up, as above a rule or a message, most of its words must be quantities.
            if above or (len(titles) == width and 2 * named > width):
                raise _no_axes(line.number, line.text)


def _no_axes(number: int, header: str) -> UnreadableLog:
    return UnreadableLog(
        f"the header {quoted(header, 60)} names no three axes of acceleration.",
        "If it has them, call them ax, ay and az.",
        Location(line=number),
    )


def _read_titles(layout: TableLayout, sample: Sequence[LogLine], log: RawLog) -> None:
    """Notes the units that the titles and the cells state, and the titles that are not used."""
    rows = [row for line in sample if len(row := layout.split(line.text)) == layout.width]
    for role, place in layout.columns.items():
        if layout.titles and (name := understand(layout.titles[place])):
            log.state_unit(role[0], name.unit)
        if role in ROLES and rows and place < layout.width:
            written = mode(unit_in(row[place]) for row in rows)
            log.state_unit(role[0], unit_named(written, role[0]))
    used = layout.columns.values()
    others = (title.strip() for place, title in enumerate(layout.titles) if place not in used)
    log.unused = dict.fromkeys(filter(None, others))


def _row(line: LogLine, layout: TableLayout, commas: bool, log: RawLog) -> list[float] | None:
    """A line's values by ROLES, or None if it is empty. Raises ValueError or IndexError."""
    parts, columns = layout.split(line.text), layout.columns
    if len(parts) not in (layout.width, len(layout.titles)) and (
        not layout.titles or _is_a_sample(parts[-1:])
    ):
        raise ValueError  # a delimiter was lost or gained, which shifts the values
    row = [cell_number(parts[columns[r]], commas) if r in columns else math.nan for r in ROLES[1:]]
    written = parts[columns["t"]] if "t" in columns else None
    time = line.stamp if written is None else _time(written, commas)
    if written is None or ":" in written:
        log.units["t"] = "s"
    missing = sum(map(math.isnan, row[:3]))
    if missing == 3 and math.isnan(time):
        return None
    untimed = written is not None and math.isnan(time)
    if missing in (1, 2) or untimed or any(abs(value) > MAX_VALUE for value in (time, *row)):
        raise ValueError
    return [time, *row]


def _time(cell: str, commas: bool) -> float:
    return clock_seconds(cell) if ":" in cell else cell_number(cell, commas)


def _is_a_sample(parts: Sequence[str]) -> bool:
    """Whether the cells are mostly numbers, unlike a message or the header again."""
    filled = [part for part in parts if part.strip()]
    return 2 * sum(bool(_STARTS_AS_A_NUMBER.match(part)) for part in filled) >= max(len(filled), 1)


def _fitted(titles: list[str], below: Sequence[str], delimiter: str) -> list[str]:
    """The titles, aligned with the columns of the samples, and with any row of units joined on."""
    rows = [split_cells(text, delimiter) for text in below]
    samples = [(text, row) for text, row in zip(below, rows, strict=True) if _is_a_sample(row)]
    if not samples:
        return titles
    text, row = samples[len(samples) // 2]
    if len(rows[0]) == len(titles) and _is_a_row_of_units(rows[0]):
        titles = [*map(_with_unit, titles, rows[0], chain(row, repeat("")))]
    # A tag such as PLX-DAQ's `DATA,`, or R's quoted row name, has no title.
    tagged = not _STARTS_AS_A_NUMBER.match(row[0]) or (text[0] == '"' and text.count('"') == 2)
    if tagged and len(row) == len(titles) + 1 and row[-1].strip():
        titles = ["", *titles]
    # PLX-DAQ also sends the word TIME, for the spreadsheet to fill in.
    unfilled = {place for place, cell in enumerate(row) if cell.strip() in ("TIME", "TIMER")}
    return ["" if place in unfilled else title for place, title in enumerate(titles)]


def _is_a_row_of_units(parts: list[str]) -> bool:
    """Whether the cells name units, unlike a sample, a message, or the header again."""
    units = (unit_named(p, "t") or unit_named(p, "a") or _OTHER_UNIT.fullmatch(p) for p in parts)
    return any(units) and not _is_a_sample(parts) and "ax" not in _named_columns(parts)


def _with_unit(title: str, unit: str, value: str) -> str:
    """The title with its unit added, unless it has one already or the column holds clock times."""
    name = understand(title)
    return f"{title} {unit}" if name and not name.unit and ":" not in value else title


def _named_columns(titles: Sequence[str]) -> dict[str, int]:
    """Each role's column."""
    columns: dict[str, int] = {}
    names = [(place, name) for place, title in enumerate(titles) if (name := understand(title))]
    # Of two candidates, the one that says more wins: ax over x, time_ms over timestamp.
    for place, name in sorted(names, key=lambda found: (not found[1].sensor, not found[1].unit)):
        if (role := (name.sensor or "a") + name.axis) in ROLES:
            columns.setdefault(role, place)
    return columns


def _numbers(lines: Sequence[LogLine], delimiter: str) -> list[list[float]]:
    """The lines that are three or more numbers, of the most common length."""
    split = [split_cells(_untagged(line.text), delimiter) for line in lines]
    commas = uses_decimal_commas(cell for parts in split for cell in parts)
    rows = []
    for parts in split:
        try:
            row = [cell_number(cell, commas) for cell in parts[1:]]
            row.insert(0, _time(parts[0] if parts else "", commas))
        except ValueError:
            continue
        if len(row) >= len(ACCEL) and all(abs(value) < MAX_VALUE for value in row):
            rows.append(row)
    width = mode([*map(len, rows)] or [0])
    return [row for row in rows if len(row) == width]


def _is_time(column: list[float]) -> bool:
    steps = np.diff(column)
    return column[0] >= 0 and bool((steps > 0).any() and (steps >= 0).mean() >= RISING_SHARE)


def _untagged(text: str) -> str:
    return _TAG.sub("", text.lstrip()).rstrip(" \t,;)]")
