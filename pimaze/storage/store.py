"""Keeps progress and calibration on the disk. It writes seldom, because an SD card wears."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from hardware.clock import Clock
from hardware.sensor.calibration import Offsets
from pimaze.app.tilt import TiltMeter
from pimaze.storage.folder import StateFolder
from pimaze.storage.merge import merge
from pimaze.toy.family import Family
from pimaze.toy.ghost import ArrivingGhost, Ghost
from pimaze.toy.progress import GhostKey, Progress
from pimaze.worker import Worker

log = logging.getLogger(__name__)
Result = TypeVar("Result")

PLACE_SECONDS = 20.0  # a walk through the menus is one save
LOOK_SECONDS = 2.0  # between looks for what a command or another simulator has saved
RETRY_SECONDS = 60.0  # after a save failed
CLOSE_SECONDS = 0.45


@dataclass
class _Sync:
    """What the loop hands to the worker, and hears back."""

    family: Family
    offsets: Offsets | None
    ghosts: Mapping[GhostKey, Ghost]
    on_disk: Family | None = None  # afterwards, unless it could not be saved or read
    succeeded: bool | None = None


class Store:
    """With a `meter`, its offsets are loaded and kept too. The simulator's chip has none."""

    def __init__(
        self, state_dir: Path, clock: Clock, background: bool, meter: TiltMeter | None = None
    ) -> None:
        self.meter, self._folder, self._clock = meter, StateFolder(state_dir), clock
        self._failures = 0
        self._reported: set[int | None] = set()  # each kind of fault is one warning
        self._stored_ghost = lru_cache(4)(self._fetch_ghost)  # a level is tried many times
        self.progress = Progress(self._stored_ghost)
        self.progress.family = self._attempt(self._folder.changed_family) or Family()
        if meter and (offsets := self._attempt(self._folder.offsets.load)):
            meter.offsets = offsets
        self._saved_family, self._saved_offsets = self.progress.family, self._offsets()
        self._written = self._saved_family  # the worker's: our side as it last handed it over
        self._sync: _Sync | None = None  # under way
        self._moved_at: float | None = None
        self._retry_at = self._looked_at = clock.now()
        self._worker = Worker("storage", background)

    def poll(self) -> None:
        """Start a save if one is due: at once for a win or a calibration, later for a move."""
        self._worker.check()
        if self._sync:
            self._collect(self._sync)
            return
        now, family = self._clock.now(), self.progress.family
        if family == self._saved_family and self._offsets() == self._saved_offsets:
            self._moved_at = None
            due = now >= self._looked_at + LOOK_SECONDS
        else:
            self._moved_at = now if self._moved_at is None else self._moved_at
            due = self._is_urgent(family) or now >= self._moved_at + PLACE_SECONDS
        if due and now >= self._retry_at:
            self._start_sync()

    def close(self) -> None:
        if self._sync:
            self._collect(self._sync)
        if (self.progress.family, self._offsets()) != (self._saved_family, self._saved_offsets):
            self._start_sync()
        if not self._worker.finish(CLOSE_SECONDS):
            log.warning("The disk is too slow: the last save may be lost.")

    def _offsets(self) -> Offsets | None:
        return self.meter.offsets if self.meter else None

    def _is_urgent(self, family: Family) -> bool:
        def earned(family: Family) -> list[object]:
            return [(each.name, each.records, each.high_score) for each in family.players]

        return (
            earned(family) != earned(self._saved_family) or self._offsets() != self._saved_offsets
        )

    def _start_sync(self) -> None:
        self._moved_at, self._looked_at = None, self._clock.now()
        self._sync = _Sync(self.progress.family, self._offsets(), self.progress.unsaved_ghosts)
        self._worker.submit(partial(self._write, self._sync, self._saved_offsets))

    def _collect(self, sync: _Sync) -> None:
        if sync.succeeded is None:
            return
        self._sync, progress = None, self.progress
        if sync.succeeded:
            self._saved_offsets = sync.offsets
        else:
            self._retry_at = self._clock.now() + RETRY_SECONDS
        if stored := sync.on_disk:
            if stored.by_colour(sync.family.playing):  # another program may have another player
                stored = replace(stored, playing=sync.family.playing)
            progress.family = merge(sync.family, progress.family, stored)
            self._saved_family = self._written = stored
            unsaved = progress.unsaved_ghosts.items()
            progress.unsaved_ghosts = {k: g for k, g in unsaved if sync.ghosts.get(k) is not g}
            self._stored_ghost.cache_clear()

    def _write(self, sync: _Sync, saved_offsets: Offsets | None) -> None:
        """Try each file, so that one that cannot be written does not cost the others."""
        failures, folder = self._failures, self._folder
        if sync.family == self._written:
            sync.on_disk = self._attempt(folder.changed_family)
        else:
            save = partial(folder.save_family, self._written, sync.family, sync.ghosts)
            sync.on_disk = self._attempt(save)
        if sync.on_disk:
            self._written = sync.family
        if sync.offsets and sync.offsets != saved_offsets:
            self._attempt(partial(folder.offsets.save, sync.offsets))
        sync.succeeded = self._failures == failures

    def _fetch_ghost(self, key: GhostKey) -> Ghost:
        ghost, file = ArrivingGhost(), self._folder.ghost(key)
        self._worker.submit(lambda: ghost.arrive(self._attempt(file.load)))
        return ghost

    def _attempt(self, action: Callable[[], Result | None]) -> Result | None:
        try:
            return action()
        except OSError as error:
            self._failures += 1
            if error.errno not in self._reported:
                self._reported.add(error.errno)
                log.warning("%s Play goes on unsaved.", self._folder.explain(error))
            return None
