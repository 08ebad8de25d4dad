"""Takes the terminal over, and gives it back as it was, whatever happens."""

import contextlib
import io
import logging
import os
import select
import signal
import sys
import termios
from collections import deque
from types import FrameType
from typing import Any

from pimaze.runtime.stop import signals_handled

log = logging.getLogger(__name__)

# The second screen, no cursor, no wrapping of long lines, and reports of mouse drags.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h"
LEAVE = "\x1b[0m\x1b[?1006l\x1b[?1002l\x1b[?7h\x1b[?25h\x1b[?1049l"
INPUT_FLAGS, LOCAL_FLAGS, CHARACTERS = 0, 3, 6  # in termios' list of attributes
KEPT_WARNINGS = 20
JOB_CONTROL = signal.SIGTSTP, signal.SIGCONT, signal.SIGQUIT


class Tty:
    """The terminal on stdin and stdout, taken over until `close`."""

    def __init__(self) -> None:
        self.hung_up = False
        self.needs_repaint = True
        self._input, self._output = sys.stdin.fileno(), sys.stdout.fileno()
        self._settings = termios.tcgetattr(self._input)
        self._signalled: set[int] = set()
        self._taken = contextlib.ExitStack()
        self._taken.callback(_HeldLog().release_lines)
        self._taken.enter_context(contextlib.redirect_stdout(_PrintedLines()))
        self._taken.enter_context(signals_handled(self._note_signal, JOB_CONTROL))
        self._enter()

    def size(self) -> tuple[int, int]:
        """The terminal's columns and lines, or the usual ones if a serial line does not know."""
        with contextlib.suppress(OSError):
            columns, lines = os.get_terminal_size(self._output)
            if columns and lines:
                return columns, lines
        return 80, 24

    def read(self) -> bytes:
        """What has been typed, without waiting."""
        self._follow_job_control()
        if not select.select([self._input], [], [], 0)[0]:
            return b""
        try:
            typed = os.read(self._input, 4096)
        except OSError:
            typed = b""
        self.hung_up |= not typed
        return typed

    def is_busy(self) -> bool:
        """Whether a slow line is still taking the last frame."""
        return not select.select([], [self._output], [], 0)[1]

    def write(self, text: str) -> None:
        data = text.encode()
        try:
            while data:
                data = data[os.write(self._output, data) :]
        except OSError:
            self.hung_up = True

    def close(self) -> None:
        self._leave()
        self._taken.close()

    def _enter(self) -> None:
        settings = list(self._settings)
        settings[INPUT_FLAGS] &= ~termios.IXON  # Ctrl-S is too near the steering keys
        settings[LOCAL_FLAGS] &= ~(termios.ICANON | termios.ECHO)
        settings[CHARACTERS] = list(settings[CHARACTERS])
        settings[CHARACTERS][termios.VMIN], settings[CHARACTERS][termios.VTIME] = 1, 0
        self._set(settings)
        self.write(ENTER)
        self.needs_repaint = True

    def _leave(self) -> None:
        self.write(LEAVE)
        self._set(self._settings)

    def _set(self, settings: list[Any]) -> None:
        """Apply the settings, and drop unread keys, which would land at the shell's prompt."""
        with contextlib.suppress(termios.error):  # hung up
            termios.tcsetattr(self._input, termios.TCSAFLUSH, settings)

    def _note_signal(self, number: int, _frame: FrameType | None) -> None:
        self._signalled.add(number)  # acted on between frames, never in the middle of one

    def _follow_job_control(self) -> None:
        """Ctrl-Z hands the terminal to the shell, and `fg` takes it back. Ctrl-\\ quits."""
        self.hung_up |= signal.SIGQUIT in self._signalled
        if signal.SIGTSTP in self._signalled:
            self._leave()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, self._note_signal)
        if self._signalled:
            self._signalled.clear()
            self._enter()


class _PrintedLines(io.StringIO):
    """Logs what a maker's game prints, which would otherwise scroll the panel away."""

    _unfinished = ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text)[-1000:].split("\n")
        for line in lines:
            log.info("%s", line)
        return len(text)


class _HeldLog(logging.Handler):
    """Keeps log lines off the screen. The last warnings are passed on afterwards."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._records: deque[logging.LogRecord] = deque(maxlen=KEPT_WARNINGS)
        root = logging.getLogger()
        self._silenced = [
            handler
            for handler in root.handlers
            if isinstance(handler, logging.StreamHandler) and handler.stream.isatty()
        ]
        for handler in self._silenced:
            root.removeHandler(handler)
        root.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._records.append(record)

    def release_lines(self) -> None:
        root = logging.getLogger()
        root.removeHandler(self)
        for handler in self._silenced:
            root.addHandler(handler)
            for record in self._records:
                handler.handle(record)
