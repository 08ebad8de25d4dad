"""The flow of `pimaze setup`, and its question about the supply. Each device asks its own."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hardware.board import Board, read_board
from hardware.clock import RealClock
from hardware.errors import HardwareError
from pimaze.config import SETTINGS, Config
from pimaze.config.schema import KIND_DEFAULTS, KINDS, DisplayConfig
from pimaze.devices.device import Library
from pimaze.devices.fitted import (
    all_displays,
    display_of,
    fitted,
    found_display,
    free_pins,
    parts_of,
)
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.devices.sensor.setup import set_up_sensor
from pimaze.devices.setup import PREPARE, Console, InputEnded, SetupFiles, SetupSession, StartOver
from pimaze.errors import ConfigError, Exit, PimazeError
from pimaze.files import paths
from pimaze.runtime.stop import signals_handled
from pimaze.tools.service import UNIT_FILE
from pimaze.tools.service.install import install, install_library
from pimaze.tools.service.machine import Machine, service_paused

_NEW_DISPLAY = f"The new display needs the Pi prepared: {PREPARE}."
# What was said of one kind of panel does not hold for another.
_PANEL_KEYS = ("width", "height", "color_order", "rotation", "tile_width", "tile_height")
_ON_PINS = {key: setting for key, setting in SETTINGS["parts"].items() if setting.kind is int}
_NOT_PREPARED = f"The parts need the Pi prepared: {PREPARE}."

SUPPLY_MARGIN = 0.2  # of what the supply has left for the panel, which stays unused
MIN_LIGHT_MILLIAMPS = 100  # the least that a cap leaves for light


@contextmanager
def real_session(command: str, config: Path | None, state: Path | None) -> Iterator[SetupSession]:
    """A session on the builder's terminal, with the real devices to itself."""
    files, interrupts = SetupFiles(config, state), Interrupts()
    files.check(command)
    console, board = Console(interrupts.read), read_board()
    display, sensor = display_of(files.load(), board), partial(open_sensor, clock=interrupts)
    machine = _machine_of(files.config)
    with signals_handled(interrupts.handle), service_paused(), ExitStack() as lock:
        lock.enter_context(device_lock(command))

        def prepare(machine: Machine) -> None:
            lock.close()  # the install may start the game
            with interrupts.waiting():  # it takes its changes back if it is interrupted
                install(machine, ask=True, dry_run=False)

        preparing = partial(prepare, machine) if machine else None
        yield SetupSession(console, files, interrupts, board, display, sensor, preparing)


def _machine_of(config: Path) -> Machine | None:
    """The system, running or staged, whose installed service reads this config."""
    config = config.absolute()
    for root in config.parents:
        if root / paths.SERVICE_CONFIG.relative_to("/") == config:
            machine = Machine(root.resolve())
            return machine if machine.path(UNIT_FILE).exists() else None
    return None


def set_up(session: SetupSession) -> Exit:
    try:
        session = _with_the_right_display(session)
        if session.display.library and session.display.description():
            _offer_library(session, session.display.library)
        if not session.display.set_up(session):
            return Exit.FAILED
        _set_up_sensor(session)
        set_up_parts(session)
        with suppress(InputEnded):
            set_up_supply(session)
        if not session.reminders:
            session.console.say("All set. Tilt the toy to play, and tip it right up for the menu.")
        elif session.prepare:
            session.console.say("The settings are saved. Now the Pi is prepared for them.")
            session.prepare()
            session.reminders.clear()
    except StartOver:  # `again`, typed outside the questions that have a start of their own
        return set_up(replace(session, display=display_of(session.files.load(), session.board)))
    finally:
        while session.reminders:
            session.console.say(session.reminders.pop(0))
    return Exit.OK


def _with_the_right_display(session: SetupSession) -> SetupSession:
    """Choose the display. One that announces itself is taken, unless another has been set up."""
    console, config, current = session.console, session.files.load(), session.display
    display, keys = found_display(session.board) or (None, {})
    if current.found():
        return session
    is_new = config.display == DisplayConfig() and config.sensor.mounting is None
    if display and (is_new or console.confirm(f"Play on {display.title}?")):
        console.say(f"The display is {display.title}.")
    elif (kind := _ask_kind(session, config.display.kind)) != config.display.kind:
        stale = _PANEL_KEYS if KIND_DEFAULTS.keys() & {kind, config.display.kind} else ()
        keys = {"display": {"kind": None if kind == KINDS[0] else kind, **dict.fromkeys(stale)}}
    else:
        return session
    for section, values in keys.items():
        session.files.change(section, values)
    session.reminders.append(_NEW_DISPLAY)
    return replace(session, display=display_of(session.files.load(), session.board))


def _ask_kind(session: SetupSession, saved: str) -> str:
    """Which of the displays that cannot announce themselves is fitted."""
    displays = all_displays(session.board)
    offered = {kind: words for kind, each in displays.items() if (words := each.description())}
    if saved not in offered:
        try:
            session.display.needs()
            fault = "which was not found."
        except HardwareError as error:
            fault = f"but {error.cause}"
        question = f"The config names {session.display.title}, {fault} Use another display?"
        if not session.console.confirm(question):
            return saved
    default = saved if saved in offered else KINDS[0]
    if len(offered) == 1:
        return default
    return session.console.choose("Which kind of LED panel is it?", offered, default)


