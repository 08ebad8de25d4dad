"""The files of a state folder. Everything here waits for the disk, and may raise OSError."""

import contextlib
import errno
import logging
from collections.abc import Callable
from pathlib import Path

from pimaze.errors import PimazeError
from pimaze.family import COLOURS, Family, RecordKey
from pimaze.files.lock import TIMEOUT, FolderLock
from pimaze.maze.ghost import BestRun, Ghost
from pimaze.storage import formats
from pimaze.storage.formats import format_family, parse_family
from pimaze.storage.stored_file import NEWER, StoredFile

log = logging.getLogger(__name__)

PROGRESS, CALIBRATION, GHOSTS = "progress.json", "calibration.json", "ghosts"
CURES = {
    errno.ENOSPC: "Free some space.",
    errno.EDQUOT: "Free some space.",
    errno.EROFS: "Mount it for writing, or choose another --state-dir.",
    errno.EACCES: "Check its owner and rights, or choose another --state-dir.",
    errno.EBUSY: "Let that one finish or, if it was stopped with Ctrl-Z, type `fg`.",
    errno.EFBIG: "Move that file away.",
    NEWER: "Upgrade this one, or choose another --state-dir.",
}


def folder_error(folder: Path, error: OSError) -> PimazeError:
    """The cause and the cure of a failure to use a state folder."""
    cure = CURES.get(error.errno or 0, "Check the disk, or choose another --state-dir.")
    return PimazeError(f"Cannot use the state folder {folder}: {error.strerror}.", cure)


class StateFolder:
    """One state folder's progress, calibration and ghosts, with its lock."""

    def __init__(self, path: Path, lock_timeout: float = TIMEOUT) -> None:
        self.path, self.lock = path, FolderLock(path, lock_timeout)
        self.family = StoredFile(path / PROGRESS, parse_family, format_family, self.lock)
        self.offsets = StoredFile(
            path / CALIBRATION,
            formats.parse_offsets,
            formats.format_offsets,
            self.lock,
            formats.OFFSETS_KEYS,
        )
        self.lock.settle()

    def read_family(self) -> Family:
        """The family as it is stored. Repairs are left to the next writer."""
        self.lock.settle()
        return self.family.load(repair=False) or Family()

    def change_family(
        self, change: Callable[[Family], Family], if_missing: Family | None = None
    ) -> Family:
        """Apply an operation to the family as it is stored now, and return the result."""
        with self.lock.held():
            before = self.family.load() or if_missing or Family()
            after = self.family.update(lambda _: change(before))
            # A new player may be given a colour whose ghosts a power cut has left behind.
            is_larger = len(after.players) > len(before.players)
            if is_larger or _ghost_stems(before) - _ghost_stems(after):
                self._remove_ghosts_without_records(after)
        return after

    def ghost(self, key: RecordKey, colour: str) -> StoredFile[Ghost]:
        return self._ghost_file(_stem(key, colour))

    def save_ghost(self, run: BestRun) -> None:
        """Save a run's ghost, if the run is still its player's stored record."""
        key = run.key
        with self.lock.held():
            player = (self.family.load() or Family()).by_id(key.player)
            record = player.records.get(key.record) if player else None
            if player and record and record.seconds == run.seconds:
                try:
                    self.ghost(key.record, player.colour).save(run.ghost)
                except OSError as error:
                    if error.errno != NEWER:  # no later try would do better
                        raise
                    log.warning("The new ghost is not saved: %s.", error.strerror)

    def _ghost_file(self, stem: str) -> StoredFile[Ghost]:
        path = self.path / GHOSTS / f"{stem}.ghost"
        return StoredFile(path, formats.parse_ghost, formats.format_ghost, self.lock)

    def _remove_ghosts_without_records(self, family: Family) -> None:
        files = (self.path / GHOSTS).glob("[!.]*.ghost*")
        for stem in {path.name.partition(".")[0] for path in files} - _ghost_stems(family):
            with contextlib.suppress(OSError):
                self._ghost_file(stem).remove()


def _stem(key: RecordKey, colour: str) -> str:
    """A ghost's file name, less its suffix. The first player's has no colour, as in version 1.0."""
    return "-".join(key if colour == COLOURS[0] else (*key, colour))


def _ghost_stems(family: Family) -> set[str]:
    return {_stem(key, player.colour) for player in family.players for key in player.records}
