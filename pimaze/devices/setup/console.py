"""Plain questions on a terminal, forgiving of how they are answered."""

import difflib
import re
import textwrap
from collections.abc import Callable, Collection, Mapping

from pimaze.errors import PimazeError
from pimaze.files.text import printable

WIDTH = 78
PROMPT = "> "
AGAIN = "again"
SYNONYMS = {"upper": "top", "lower": "bottom", "nothing": "dark", "none": "dark", "one": "1"}
LIKENESS = 0.65  # that a typo has to the word meant
LEAD = 0.1  # and by which it is nearer to that word than to any other


class StartOver(Exception):
    """The answers cannot all be right. The message says why."""


class InputEnded(PimazeError):
    """Nobody is there to answer."""


class Console:
    def __init__(
        self, read: Callable[[str], str] = input, write: Callable[[str], None] = print
    ) -> None:
        self._read, self._write = read, write

    def say(self, text: str) -> None:
        lines = textwrap.wrap(
            printable(text), WIDTH, break_long_words=False, break_on_hyphens=False
        )
        self._write("\n".join(["", *lines]))

    def wait(self, instruction: str) -> None:
        self.say(f"{instruction} Then press Enter.")
        self._line()

    def choose(self, question: str, options: Mapping[str, str], default: str | None = None) -> str:
        """One of the options' names, each of which may have a few words to explain it."""
        self.say(question if default is None else f"{question} Enter alone means {default}.")
        names = list(options)
        for number, (name, meaning) in enumerate(options.items(), 1):
            self._write(f"  {number}) {name}{f': {meaning}' if meaning else ''}")
        while True:
            answer = self._answer()
            if not answer and default:
                return default
            if answer in map(str, range(1, len(names) + 1)):
                return names[int(answer) - 1]
            if meant := _meant(answer, names):
                if meant != answer:
                    self._write(f"  ({meant})")
                return meant
            self._write(f"Type a number from 1 to {len(names)}, or the word beside it.")

    def confirm(self, question: str, default: bool | None = None) -> bool:
        word = None if default is None else "yes" if default else "no"
        return self.choose(question, {"yes": "", "no": ""}, word) == "yes"

    def number(self, question: str, allowed: Collection[int], default: int | None = None) -> int:
        self.say(question if default is None else f"{question} Enter alone means {default}.")
        while True:
            answer = self._answer()
            if not answer and default is not None:
                return default
            found = re.fullmatch(r"(?:gpio|bcm)? ?([0-9]{1,3})(?: [a-z]+)?", answer)
            if found and int(found[1]) in allowed:
                return int(found[1])
            if isinstance(allowed, range):
                self._write(f"Type a number from {allowed[0]} to {allowed[-1]}.")
            else:
                self._write(f"Type one of these: {', '.join(map(str, allowed))}.")

    def _answer(self) -> str:
        words = re.findall(r"[^\W_]+", self._line().casefold())
        if words == [AGAIN]:
            raise StartOver("As you wish.")
        return " ".join(SYNONYMS.get(word, word) for word in words)

    def _line(self) -> str:
        try:
            return self._read(PROMPT)
        except UnicodeDecodeError:  # as when Backspace takes half of a letter
            return "unreadable"
        except EOFError:
            self._write("")
            raise InputEnded(
                "the input ended before the last answer. Run this in a terminal (`ssh -t`)."
            ) from None


def _meant(answer: str, names: list[str]) -> str | None:
    """The one name that `answer` spells, starts, abbreviates or misspells."""
    for name in names:
        words = name.split()
        if answer in (name, " ".join(reversed(words))):
            return name
        if len(words) > 1 and answer == "".join(word[0] for word in words):
            return name
    if begun := [name for name in names if name.startswith(answer) or answer in name.split()]:
        return begun[0] if len(begun) == 1 else None
    likeness = {name: difflib.SequenceMatcher(None, answer[:40], name).ratio() for name in names}
    best, second = sorted(names, key=likeness.__getitem__, reverse=True)[:2]
    is_typo = abs(len(answer) - len(best)) <= 2 and likeness[best] >= LIKENESS
    return best if is_typo and likeness[best] >= likeness[second] + LEAD else None
