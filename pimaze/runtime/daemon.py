"""An app on real devices: the toy, or a maker's own."""

import gc
import logging
import os
import threading
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from math import inf
from pathlib import Path

from hardware.clock import RealClock
from hardware.protocols import Display, Sensor
from pimaze.app import App, Awaits, Caption
from pimaze.config import Config, load_config
from pimaze.errors import Exit
from pimaze.files import paths
from pimaze.runtime.assemble import Parts, StartOptions, assemble
from pimaze.runtime.background import BackgroundDisplay, PeriodicTask
from pimaze.runtime.link import Link, listen_socket
from pimaze.runtime.loop import Loop
from pimaze.runtime.opened import OpenDevices, open_devices
from pimaze.runtime.stop import stop_signals
from pimaze.runtime.systemd import NO_SENSOR_STATUS, Notifier, crash_count
from pimaze.storage.store import StoreOptions

log = logging.getLogger(__name__)

HOUSEKEEPING_SECONDS = 0.25  # the watchdog and the status need no more than this
_STATUS = {Awaits.SENSOR: NO_SENSOR_STATUS, Awaits.WAKING: "Asleep"}


def run_toy(
    config: Config,
    opened: OpenDevices,
    state_dir: Path,
    options: StartOptions,
    stop: threading.Event,
) -> Exit:
    clock, store = RealClock(), StoreOptions(state_dir, paths.own_levels(state_dir))
    with ExitStack() as stack:
        crashes = stack.enter_context(crash_count(clock))
        options = options._replace(after_crashes=crashes.in_a_loop, store=store)
        toy = assemble(config, _parts(opened, clock), options, stack)
        listener = stack.enter_context(listen_socket(state_dir))
        stack.enter_context(closing(Link(toy.loop, clock, listener, toy.store)))
        toy.loop.listeners.append(crashes)
        return _serve(toy.loop, config, opened, clock, stop)


def run(
    app: App | type[App],
    *,
    sensor: Sensor | None = None,
    display: Display | None = None,
    config: str | os.PathLike[str] | None = None,
    state_dir: str | os.PathLike[str] | None = None,
    seconds: float | None = None,
) -> None:
    """Run an app until Ctrl-C or for so many `seconds`, on the config's devices or on your own.

    Each device is used from a thread of its own, and closed at the end. Your display gets frames
    within the config's brightness and current cap.
    """
    settings = load_config(Path(config) if config else None)
    state = paths.device_state(Path(state_dir) if state_dir else None)
    hears_signals = threading.current_thread() is threading.main_thread()
    with stop_signals() if hears_signals else nullcontext(threading.Event()) as stop:
        run_app(
            app if isinstance(app, App) else app(), settings, state, stop, sensor, display, seconds
        )


def run_app(
    app: App,
    config: Config,
    state_dir: Path,
    stop: threading.Event,
    own_sensor: Sensor | None = None,
    own_display: Display | None = None,
    seconds: float | None = None,
) -> Exit:
    """Run a maker's app alone, on the config's devices or on their own."""
    clock, options = RealClock(), StartOptions(app=app)
    with ExitStack() as stack:
        opened = open_devices(config, stack, own_sensor, own_display)
        # The config's mounting and the stored offsets describe the config's sensor, and no other.
        if own_sensor is None:
            options = options._replace(store=StoreOptions(state_dir, paths.own_levels(state_dir)))
        else:
            config = replace(config, sensor=replace(config.sensor, mounting=None))
        loop = assemble(config, _parts(opened, clock), options, stack).loop
        if seconds is not None:
            loop.listeners.append(PeriodicTask(stop.set, seconds, clock, first_after=seconds))
        return _serve(loop, config, opened, clock, stop)


def _parts(opened: OpenDevices, clock: RealClock) -> Parts:
    sensor, display, dimmer, devices = opened
    return Parts(display.size, sensor, dimmer, clock, display, devices)


def _serve(
    loop: Loop, config: Config, opened: OpenDevices, clock: RealClock, stop: threading.Event
) -> Exit:
    """Run until a signal or a power-off, and keep systemd informed."""
    notifier = Notifier()

    def tell_systemd() -> None:
        notifier.status(_status(loop.caption()))
        notifier.feed(clock.now())

    try:
        loop.show()  # a step first waits for its frame's time
        loop.step()
        _greet(config, opened.display)
        notifier.ready()
        if not gc.isenabled():  # `pimaze run` turns it off while it loads
            gc.freeze()  # all that is loaded stays, so later collections need not look at it
            gc.enable()
        loop.listeners.append(PeriodicTask(tell_systemd, HOUSEKEEPING_SECONDS, clock))
        while not stop.is_set() and not loop.powered_off:
            loop.step()
    finally:
        notifier.stopping()
    if loop.powered_off:
        log.info("Power-off asked for.")
        return Exit.POWER_OFF
    return Exit.OK


def _greet(config: Config, display: BackgroundDisplay) -> None:
    fps = min(config.display.max_fps, 1 / display.wire_seconds if display.wire_seconds else inf)
    log.info("Playing on %dx%d LEDs at up to %d frames a second.", *display.size, fps)
    if config.sensor.mounting is None:
        log.info("Not set up yet: if the picture or the tilt is wrong, run `sudo pimaze setup`.")


def _status(caption: Caption) -> str:
    return _STATUS.get(caption.awaits) or f"Level: {caption.title}"
