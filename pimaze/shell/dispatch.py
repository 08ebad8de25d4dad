"""The one place where commands are carried out, whether they came by tilt, button, key or page."""

from collections.abc import Callable
from typing import Any, TypeAlias

from pimaze.app import INTERLUDES, Awaits
from pimaze.commands import KEYS, Command, Verb
from pimaze.errors import CommandRefused
from pimaze.family import PlayerError
from pimaze.shell.carousel import Bubble
from pimaze.shell.hosted import HostedGame
from pimaze.shell.menus import BRIGHTNESS_STEPS, greeting, list_at, paused
from pimaze.shell.play import WAY_OUT, Countdown, resumed, to_app
from pimaze.shell.rest import Asleep, Levelling, Off, PairingCode
from pimaze.shell.screen import Screen

# Takes the screen that is shown and the command's value. Returns the screen that follows, or None
# if there is nothing to do.
Handler: TypeAlias = Callable[[Screen, Any], Screen | None]

# The shell tells of each waking itself.
_SILENT = Verb.WAKE, Verb.PAIR, Verb.PLAY_AT_ONCE, Verb.LEAVE_GAME


def dispatch(screen: Screen, command: Command) -> Screen:
    """Carry out a command, and return the screen that follows. Raises CommandRefused.

    A command that has done something leaves as an event of the same name.
    """
    (verb, value), context = command, screen.context
    if verb in KEYS:
        return screen.respond(verb)
    if verb in _HANDLERS:
        after = _HANDLERS[verb](screen, value)
    elif verb in (Verb.CHOOSE_LEVEL, Verb.PLAY_LEVEL):
        context.apps[0].obey(command)
        context.put_in_play(context.apps[0])
        after = to_app(context)
    else:
        (context.apps[0] if verb == Verb.DIFFICULTY else context.app).obey(command)
        after = to_app(context)
    if after and verb not in _SILENT:
        context.emit(verb, value=value if isinstance(value, float) else 0)
    return after or screen


def _pause(screen: Screen, _: None) -> Screen | None:
    if not screen.can_pause:
        return None
    if screen.awaits is Awaits.POURING:
        screen.context.progress.learn(WAY_OUT)
    screen.context.app.on_pause()
    screen.context.app.obey(Command(Verb.PAUSE))
    return paused(screen.context)


def _resume(screen: Screen, _: None) -> Screen | None:
    if screen.awaits in INTERLUDES:
        return screen.respond(Verb.PRESS)
    screen.context.posture.forget()  # else a tipping that is ending would still pause the game
    return None if screen.can_pause or not screen.holds_play else Countdown(screen.context)


def _play_at_once(screen: Screen, level: object) -> Screen:
    screen.context.put_in_play(screen.context.apps[0])
    screen.context.app.obey(Command(Verb.PLAY_LEVEL, level))
    screen.context.posture.forget()
    return resumed(screen.context)


def _choose_game(screen: Screen, name: object) -> Screen:
    if (game := screen.context.game(name)) is None:
        raise CommandRefused("the toy has no such game.", "Choose another.")
    screen.context.put_in_play(game)
    return to_app(screen.context)


def _leave_game(screen: Screen, _: None) -> Screen | None:
    context, game = screen.context, screen.context.app
    if not isinstance(game, HostedGame):
        return None
    context.put_in_play(context.apps[0])
    context.failed_game = game
    return Bubble(
        context, lambda _: list_at(context, context.game(game.source.name) or context.app)
    )


def _player(screen: Screen, who: object) -> Screen:
    context = screen.context
    try:
        context.progress.choose_player(str(who))
    except PlayerError as error:
        raise CommandRefused(error.cause, error.cure) from error
    for app in context.apps:
        app.obey(Command(Verb.PLAYER, context.progress.player.id))
    return to_app(context)


def _brightness(screen: Screen, value: object) -> Screen:
    screen.context.progress.set_brightness(
        _within(value, BRIGHTNESS_STEPS[0], BRIGHTNESS_STEPS[-1])
    )
    return screen


def _volume(screen: Screen, value: object) -> Screen:
    screen.context.progress.set_volume(_within(value, 0, 1))
    return screen


def _levelling(screen: Screen, _: None) -> Screen:
    screen.context.app.on_pause()
    return Levelling(screen.context)


def _show_code(screen: Screen, code: object) -> Screen | None:
    if code:
        screen.context.offer.make(str(code))
        return None
    screen.context.offer.withdraw()
    return paused(screen.context) if isinstance(screen, PairingCode) else None


def _sleep(screen: Screen, _: None) -> Screen | None:
    screen.context.app.on_pause()
    return None if screen.is_dark else Asleep(screen.context)


def _wake(screen: Screen, _: None) -> Screen | None:
    return greeting(screen.context, paused) if screen.is_dark else None


def _within(value: object, least: float, most: float) -> float:
    if not (isinstance(value, int | float) and least <= value <= most):
        raise CommandRefused("the toy has no such setting.", f"Give {least:g} to {most:g}.")
    return float(value)


_HANDLERS: dict[str, Handler] = {
    Verb.PAUSE: _pause,
    Verb.RESUME: _resume,
    Verb.PLAY_AT_ONCE: _play_at_once,
    Verb.CHOOSE_GAME: _choose_game,
    Verb.LEAVE_GAME: _leave_game,
    Verb.PLAYER: _player,
    Verb.BRIGHTNESS: _brightness,
    Verb.VOLUME: _volume,
    Verb.LEVELLING: _levelling,
    Verb.PAIR: lambda screen, _: PairingCode(screen.context),
    Verb.SHOW_CODE: _show_code,
    Verb.SLEEP: _sleep,
    Verb.WAKE: _wake,
    Verb.POWER_OFF: lambda screen, _: Off(screen.context),
}
