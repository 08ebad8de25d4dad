"""The stored formats: progress, calibration and ghosts, to bytes and back.

A reader raises ValueError for a damaged file.
"""

import json
import math
import re
import struct
import zlib
from dataclasses import fields, replace
from functools import cache
from typing import Any

from hardware.protocols import Vector
from hardware.sensor.calibration import Offsets
from pimaze.family import (
    COLOURS,
    Family,
    GameRecord,
    Place,
    Player,
    Record,
    RecordKey,
    Records,
    Unknown,
    first_id,
)
from pimaze.maze.ghost import MAX_POINTS, POINT, Ghost

FORMAT = 1  # of calibration and ghosts
OFFSETS_KEYS = "format", "accel", "gyro", "scale"
GHOST_MAGIC = b"PMZG"
GHOST_HEADER = struct.Struct("<4sHH")  # magic, format, balls

PROGRESS_FORMAT = 3
FILE_NAME_PART = re.compile(r"[a-z0-9]{1,32}")  # a record's key names its ghost's file
# Up to version 1.1, a win in a campaign's last level gave its cup, and cups were not saved. Those
# levels were Dragon and Orrery, or on a small panel Lighthouse and Juggler.
_OLD_CUPS = "83dc96301c42ace4", "171dbcb309f4cbd4", "786c2e635e047b2a", "e8a4c39bbf4cb0d9"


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


def format_offsets(offsets: Offsets) -> bytes:
    document = {"format": FORMAT, "accel": offsets.accel, "gyro": offsets.gyro}
    if offsets.scale != 1:
        document["scale"] = offsets.scale
    return f"{json.dumps(document)}\n".encode()


def parse_offsets(data: bytes) -> Offsets:
    document = read_document(data, FORMAT)
    scale = number_of(document.get("scale", 1))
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
    check_format(version, FORMAT)
    stream = zlib.decompressobj()
    try:
        points = stream.decompress(data[GHOST_HEADER.size :], MAX_POINTS * POINT.size + 1)
    except zlib.error as error:
        raise ValueError(error) from error
    if not stream.eof or (len(points) % (balls * POINT.size) if balls else points):
        raise ValueError("wrong length")
    return Ghost(balls, points)


def _vector(document: Any, key: str) -> Vector:
    x, y, z = map(number_of, field_of(document, key, list))
    return x, y, z


def format_family(family: Family) -> bytes:
    """The file, with a line for each record, so that a person can read it."""
    players = ",\n".join(map(_format_player, family.players))
    head = _open_object({"format": PROGRESS_FORMAT} | _values(family), "players")
    return f"{head}{players}\n]}}\n".encode()


def parse_family(data: bytes) -> Family:
    document = read_document(data, PROGRESS_FORMAT)
    if document["format"] == 1:
        return _from_format_1(document)
    players = tuple(map(_player, field_of(document, "players", list)))
    volume = number_of(document.get("volume"))
    colours, ids = {player.colour for player in players}, {player.id for player in players}
    if not 0 < len(players) == len(colours) == len(ids) or not 0 <= volume <= 1:
        raise ValueError("an impossible family")
    playing, brightness = field_of(document, "playing", str), document.get("brightness")
    unknown = _unknown(document, Family, "format")
    game = field_of({"game": ""} | document, "game", str)
    return Family(players, playing, _brightness(brightness), volume, game, unknown)


def _from_format_1(document: Any) -> Family:
    """Read format 1, whose one player becomes the first. With any win, they get no lessons."""
    from pimaze.maze.lessons import Lesson  # it loads numpy, which `pimaze scores` does not need

    place, records = dict(field_of(document, "place", dict)), _records(document)
    brightness = place.pop("brightness", None)
    lessons = tuple(map(str, Lesson)) if records else ()
    player = replace(Family().player, place=_place(place), records=records, lessons=lessons)
    player = replace(player, cups=_old_cups(records))
    return Family(
        (player,),
        brightness=1.0 if brightness is None else _brightness(brightness),
        unknown=_unknown(document, Family, "format", "place", "records"),
    )


