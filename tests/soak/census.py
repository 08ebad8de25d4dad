"""Counts what a soak has really met, from what the toy itself reports."""

import base64
from collections import Counter

from pimaze.games import NAMES
from tests.soak.faulty_apps import CAUSES

MIN_PLAYED_SECONDS = 2  # by a game's own clock, for it to count
RENAMED = "Renamed"  # a player's name, which only a restore takes away again


class Census:
    """`apps` are the names of the makers' games that the toy has."""

    def __init__(self, apps):
        self.apps, self.games = apps, [*NAMES, *apps]
        self.met = Counter()
        self.status, self._frame, self._going_on = {}, "", set()
        self._causes = set()

    @property
    def failures(self):
        return sum(self.met[f"{game} failed"] for game in self.games)

    def hear(self, report):
        """Take one of the toy's reports to its page. A thing counts once, however long it lasts."""
        before, self.status = self.status, report.get("status") or self.status
        self._frame = report.get("frame") or self._frame
        if self.status:
            now = set(self._happenings(before))
            self.met.update(now - self._going_on)
            self._going_on = now

    def read_mistakes(self, text):
        """Take the toy's words on why games have failed."""
        self._causes |= {cause for cause in CAUSES.values() if cause in text}

    def missed(self):
        """What a soak must meet, and this one has not."""
        wanted = [f"{game} {'failed' if game in CAUSES else 'played'}" for game in self.games]
        causes = [CAUSES[game] for game in self.games if game in CAUSES]
        unmet = [each for each in (*wanted, "match won", "restore") if not self.met[each]]
        return unmet + [cause for cause in causes if cause not in self._causes]

    def _happenings(self, before):
        status = self.status
        game, state = status["game"], status["state"]
        if state == "playing":
            yield "play"
            is_shown = game != "White" or all(base64.b64decode(self._frame))
            if game and status["seconds"] >= MIN_PLAYED_SECONDS and is_shown:
                yield f"{game} played"
        elif state in ("failed", "game-over"):
            yield f"{game} {state}"
        elif state == "match-won":
            yield "match won"
        if _has_renamed_player(before) and not _has_renamed_player(status):
            yield "restore"


def _has_renamed_player(status):
    return any(name == RENAMED for *_, name in status.get("players", ()))
