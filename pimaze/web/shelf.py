"""The levels and the scores, as the page shows them. Everything here waits for the disk."""

import contextlib
from dataclasses import replace
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from pimaze.levels.adding import add_level, replace_level
from pimaze.levels.level import Level
from pimaze.levels.library import OwnLevels
from pimaze.storage.folder import StateFolder
from pimaze.toy.catalogue import Catalogue, Pack, PackName, levels_for
from pimaze.toy.family import Family, Player
from pimaze.web.limits import MAX_OWN_LEVELS, MAX_SIDE, Refusal


class Folders(NamedTuple):
    state: Path
    levels: Path  # the simulator keeps its own scores, but shares the toy's levels
    config: tuple[Path, ...] = ()  # files that are only ever read, for a backup


class Shelf:
    def __init__(self, folders: Folders) -> None:
        self.own = OwnLevels(folders.levels)
        self._family = StateFolder(folders.state).family

    def stamp(self) -> object:
        """Differs once a level or a score has changed."""
        self.own.refresh()
        saved_at = None
        with contextlib.suppress(OSError):
            saved_at = self._family.path.stat().st_mtime_ns
        return saved_at, [(level.file, level) for level in self.own.levels]

    def contents(self, size: tuple[int, int]) -> dict[str, object]:
        self.own.refresh()
        family = self._family.load(repair=False) or Family()  # repairs are the toy's business
        packs = [Pack.of(PackName.OWN, self.own.levels), *_shipped_packs(size)]
        return {
            "size": size,
            "packs": [{"name": pack.name, "levels": _cards(pack)} for pack in packs],
            "players": [_scores(player) for player in family.players],
            "playing": family.player.colour,
        }

    def find(self, file: object) -> tuple[Path, Level]:
        """What the page sends is only compared with the levels that are there, never opened."""
        self.own.refresh()
        for path, level in self.own.by_path().items():
            if level.file == file:
                return path, level
        raise Refusal("That level is no longer there.", HTTPStatus.NOT_FOUND)

    def keep(self, level: Level, earlier_name: object = None) -> Level:
        """A level that was opened from the shelf, and still has its name, is saved in its place."""
        self.own.refresh()
        for path, other in self.own.by_path().items():
            same_tiles = other.rows == level.rows
            if other.name == level.name and (same_tiles or other.name == earlier_name):
                par = (other.par if same_tiles else None) or level.par
                changed = replace(other, rows=level.rows, walls=level.walls, par=par)
                return other if changed == other else replace_level(path, changed, self.own).level
        if len(self.own.levels) >= MAX_OWN_LEVELS:
            raise Refusal(f"The toy has {MAX_OWN_LEVELS} of your levels. Remove one first.")
        return add_level(level, self.own).level


@lru_cache(maxsize=1)
def _shipped_packs(size: tuple[int, int]) -> list[Pack]:
    """Endless has no levels to list, so one of its mazes stands for it."""
    return [
        Pack.of(pack.name, [replace(pack.level(0), name="Endless")])
        if pack.name is PackName.ENDLESS
        else pack
        for pack in Catalogue(size, levels_for(size)).packs()
    ]


def _cards(pack: Pack) -> list[dict[str, object]]:
    cards: list[dict[str, object]] = []
    for level in map(pack.level, range(pack.length)):
        stride = -(-max(level.width, level.height) // MAX_SIDE)  # a vast level is thinned out
        cards.append(
            {
                "name": level.name,
                "file": level.file,
                "fingerprint": level.fingerprint,
                "mode": level.mode,
                "world": level.world,
                "idea": level.idea,
                "walls": level.walls,
                "rows": [row[::stride] for row in level.rows[::stride]],
                "whole": stride == 1,
            }
        )
    return cards


def _scores(player: Player) -> dict[str, object]:
    return {
        "colour": player.colour,
        "name": player.name,
        "stage": max(player.place.stage, 0),
        "points": player.high_score,
        "records": {
            f"{key.fingerprint} {key.difficulty}": (record.stars, round(record.seconds, 2))
            for key, record in player.records.items()
        },
    }
