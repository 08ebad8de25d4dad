"""The requests of the page's level editor, and the jobs that run its imports and proofs."""

import asyncio
import contextlib
import json
import secrets
import sys
import tempfile
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path

from aiohttp import web

from pimaze.commands import Verb
from pimaze.errors import PimazeError
from pimaze.levels.adding import relabel_level, typed_name
from pimaze.levels.generate import generate
from pimaze.levels.maze_format import SUFFIX, format_maze, header_lines
from pimaze.maze.rules.feel import Difficulty
from pimaze.web import drawing
from pimaze.web.api import Backend, done, failure, field, read_json
from pimaze.web.library import LevelLibrary, Origin
from pimaze.web.limits import HttpError
from pimaze.web.remote import Message

MAX_PIXEL = 10**5  # beyond the side of any picture
MAX_STAGE = 30  # of Endless, that a generated maze is like
JOB_TIMEOUT = 180.0  # s, of which a Pi Zero needs ten or more to start Python and numpy
TURN_TIMEOUT = 3.0  # s, for a job that has just been cancelled to end
_POLL_SECONDS = 0.2  # between looks at whether the browser is still there
_MAX_LINE_BYTES = 4 * 2**20


class EditorRoutes:
    """The requests that check, generate, try, prove, import and keep a drawing."""

    def __init__(self, backend: Backend, library: LevelLibrary, jobs: "Jobs") -> None:
        self._backend, self._library, self._jobs = backend, library, jobs

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/check", self.check),
            web.post("/api/generate", self.generate),
            web.post("/api/try", self.try_out),
            web.post("/api/prove", self.prove),
            web.post("/api/import", self.upload),
            web.post("/api/levels/keep", self.keep),
        ]

    async def check(self, request: web.Request) -> web.Response:
        level = drawing.level_from(await read_json(request))
        review = await self._backend.compute(drawing.review, level, self._backend.clock)
        return web.json_response(review)

    async def generate(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        width, height, stage = (field(body, key, int) for key in ("width", "height", "stage"))
        drawing.check_size(width, height)
        seed, stage = secrets.randbelow(10**6), min(max(stage, 0), MAX_STAGE)
        level = await self._backend.compute(generate, (width, height), seed, stage)
        return web.json_response({"rows": level.rows})

    async def try_out(self, request: web.Request) -> web.Response:
        level = drawing.playable_from(await read_json(request))
        await self._backend.toy.ask(Verb.PLAY_LEVEL, format_maze(level))
        return done()

    async def prove(self, request: web.Request) -> web.StreamResponse:
        """Have the autopilot try a level that has been kept, and give it its par."""
        file, revision, _ = Origin.read(await read_json(request))
        level, own = self._library.find(file, revision), self._library.own
        drawing.check_size(level.width, level.height)
        difficulty = (self._backend.toy.status or {}).get("difficulty", Difficulty.EASY)

        async def save_par(par: float) -> None:
            with contextlib.suppress(PimazeError, OSError):  # the toy can estimate one
                await self._backend.change(relabel_level, file, revision, own, None, par)

        async with self._jobs.turn():
            order = {"task": "prove", "rows": level.rows, "difficulty": difficulty}
            return await self._stream(request, order, None if level.par else save_par)

    async def upload(self, request: web.Request) -> web.StreamResponse:
        """Import the file in the body. Its name only tells a level file from other mazes."""
        is_level = request.query.get("name", "").lower().endswith(SUFFIX)
        placed = _placed(request.query.get("placed", "{}"))
        async with self._jobs.turn() as folder:
            path = folder / f"Untitled{SUFFIX if is_level else ''}"
            path.write_bytes(await request.read())
            order = {"task": "import", "path": str(path), "panel": self._backend.panel}
            return await self._stream(request, order | placed)

    async def keep(self, request: web.Request) -> web.Response:
        body = await read_json(request)
        level, header = drawing.playable_from(body), body.get("header")
        level = replace(level, name=typed_name(str(body.get("name", ""))))
        origin = Origin.read(field(body, "origin", dict)) if body.get("origin") else None
        lines = header_lines(f"{header}\n---") if header else []
        kept, is_beside = await self._backend.change(self._library.keep, level, origin, lines)
        return web.json_response(Origin.of(kept)._asdict() | {"beside": is_beside})

    async def _stream(
        self,
        request: web.Request,
        order: Message,
        on_par: Callable[[float], Awaitable[None]] | None = None,
    ) -> web.StreamResponse:
        """Run a job, and send each of its messages as a line of JSON. Hanging up cancels it."""

        def is_wanted() -> bool:
            return request.transport is not None and not request.transport.is_closing()

        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        await response.prepare(request)
        async with contextlib.aclosing(self._jobs.run(order, is_wanted)) as messages:
            async for message in messages:
                if on_par and (par := message.get("progress", {}).get("par")):
                    await on_par(par)
                    on_par = None
                await response.write(json.dumps(message).encode() + b"\n")
        return response


def _placed(text: str) -> Message:
    """The corners and the ends that the player has placed on a picture, in its pixels."""

    def point(value: list[float]) -> tuple[int, int]:
        x, y = (round(min(max(at, 0), MAX_PIXEL)) for at in value)
        return x, y

    try:
        placed = json.loads(text)
        corners = [point(corner) for corner in placed.get("corners", ())]
        taps = [point(placed[end]) if end in placed else None for end in ("start", "goal")]
        if len(corners) in (0, 4):
            return {"corners": corners, "taps": taps if any(taps) else []}
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise HttpError("Those are no places in the picture.", "Load the page again.")


class Jobs:
    """Runs imports and proofs one at a time, each in a process that gives way to the game."""

    def __init__(self, timeout: float = JOB_TIMEOUT) -> None:
        self._turn = asyncio.Lock()
        self._timeout = timeout
        self._is_cancelled = False

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    async def cancel_all(self) -> None:
        """End the running job and any later one, since the server is ending."""
        self._is_cancelled = True
        with contextlib.suppress(TimeoutError):  # an upload may still be arriving
            await asyncio.wait_for(self._turn.acquire(), TURN_TIMEOUT)

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncGenerator[Path, None]:
        """Wait for the right to run a job, and give a folder for its files."""
        try:
            await asyncio.wait_for(self._turn.acquire(), TURN_TIMEOUT)
        except TimeoutError:
            cause, cure = "The toy is busy with another level.", "Try again in a moment."
            raise HttpError(cause, cure, HTTPStatus.CONFLICT) from None
        try:
            with tempfile.TemporaryDirectory(prefix="pimaze-") as folder:
                yield Path(folder)
        finally:
            self._turn.release()

    async def run(
        self, order: Message, is_wanted: Callable[[], bool]
    ) -> AsyncGenerator[Message, None]:
        """Run a job, and yield any messages with `progress`, then one with `result` or `error`.

        The process is killed once the job is no longer wanted, or this generator is closed.
        """
        pipe, clock = asyncio.subprocess.PIPE, asyncio.get_running_loop()
        command = sys.executable, "-P", "-m", "pimaze.web.job"
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, limit=_MAX_LINE_BYTES
        )
        assert process.stdin and process.stdout
        deadline = clock.time() + self._timeout
        try:
            process.stdin.write(json.dumps(order).encode())
            process.stdin.close()
            while is_wanted() and not self._is_cancelled:
                if clock.time() > deadline:
                    yield failure(HttpError("That took too long.", "Try a smaller one."))
                    return
                try:
                    line = await asyncio.wait_for(process.stdout.readline(), _POLL_SECONDS)
                except TimeoutError:
                    continue
                if not line.endswith(b"\n"):  # the kernel has ended it, or a library has
                    yield failure(HttpError("That was too much for the toy.", "Try a smaller one."))
                    return
                yield (message := json.loads(line))
                if "progress" not in message:
                    return
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
