"""The family's data while the toy runs, as whoever is playing sees it. The Store saves it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pimaze.levels.level import Level
from pimaze.toy.family import Family, Key, Place, Player, Record, Records, merged
from pimaze.toy.ghost import Ghost


class GhostKey(NamedTuple):
    record: Key
    colour: str  # of its player


class Progress:
    def __init__(self, stored_ghost: Callable[[GhostKey], Ghost] | None = None) -> None:
        # Each is replaced when it changes, so the Store needs neither a lock nor a deep look.
        self.family = Family()
        self.unsaved_ghosts: Mapping[GhostKey, Ghost] = {}
        self._stored_ghost = stored_ghost

    @property
    def player(self) -> Player:
        return self.family.player

    @property
    def records(self) -> Records:
        return self.player.records

    @property
    def place(self) -> Place:
        return self.player.place

    @place.setter
    def place(self, place: Place) -> None:
        self.change_player(place=place)

    def change_player(self, **changes: Any) -> None:
        if (changed := replace(self.player, **changes)) != self.player:
            self.family = self.family.with_player(changed)

    def best(self, level: Level, difficulty: str) -> Record | None:
        return self.records.get(Key(level.fingerprint, difficulty))

    def ghost(self, level: Level, difficulty: str, player: Player | None = None) -> Ghost | None:
        """A player's best run. Never waits for the disk: a stored one appears a moment later."""
        player = player or self.player
        key = GhostKey(Key(level.fingerprint, difficulty), player.colour)
        if key.record not in player.records:
            return None
        if key in self.unsaved_ghosts:
            return self.unsaved_ghosts[key]
        return self._stored_ghost(key) if self._stored_ghost else None

    def add_win(
        self,
        level: Level,
        difficulty: str,
        seconds: float,
        stars: int,
        ghost: Ghost | None,
        pack: str = "",
    ) -> None:
        key, colour = Key(level.fingerprint, str(difficulty)), self.player.colour
        old = self.records.get(key)
        records = merged(self.records, {key: Record(seconds, stars, level.name, pack)})
        self.change_player(records=records)
        if old is None or seconds < old.seconds:
            ghosts = {**self.unsaved_ghosts, GhostKey(key, colour): ghost or Ghost()}
            self.unsaved_ghosts = {
                each: ghosts[each]
                for each in ghosts
                if each.colour != colour or each.record in records
            }
