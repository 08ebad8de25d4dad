"""Changes to a system's files: shown first, then made all together or not at all."""

import contextlib
import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pimaze.errors import InputError, PimazeError
from pimaze.files.atomic import write_atomically
from pimaze.files.text import printable


@dataclass(frozen=True)
class Change:
    path: Path
    content: bytes | Path | None  # a file's bytes, a link's target, or nothing: remove it
    boot_file: bool = False  # shown line by line, and made only with consent
    needs_reboot: bool = False

    def present(self) -> bytes | Path | None:
        """What is there now. Bytes are written through a link, and so are read through it."""
        try:
            if self.path.is_symlink() and not isinstance(self.content, bytes):
                return self.path.readlink()
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise PimazeError(f"cannot read {self.path}: {error.strerror}. Check it.") from error

    def describe(self) -> list[str]:
        present = self.present()
        verb = "remove" if self.content is None else "create" if present is None else "change"
        lines = [f"{verb} {self.path}"]
        if self.boot_file and isinstance(present, bytes) and isinstance(self.content, bytes):
            old, new = (
                data.decode(errors="replace").splitlines() for data in (present, self.content)
            )
            difference = list(difflib.unified_diff(old, new, n=0))[2:]  # less the files' names
            lines += [f"    {line[0]} {line[1:]}" for line in difference if line[0] != "@"]
        return lines

    def make(self) -> None:
        if isinstance(self.content, bytes):
            write_atomically(self.path, self.content)
            return
        self.path.unlink(missing_ok=True)
        if self.content is not None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.symlink_to(self.content)


def outstanding(changes: Iterable[Change]) -> list[Change]:
    return [change for change in changes if change.present() != change.content]


def show(changes: Sequence[Change]) -> None:
    lines = [line for change in changes for line in change.describe()]
    print(*map(printable, lines or ["No file needs to change."]), sep="\n", flush=True)


def confirm(question: str) -> None:
    try:
        answer = input(f"{question} [y/N] ")
    except EOFError:
        print()
        raise InputError(
            "nobody answered, so nothing was changed. Add --yes (with make: ARGS=--yes)."
        ) from None
    if answer.strip().lower() not in ("y", "yes"):
        raise PimazeError("nothing was changed. Run it again when you are ready.")


@contextlib.contextmanager
def made(changes: Sequence[Change]) -> Iterator[None]:
    """Make the changes, and take them back if one of them, or the block, fails."""
    with contextlib.ExitStack() as undo:
        for change in changes:
            opposite = replace(change, content=change.present())
            undo.callback(_take_back, opposite)
            try:
                change.make()
            except OSError as error:
                raise PimazeError(
                    f"cannot write {change.path}: {error.strerror}. Nothing was changed: "
                    "see that its disk is writable and has room, and try again."
                ) from error
        yield
        undo.pop_all()
    if changes:
        os.sync()  # a maker may pull the plug in place of a reboot


def _take_back(opposite: Change) -> None:
    try:
        for change in outstanding([opposite]):
            change.make()
    except OSError as error:
        raise PimazeError(
            f"cannot put back {opposite.path}: {error.strerror}. Check it."
        ) from error
