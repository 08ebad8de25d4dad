"""Who is let in: the checks that every request must pass, and the requests that pair a browser."""

import asyncio
import contextlib
import ipaddress
import logging
import re
import socket
from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus
from typing import NoReturn

from aiohttp import web
from aiohttp.typedefs import Handler

from hardware.clock import Clock
from pimaze.commands import Verb
from pimaze.errors import PimazeError
from pimaze.files.text import MAX_FILE_BYTES
from pimaze.levels.adding import LevelGone
from pimaze.web.api import done, failure, field, read_json
from pimaze.web.connections import Connections
from pimaze.web.limits import (
    MAX_BACKUP_BYTES,
    MAX_JSON_BYTES,
    MAX_UNPAIRED_BODY_BYTES,
    HttpError,
    RateLimit,
    is_stale,
)
from pimaze.web.pairing import PairingCodes, Pairings
from pimaze.web.remote import RemoteToy

log = logging.getLogger(__name__)

COOKIE = "pimaze"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit starts it afresh
PAIRING = "/api/pairing/show", "/api/pairing/enter"
UPLOAD = "/api/import"
RESTORE = "/api/restore"
LIVE = "/api/live"
PRESSED_AT = "Pressed-At"  # a header: when a button was pressed, by the server's clock
MAX_UPLOAD_BYTES = {UPLOAD: MAX_FILE_BYTES, RESTORE: MAX_BACKUP_BYTES}  # any other body is JSON
# Routers give a machine's name one of these endings. None can be registered on the internet.
HOME_DOMAINS = "local", "lan", "home", "home.arpa", "internal", "localdomain", "fritz.box"
MAX_REQUESTS = 400, 10.0  # so many in so many seconds; loading the page takes about 25

_MAX_ADDRESSES = 256  # of unpaired browsers whose requests are counted
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+?)\.?)(?::\d{1,5})?")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'{}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


