"""The system that is being changed: this one, or a staged one under a folder.

systemd/install.sh imports this before any library is installed.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from hardware.board import ROOT, read_board, system_file
from pimaze.errors import InputError
from pimaze.files.paths import is_root


@dataclass(frozen=True)
class Machine:
    root: Path = ROOT  # resolved

    @property
    def staged(self) -> bool:
        """Files are written under the root, and no command is run."""
        return self.root != ROOT

    def path(self, absolute: str | Path, *, follow: bool = True) -> Path:
        """Where a path of the system is now. A link that leads out of a staged root is refused."""
        path = self.root / Path(absolute).relative_to("/")
        if not Path(os.path.realpath(path if follow else path.parent)).is_relative_to(self.root):
            raise InputError(f"{path} leads out of {self.root} by a link. Make the link relative.")
        return path

    def why_not_installable(self) -> str | None:
        if read_board(self.root) is None:
            return (
                "this is no Raspberry Pi, so nothing was changed. `make play` plays on a PC, and "
                "`pimaze service install --root DIR` stages the service's files under DIR."
            )
        return self.why_not_changeable()

    def why_not_changeable(self) -> str | None:
        if not (self.root / "run/systemd/system").is_dir():
            return "systemd is not running here. Start the game with `pimaze run` instead."
        if b"overlayroot=tmpfs" in (system_file(self.root / "proc/cmdline") or b""):
            return (
                "the read-only overlay is on, so every change would vanish at the next boot. "
                "Turn it off in `sudo raspi-config` (Performance Options), and reboot."
            )
        return None if is_root() else "this needs root. Run it again with sudo."
