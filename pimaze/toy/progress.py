"""What the player has achieved and where they are, as plain data. The Store saves it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from pimaze.levels.level import Level
from pimaze.toy.ghost import Ghost

MAX_RECORDS = 600  # over three times the shipped levels at every difficulty


class Key(NamedTuple):
    fingerprint: str
    difficulty: str


@dataclass(frozen=True)
class Record:
    seconds: float
    stars: int
    name: str = ""  # the level's, when the record was set
    pack: str = ""


@dataclass(frozen=True)
class Place:
    pack: str = ""
    level: str = ""
    difficulty: str = "normal"
    brightness: float | None = None  # a multiple of the config's
    stage: int = 0  # in Endless


Records: TypeAlias = Mapping[Key, Record]  # oldest first


class Progress:
    def __init__(self, stored_ghost: Callable[[Key], Ghost] | None = None) -> None:
        # Each is replaced when it changes, so the Store needs neither a lock nor a deep look.
        self.place = Place()
        self.records: Records = {}
        self.unsaved_ghosts: Mapping[Key, Ghost] = {}
        self._stored_ghost = stored_ghost

    def best(self, level: Level, difficulty: str) -> Record | None:
        return self.records.get(Key(level.fingerprint, difficulty))

    def ghost(self, level: Level, difficulty: str) -> Ghost | None:
        """The best run. Never waits for the disk: a stored one appears a moment later."""
        key = Key(level.fingerprint, difficulty)
        if key in self.unsaved_ghosts:
            return self.unsaved_ghosts[key]
        return self._stored_ghost(key) if self._stored_ghost and key in self.records else None

    def add_win(
        self,
        level: Level,
        difficulty: str,
        seconds: float,
        stars: int,
        ghost: Ghost | None,
        pack: str = "",
    ) -> None:
        key = Key(level.fingerprint, str(difficulty))
        old = self.records.get(key)
        won = {key: Record(seconds, stars, level.name, pack)}
        if (records := merged(self.records, won)) != self.records:
            self.records = records
        if old is None or seconds < old.seconds:
            ghosts = {**self.unsaved_ghosts, key: ghost or Ghost()}
            self.unsaved_ghosts = {key: ghosts[key] for key in ghosts if key in self.records}


def merged(older: Records, newer: Records) -> Records:
    """The best of both, within MAX_RECORDS.

    The pack with the most records gives up its oldest, so Endless pushes out only its own.
    """
    records = dict(older)
    for key, new in newer.items():
        old = records.get(key, new)
        best = new if new.seconds < old.seconds else old
        records[key] = replace(best, stars=max(old.stars, new.stars))
    while len(records) > MAX_RECORDS:
        [(largest, _)] = Counter(record.pack for record in records.values()).most_common(1)
        del records[next(key for key, record in records.items() if record.pack == largest)]
    return records
