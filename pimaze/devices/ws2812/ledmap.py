"""WLED's ledmap.json: for each pixel of the picture, row by row, its place on the chain."""

import functools
import json
import logging
import re
from pathlib import Path
from typing import Any

import numpy as np

from hardware.leds.chain import Positions
from pimaze.config.schema import SIDES
from pimaze.errors import ConfigError, InputError, Location, PimazeError
from pimaze.files.text import read_text

MAX_BYTES = 1024 * 1024
MAX_LEDS = 8192  # twice the largest panel, for chains with LEDs that the map leaves out

_SHAPE = '{"map": [0, 1, 2, ...]}'

# Maps are often typed, and WLED's own reader lets these pass.
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+[]}])", re.DOTALL)

_log = logging.getLogger(__name__)


def read_ledmap(path: Path, size: tuple[int, int]) -> Positions:
    """Read a map. `size` serves where the file gives no width or height."""
    try:
        return _parse(read_text(path, MAX_BYTES), path, size).copy()
    except InputError as error:
        cause = PimazeError(error.cause, place=error.place)
        raise ConfigError(f"display.ledmap: {cause}", error.cure) from error
    except ConfigError as error:
        error.place = error.place._replace(file=str(path))
        raise


def states_size(path: Path) -> bool:
    """Does this map give a width or a height? It must have been read without error."""
    document = _document(read_text(path, MAX_BYTES))
    return any(_side(document, key) for key in ("width", "height"))


@functools.lru_cache(maxsize=1)  # a start asks several times, and should warn once
def _parse(text: str, path: Path, size: tuple[int, int]) -> Positions:
    document = _document(text)
    entries = _entries(document)
    width, height = _size(document, len(entries), size)
    positions = _positions(entries, width, height)
    if len(entries) != positions.size:
        _log.warning(
            "%s has %d entries for %dx%d pixels. If the picture is scrambled, "
            'give the map its "width" and "height", or set them under [display].',
            *(path, len(entries), width, height),
        )
    return positions


def _document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(_LAST_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text)))
    except json.JSONDecodeError as error:
        place = Location(line=error.lineno, column=error.colno)
        raise ConfigError(f"not JSON ({error.msg}).", f"A map is {_SHAPE}.", place) from error
    except (RecursionError, ValueError):  # nested or numbered past what Python reads
        document = None
    if not isinstance(document, dict):
        raise ConfigError("not a WLED map.", f"Write {_SHAPE}.")
    return {key.strip().lower(): value for key, value in document.items()}


def _blanked(found: re.Match[str]) -> str:
    """Replace a comment or a trailing comma with spaces, and leave a JSON string as it is.

    The text keeps its length, so a later error has the right line and column.
    """
    return found[1] or re.sub(r".", " ", found[0])


def _entries(document: dict[str, Any]) -> list[int]:
    entries = document.get("map")
    if not isinstance(entries, list) or not entries:
        raise ConfigError('it has no list named "map".', f"Write {_SHAPE}.")
    places = []
    for number, entry in enumerate(entries, 1):
        if (place := _whole(entry)) is None or place >= MAX_LEDS:
            raise ConfigError(
                f"entry {number} of the map is {entry!r:.20}.",
                f"Each is an LED's place, from 0 to {MAX_LEDS - 1}, or -1 for no LED.",
            )
        places.append(max(place, -1))
    return places


def _size(document: dict[str, Any], entries: int, size: tuple[int, int]) -> tuple[int, int]:
    width, height = _side(document, "width"), _side(document, "height")
    if width and not height:
        height = _side({"height": -(-entries // width)}, "height")
    if height and not width:
        width = _side({"width": -(-entries // height)}, "width")
    return width or size[0], height or size[1]


def _side(document: dict[str, Any], key: str) -> int | None:
    if (written := document.get(key)) is None:
        return None
    if (side := _whole(written)) is None or not SIDES[0] <= side <= SIDES[1]:
        raise ConfigError(
            f"the map's {key} is {written!r:.20}, and a panel's is from {SIDES[0]} to {SIDES[1]}.",
            "Fill the map out with -1." if side and side < SIDES[0] else "Use a part of it.",
        )
    return side


def _whole(value: object) -> int | None:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    return int(value) if type(value) is str and re.fullmatch(r"-?[0-9]{1,9}", value) else None


def _positions(entries: list[int], width: int, height: int) -> Positions:
    """Each pixel's place on the chain. As in WLED, a pixel with no entry gets its own index."""
    positions = np.arange(width * height)
    positions[: len(entries)] = entries[: positions.size]
    if positions.max() < 0:
        raise ConfigError("the map has no LED, only gaps.", "Number the LEDs from 0.")
    return positions.reshape(height, width)
