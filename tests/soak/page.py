"""A paired page that is left open on the real server, and watches the panel."""

import asyncio
import contextlib

import aiohttp

from pimaze.web.guard import COOKIE, LIVE
from tests.web.support import on_a_thread, running_server


class Page:
    """It gives commands, makes and restores backups, and passes the toy's reports to `census`."""

    def __init__(self, client, state_dir, census):
        self._client, self.state_dir, self.census, self.frames = client, state_dir, census, 0

    def back_up(self):
        self._client.clock.sleep(60)  # the server's own, by which it limits backups and changes
        return self._client.ask("/api/backup").data

    def restore(self, backup):
        self._client.api("restore?sure", backup)

    def send(self, verb, value):
        if verb == "player":
            ids = {each["name"]: each["id"] for each in self._client.api("library")["players"]}
            self._client.api("player", {"id": ids[value]} if value in ids else {"name": value})
        elif verb == "play-level":
            self._client.api("try", {"rows": value.partition("---\n")[2].split()})
        elif verb == "choose-level":
            self._client.api("levels/play", {"file": value[1]})
        else:
            self._client.api("command", {"verb": verb, "value": value})

    async def watch(self, stop):
        origin, cookies = self._client.origin, {COOKIE: self._client.token}
        async with (
            aiohttp.ClientSession(origin, cookies=cookies) as session,
            session.ws_connect(LIVE, origin=origin) as live,
        ):
            while not stop.is_set():
                with contextlib.suppress(TimeoutError):
                    self.census.hear(report := await live.receive_json(timeout=0.5))
                    self.frames += "frame" in report


@contextlib.contextmanager
def open_page(state_dir, census):
    with running_server(state_dir) as client:
        page = Page(client, state_dir, census)
        with on_a_thread(lambda stop: asyncio.run(page.watch(stop))):
            yield page