class Guard:
    """The middleware that checks each request, and answers for any error in its handler."""

    def __init__(
        self, pairings: Pairings | None, page: Iterable[str], connections: Connections, clock: Clock
    ) -> None:
        """Anybody may load the paths in `page`. With no `pairings` (loopback), all get in."""
        self._open_to_all = {*page, *PAIRING}
        self._pairings, self._connections, self._clock = pairings, connections, clock
        self.asked_at = clock.now()
        # Each unpaired address is counted apart, so that none can use up the family's share.
        self._paired_rate = RateLimit(*MAX_REQUESTS, clock)
        self._rate_of = lru_cache(_MAX_ADDRESSES)(lambda _: RateLimit(*MAX_REQUESTS, clock))

    def is_paired(self, request: web.Request) -> bool:
        return self._pairings is None or bool(self._pairings.find(request.cookies.get(COOKIE)))

    @web.middleware
    async def serve(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.asked_at = self._clock.now()
        is_paired = False
        response: web.StreamResponse
        try:
            is_paired = self.is_paired(request)
            with self._connections.serving(request, is_paired):
                self._check(request, is_paired)
                response = await handler(request)
        except LevelGone as error:
            response = web.json_response(failure(error), status=HTTPStatus.NOT_FOUND)
        except PimazeError as error:
            status = error.http_status if isinstance(error, HttpError) else HTTPStatus.BAD_REQUEST
            response = web.json_response(failure(error), status=status)
        except ConnectionError:
            response = web.Response(status=HTTPStatus.BAD_REQUEST)  # nobody is left to read it
        except OSError as error:
            log.warning("Cannot use the state folder: %s", error)
            cause = f"The toy cannot use its card: {error.strerror}."
            message = failure(HttpError(cause, "Ask a grown-up to check it."))
            response = web.json_response(message, status=HTTPStatus.INSUFFICIENT_STORAGE)
        if not is_paired:
            response.force_close()  # an unpaired connection has the time for one request only
        return response

    def _check(self, request: web.Request, is_paired: bool) -> None:
        host = request.headers.get("Host", "").lower()
        if not is_our_host(host):
            cure = "Open the page by the address that the install printed."
            raise HttpError("This is not the toy's name.", cure, HTTPStatus.MISDIRECTED_REQUEST)
        # A browser names the page behind each request that can change or watch something.
        origin = request.headers.get("Origin")
        needs_origin = request.method not in ("GET", "HEAD") or request.path == LIVE
        if (origin or needs_origin) and origin != f"http://{host}":
            raise HttpError(
                "Only the toy's own page may ask for that.", status=HTTPStatus.FORBIDDEN
            )
        if is_paired:
            self._paired_rate.use()
        elif request.path not in PAIRING:  # `PairingCodes` limits those, and spares the holder
            self._rate_of(request.remote).use()
        if not is_paired and request.path not in self._open_to_all:
            raise HttpError("Pair this browser with the toy first.", status=HTTPStatus.UNAUTHORIZED)
        if is_stale(request.headers.get(PRESSED_AT), self._clock):
            cause = "That got to the toy too late."
            raise HttpError(cause, "Try again.", HTTPStatus.REQUEST_TIMEOUT)
        if "Content-Encoding" in request.headers:
            cause = "The toy takes no compressed request."
            cure = "Send it without Content-Encoding."
            raise HttpError(cause, cure, HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
        if request.body_exists:
            limit = MAX_UPLOAD_BYTES.get(request.path, MAX_JSON_BYTES)
            limit = limit if is_paired else MAX_UNPAIRED_BODY_BYTES
            if request.content_length is None or request.content_length > limit:
                cause, cure = "That is too large.", f"The most is {limit // 1024} kB."
                raise HttpError(cause, cure, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


class PairingRoutes:
    """The requests that pair a browser, and that list and revoke pairings."""

    def __init__(self, pairings: Pairings, toy: RemoteToy, clock: Clock) -> None:
        self._pairings, self._toy = pairings, toy
        self._codes = PairingCodes(clock, self._show)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/pairing/show", self.show),
            web.post("/api/pairing/enter", self.enter),
            web.post("/api/pairing/revoke", self.revoke),
            web.get("/api/pairing", self.browsers),
        ]

    async def keep_code_shown(self, seconds: float) -> NoReturn:
        while True:
            self._codes.update(bool(self._toy.status and self._toy.status.get("pairing")))
            await asyncio.sleep(seconds)

    async def show(self, request: web.Request) -> web.Response:
        self._toy.check_running()
        self._codes.offer()
        return done()

    async def enter(self, request: web.Request) -> web.Response:
        self._codes.redeem(field(await read_json(request), "code", str), request.remote or "")
        token = await asyncio.to_thread(self._pairings.add, request.headers.get("User-Agent", ""))
        return _with_cookie(done(), token)

    async def revoke(self, request: web.Request) -> web.Response:
        digest = field(await read_json(request), "digest", str)
        await asyncio.to_thread(self._pairings.revoke, digest)
        return done()

    async def browsers(self, request: web.Request) -> web.Response:
        token = request.cookies[COOKIE]
        own = self._pairings.find(token)
        listed = [each._asdict() | {"own": each == own} for each in self._pairings.all()]
        return _with_cookie(web.json_response(listed), token)

    def _show(self, code: str) -> None:
        with contextlib.suppress(HttpError):  # a toy that has just stopped shows no code anyway
            self._toy.send(Verb.SHOW_CODE, code)


def is_our_host(host: str) -> bool:
    """Whether this is an address or the machine's name. Any other may be DNS rebinding."""
    if not (match := _HOST.fullmatch(host)):
        return False
    name = match[1] or match[2]
    try:
        ipaddress.ip_address(name)
    except ValueError:
        own = socket.gethostname().lower()
        short = own.partition(".")[0]
        names = "localhost", own, short, *(f"{short}.{end}" for end in HOME_DOMAINS)
        # After a clash with another toy, Avahi takes `pimaze-2.local`, and so on.
        return name in names or bool(re.fullmatch(rf"{re.escape(short)}-\d+\.local", name))
    return True


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    """Give an answer its security and caching headers."""
    host = request.headers.get("Host", "").lower()
    # Older Safaris do not count a WebSocket to the page's own host as 'self'.
    named = is_our_host(host) and not host.startswith("[")
    response.headers.update(
        {
            "Content-Security-Policy": _POLICY.format(f" ws://{host}" if named else ""),
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "Cache-Control": "no-store" if request.path.startswith("/api/") else "no-cache",
            "Server": "pimaze",
        }
    )


def _with_cookie(response: web.Response, token: str) -> web.Response:
    response.set_cookie(COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Strict")
    return response
