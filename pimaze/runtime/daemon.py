"""An app on real devices: the toy, or a maker's own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from hardware.clock import RealClock
from hardware.nodes import NodeNotReady, udev_patience
from hardware.protocols import Display, Sensor
from pimaze.app.app import App
from pimaze.app.caption import Awaits, Caption
from pimaze.app.tilt import TiltMeter
from pimaze.config import Config
from pimaze.devices.display import dimmer_for, open_display
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.errors import Exit
from pimaze.files import paths
from pimaze.levels.library import OwnLevels
from pimaze.runtime.assemble import Opening, make_toy
from pimaze.runtime.background import BackgroundDisplay, BackgroundSensor, Chore
from pimaze.runtime.crashes import crash_count
from pimaze.runtime.loop import Loop
from pimaze.runtime.notify import NO_SENSOR_STATUS, Notifier
from pimaze.storage.store import Store
from pimaze.worker import Worker

log = logging.getLogger(__name__)

OWN_LEVELS_SECONDS = 2.0
HOUSEKEEPING_SECONDS = 0.1  # saves, the watchdog and the status need no more than this
_STATUS = {Awaits.SENSOR: NO_SENSOR_STATUS, Awaits.WAKING: "Asleep"}


def run_toy(config: Config, state_dir: Path, opening: Opening, stop: threading.Event) -> Exit:
    clock, meter = RealClock(), TiltMeter(config.sensor.mounting)
    with ExitStack() as stack:
        crashes = stack.enter_context(crash_count(clock))
        sensor, display = stack.enter_context(_devices(config, clock))
        store = stack.enter_context(closing(Store(state_dir, clock, background=True, meter=meter)))
        own, watcher = OwnLevels(paths.own_levels(state_dir)), Worker("levels")
        stack.callback(watcher.finish, patience=0.05)
        opening = opening._replace(after_crashes=crashes.in_a_loop)
        toy = make_toy(config, display.size, store.progress, meter, opening, lambda: own.levels)
        loop = _loop(toy, config, sensor, meter, display, clock)
        loop.listeners += [
            crashes,
            Chore(store.poll, HOUSEKEEPING_SECONDS, clock),
            Chore(own.refresh, OWN_LEVELS_SECONDS, clock, watcher),
        ]
        return _serve(loop, config, clock, stop)


def run_app(
    app: App,
    config: Config,
    state_dir: Path,
    stop: threading.Event,
    own_sensor: Sensor | None = None,
    own_display: Display | None = None,
    seconds: float | None = None,
) -> Exit:
    """The config's mounting and the stored offsets describe the config's sensor, and no other."""
    clock, meter = RealClock(), TiltMeter()
    if own_sensor is None:
        meter = TiltMeter(config.sensor.mounting)
        Store(state_dir, clock, background=False, meter=meter).close()
    with _devices(config, clock, own_sensor, own_display) as (sensor, display):
        loop = _loop(app, config, sensor, meter, display, clock)
        if seconds is not None:
            loop.listeners.append(Chore(stop.set, seconds, clock, first_after=seconds))
        return _serve(loop, config, clock, stop)


@contextmanager
def _devices(
    config: Config, clock: RealClock, sensor: Sensor | None = None, display: Display | None = None
) -> Iterator[tuple[Sensor, Display]]:
    with ExitStack() as stack:
        if sensor is None or display is None:
            stack.enter_context(device_lock("run"))
        panel = BackgroundDisplay(display or _display_when_ready(config, clock), clock)
        stack.callback(panel.close)
        chip = BackgroundSensor(sensor or open_sensor(config.sensor, clock), clock)
        stack.callback(chip.close)
        yield chip, panel


def _display_when_ready(config: Config, clock: RealClock) -> Display:
    give_up_at = clock.now() + udev_patience()
    while True:
        try:
            return open_display(config.display)
        except NodeNotReady:
            if clock.now() >= give_up_at:
                raise
            clock.sleep(HOUSEKEEPING_SECONDS)


def _loop(
    app: App, config: Config, sensor: Sensor, meter: TiltMeter, display: Display, clock: RealClock
) -> Loop:
    dimmer = dimmer_for(config.display, display.size)
    return Loop(app, display.size, sensor, meter, display, dimmer, clock, config.display.max_fps)


def _serve(loop: Loop, config: Config, clock: RealClock, stop: threading.Event) -> Exit:
    """Run until a signal or a power-off, and keep systemd informed."""
    notifier = Notifier()

    def tell_systemd() -> None:
        notifier.status(_status(loop.caption()))
        notifier.feed(clock.now())

    try:
        loop.step()
        _greet(loop, config)
        notifier.ready()
        loop.listeners.append(Chore(tell_systemd, HOUSEKEEPING_SECONDS, clock))
        while not stop.is_set() and not loop.powered_off:
            loop.step()
    finally:
        notifier.stopping()
    if loop.powered_off:
        log.info("Power-off asked for.")
        return Exit.POWER_OFF
    return Exit.OK


def _greet(loop: Loop, config: Config) -> None:
    log.info("Playing on %dx%d LEDs at up to %.0f frames a second.", *loop.size, 1 / loop.period)
    if config.sensor.mounting is None:
        log.info("Not set up yet: if the picture or the tilt is wrong, run `sudo pimaze setup`.")


def _status(caption: Caption) -> str:
    return _STATUS.get(caption.awaits) or f"Level: {caption.title}"
