"""The levels and the scores as the page shows them, and the requests that manage the levels."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from pimaze.commands import Verb
from pimaze.draw.glyphs import picture_of
from pimaze.family import Player
from pimaze.files.paths import file_stamp
from pimaze.levels import adding
from pimaze.levels.level import Level
from pimaze.levels.library import OwnLevels, slug
from pimaze.levels.maze_format import SUFFIX, parse_maze
from pimaze.maze.catalogue import Catalogue, Pack, PackName, levels_for
from pimaze.runtime.games import GameList
from pimaze.shell.hosted import GameSource
from pimaze.web.api import LOCK_TIMEOUT, Backend, attachment, done, field, read_json
from pimaze.web.drawing import screen_colour
from pimaze.web.limits import MAX_OWN_LEVELS, MAX_SIDE, HttpError
from pimaze.web.remote import Message


class Origin(NamedTuple):
    """The stored level that a drawing was opened from, or last kept as."""

    file: str
    revision: str
    name: str

    @classmethod
    def of(cls, level: Level) -> "Origin":
        return cls(level.file, level.revision, level.name)

    @classmethod
    def read(cls, body: Message) -> "Origin":
        return cls(*(field(body, key, str) for key in cls._fields))


class Kept(NamedTuple):
    level: Level
    is_beside: bool = False  # saved as a new level, since somebody else had changed its origin


class LevelLibrary:
    """The shipped and own levels, with the players' records. Each method waits for the disk."""

    def __init__(self, backend: Backend, apps_dir: Path | None) -> None:
        self._games = GameList(apps_dir)
        self.own = OwnLevels(backend.folders.levels, LOCK_TIMEOUT)
        self._state = backend.state

    def stamp(self) -> object:
        """A value that differs once a level, the bin or a score has changed."""
        self.own.refresh()
        return file_stamp(self._state.family.path), file_stamp(self.own.folder), self.own.levels

    def contents(self, size: tuple[int, int]) -> dict[str, object]:
        self.own.refresh()
        self._games.refresh()
        family = self._state.read_family()
        own = [_card(level) | {"revision": level.revision} for level in self.own.levels]
        shipped = [
            {"name": pack.name, "levels": [_card(pack.level(n)) for n in range(pack.length)]}
            for pack in _shipped_packs(size)
        ]
        return {
            "size": size,
            "packs": [{"name": PackName.OWN, "levels": own}, *shipped],
            "games": [_game(source) for source in self._games.sources],
            "players": [_scores(player) for player in family.players],
            "playing": family.player.colour,
        }

    def removed(self) -> list[dict[str, object]]:
        return [_card(level) for level in adding.removed_levels(self.own)]

    def find(self, file: object, revision: str | None = None) -> Level:
        self.own.refresh()
        return adding.own_level(file, self.own, revision)

    def keep(self, level: Level, origin: Origin | None, header: Sequence[str]) -> Kept:
        """Save a drawing in its origin's place if it has that name, and else as a new, last level.

        If the origin has moved on meanwhile, both are kept. Keeping twice keeps once.
        """
        with adding.changing(own := self.own):
            replaces = origin if origin and origin.name == level.name else None
            for other in own.levels:
                if (other.name, other.rows, other.walls) == (level.name, level.rows, level.walls):
                    return Kept(other)
            if old := next((each for each in own.levels if Origin.of(each) == replaces), None):
                par = old.par if old.rows == level.rows else None
                changed = replace(old, rows=level.rows, walls=level.walls, par=par)
                return Kept(adding.replace_level(old.file, old.revision, changed, own).level)
            self._check_room()
            if not replaces:
                adding.unused_name(level.name, own)
            header = adding.header_of(origin.file, own) if origin else header
            added = adding.add_level(_described(level, header), own, header).level
            adding.move_level(added.file, len(own.levels), own)
            return Kept(added, is_beside=bool(replaces))

    def restore(self, binned: str) -> adding.Saved:
        with adding.changing(self.own):
            self._check_room()
            return adding.restore_level(binned, self.own)

    def _check_room(self) -> None:
        if len(self.own.levels) >= MAX_OWN_LEVELS:
            raise HttpError(f"The toy has {MAX_OWN_LEVELS} of your levels.", "Remove one first.")


