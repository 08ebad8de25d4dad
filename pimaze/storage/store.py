"""Keeps progress and calibration on the disk. It writes seldom, because an SD card wears."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from hardware.clock import Clock
from hardware.sensor.calibration import Offsets
from pimaze.app.tilt import TiltMeter
from pimaze.storage.folder import StateFolder
from pimaze.storage.formats import Scores
from pimaze.toy.ghost import ArrivingGhost, Ghost
from pimaze.toy.progress import Key, Place, Progress, Records
from pimaze.worker import Worker

log = logging.getLogger(__name__)
Result = TypeVar("Result")

PLACE_SECONDS = 20.0  # a walk through the menus is one save
RETRY_SECONDS = 60.0  # after a save failed
CLOSE_SECONDS = 0.45


class _State(NamedTuple):
    records: Records
    offsets: Offsets | None
    place: Place


class _Save:
    """What the loop hands to the worker, and hears back."""

    def __init__(self, state: _State, ghosts: Mapping[Key, Ghost]) -> None:
        self.state, self.ghosts = state, ghosts
        self.succeeded: bool | None = None


class Store:
    """With a `meter`, its offsets are loaded and kept too. The simulator's chip has none."""

    def __init__(
        self, state_dir: Path, clock: Clock, background: bool, meter: TiltMeter | None = None
    ) -> None:
        self.meter = meter
        self._folder = StateFolder(state_dir)
        self._clock = clock
        self._failures = 0
        self._reported: set[int | None] = set()  # each kind of fault is one warning
        self.progress = Progress(self._stored_ghost)
        if scores := self._attempt(self._folder.scores.load):
            self.progress.place, self.progress.records = scores
        if meter and (offsets := self._attempt(self._folder.offsets.load)):
            meter.offsets = offsets
        self._saved = self._state()
        self._save: _Save | None = None  # under way
        self._moved_at: float | None = None
        self._retry_at = clock.now()
        self._last_ghost: tuple[Key, Ghost] | None = None  # a level is tried many times
        self._worker = Worker("storage", background)

    def poll(self) -> None:
        """Start a save if one is due: at once for a win or a calibration, later for a move."""
        self._worker.check()
        if self._save:
            self._collect(self._save)
            return
        progress, saved = self.progress, self._saved
        urgent = progress.records is not saved.records or self._offsets() != saved.offsets
        if not urgent and progress.place == saved.place:
            self._moved_at = None
            return
        now = self._clock.now()
        if self._moved_at is None:
            self._moved_at = now
        if now >= self._retry_at and (urgent or now >= self._moved_at + PLACE_SECONDS):
            self._start_save()

    def close(self) -> None:
        if self._save or self._state() != self._saved:
            self._start_save()
        if not self._worker.finish(CLOSE_SECONDS):
            log.warning("The disk is too slow: the last save may be lost.")

    def _state(self) -> _State:
        return _State(self.progress.records, self._offsets(), self.progress.place)

    def _offsets(self) -> Offsets | None:
        return self.meter.offsets if self.meter else None

    def _start_save(self) -> None:
        self._moved_at = None
        self._save = save = _Save(self._state(), self.progress.unsaved_ghosts)
        saved = self._saved
        self._worker.submit(lambda: self._write(save, saved))

    def _collect(self, save: _Save) -> None:
        if save.succeeded is None:
            return
        self._save = None
        if not save.succeeded:
            self._retry_at = self._clock.now() + RETRY_SECONDS
            return
        self._saved = save.state
        unsaved = self.progress.unsaved_ghosts.items()
        self.progress.unsaved_ghosts = {k: g for k, g in unsaved if save.ghosts.get(k) is not g}
        if save.ghosts:
            *_, self._last_ghost = save.ghosts.items()

    def _write(self, save: _Save, saved: _State) -> None:
        """Try each file, so that one that cannot be written does not cost the others."""
        records, offsets, place = save.state
        failures = self._failures
        if (records, place) != (saved.records, saved.place):
            self._attempt(lambda: self._folder.save_scores(Scores(place, records), save.ghosts))
        if offsets and offsets != saved.offsets:
            self._attempt(lambda: self._folder.offsets.save(offsets))
        save.succeeded = self._failures == failures

    def _stored_ghost(self, key: Key) -> Ghost:
        if self._last_ghost is None or self._last_ghost[0] != key:
            ghost, file = ArrivingGhost(), self._folder.ghost(key)
            self._worker.submit(lambda: ghost.arrive(self._attempt(file.load)))
            self._last_ghost = key, ghost
        return self._last_ghost[1]

    def _attempt(self, action: Callable[[], Result]) -> Result | None:
        try:
            return action()
        except OSError as error:
            self._failures += 1
            if error.errno not in self._reported:
                self._reported.add(error.errno)
                log.warning("%s Play goes on unsaved.", self._folder.explain(error))
            return None
