"""The stored files, to bytes and back. A reader raises ValueError for a damaged file."""

import json
import math
import re
import struct
import zlib
from dataclasses import asdict
from typing import Any, NamedTuple

from hardware.protocols import Vector
from hardware.sensor.calibration import Offsets
from pimaze.toy.ghost import MAX_POINTS, POINT, Ghost
from pimaze.toy.progress import Key, Place, Record, Records

FORMAT = 1
GHOST_MAGIC = b"PMZG"
GHOST_HEADER = struct.Struct("<4sHH")  # magic, format, balls
FILE_NAME_PART = re.compile(r"[a-z0-9]{1,32}")  # a record's key names its ghost's file


class NewerFormatError(Exception):
    """A later pimaze wrote the file."""


class Scores(NamedTuple):
    place: Place
    records: Records


def format_scores(scores: Scores) -> bytes:
    lines = [
        json.dumps({**key._asdict(), **vars(record)}) for key, record in scores.records.items()
    ]
    place, records = json.dumps(asdict(scores.place)), ",\n".join(lines)
    return f'{{"format": {FORMAT},\n"place": {place},\n"records": [\n{records}\n]}}\n'.encode()


def parse_scores(data: bytes) -> Scores:
    document = _document(data)
    records = dict(map(_record, _field(document, "records", list)))
    return Scores(_place(_field(document, "place", dict)), records)


def format_offsets(offsets: Offsets) -> bytes:
    document = {"format": FORMAT, "accel": offsets.accel, "gyro": offsets.gyro}
    if offsets.scale != 1:
        document["scale"] = offsets.scale
    return f"{json.dumps(document)}\n".encode()


def parse_offsets(data: bytes) -> Offsets:
    document = _document(data)
    scale = _number(document.get("scale", 1))
    if not 0.1 <= scale <= 10:
        raise ValueError("an impossible scale")
    return Offsets(_vector(document, "accel"), _vector(document, "gyro"), scale)


def format_ghost(ghost: Ghost) -> bytes:
    balls, points = ghost.track
    return GHOST_HEADER.pack(GHOST_MAGIC, FORMAT, balls) + zlib.compress(points)


def parse_ghost(data: bytes) -> Ghost:
    if len(data) < GHOST_HEADER.size or not data.startswith(GHOST_MAGIC):
        raise ValueError("not a ghost")
    _, version, balls = GHOST_HEADER.unpack_from(data)
    _check_format(version)
    stream = zlib.decompressobj()
    try:
        points = stream.decompress(data[GHOST_HEADER.size :], MAX_POINTS * POINT.size + 1)
    except zlib.error as error:
        raise ValueError(error) from error
    if not stream.eof or (len(points) % (balls * POINT.size) if balls else points):
        raise ValueError("wrong length")
    return Ghost(balls, points)


def _document(data: bytes) -> Any:
    try:
        document = json.loads(data)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    _check_format(_field(document, "format", int))
    return document


def _check_format(version: int) -> None:
    if version > FORMAT:
        raise NewerFormatError
    if version != FORMAT:
        raise ValueError(f"no format {version}")


def _record(entry: Any) -> tuple[Key, Record]:
    key = Key(_field(entry, "fingerprint", str), _field(entry, "difficulty", str))
    seconds, stars = _number(_field(entry, "seconds", int, float)), _field(entry, "stars", int)
    if not all(map(FILE_NAME_PART.fullmatch, key)) or seconds < 0 or not 0 <= stars <= 3:
        raise ValueError("an impossible record")
    return key, Record(seconds, stars, _field(entry, "name", str), _field(entry, "pack", str))


def _place(entry: dict[str, Any]) -> Place:
    brightness = None if entry.get("brightness") is None else _number(entry["brightness"])
    stage = _field(entry, "stage", int)
    if stage < 0 or (brightness is not None and brightness <= 0):
        raise ValueError("an impossible place")
    pack, level, difficulty = (_field(entry, key, str) for key in ("pack", "level", "difficulty"))
    return Place(pack, level, difficulty, brightness, stage)


def _vector(document: Any, key: str) -> Vector:
    x, y, z = map(_number, _field(document, key, list))
    return x, y, z


def _number(value: Any) -> float:
    if type(value) not in (int, float) or abs(value) > 1e12 or math.isnan(value):
        raise ValueError("an impossible number")
    return float(value)


def _field(entry: Any, key: str, *kinds: type) -> Any:
    if not isinstance(entry, dict) or type(entry.get(key)) not in kinds:
        raise ValueError(f'"{key}" is missing or wrong')
    return entry[key]
