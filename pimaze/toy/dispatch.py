"""The one place where commands are carried out, whether they came by tilt, button, key or page."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from pimaze.commands import Command, Verb
from pimaze.game.feel import Difficulty
from pimaze.toy.screens.levelling import Levelling
from pimaze.toy.screens.menus import BRIGHTNESS_STEPS, MainMenu, Paused
from pimaze.toy.screens.play import Countdown, Ready, Title
from pimaze.toy.screens.rest import Asleep, Off
from pimaze.toy.screens.screen import Screen

log = logging.getLogger(__name__)

# Takes the screen that is shown and the command's value. Returns the screen that follows, or None
# if there is nothing to do. Raises ValueError for a value that makes no sense.
Handler: TypeAlias = Callable[[Screen, str], Screen | None]


def dispatch(screen: Screen, command: Command) -> Screen:
    """A command that is carried out leaves as an event of the same name."""
    handler = _HANDLERS.get(command.verb)
    if handler is None:
        return screen.respond(command.verb)
    try:
        after = handler(screen, str(command.value))
    except ValueError as error:
        log.warning("Ignored the command %s: %s.", command.verb, error)
        return screen
    if after is None:
        return screen
    if command.verb != Verb.WAKE:  # the toy tells of each waking itself, whatever its cause
        screen.context.emit(command.verb, command.value if isinstance(command.value, float) else 0)
    return after


def _pause(screen: Screen, _: str) -> Screen | None:
    if not screen.can_pause:
        return None
    screen.context.journey.run.go_back_to(None)
    return Paused(screen.context)


def _resume(screen: Screen, _: str) -> Screen | None:
    return Countdown(screen.context) if screen.holds_play and not screen.can_pause else None


def _restart(screen: Screen, _: str) -> Screen:
    screen.context.journey.play_again()
    return Ready(screen.context)


def _next(screen: Screen, _: str) -> Screen:
    screen.context.journey.go_on()
    return Title(screen.context)


def _choose_level(screen: Screen, value: str) -> Screen:
    journey = screen.context.journey
    name, _, index = value.partition("/")
    pack = journey.catalogue.pack(name)
    if pack is None or not 0 <= int(index) < pack.length:
        raise ValueError("there is no such level")
    journey.go_to(pack, int(index))
    return Title(screen.context)


def _difficulty(screen: Screen, value: str) -> Screen:
    screen.context.journey.choose_difficulty(Difficulty(value))
    return Ready(screen.context) if screen.can_pause else MainMenu(screen.context)


def _brightness(screen: Screen, value: str) -> Screen:
    progress = screen.context.journey.progress
    brightness = _within(value, BRIGHTNESS_STEPS[0], BRIGHTNESS_STEPS[-1])
    progress.place = replace(progress.place, brightness=brightness)
    return screen


def _levelling(screen: Screen, _: str) -> Screen:
    screen.context.journey.run.go_back_to(None)
    return Levelling(screen.context, then=MainMenu)


def _sleep(screen: Screen, _: str) -> Screen | None:
    screen.context.journey.run.go_back_to(None)
    return None if screen.is_dark else Asleep(screen.context)


def _wake(screen: Screen, _: str) -> Screen | None:
    return Paused(screen.context) if screen.is_dark else None


def _within(value: str, least: float, most: float) -> float:
    if not least <= float(value) <= most:
        raise ValueError(f"its value must be from {least:g} to {most:g}")
    return float(value)


_HANDLERS: dict[str, Handler] = {
    Verb.PAUSE: _pause,
    Verb.RESUME: _resume,
    Verb.RESTART: _restart,
    Verb.NEXT: _next,
    Verb.CHOOSE_LEVEL: _choose_level,
    Verb.DIFFICULTY: _difficulty,
    Verb.BRIGHTNESS: _brightness,
    Verb.LEVELLING: _levelling,
    Verb.SLEEP: _sleep,
    Verb.WAKE: _wake,
    Verb.POWER_OFF: lambda screen, _: Off(screen.context),
}
