"""What the page can ask for. The guard has passed each request before it comes here."""

import asyncio
import contextlib
import json
import secrets
import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from aiohttp import web

from hardware.clock import Clock
from pimaze.commands import Verb
from pimaze.draw import palette
from pimaze.game.feel import Difficulty
from pimaze.levels.adding import move_level, remove_level, rename_level
from pimaze.levels.generate import generate
from pimaze.levels.level import Level
from pimaze.levels.maze_format import SUFFIX, format_maze
from pimaze.toy.family import COLOURS, MAX_NAME, Family, Player
from pimaze.toy.screens.lists import BRIGHTNESS_STEPS, VOLUME_STEPS
from pimaze.web import drawing
from pimaze.web.backup import write_backup
from pimaze.web.jobs import Jobs
from pimaze.web.limits import MAX_SIDE, RateLimit, Refusal
from pimaze.web.remote import Message, RemoteToy
from pimaze.web.shelf import Folders, Shelf

MOST_CHANGES = 120, 60.0  # to the card: so many in so many seconds
MOST_BACKUPS = 6, 60.0
MOST_STAGE = 30
# No press or direction is among them, so the page cannot reach the menu's power switch.
_PLAIN_VERBS = Verb.PAUSE, Verb.RESUME, Verb.RESTART, Verb.NEXT, Verb.WAKE
_CHOICES: dict[str, tuple[str | float, ...]] = {
    Verb.DIFFICULTY: tuple(Difficulty),
    Verb.BRIGHTNESS: BRIGHTNESS_STEPS,
    Verb.VOLUME: VOLUME_STEPS,
}


