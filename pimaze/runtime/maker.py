"""A maker's program: finding the App in its files, guarding the toy from it, and its mistakes."""

import gc
import importlib.machinery
import importlib.util
import logging
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from pimaze.app import App
from pimaze.errors import GameFailed, InputError, Location, PimazeError, did_you_mean
from pimaze.files.text import decode, read_bytes
from pimaze.memory import assigns

log = logging.getLogger(__name__)

MODULE_NAME = "__pimaze_app__"  # not __main__, so that the file's own `pimaze.run` stays idle
MAX_CALL_SECONDS = 2
MAX_START_SECONDS = 10  # a Pi Zero imports slowly; systemd's watchdog allows 11 or more
SLOW_CALL_SECONDS, SLOW_CALLS = 0.08, 8  # so many calls that take so long earn a hint
_HANG_CURE = "Is there an endless loop, a sleep or an input()? `tick` is called again by itself."
_APP_CLASS = re.compile(rb"^class\s+\w+\s*\([^)]*App\b", re.MULTILINE)


def main_file(path: Path) -> Path:
    """The file that has the App: this one, or in a folder `main.py` or the only one with an App."""
    if not path.is_dir():
        if not path.is_file():
            raise InputError("no such file.", "Name a Python file with an App in it.", _at(path))
        return path
    files = sorted(path.glob("[!.]*.py"))
    found = [file for file in files if len(files) == 1 or _APP_CLASS.search(read_bytes(file))]
    if (path / "main.py").is_file() and (path / "main.py" in found or len(found) != 1):
        return path / "main.py"
    if len(found) != 1:
        cause = f"{len(found)} of its Python files have an App."
        raise InputError(cause, "Put the game's class in `main.py` there.", _at(path))
    return found[0]


def load_app(path: Path) -> App:
    """Run the main file as Python would, so that it can import the modules beside it."""
    file = main_file(path).absolute()
    spec = importlib.machinery.ModuleSpec(MODULE_NAME, None, is_package=True)
    module = sys.modules[MODULE_NAME] = importlib.util.module_from_spec(spec)
    module.__file__, module.__path__ = str(file), [str(file.parent)]
    sys.path.insert(0, str(file.parent))
    exec(compile(_source(file), file, "exec", dont_inherit=True), vars(module))

    apps = {each for each in vars(module).values() if _is_own_app(each, file)}
    apps = {each for each in apps if each.__module__ == MODULE_NAME} or apps
    apps -= {base for each in apps for base in each.__bases__}
    if not apps:
        raise InputError("it has no app.", "Write one: `class Mine(pimaze.App):`.", _at(path))
    if len(apps) > 1:
        names = " and ".join(sorted(each.__name__ for each in apps))
        cause = f"it has {len(apps)} apps, {names}."
        raise InputError(cause, "Give each a file of its own.", _at(path))
    app: App = apps.pop()()
    _hint_at_misspelt_methods(type(app))
    return app


def _source(file: Path) -> str:
    """The file's text as Python reads it, or else as Notepad may have saved it."""
    data = read_bytes(file)
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError):
        return decode(data)


def _hint_at_misspelt_methods(kind: type[App]) -> None:
    """A misspelt method is no error to Python: the game would just stand still, or stay dark."""
    own = [name for name, value in vars(kind).items() if callable(value) and name not in vars(App)]
    for name in "start", "tick", "draw":
        if getattr(kind, name) is getattr(App, name) and (close := did_you_mean(name, own)):
            log.warning("The toy calls `%s`, and not `%s`. Is that name misspelt?", name, close)


@contextmanager
def mistakes_shown(path: Path) -> Iterator[None]:
    """Print the traceback of a mistake in a program that runs alone, without our loop's frames."""
    try:
        yield
    except Exception as error:
        frames = _from_own(traceback.extract_tb(error.__traceback__), path)
        if not frames and not isinstance(error, SyntaxError):
            raise
        print(*_report(frames, error), sep="\n", file=sys.stderr)
        raise PimazeError(f"{path} stopped at the mistake shown above.") from None


class DirectProgram:
    """A game's code, which runs on the caller's own thread. Its mistakes are logged."""

    def __init__(self, path: Path, make: Callable[[Path], App] = load_app) -> None:
        self._path, self._make = path, make
        self._modules_before, self._path_before = set(sys.modules), sys.path.copy()

    def load(self, prepare: Callable[[App], None]) -> App:
        def start() -> App:
            prepare(app := self._make(self._path))
            return app

        # Cached bytecode would hide an edit that is saved within the same second.
        was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        importlib.invalidate_caches()
        try:
            app: App = self.call(start, timeout=MAX_START_SECONDS)
        finally:
            sys.dont_write_bytecode = was_off
        return app

    def call(self, function: Callable[..., Any], *arguments: Any, timeout: float = 0) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            raise _failure(error, self._path) from error

    def close(self) -> None:
        """Forget the game's modules: they may be edited, or another game may use their names."""
        sys.path[:] = self._path_before
        folder = _folder(self._path)
        for name in set(sys.modules) - self._modules_before:
            top = name.partition(".")[0]
            is_beside = (folder / top).is_dir() or (folder / f"{top}.py").is_file()
            if top == MODULE_NAME or (is_beside and top not in self._modules_before):
                del sys.modules[name]


