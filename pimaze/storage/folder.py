"""The files of a state folder. Everything here waits for the disk, and may raise OSError."""

import contextlib
import errno
import logging
from collections.abc import Mapping
from pathlib import Path

from pimaze.storage import formats
from pimaze.storage.formats import Scores
from pimaze.storage.stored_file import NEWER, StoredFile
from pimaze.toy.ghost import Ghost
from pimaze.toy.progress import MAX_RECORDS, Key, Records, merged

log = logging.getLogger(__name__)

CURES = {
    errno.ENOSPC: "Free some space.",
    errno.EDQUOT: "Free some space.",
    errno.EROFS: "Mount it for writing, or choose another --state-dir.",
    errno.EACCES: "Check its owner and rights, or choose another --state-dir.",
    NEWER: "Upgrade this one, or choose another --state-dir.",
}


class StateFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.scores = StoredFile(
            path / "progress.json", formats.parse_scores, formats.format_scores
        )
        self.offsets = StoredFile(
            path / "calibration.json", formats.parse_offsets, formats.format_offsets
        )
        self._ghosts = path / "ghosts"

    def ghost(self, key: Key) -> StoredFile[Ghost]:
        return self._ghost_file("-".join(key))

    def save_scores(self, scores: Scores, ghosts: Mapping[Key, Ghost]) -> None:
        """Add to what is stored, where a second simulator may have set records meanwhile."""

        def add(old: Scores | None) -> Scores:
            return Scores(scores.place, merged(old.records if old else {}, scores.records))

        # Records first: cut off in between, the player races their previous best.
        records = self.scores.update(add).records
        for key, ghost in ghosts.items():
            if key in records and records[key].seconds == scores.records[key].seconds:
                self._save_ghost(key, ghost)
        if ghosts and len(records) == MAX_RECORDS:
            self._remove_ghosts_without(records)

    def explain(self, error: OSError) -> str:
        """The cause and the cure."""
        cure = CURES.get(error.errno or 0, "Check the disk, or choose another --state-dir.")
        return f"Cannot use the state folder {self.path}: {error.strerror}. {cure}"

    def _ghost_file(self, stem: str) -> StoredFile[Ghost]:
        return StoredFile(self._ghosts / f"{stem}.ghost", formats.parse_ghost, formats.format_ghost)

    def _save_ghost(self, key: Key, ghost: Ghost) -> None:
        try:
            self.ghost(key).save(ghost)
        except OSError as error:
            if error.errno != NEWER:  # no later try would do better
                raise
            log.warning("The new ghost is not saved: %s.", error.strerror)

    def _remove_ghosts_without(self, records: Records) -> None:
        stems = {path.name.partition(".")[0] for path in self._ghosts.glob("[!.]*.ghost*")}
        for stem in stems - {"-".join(key) for key in records}:
            with contextlib.suppress(OSError):
                self._ghost_file(stem).remove()
