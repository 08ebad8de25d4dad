"""The files of a state folder. Everything here waits for the disk, and may raise OSError."""

import contextlib
import errno
import logging
from collections.abc import Mapping
from pathlib import Path

from pimaze.storage import formats
from pimaze.storage.merge import merge
from pimaze.storage.progress_format import format_family, parse_family
from pimaze.storage.stored_file import NEWER, StoredFile
from pimaze.toy.family import COLOURS, MAX_RECORDS, Family, Record
from pimaze.toy.ghost import Ghost
from pimaze.toy.progress import GhostKey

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
        self.family = StoredFile(path / "progress.json", parse_family, format_family)
        self.offsets = StoredFile(
            path / "calibration.json", formats.parse_offsets, formats.format_offsets
        )
        self._ghosts = path / "ghosts"
        self._family_stamp: object = None

    def ghost(self, key: GhostKey) -> StoredFile[Ghost]:
        return self._ghost_file(_stem(key))

    def changed_family(self) -> Family | None:
        """What is stored, unless the file is as it was at the last call."""
        stamp: object = "missing"
        with contextlib.suppress(FileNotFoundError):
            status = self.family.path.stat()
            stamp = status.st_ino, status.st_mtime_ns, status.st_size
        if stamp == self._family_stamp:
            return None
        self._family_stamp = stamp
        return self.family.load()

    def save_family(self, base: Family, ours: Family, ghosts: Mapping[GhostKey, Ghost]) -> Family:
        """Add our changes since `base` to what is stored: another program may have saved too."""
        # Records first: cut off in between, the player races their previous best.
        stored = self.family.update(lambda theirs: merge(base, ours, theirs or base))
        records, our_records = _records(stored), _records(ours)
        for key, ghost in ghosts.items():
            best, our = records.get(key), our_records.get(key)
            if best and our and best.seconds == our.seconds:
                self._save_ghost(key, ghost)
        is_full = any(len(player.records) == MAX_RECORDS for player in stored.players)
        if (ghosts and is_full) or _records(base).keys() - records.keys():
            self._remove_ghosts_without(records)
        return stored

    def explain(self, error: OSError) -> str:
        """The cause and the cure."""
        cure = CURES.get(error.errno or 0, "Check the disk, or choose another --state-dir.")
        return f"Cannot use the state folder {self.path}: {error.strerror}. {cure}"

    def _ghost_file(self, stem: str) -> StoredFile[Ghost]:
        return StoredFile(self._ghosts / f"{stem}.ghost", formats.parse_ghost, formats.format_ghost)

    def _save_ghost(self, key: GhostKey, ghost: Ghost) -> None:
        try:
            self.ghost(key).save(ghost)
        except OSError as error:
            if error.errno != NEWER:  # no later try would do better
                raise
            log.warning("The new ghost is not saved: %s.", error.strerror)

    def _remove_ghosts_without(self, records: Mapping[GhostKey, Record]) -> None:
        stems = {path.name.partition(".")[0] for path in self._ghosts.glob("[!.]*.ghost*")}
        for stem in stems - set(map(_stem, records)):
            with contextlib.suppress(OSError):
                self._ghost_file(stem).remove()


def _stem(key: GhostKey) -> str:
    """The first player's ghosts keep the names that they had when there was only one player."""
    return "-".join(key.record if key.colour == COLOURS[0] else (*key.record, key.colour))


def _records(family: Family) -> dict[GhostKey, Record]:
    return {
        GhostKey(key, player.colour): record
        for player in family.players
        for key, record in player.records.items()
    }