def _format_player(player: Player) -> str:
    lines = [json.dumps(key._asdict() | _values(record)) for key, record in player.records.items()]
    values = _values(player) | {"place": _values(player.place)}
    values["games"] = [_values(each) | {"saved": json.loads(each.saved)} for each in player.games]
    # These two are left out where a reader would arrive at them anyway.
    for key, implied in ("id", first_id(player.colour)), ("generation", ""):
        if values[key] == implied:
            del values[key]
    return _open_object(values, "records") + ",\n".join(lines) + "\n]}"


def _values(entry: Family | Player | Place | Record | GameRecord) -> dict[str, Any]:
    """What to write for an object: its fields, then the unknown keys that it kept."""
    known = {key: value for key, value in vars(entry).items() if key != "unknown"}
    return {**known, **entry.unknown}


def _unknown(entry: dict[str, Any], kind: type, *also_known: str) -> Unknown:
    known = _keys_of(kind)
    return {key: entry[key] for key in entry if key not in known and key not in also_known}


@cache
def _keys_of(kind: type) -> set[str]:
    return {field.name for field in fields(kind)} - {"unknown"}


def _open_object(values: dict[str, Any], list_key: str) -> str:
    """The start of an object, up to the first item of the list that is its last value."""
    others = json.dumps({key: value for key, value in values.items() if key != list_key})
    return f'{others[:-1]},\n"{list_key}": [\n'


def _player(entry: Any) -> Player:
    name, colour = field_of(entry, "name", str), field_of(entry, "colour", str)
    high_score, runs = field_of(entry, "high_score", int), field_of(entry, "runs", int)
    if colour not in COLOURS or min(high_score, runs) < 0:
        raise ValueError("an impossible player")
    records = _records(entry)
    implied = {
        "id": first_id(colour),
        "generation": "",
        "cups": [*_old_cups(records)],
        "prizes": [],
        "games": [],
    }
    entry = implied | entry
    return Player(
        field_of(entry, "id", str),
        name,
        colour,
        _place(field_of(entry, "place", dict)),
        records,
        high_score,
        runs,
        tuple(map(str, field_of(entry, "lessons", list))),
        tuple(map(str, field_of(entry, "cups", list))),
        tuple(map(str, field_of(entry, "prizes", list))),
        field_of(entry, "generation", str),
        tuple(map(_game_record, field_of(entry, "games", list))),
        _unknown(entry, Player),
    )


def _game_record(entry: Any) -> GameRecord:
    name, best = field_of(entry, "name", str), number_of(entry.get("best"))
    saved = json.dumps(field_of(entry, "saved", dict), separators=(",", ":"))
    return GameRecord(
        name, int(best) if best % 1 == 0 else best, saved, _unknown(entry, GameRecord)
    )


def _old_cups(records: Records) -> tuple[str, ...]:
    return tuple(cup for cup in _OLD_CUPS if any(key.fingerprint == cup for key in records))


def _records(entry: Any) -> dict[RecordKey, Record]:
    return dict(map(_record, field_of(entry, "records", list)))


def _record(entry: Any) -> tuple[RecordKey, Record]:
    key = RecordKey(field_of(entry, "fingerprint", str), field_of(entry, "difficulty", str))
    seconds, stars = number_of(entry.get("seconds")), field_of(entry, "stars", int)
    if not all(map(FILE_NAME_PART.fullmatch, key)) or seconds < 0 or not 0 <= stars <= 3:
        raise ValueError("an impossible record")
    name, pack = field_of(entry, "name", str), field_of(entry, "pack", str)
    return key, Record(seconds, stars, name, pack, _unknown(entry, Record, *RecordKey._fields))


def _place(entry: dict[str, Any]) -> Place:
    if (stage := field_of(entry, "stage", int)) < 0:
        raise ValueError("an impossible place")
    pack, level, difficulty = (field_of(entry, key, str) for key in ("pack", "level", "difficulty"))
    return Place(pack, level, difficulty, stage, _unknown(entry, Place))


def _brightness(value: Any) -> float:
    if (brightness := number_of(value)) <= 0:
        raise ValueError("an impossible brightness")
    return brightness