class Api:
    def __init__(
        self,
        toy: RemoteToy,
        folders: Folders,
        size: tuple[int, int],
        simulated: bool,
        clock: Clock,
    ) -> None:
        """`size` is the config's panel, which counts while the toy is stopped."""
        self.shelf, self.jobs = Shelf(folders), Jobs()
        self._toy, self._folders, self._size = toy, folders, size
        self._simulated, self._clock = simulated, clock
        self._changes = RateLimit(*MOST_CHANGES, clock)
        self._backups = RateLimit(*MOST_BACKUPS, clock)
        self._thinking = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/hello", self.hello),
            web.get("/api/shelf", self.contents),
            web.get("/api/backup", self.backup),
            web.get("/api/levels/download", self.download),
            web.post("/api/command", self.command),
            web.post("/api/player", self.player),
            web.post("/api/check", self.check),
            web.post("/api/generate", self.generate),
            web.post("/api/try", self.try_out),
            web.post("/api/prove", self.prove),
            web.post("/api/import", self.upload),
            web.post("/api/levels/play", self.play),
            web.post("/api/levels/keep", self.keep),
            web.post("/api/levels/rename", self.rename),
            web.post("/api/levels/move", self.move),
            web.post("/api/levels/remove", self.remove),
        ]

    @property
    def panel(self) -> tuple[int, int]:
        width, height = self._toy.status["size"] if self._toy.status else self._size
        return width, height

    async def hello(self, request: web.Request) -> web.Response:
        colours = {name: drawing.screen_colour(palette.PLAYERS[name]) for name in COLOURS}
        return web.json_response(
            {
                "simulated": self._simulated,
                "size": self.panel,
                "maxSide": MAX_SIDE,
                "maxName": MAX_NAME,
                "brushes": drawing.brushes(),
                "walls": drawing.wall_colours(),
                "choices": _CHOICES,
                "colours": colours,
            }
        )

    async def contents(self, request: web.Request) -> web.Response:
        return web.json_response(self.shelf.contents(self.panel))

    async def command(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        verb, value = field(body, "verb", str), body.get("value")
        if verb in _PLAIN_VERBS:
            self._toy.send(verb)
        elif value in (choices := _CHOICES.get(verb, ())):
            self._toy.send(verb, choices[choices.index(value)])
        else:
            raise Refusal("The page cannot ask the toy for that.")
        return done()

    async def player(self, request: web.Request) -> web.Response:
        """Chooses the player of that name, who may be new. With a `colour`, renames that one."""
        body, players = await read_json(request), self._toy.running()["players"]
        name = field(body, "name", str)
        family = Family(tuple(Player(name, colour) for colour, name in players))
        self._changes.use()
        try:  # the toy checks the name too, but could not say what is wrong with it
            if player := family.by_colour(body.get("colour", "")):
                family.renamed(player.name, name)
                self._toy.send(Verb.RENAME_PLAYER, f"{player.colour}/{name}")
            else:
                family.chosen(name)
                self._toy.send(Verb.PLAYER, name)
        except ValueError as error:
            raise Refusal(drawing.for_painters(f"{error}.")) from error
        return done()

    async def check(self, request: web.Request) -> web.Response:
        level = drawing.level_from(await read_json(request))
        async with self._thinking:  # on a thread, so that the mirror goes on meanwhile
            mistakes = await asyncio.to_thread(drawing.mistakes, level, self._clock)
        return web.json_response({"mistakes": mistakes, "mode": level.mode})

    async def generate(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        width, height, stage = (field(body, key, int) for key in ("width", "height", "stage"))
        drawing.check_size(width, height)
        seed, stage = secrets.randbelow(10**6), min(max(stage, 0), MOST_STAGE)
        async with self._thinking:
            level = await asyncio.to_thread(generate, (width, height), seed, stage)
        return web.json_response({"rows": level.rows})

    async def try_out(self, request: web.Request) -> web.Response:
        level = drawing.playable_from(await read_json(request))
        self._toy.send(Verb.PLAY_LEVEL, format_maze(level))
        return done()

    async def play(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        if body.get("file"):  # sent whole, since the toy may not have seen the file yet
            self._toy.send(Verb.PLAY_LEVEL, format_maze(self.shelf.find(body["file"])[1]))
        else:
            place = f"{field(body, 'pack', str)}/{field(body, 'index', int)}"
            self._toy.send(Verb.CHOOSE_LEVEL, place)
        return done()

    async def prove(self, request: web.Request) -> web.StreamResponse:
        """Saves the level if it can be won, or is a sandbox."""
        body = await read_json(request)
        level = drawing.playable_from(body)
        difficulty = self._toy.status["difficulty"] if self._toy.status else Difficulty.EASY

        def save(result: Message) -> Message:
            if not result["keep"]:
                return result
            return result | self._kept(replace(level, par=result["par"]), body)

        async with self.jobs.turn():
            order = {"task": "prove", "rows": level.rows, "difficulty": difficulty}
            return await self._stream(request, order, save)

    async def upload(self, request: web.Request) -> web.StreamResponse:
        """The file's name only tells a level file from a maze in another style."""
        is_level = request.query.get("name", "").lower().endswith(SUFFIX)
        async with self.jobs.turn() as folder:
            path = folder / f"Untitled{SUFFIX if is_level else ''}"
            try:
                path.write_bytes(await asyncio.wait_for(request.read(), self.jobs.most_seconds))
            except TimeoutError:
                raise Refusal("The file did not arrive.", HTTPStatus.REQUEST_TIMEOUT) from None
            order = {"task": "import", "path": str(path), "panel": self.panel}
            return await self._stream(request, order, lambda result: result)

    async def keep(self, request: web.Request) -> web.Response:
        """Without a proof."""
        body = await read_json(request)
        return web.json_response(self._kept(drawing.playable_from(body), body))

    async def rename(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        path, _ = self.shelf.find(body.get("file"))
        self._changes.use()
        renamed = rename_level(path, field(body, "name", str), self.shelf.own)
        return web.json_response({"name": renamed.level.name})

    async def move(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        path, _ = self.shelf.find(body.get("file"))
        self._changes.use()
        move_level(path, field(body, "to", int), self.shelf.own)
        return done()

    async def remove(self, request: web.Request) -> web.Response:
        path, _ = self.shelf.find((await read_json(request)).get("file"))
        self._changes.use()
        remove_level(path, self.shelf.own)
        return done()

    async def download(self, request: web.Request) -> web.Response:
        path, _ = self.shelf.find(request.query.get("file"))
        return attachment(path.read_bytes(), path.name, "application/octet-stream")

    async def backup(self, request: web.Request) -> web.Response:
        self._backups.use()
        with tempfile.TemporaryFile() as file:
            async with self._thinking:
                await asyncio.to_thread(write_backup, self._folders, file)
            file.seek(0)
            return attachment(file.read(), f"pimaze-{date.today()}.zip", "application/zip")

    def _kept(self, level: Level, body: Message) -> Message:
        self._changes.use()
        kept = self.shelf.keep(level, body.get("savedAs"))
        return {"name": kept.name, "file": kept.file}

    async def _stream(
        self, request: web.Request, order: Message, finish: Callable[[Message], Message]
    ) -> web.StreamResponse:
        """One line of JSON for each of the job's messages. Hanging up cancels the job."""

        def is_wanted() -> bool:
            return request.transport is not None and not request.transport.is_closing()

        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        await response.prepare(request)
        async with contextlib.aclosing(self.jobs.run(order, is_wanted)) as messages:
            async for message in messages:
                if "result" in message and is_wanted():
                    try:
                        message = {"result": finish(message["result"])}
                    except Refusal as refusal:
                        message = {"error": str(refusal)}
                    except OSError as error:
                        message = {"error": f"It could not be saved: {error.strerror}."}
                await response.write(json.dumps(message).encode() + b"\n")
        return response


async def read_json(request: web.Request) -> Message:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(await request.read()), dict):
            return body
    raise Refusal("That request is no JSON object. Load the page again.")


def field(body: Message, key: str, kind: type) -> Any:
    if not isinstance(body.get(key), kind):
        raise Refusal(f"That request lacks its {key}. Load the page again.")
    return body[key]


def done() -> web.Response:
    return web.json_response({})


def attachment(data: bytes, name: str, content_type: str) -> web.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    headers = {"Content-Disposition": disposition}
    return web.Response(body=data, content_type=content_type, headers=headers)
