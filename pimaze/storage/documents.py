"""Reading our own JSON files, with each value checked. Damage raises ValueError."""

import json
import math
from typing import Any


class NewerFormatError(Exception):
    """A later pimaze wrote the file."""


def read_document(data: bytes, newest_format: int) -> Any:
    try:
        document = json.loads(data)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    check_format(field_of(document, "format", int), newest_format)
    return document


def check_format(version: int, newest: int) -> None:
    if version > newest:
        raise NewerFormatError
    if version < 1:
        raise ValueError(f"no format {version}")


def number_of(value: Any) -> float:
    if type(value) not in (int, float) or abs(value) > 1e12 or math.isnan(value):
        raise ValueError("an impossible number")
    return float(value)


def field_of(entry: Any, key: str, *kinds: type) -> Any:
    if not isinstance(entry, dict) or type(entry.get(key)) not in kinds:
        raise ValueError(f'"{key}" is missing or wrong')
    return entry[key]