class GuardedProgram(DirectProgram):
    """A maker's game, on a thread of its own, for which the caller waits only so long.

    The two never run at once, so a run still repeats exactly. A mistake closes the program.
    """

    def __init__(self, path: Path) -> None:
        # Let go of earlier rounds' modules. They are cycles, which steady play seldom collects.
        assigns.cache_clear()
        gc.collect()
        super().__init__(path)
        self._calls: SimpleQueue[tuple[Callable[..., Any], tuple[Any, ...]] | None] = SimpleQueue()
        self._answers: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        self._slow_calls = 0
        self._thread = threading.Thread(target=self._serve, name="game", daemon=True)
        self._thread.start()

    def call(self, function: Callable[..., Any], *arguments: Any, timeout: float = 0) -> Any:
        self._calls.put((function, arguments))
        try:
            answer, error = self._answer(timeout := timeout or MAX_CALL_SECONDS)
        except Empty:
            hang = PimazeError(f"it did not return within {timeout} s.", _HANG_CURE)
            failure = _failure(hang, self._path, self._stack())
            self.close()
            self._interrupt()
            raise failure from None
        if error:
            self.close()
            raise _failure(error, self._path)
        return answer

    def close(self) -> None:
        self._calls.put(None)
        super().close()

    def _answer(self, timeout: float) -> tuple[Any, BaseException | None]:
        """Wait for the thread. If it keeps taking long, say once where."""
        with suppress(Empty):
            return self._answers.get(timeout=SLOW_CALL_SECONDS)
        if frames := _from_own(self._stack(), self._path):
            self._slow_calls += 1
            if self._slow_calls == SLOW_CALLS:
                cure = (
                    "`tick` is called 120 times a second by itself: count ticks, and never sleep."
                )
                log.warning("%s: the whole toy waits here. %s", _place(frames, self._path), cure)
        return self._answers.get(timeout=timeout - SLOW_CALL_SECONDS)

    def _stack(self) -> traceback.StackSummary:
        frame = sys._current_frames().get(self._thread.ident or 0)
        return traceback.extract_stack(frame) if frame else traceback.StackSummary()

    def _serve(self) -> None:
        with suppress(SystemExit):  # from `_interrupt`
            while call := self._calls.get():
                try:
                    self._answers.put((call[0](*call[1]), None))
                except BaseException as error:  # noqa: BLE001 - even exit() must not end the toy
                    self._answers.put((None, error))

    def _interrupt(self) -> None:
        """Raise SystemExit in the thread until it ends, since its code may catch a few."""
        import ctypes

        for _ in range(50):
            if self._thread.is_alive():
                ident, error = ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
                self._thread.join(0.005)


def _failure(
    error: BaseException, path: Path, stack: traceback.StackSummary | None = None
) -> GameFailed:
    """Log a mistake with its traceback, and give it as data, with the maker's own file and line."""
    frames = _from_own(stack or traceback.extract_tb(error.__traceback__), path)
    for line in _report(frames, error)[:-1]:
        log.warning("%s", line)
    place = _place(frames, path)
    if isinstance(error, PimazeError):
        failure = GameFailed(error.cause, error.cure, place)
    elif isinstance(error, SyntaxError):
        place = Location(Path(error.filename or path).name, error.lineno)
        failure = GameFailed(f"{type(error).__name__}: {error.msg}", place=place)
    else:
        cause = traceback.format_exception_only(error)[0].strip()
        is_early = isinstance(error, AttributeError) and isinstance(error.obj, App)
        if is_early and getattr(error, "name", "") in ("width", "height"):
            failure = GameFailed(f"{cause}.", "Set the game up in `start`, not `__init__`.", place)
        else:
            failure = GameFailed(cause, place=place)
    log.warning("%s", failure)
    return failure


def _place(frames: list[traceback.FrameSummary], path: Path) -> Location:
    """The last of these frames that is in the maker's files."""
    own = [frame for frame in frames if _folder(path) in Path(frame.filename).parents]
    return Location(Path(own[-1].filename).name, own[-1].lineno) if own else Location(path.name)


def _report(frames: list[traceback.FrameSummary], error: BaseException) -> list[str]:
    """The lines of a traceback."""
    heading = ["Traceback (most recent call last):\n"] * bool(frames)
    parts = *heading, *traceback.format_list(frames), *traceback.format_exception_only(error)
    return "".join(parts).splitlines()


def _from_own(stack: traceback.StackSummary, path: Path) -> list[traceback.FrameSummary]:
    """The frames from the first that is in the maker's files."""
    for index, frame in enumerate(stack):
        if (file := Path(frame.filename)) == path.absolute() or file.parent == _folder(path):
            return stack[index:]
    return []


def _is_own_app(candidate: object, file: Path) -> bool:
    """Whether this is an App that is defined in this file, or in one beside it."""
    if not (isinstance(candidate, type) and issubclass(candidate, App)):
        return False
    module_file = getattr(sys.modules.get(candidate.__module__), "__file__", None) or ""
    return Path(module_file).parent == file.parent


def _folder(path: Path) -> Path:
    return (path if path.is_dir() else path.parent).absolute()


def _at(path: Path) -> Location:
    return Location(str(path))