def _offer_library(session: SetupSession, library: Library) -> None:
    if not library.is_installed() and session.console.confirm(
        f"That needs {library.title}. Install it now, from the internet?", default=True
    ):
        install_library(library)


def _set_up_sensor(session: SetupSession) -> None:
    try:
        set_up_sensor(session)
    except (HardwareError, PimazeError) as error:
        kept = "The panel's settings are kept; `pimaze calibrate` does the sensor alone."
        place = error.place if isinstance(error, PimazeError) else None
        raise PimazeError(error.cause, f"{error.cure}\n{kept}", place) from error


def set_up_parts(session: SetupSession) -> None:
    """Ask which optional parts are fitted and where, and try each of them."""
    old = session.files.load()
    try:
        fitted(old, session.board)
    except ConfigError as clash:  # the display may just have moved onto a part's pin
        session.console.say(f"The toy cannot start like this: {clash}")
    with suppress(InputEnded):  # a script may answer only for the display and the sensor
        if not session.console.confirm(
            f"Set up optional parts ({', '.join(_ON_PINS)})?", default=False
        ):
            return
        new = replace(old, parts=replace(old.parts, **dict.fromkeys(_ON_PINS)))  # type: ignore[arg-type]
        for key in _ON_PINS:
            new = _with_part(session, new, key, getattr(old.parts, key))
        session.files.change("parts", {key: getattr(new.parts, key) for key in _ON_PINS})
        if new != old:
            session.reminders.append(_NOT_PREPARED)
        are_ready = [part.set_up(session) for part in parts_of(new, session.board).values()]
        if new == old and not all(are_ready):  # as when they were written into the config by hand
            session.reminders.append(_NOT_PREPARED)


def _with_part(session: SetupSession, config: Config, key: str, saved: int | None) -> Config:
    setting = _ON_PINS[key]
    assert setting.limits and isinstance(setting.example, int)
    gpios = range(int(setting.limits[0]), int(setting.limits[1]) + 1)
    while session.console.confirm(f"Is there a {key}?", default=saved is not None):
        question = f"Which GPIO is the {key} on? Type the GPIO's number, not the header pin's."
        free = free_pins(config)
        default = saved or (setting.example if setting.example in free else free[0])
        gpio = session.console.number(question, gpios, default)
        chosen = replace(config, parts=replace(config.parts, **{key: gpio}))  # type: ignore[arg-type]
        try:
            fitted(chosen, session.board)
        except ConfigError as clash:
            session.console.say(f"That cannot work: {clash}")
        else:
            return chosen
    return config


class Interrupts(RealClock):
    """A clock and a line reader that turn a signal into KeyboardInterrupt, but only while waiting.

    A hang-up comes as several signals. If one could raise anywhere, it might cut the black frame
    short, or keep the service from being started again.
    """

    def __init__(self) -> None:
        self._signalled = self._is_waiting = False

    def sleep(self, seconds: float) -> None:
        with self.waiting():
            super().sleep(seconds)

    def read(self, prompt: str) -> str:
        with self.waiting():
            return input(prompt)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Let a signal end this block at once."""
        try:
            self._is_waiting = True
            if self._signalled:
                raise KeyboardInterrupt
            yield
        finally:
            self._is_waiting = False

    def handle(self, *_: object) -> None:
        self._signalled = True
        if self._is_waiting:
            self._is_waiting = False
            raise KeyboardInterrupt


def pi_milliamps(board: Board | None) -> int:
    """An allowance for the Pi and its sensor. An unknown one counts as the hungriest."""
    if board is None or board.is_pi5:
        return 2400
    return 400 if board.model.startswith("Zero") else 1400


def set_up_supply(session: SetupSession) -> None:
    """Lower the cap to what the supply can give, or offer to raise it."""
    console, config = session.console, session.files.load()
    display = display_of(config, session.board)
    if (dark := display.dark_milliamps()) is None:
        return
    old = display.milliamps()
    supply = console.milliamps(
        "How many amps can the panel's supply give at 5 V? That is printed on it, as in 5V 2.4A. "
        f"If a fuse is rated for less, give that. Enter alone keeps the current cap, {old:g} mA."
    )
    if supply is None:
        return
    parts = sum(part.milliamps() for part in parts_of(config).values())
    shared = console.confirm("Does the same supply feed the Pi?", default=True)
    taken = pi_milliamps(session.board) + parts if shared else 0
    cap, least = int((supply - taken) * (1 - SUPPLY_MARGIN)), int(dark) + MIN_LIGHT_MILLIAMPS
    if cap >= least:  # a panel may be unable to draw that much
        capped = replace(config, display=replace(config.display, max_milliamps=cap))
        cap = int(display_of(capped, session.board).milliamps())
    if cap < least:
        cap = int(min(least, old))
        amps = math.ceil((least / (1 - SUPPLY_MARGIN) + taken) / 100) / 10
        console.say(
            f"That supply is too weak: this toy needs {amps:g} A or more. Until it has that, the "
            "picture is very dim, and the Pi may restart."
        )
    elif cap > old and not console.confirm(
        f"That would allow the panel {cap} mA, and it now has {old:g}. Raise the cap? Do so only "
        "if the wires carry that much.",
        default=False,
    ):
        return
    session.files.change("display", {"max_milliamps": cap})
    console.say(f"The panel may draw {cap} mA.")
