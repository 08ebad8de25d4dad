"""One file of the state folder, with a spare copy for when the card damages it."""

import contextlib
import errno
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from pimaze.files.atomic import write_atomically
from pimaze.files.text import MAX_FILE_BYTES
from pimaze.storage.documents import NewerFormatError

log = logging.getLogger(__name__)
Content = TypeVar("Content")

NEWER = errno.EPROTO  # the errno that stands for a newer version's file
SPARE = ".bak"
SET_ASIDE = ".corrupt"


class StoredFile(Generic[Content]):
    def __init__(
        self, path: Path, parse: Callable[[bytes], Content], format: Callable[[Content], bytes]
    ) -> None:
        self.path = path
        self._copies = path, path.with_name(path.name + SPARE)
        self._parse, self._format = parse, format
        self._known: tuple[bytes | None, Content | None] = None, None  # saves parsing it again

    def load(self, repair: bool = True) -> Content | None:
        """The content of the first good copy, if any.

        Raises OSError for a file that may be sound but is not ours to read: a newer version's,
        or another user's.
        """
        for copy in self._copies:
            try:
                content = self._read(copy)
            except ValueError as error:
                moved = repair and _set_aside(copy)
                fate = f"It is kept as {copy.name}{SET_ASIDE}" if moved else "It is ignored"
                log.warning("%s is damaged (%s). %s.", copy, error, fate)
                continue
            if content is not None:
                if copy != self.path:
                    log.info("Using the last good copy, %s.", copy.name)
                    if repair and not self.path.exists():
                        with contextlib.suppress(OSError):  # the next save reports a bad disk
                            write_atomically(self.path, self._format(content))
                return content
        return None

    def update(self, change: Callable[[Content | None], Content]) -> Content:
        """Save what `change` makes of the content now on the disk. Raises OSError."""
        content = change(self.load())
        data = self._format(content)
        stale = [copy for copy in self._copies if not self._holds(copy, data)]
        self._known = data, content
        for copy in stale:
            write_atomically(copy, data)
        return content

    def save(self, content: Content) -> None:
        self.update(lambda _: content)

    def remove(self) -> None:
        """Raises OSError, and so spares a newer version's file."""
        self.load()
        for copy in reversed(self._copies):
            copy.with_name(copy.name + SET_ASIDE).unlink(missing_ok=True)
            copy.unlink(missing_ok=True)

    def _holds(self, copy: Path, data: bytes) -> bool:
        try:
            return self._read(copy) is not None and self._known[0] == data
        except ValueError:
            return False

    def _read(self, copy: Path) -> Content | None:
        try:
            with copy.open("rb") as file:
                data = file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES))
            if data != self._known[0]:
                self._known = data, self._parse(data)
            return self._known[1]
        except FileNotFoundError:
            return None
        except NewerFormatError:
            raise OSError(NEWER, f"a newer pimaze wrote {copy.name}") from None
        except OSError as error:
            if error.errno in (errno.EIO, errno.EISDIR):
                raise ValueError(error.strerror) from error
            raise


def _set_aside(copy: Path) -> bool:
    try:
        copy.replace(copy.with_name(copy.name + SET_ASIDE))
    except OSError:
        return False
    return True