class LibraryRoutes:
    """The requests that list, play, rename, move, remove and restore levels."""

    def __init__(self, backend: Backend, library: LevelLibrary) -> None:
        self._backend, self._library = backend, library

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/library", self.contents),
            web.post("/api/levels/play", self.play),
            web.post("/api/levels/rename", self.rename),
            web.post("/api/levels/move", self.move),
            web.post("/api/levels/remove", self.remove),
            web.get("/api/levels/removed", self.removed),
            web.post("/api/levels/restore", self.restore_level),
            web.get("/api/levels/download", self.download),
        ]

    async def contents(self, request: web.Request) -> web.Response:
        contents = await asyncio.to_thread(self._library.contents, self._backend.panel)
        return web.json_response(contents)

    async def play(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        if body.get("file"):
            level = self._library.find(body["file"])
            await self._backend.toy.sync()  # it may not have seen the file yet
            await self._backend.toy.ask(Verb.CHOOSE_LEVEL, (PackName.OWN, level.file))
        else:
            place = field(body, "pack", str), field(body, "index", int)
            await self._backend.toy.ask(Verb.CHOOSE_LEVEL, place)
        return done()

    async def rename(self, request: web.Request) -> web.Response:
        """Give the level that the body names the body's `name`."""
        file, revision, name = Origin.read(await read_json(request))
        own = self._library.own
        level = await self._backend.change(adding.relabel_level, file, revision, own, name)
        return web.json_response(Origin.of(level)._asdict())

    async def move(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        file, place = field(body, "file", str), field(body, "to", int)
        await self._backend.change(adding.move_level, file, place, self._library.own)
        return done()

    async def remove(self, request: web.Request) -> web.Response:
        """Move a level to the bin, and answer with its file there."""
        file, revision, _ = Origin.read(await read_json(request))
        binned = await self._backend.change(adding.remove_level, file, revision, self._library.own)
        return web.json_response({"file": binned})

    async def removed(self, request: web.Request) -> web.Response:
        return web.json_response(await self._backend.compute(self._library.removed))

    async def restore_level(self, request: web.Request) -> web.Response:
        binned = field(await read_json(request), "file", str)
        saved = await self._backend.change(self._library.restore, binned)
        return web.json_response({"name": saved.level.name, "swapped": bool(saved.displaced)})

    async def download(self, request: web.Request) -> web.Response:
        level = self._library.find(request.query.get("file"))
        data = (self._library.own.folder / level.file).read_bytes()
        return attachment(data, (slug(level.name) or "level") + SUFFIX, "application/octet-stream")


def _described(level: Level, header: Sequence[str]) -> Level:
    """Give a drawing the header's `world` and `idea`, for which the page has no controls."""
    read = parse_maze("\n".join([*header, "---", *level.rows]), level.name)
    return replace(level, world=read.world, idea=read.idea)


@lru_cache(maxsize=1)
def _shipped_packs(size: tuple[int, int]) -> list[Pack]:
    """The packs for a panel. Endless has no levels to list, so one maze stands for it."""
    return [
        Pack.of(pack.name, [replace(pack.level(0), name="Endless")])
        if pack.name is PackName.ENDLESS
        else pack
        for pack in Catalogue(size, levels_for(size)).packs()
    ]


def _card(level: Level) -> dict[str, object]:
    stride = -(-max(level.width, level.height) // MAX_SIDE)  # a vast level is thinned out
    return {
        "name": level.name,
        "file": level.file,
        "fingerprint": level.fingerprint,
        "mode": level.mode,
        "world": level.world,
        "idea": level.idea,
        "bonus": level.bonus,
        "walls": level.walls,
        "rows": [row[::stride] for row in level.rows[::stride]],
        "whole": stride == 1,
    }


def _game(source: GameSource) -> dict[str, object]:
    picture = picture_of(icon := source.icon(), (icon.width, len(icon.rows)))
    dots = [[screen_colour(light) for light in row] for row in picture.tolist()]
    return {"name": source.name, "dots": dots}


def _scores(player: Player) -> dict[str, object]:
    return {
        "id": player.id,
        "colour": player.colour,
        "name": player.name,
        "stage": player.place.stage,
        "points": player.high_score,
        "games": [{"name": game.name, "best": game.best} for game in player.games if game.best],
        "records": [
            key._asdict() | {"stars": record.stars, "seconds": round(record.seconds, 2)}
            for key, record in player.records.items()
        ],
    }
