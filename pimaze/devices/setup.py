"""What the devices share in `pimaze setup`: the terminal, the files and the test pictures."""

import json
import os
import re
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hardware.board import Board
from hardware.clock import Clock
from hardware.protocols import Frame
from hardware.sensor.calibration import Offsets
from hardware.sensor.driver import Driver
from pimaze.config import Config, load_config, parse_config
from pimaze.config.edit import commented_config, updated_config
from pimaze.config.schema import SensorConfig
from pimaze.devices.device import DisplayDevice, SetupDisplay
from pimaze.errors import PimazeError, trying_to
from pimaze.files import paths
from pimaze.files.atomic import write_atomically
from pimaze.files.text import printable, read_text
from pimaze.storage.folder import StateFolder, folder_error

WIDTH = 78
PROMPT = "> "
AGAIN = "again"
SYNONYMS = {"upper": "top", "lower": "bottom", "nothing": "dark", "none": "dark", "one": "1"}
SYNONYMS |= {"two": "2", "four": "4", "hat": "bonnet"}
PREPARE = "run `sudo pimaze service install` and reboot"

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)
DIRECTIONS = ("up", "right", "down", "left")  # each a quarter turn clockwise from the last

HOW_TO_ANSWER = (
    "Hold the toy as you will play it, with the LEDs towards you, and keep it that way up. "
    f"Answer with a choice's number or word. Type `{AGAIN}` to start over; Ctrl-C stops."
)
CHECK_CARD = (
    "a blue frame along all four edges, with a red letter F inside it, upright and not "
    "mirrored, and a green dot at the bottom right"
)
_LETTER = ("###", "#..", "##.", "#..", "#..")
_MAX_ARROW = 16  # LEDs
_CURRENT = re.compile(r"(?:5(?:[.,]\d+)? ?v\W*)?(\d+(?:[.,]\d\d?)?) ?(?:(ma)|a|amps?)?")
_VOLTS, _MAX_VOLTS = re.compile(r"(\d+(?:[.,]\d+)?) ?v"), 5.5
_MIN_MILLIAMPS, _MAX_MILLIAMPS = 100, 100_000  # of a supply


class StartOver(Exception):
    """The builder's answers contradict each other. The message says how."""


class InputEnded(PimazeError):
    """The standard input has ended, so no more questions can be asked."""


class Console:
    """Asks plain questions on a terminal, until the answer is clear."""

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
        """Ask for one of the options' names. Each may have a few words to explain it."""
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

    def milliamps(self, question: str) -> float | None:
        """Ask for a current as a label gives it. Enter alone is None."""
        self.say(question)
        while answer := self._line().strip().casefold():
            if answer == AGAIN:
                raise StartOver("As you wish.")
            if found := _CURRENT.fullmatch(answer):
                milliamps = float(found[1].replace(",", ".")) * (1 if found[2] else 1000)
                if _MIN_MILLIAMPS <= milliamps <= _MAX_MILLIAMPS:
                    return milliamps
            if any(float(volts.replace(",", ".")) > _MAX_VOLTS for volts in _VOLTS.findall(answer)):
                self._write("More than 5 V destroys the panel. Use only a supply that gives 5 V.")
            self._write("Type the amps at 5 V, such as 2.4, and not watts or a bank's mAh.")
        return None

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
                "the input ended before the last answer.", "Run this in a terminal (`ssh -t`)."
            ) from None


def _meant(answer: str, names: list[str]) -> str | None:
    """The one name that `answer` spells, starts or abbreviates."""
    for name in names:
        words = name.split()
        if answer.replace(" ", "") in ("".join(words), "".join(reversed(words))):
            return name
        if len(words) > 1 and answer == "".join(word[0] for word in words):
            return name
    begun = [name for name in names if name.startswith(answer) or answer in name.split()]
    return begun[0] if len(begun) == 1 else None


