"""Finds the command, runs it, and turns its errors into a message and an exit status."""

import argparse
import errno
import importlib
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from pimaze.cli.flags import COMMANDS
from pimaze.errors import Exit, InputError, PimazeError, did_you_mean
from pimaze.files.text import printable

INTERRUPTED = 130  # the shell's status for Ctrl-C
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # an abbreviation would be a promise
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so `--tilt -10,5` is a value

    def error(self, message: str) -> NoReturn:
        unknown = re.match(r"unrecognized arguments: (--[\w-]+)", message)
        close = unknown and did_you_mean(unknown[1], self._option_string_actions)
        cure = f"Did you mean {close}?" if close else f"See `{self.prog} --help`."
        raise InputError(f"{message.rstrip('.')}.", cure)


def main(argv: Sequence[str] | None = None) -> int:
    # Its threads would cost memory and start-up time, and nothing here multiplies matrices.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from hardware.errors import HardwareError, UnfixableError

    _log_to_stderr()
    sys.stdout = sys.stdout or io.StringIO()  # None if it was closed
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may be in a script that the locale lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except PimazeError as error:
        return _fail(error, error.status)
    except HardwareError as error:
        return _fail(error, Exit.UNFIXABLE if isinstance(error, UnfixableError) else Exit.FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # `pimaze level list | head`
        _drop_output()
        return Exit.OK
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        _drop_output()
        full = PimazeError(f"cannot write the output: {error.strerror}.", "Free some space.")
        return _fail(full, full.status)
    return int(status)


def command_parser(command: str) -> argparse.ArgumentParser:
    # Adding a flag makes a formatter, which imports shutil and three compressors to get a width.
    sized = partial(argparse.HelpFormatter, width=80)
    summary = COMMANDS[command].summary
    parser = _Parser(prog=f"pimaze {command}", description=summary, formatter_class=sized)
    for add_flag in COMMANDS[command].flags:
        add_flag(parser)
    parser.formatter_class = argparse.HelpFormatter  # the help itself fits the terminal
    return parser


def _dispatch(words: list[str]) -> int:
    # Python 3.11's argparse turns such a value into an empty list.
    if words.count("--") > 1 or any(re.fullmatch("--[^=]+=--", word) for word in words):
        raise InputError("`--` cannot be a value.", "For a file of that name, write `./--`.")
    for length in (1, 2):
        if (command := " ".join(words[:length])) in COMMANDS:
            arguments = command_parser(command).parse_args(words[length:])
            module, function = COMMANDS[command].handler.split(".")
            handler = getattr(importlib.import_module(f"pimaze.cli.{module}"), function)
            return int(handler(arguments) or Exit.OK)
    if words == ["--version"]:
        from importlib.metadata import version

        print("pimaze", version("pimaze"))
        return Exit.OK
    group = [name for name in COMMANDS if words and name.startswith(f"{words[0]} ")]
    rest = words[1:] if group else words
    if rest and rest[0] not in ("-h", "--help", "help"):
        typed = " ".join(words[: 2 if group else 1])
        close = did_you_mean(typed, group or COMMANDS)
        cure = f"Did you mean `pimaze {close}`?" if close else "See `pimaze --help`."
        raise InputError(f"no command `{typed}`.", cure)
    lines = [f"  {name:<18} {COMMANDS[name].summary}" for name in group or COMMANDS]
    usage = "\n".join(["usage: pimaze COMMAND [--help]", "", *lines])
    print(usage, file=sys.stdout if rest else sys.stderr)
    return Exit.OK if rest else Exit.BAD_INPUT


class _PlainText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainText())
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)


def _drop_output() -> None:
    """Discard what is left of the output, or Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(error: Exception, status: Exit) -> int:
    lines = [printable(line) for line in f"pimaze: {error}".split("\n")]
    print(*lines, sep="\n", file=sys.stderr)
    return int(status)
