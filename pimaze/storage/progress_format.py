"""progress.json, to bytes and back. The reader raises ValueError for a damaged file."""

import json
import re
from dataclasses import asdict
from typing import Any

from pimaze.storage.documents import field_of, number_of, read_document
from pimaze.toy.family import COLOURS, Family, Key, Place, Player, Record, new_player
from pimaze.toy.lessons import Lesson

FORMAT = 2
FILE_NAME_PART = re.compile(r"[a-z0-9]{1,32}")  # a record's key names its ghost's file


def format_family(family: Family) -> bytes:
    """With a line for each record, so that a person can read it."""
    players = ",\n".join(map(_format_player, family.players))
    return f"{_open_object({'format': FORMAT, **vars(family)}, 'players')}{players}\n]}}\n".encode()


def parse_family(data: bytes) -> Family:
    document = read_document(data, FORMAT)
    if document["format"] == 1:
        return _from_format_1(document)
    players = tuple(map(_player, field_of(document, "players", list)))
    volume = number_of(document.get("volume"))
    if not 0 < len(players) == len({player.colour for player in players}) or not 0 <= volume <= 1:
        raise ValueError("an impossible family")
    playing = field_of(document, "playing", str)
    return Family(players, playing, _brightness(document.get("brightness")), volume)


def _from_format_1(document: Any) -> Family:
    """It had one player, who becomes the first. Having won, they need no lessons."""
    place, records = field_of(document, "place", dict), _records(document)
    name, colour = new_player(COLOURS[0]).name, COLOURS[0]
    lessons = tuple(map(str, Lesson)) if records else ()
    player = Player(name, colour, _place(place), records, lessons=lessons)
    brightness = place.get("brightness")
    return Family((player,), brightness=1.0 if brightness is None else _brightness(brightness))


def _format_player(player: Player) -> str:
    lines = [json.dumps(key._asdict() | vars(record)) for key, record in player.records.items()]
    head = _open_object(vars(player) | {"place": asdict(player.place)}, "records")
    return head + ",\n".join(lines) + "\n]}"


def _open_object(values: dict[str, Any], list_key: str) -> str:
    """The start of an object, up to the first item of the list that is its last value."""
    others = json.dumps({key: value for key, value in values.items() if key != list_key})
    return f'{others[:-1]},\n"{list_key}": [\n'


def _player(entry: Any) -> Player:
    name, colour = field_of(entry, "name", str), field_of(entry, "colour", str)
    high_score, runs = field_of(entry, "high_score", int), field_of(entry, "runs", int)
    if colour not in COLOURS or min(high_score, runs) < 0:
        raise ValueError("an impossible player")
    place, lessons = _place(field_of(entry, "place", dict)), field_of(entry, "lessons", list)
    return Player(name, colour, place, _records(entry), high_score, runs, tuple(map(str, lessons)))


def _records(entry: Any) -> dict[Key, Record]:
    return dict(map(_record, field_of(entry, "records", list)))


def _record(entry: Any) -> tuple[Key, Record]:
    key = Key(field_of(entry, "fingerprint", str), field_of(entry, "difficulty", str))
    seconds, stars = number_of(entry.get("seconds")), field_of(entry, "stars", int)
    if not all(map(FILE_NAME_PART.fullmatch, key)) or seconds < 0 or not 0 <= stars <= 3:
        raise ValueError("an impossible record")
    return key, Record(seconds, stars, field_of(entry, "name", str), field_of(entry, "pack", str))


def _place(entry: dict[str, Any]) -> Place:
    if (stage := field_of(entry, "stage", int)) < 0:
        raise ValueError("an impossible place")
    pack, level, difficulty = (field_of(entry, key, str) for key in ("pack", "level", "difficulty"))
    return Place(pack, level, difficulty, stage)


def _brightness(value: Any) -> float:
    if (brightness := number_of(value)) <= 0:
        raise ValueError("an impossible brightness")
    return brightness
