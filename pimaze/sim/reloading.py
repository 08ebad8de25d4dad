"""The file that a designer or a maker is editing, which is read again each time it is saved."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hardware.clock import Clock
from pimaze.app import App, Canvas, Caption, attach, caption_of, check_canvas
from pimaze.commands import Command, Verb
from pimaze.draw import glyphs
from pimaze.errors import GameFailed, InputError
from pimaze.files.paths import file_stamp
from pimaze.files.text import printable
from pimaze.importing.loading import load_file
from pimaze.posture import Tilt
from pimaze.runtime.games import game_files
from pimaze.runtime.maker import DirectProgram, main_file

log = logging.getLogger(__name__)

# An editor may empty the file or move it away before it writes, so a change must settle first.
SETTLE_SECONDS = 0.15
SETTLE_SECONDS_IF_GONE = 1.5


class SaveWatcher:
    """Notices when a file, or one in a folder, has been saved."""

    def __init__(self, path: Path, clock: Clock) -> None:
        self._path, self._clock = path, clock
        self._read = self._seen = self._stamps()
        self._seen_at = clock.now()

    def was_saved(self) -> bool:
        """Whether there is a new save since this last said so."""
        stamps, now = self._stamps(), self._clock.now()
        if stamps != self._seen:
            self._seen, self._seen_at = stamps, now
        wait = SETTLE_SECONDS if stamps else SETTLE_SECONDS_IF_GONE
        if stamps == self._read or now - self._seen_at < wait:
            return False
        self._read = stamps
        return True

    def _stamps(self) -> list[object]:
        """The stamps of the files that are neither missing nor empty."""
        return [stamp for stamp in map(file_stamp, game_files(self._path)) if stamp and stamp.size]


class LevelFile:
    """A level's file. As one of the loop's controls, it has each good save played at once."""

    def __init__(self, path: Path, clock: Clock) -> None:
        self.mistake = ""  # in the last save
        self._path = path
        self._watcher = SaveWatcher(path, clock)  # before reading, so that no save slips through
        self.level = load_file(path)

    def poll(self) -> list[Command]:
        return [Command(Verb.PLAY_AT_ONCE, self.level)] if self.reload() else []

    def reload(self) -> bool:
        """Whether a good save has just replaced `level`. A bad one leaves it as it was."""
        if not self._watcher.was_saved():
            return False
        try:
            self.level, self.mistake = load_file(self._path), ""
        except InputError as error:
            self.mistake = printable(" ".join(str(error).splitlines()))
            log.warning("%s", self.mistake)
            return False
        log.info("Reloaded %s.", self._path.name)
        return True


class ReloadingApp(App):
    """A maker's program that runs alone. A mistake in it shows a sign, until the next save."""

    def __init__(self, path: Path, clock: Clock) -> None:
        main_file(path)
        self.failure: GameFailed | None = None
        self._path, self._watcher = path, SaveWatcher(path, clock)
        self._program = DirectProgram(path)

    def start(self) -> None:
        self._program.close()
        self.failure = None
        try:
            self._app = self._program.load(self._start)
        except GameFailed as failure:
            self.failure = failure

    def tick(self, tilt: Tilt) -> None:
        self._call(lambda: self._app.tick(tilt))

    def tick_late(self, tilt: Tilt) -> None:
        self._call(lambda: self._app.tick_late(tilt))

    def tick_without_sensor(self) -> None:
        self._call(lambda: self._app.tick_without_sensor())

    def obey(self, command: Command) -> None:
        self._call(lambda: self._app.obey(command))

    def draw(self, canvas: Canvas) -> None:
        self._draw(lambda: self._app.draw(canvas), canvas)

    def draw_without_sensor(self, canvas: Canvas) -> None:
        self._draw(lambda: self._app.draw_without_sensor(canvas), canvas)

    def caption(self) -> Caption:
        caption: Caption | None = self._call(lambda: caption_of(self._app))
        return caption or Caption(self._path.name, "stopped", mistake=str(self.failure))

    def poll(self) -> list[Command]:
        """As one of the loop's controls, start afresh after each save."""
        if self._watcher.was_saved():
            log.info("Reloaded %s.", self._path.name)
            self.start()
        return []

    def _start(self, app: App) -> None:
        attach(app, (self.width, self.height), self._emitted)
        app._pimaze_memory = self._pimaze_memory
        app.start()

    def _draw(self, draw: Callable[[], None], canvas: Canvas) -> None:
        self._call(draw)
        self._call(lambda: check_canvas(canvas))
        if self.failure:
            canvas.light = glyphs.picture_of(glyphs.NO, (self.width, self.height))
            canvas.brightness = 1.0

    def _call(self, function: Callable[[], Any]) -> Any:
        try:
            return None if self.failure else self._program.call(function)
        except GameFailed as failure:
            self.failure = failure
            return None