class SetupFiles:
    """The config file and the state folder that setup's results go to."""

    def __init__(self, config: Path | None, state: Path | None) -> None:
        self.config = paths.find_config(config) or paths.user_config()
        if paths.is_root() and self.config == paths.SERVICE_CONFIG:
            state = state or paths.SERVICE_STATE  # which is missing until the service has run
        self.state = paths.device_state(state)

    def check(self, command: str) -> None:
        """Raise now, not after the last question, if the results could not be saved."""
        for folder in (Path(os.path.realpath(self.config)).parent, self.state.absolute()):
            nearest = next(filter(os.path.exists, (folder, *folder.parents)))
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                cure = "Choose" if paths.is_root() else f"Run `sudo pimaze {command}`, or choose"
                raise PimazeError(
                    f"cannot write in {folder}.",
                    f"{cure} another place with --config or --state-dir.",
                )
        self.load()

    def load(self) -> Config:
        return load_config(self.config) if self.config.exists() else Config()

    def change(self, section: str, values: Mapping[str, object]) -> None:
        old = read_text(self.config) if self.config.exists() else None
        new = updated_config(commented_config() if old is None else old, {section: values})
        parse_config(new, self.config)  # a config that stops the toy is never written
        keys = ", ".join(f"{key} = {json.dumps(value)}" for key, value in values.items())
        cure = f"Cure that, then set these in [{section}] or run this again: {keys}"
        if new != old:
            with trying_to(f"save {self.config}", cure):
                write_atomically(self.config, new.encode())

    def save_offsets(self, offsets: Offsets) -> None:
        try:
            StateFolder(self.state).offsets.save(offsets)
        except OSError as error:
            raise folder_error(self.state, error) from error


@dataclass(frozen=True)
class SetupSession:
    """One run of `pimaze setup`, as a device sees it."""

    console: Console
    files: SetupFiles
    clock: Clock
    board: Board | None
    display: DisplayDevice  # made from the config as it was, which the system is prepared for
    open_sensor: Callable[[SensorConfig], Driver]
    # Runs the service's install again; None if this config is not an installed service's.
    prepare: Callable[[], None] | None = None
    # Why the Pi must be prepared anew. If it is not, they are said last, however the run ends.
    reminders: list[str] = field(default_factory=list)

    def ask_turns(self, display: SetupDisplay) -> int:
        """Show an upward arrow, and ask by how many quarter turns clockwise it appears turned."""
        display.picture(arrow(display.size, "up"))
        options = dict.fromkeys(DIRECTIONS, "")
        seen = self.console.choose("An arrow is lit. Which way does it point?", options)
        return DIRECTIONS.index(seen)

    def looks_right(self, display: SetupDisplay, opening: str = "Now") -> bool:
        """Show the check card, and ask whether it is as it should be."""
        display.picture(check_card(display.size))
        question = f"{opening} the display should show {CHECK_CARD}. Is all of that so?"
        return self.console.confirm(question)


def check_card(size: tuple[int, int]) -> Frame:
    """A test picture that looks different under any wrong size, wiring or colour order."""
    frame, scale = np.zeros((size[1], size[0], 3), np.uint8), min(size) // 8
    frame[[0, -1]] = frame[:, [0, -1]] = BLUE
    letter = np.array([[[cell == "#"] for cell in row] for row in _LETTER])
    letter = letter.repeat(scale, axis=0).repeat(scale, axis=1)
    margin = 2 if min(size) >= 10 else 1
    frame[margin:, margin:][: letter.shape[0], : letter.shape[1]] = letter * RED
    frame[-margin - scale : -margin, -margin - scale : -margin] = GREEN
    return frame


def arrow(size: tuple[int, int], direction: str) -> Frame:
    half = min(*size, _MAX_ARROW) // 2
    half_widths = np.array([*range(1, half + 1), *[half // 4] * half])  # the head, then the shaft
    upright = abs(np.arange(2 * half) + 0.5 - half) < half_widths[:, None]
    frame = np.zeros((size[1], size[0], 3), np.uint8)
    left, top = (side // 2 - half for side in size)
    square = frame[top : top + 2 * half, left : left + 2 * half]
    square[np.rot90(upright, -DIRECTIONS.index(direction))] = GREEN
    return frame
