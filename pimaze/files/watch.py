"""Learning that nothing in a folder has changed, without looking at each file."""

import ctypes
import os
import sys
import weakref
from pathlib import Path

# From <sys/inotify.h>: a file was written, touched, moved, made or removed, or the folder itself.
_ANY_CHANGE = 0xFC6
_EVENT_BYTES = 65536  # read at once


class FolderWatch:
    """Asks Linux's inotify. Where that is not to be had, the folder may always have changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._watch = -1
        self._events = -1
        if sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._events = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._events >= 0:
            weakref.finalize(self, os.close, self._events)

    def may_have_changed(self) -> bool:
        """Since the last call. What a link in the folder points to is not watched."""
        if self._events < 0:
            return True
        # The same folder keeps its number, so a new number means that it was made or replaced.
        before = self._watch
        self._watch = self._libc.inotify_add_watch(self._events, bytes(self._folder), _ANY_CHANGE)
        changed: bool = self._watch < 0 or self._watch != before
        if changed and before >= 0:
            self._libc.inotify_rm_watch(self._events, before)
        try:
            while os.read(self._events, _EVENT_BYTES):
                changed = True
        except BlockingIOError:
            pass
        return changed
