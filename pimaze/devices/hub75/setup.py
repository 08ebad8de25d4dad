"""The HUB75 panel's part of `pimaze setup`: pins, colours, size, and a picture to confirm them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np

from pimaze.config.schema import DisplayConfig
from pimaze.devices.device import PlainSetupDisplay, SetupDisplay
from pimaze.devices.fitted import parts_of
from pimaze.devices.hub75 import Hub75
from pimaze.devices.setup import GREEN, HOW_TO_ANSWER, RED, SetupSession, StartOver
from pimaze.errors import PimazeError

_PINOUTS = {
    "bonnet": "on Adafruit's RGB Matrix Bonnet or HAT, with one socket",
    "regular": "by single wires to the header, or on socket 1 of a board with three",
}
_COLOURS = {"red": "", "green": "", "blue": "", "dark": "or a scrambled picture"}
_UNLIT = "Check the panel's power lead, that the ribbon is in its IN socket, and the connection."
_NO_E_LINE = (
    "If it had dark stripes, the address line E is not connected: on a bonnet, power off and "
    "solder its jumper from E to 8. If not, one answer was off."
)
_SIZES = {1: (32, 32), 2: (64, 32), 4: (64, 64)}  # by the patches that two squares become
_FOUND_KEYS = ("pinout", "color_order", "width", "height", "rotation")


def set_up_hub75(session: SetupSession) -> None:
    """Find and save the `[display]` keys."""
    console, keys = session.console, session.files.load().display
    console.say(HOW_TO_ANSWER)
    while True:
        try:
            pinout = console.choose("How is the panel connected?", _PINOUTS, keys.pinout)
            keys = replace(keys, pinout=pinout)
            _free_pins(session, keys)
            keys = _survey(session, keys)
            break
        except StartOver as reason:
            console.say(f"{reason} Starting over.")
    session.files.change("display", {key: getattr(keys, key) for key in _FOUND_KEYS})
    console.say(
        f"The panel is saved in {session.files.config}: {keys.width}x{keys.height}, "
        f"{keys.color_order}, on the {keys.pinout} pins."
    )


def _free_pins(session: SetupSession, keys: DisplayConfig) -> None:
    """Have each part taken off the panel's pins before they are driven."""
    config = replace(session.files.load(), display=keys)
    taken = set(Hub75(config).pins())
    for key, part in parts_of(config).items():
        for pin in taken.intersection(part.pins()):
            question = f"The panel needs GPIO {pin}. Is {part.title} disconnected from it?"
            if not session.console.confirm(question):
                cure = "Power off, disconnect it, and run this again."
                raise PimazeError(f"{part.title} is on GPIO {pin}, which the panel needs.", cure)
            session.files.change("parts", {key: None})


def _survey(session: SetupSession, keys: DisplayConfig) -> DisplayConfig:
    # On panels of 32 rows the fifth address line is ground, so it is not driven until it is known.
    probe = replace(keys, width=64, height=32, rotation=0, color_order="RGB")
    with _opened(session, probe) as lights:
        color_order = _ask_color_order(session, lights)
        width, height = _ask_size(session, lights)
    keys = replace(probe, width=width, height=height, color_order=color_order)
    with _opened(session, keys) as lights:
        keys = keys.turned_back(session.ask_turns(lights))
    with _opened(session, keys) as lights:
        if session.looks_right(lights):
            return keys
    raise StartOver(_NO_E_LINE if width == height == 64 else "Then one answer was off.")


def _ask_color_order(session: SetupSession, lights: SetupDisplay) -> str:
    order = ""
    for channel in RED, GREEN:
        lights.picture(np.full((32, 64, 3), channel, np.uint8))
        seen = session.console.choose("What colour are the LEDs that are lit now?", _COLOURS)
        if seen == "dark":
            raise StartOver(_UNLIT)
        order += seen[0].upper()
    if order[0] == order[1]:
        raise StartOver("Those were two different colours.")
    return order + next(colour for colour in "RGB" if colour not in order)


def _ask_size(session: SetupSession, lights: SetupDisplay) -> tuple[int, int]:
    """Tell the size by what the panel makes of two pictures of 64x32.

    Both must say 64 rows, or else one slip would drive the line E into a smaller panel's ground.
    """
    parts = {"all": "", "half": "two stripes, with dark between them"}
    is_striped = session.console.choose("How much of the panel is lit?", parts) == "half"
    squares = np.zeros((32, 64, 3), np.uint8)
    squares[10:22, 10:22] = squares[10:22, 42:54] = 1
    lights.picture(squares)
    size = _SIZES[session.console.number("How many squares or bars do you see?", _SIZES)]
    if is_striped != (size == (64, 64)):
        raise StartOver("Those two answers fit no panel of 32x32, 64x32 or 64x64.")
    return size


@contextmanager
def _opened(session: SetupSession, keys: DisplayConfig) -> Iterator[SetupDisplay]:
    panel = Hub75(replace(session.files.load(), display=keys), session.board)
    with closing(PlainSetupDisplay(panel.open(), panel.dimmer())) as lights:
        yield lights
