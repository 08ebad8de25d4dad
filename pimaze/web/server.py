"""Putting the server together, and running it until it is stopped or idle."""

import asyncio
import contextlib
import os
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from hardware.clock import Clock, RealClock
from pimaze.errors import PimazeError
from pimaze.files.text import MAX_FILE_BYTES
from pimaze.web.api import Api
from pimaze.web.door import Door
from pimaze.web.guard import LIVE, Guard, add_headers
from pimaze.web.live import Live
from pimaze.web.pairing import LIMIT_SECONDS, Pairings
from pimaze.web.remote import RemoteToy
from pimaze.web.shelf import Folders

PAGE = Path(__file__).parent / "page"
# No shorter than the limits on pairing, which would otherwise be forgotten early.
IDLE_SECONDS = LIMIT_SECONDS
FRESH_SECONDS = 1.0
FIRST_STATUS_SECONDS = 3.0
_GLANCE_SECONDS = 0.2
_FIRST_PASSED_FD = 3  # see sd_listen_fds(3)
# Named here, since the system's own table may be missing or wrong, and browsers are strict.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


@dataclass(frozen=True)
class Workshop:
    folders: Folders
    size: tuple[int, int]
    connect: Callable[[], socket.socket]  # to the toy
    simulated: bool = False  # it can be steered from the page, and needs no pairing
    ends_when_idle: bool = False
    clock: Clock = field(default_factory=RealClock)


def passed_socket() -> socket.socket | None:
    """The one that systemd listens on, if it has started this process for a connection."""
    if os.environ.get("LISTEN_PID") != str(os.getpid()) or os.environ.get("LISTEN_FDS") == "0":
        return None
    return socket.socket(fileno=_FIRST_PASSED_FD)


def listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise PimazeError(
            f"cannot listen on port {port} of {address}: {reason}. Choose another with --port."
        ) from error


async def serve(workshop: Workshop, listener: socket.socket, stop: threading.Event) -> None:
    clock, toy = workshop.clock, RemoteToy(workshop.connect)
    pairings = None if workshop.simulated else Pairings(workshop.folders.state)
    page, live = _page_routes(), Live(toy, workshop.simulated)
    guard = Guard(pairings, [route.path for route in page], clock)
    api = Api(toy, workshop.folders, workshop.size, workshop.simulated, clock)

    app = web.Application(middlewares=[guard.serve], client_max_size=MAX_FILE_BYTES + 1)
    app.add_routes([*api.routes(), *page, web.get(LIVE, live.serve)])
    if pairings:
        app.add_routes(Door(pairings, toy, clock).routes())
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(live.close)
    runner = web.AppRunner(app, access_log=None, keepalive_timeout=30)
    await runner.setup()

    chores = [
        asyncio.create_task(toy.keep_connected()),
        asyncio.create_task(live.keep_fresh(guard.knows, api.shelf.stamp, FRESH_SECONDS)),
    ]
    try:
        # The request that started this process must not be told that the toy is stopped.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(toy.was_tried.wait(), FIRST_STATUS_SECONDS)
        await web.SockSite(runner, listener).start()
        while not stop.is_set():
            if live.viewers or api.jobs.is_busy:
                guard.asked_at = clock.now()
            elif workshop.ends_when_idle and clock.now() - guard.asked_at > IDLE_SECONDS:
                break
            for ended in (await asyncio.wait(chores, timeout=_GLANCE_SECONDS))[0]:
                ended.result()  # a chore ends only by raising
    finally:
        await api.jobs.cancel_all()
        for chore in chores:
            chore.cancel()
        await runner.cleanup()


def _page_routes() -> list[web.RouteDef]:
    """One route for each file, so that no request is ever turned into a path."""

    def route(address: str, path: Path) -> web.RouteDef:
        async def send(request: web.Request) -> web.FileResponse:
            kind = f"{_TYPES[path.suffix]}; charset=utf-8"
            return web.FileResponse(path, headers={"Content-Type": kind})

        return web.get(address, send)

    files = [path for path in PAGE.rglob("*") if path.suffix in _TYPES]
    routes = [route(f"/{path.relative_to(PAGE).as_posix()}", path) for path in files]
    return [route("/", PAGE / "index.html"), *routes]
