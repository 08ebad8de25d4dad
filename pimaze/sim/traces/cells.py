"""Lines into cells, and cells into numbers, as programs and spreadsheets write them."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable

DELIMITERS = ("\t", ";", "|", ",", " ")  # a comma comes late, as it may be a decimal mark
MISSING = {"", "na", "n/a", "#n/a", "null", "none", "-"}

_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d\d?):(\d\d(?:[.,]\d+)?)")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]*,\d+(?:[eE][-+]?\d+)?")
_SPELLING = str.maketrans({"\u2212": "-", " ": None, "'": None})
_BEFORE_A_UNIT = re.compile(r" (?=[(\[][^\d -])")  # the space in `ax (g)` parts no cells
_UNIT = re.compile(r"(?<=\d)(?:m?g|m/s\^?2|dps|(?:°|deg|rad)/s|[mu]?s)$")


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return _BEFORE_A_UNIT.sub("", " ".join(line.split())).split()
    if '"' in line:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return line.split(delimiter)


def uses_decimal_commas(cells: Iterable[str]) -> bool:
    """One cell such as 0,98 settles it; 16,384 could be either."""
    plain = map(_plain, cells)
    return any(_DECIMAL_COMMA.fullmatch(cell) and not _GROUPED.fullmatch(cell) for cell in plain)


def number(cell: str, decimal_commas: bool) -> float:
    """NaN for a missing value. Raises ValueError."""
    if "," not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    cell = _plain(cell)
    if cell.lower() in MISSING:
        return math.nan
    if decimal_commas:
        return float(cell.replace(".", "").replace(",", ".") if "," in cell else cell)
    return float(cell.replace(",", "") if _GROUPED.fullmatch(cell) else cell)


def clock_seconds(cell: str) -> float:
    """Seconds since midnight from 12:30:01.25, whatever date goes with it. Raises ValueError."""
    if not (clock := _CLOCK.search(cell)):
        raise ValueError(cell)
    return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))


def unit_in(cell: str) -> str:
    """What follows the number in a cell such as `0.98 g`."""
    return unit[0] if (unit := _UNIT.search(_tidied(cell))) else ""


def _plain(cell: str) -> str:
    return _UNIT.sub("", _tidied(cell))


def _tidied(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().translate(_SPELLING)
