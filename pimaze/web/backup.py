"""One zip file with everything that a family would miss if the card died."""

import contextlib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from pimaze.web import pairing
from pimaze.web.shelf import Folders


def write_backup(folders: Folders, file: IO[bytes]) -> None:
    """`state/` is laid out as a state folder, and `config/` as the config's."""
    members = {f"state/{name}": path for name, path in _files(folders.state)}
    members |= {f"state/levels/{name}": path for name, path in _files(folders.levels)}
    members |= {f"config/{path.name}": path for path in folders.config}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in members.items():
            with contextlib.suppress(FileNotFoundError):  # the toy has just removed it
                archive.write(path, name.encode(errors="replace").decode())


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    """Pairings are left out, so that a restore lets no revoked browser back in.

    So are links, which could lead anywhere, and drafts of files that are being saved.
    """
    for path in sorted(folder.rglob("*")):
        is_wanted = path.suffix != ".tmp" and not path.name.startswith(pairing.FILE)
        if is_wanted and path.is_file() and not path.is_symlink():
            yield path.relative_to(folder).as_posix(), path
