"""An app on real devices: the toy, or a maker's own."""

import logging
import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hardware.board import read_board
from hardware.clock import RealClock
from hardware.leds.dimmer import Dimmer
from hardware.nodes import NodeNotReady, udev_patience
from hardware.protocols import Display, Sensor
from pimaze.app.app import App
from pimaze.app.caption import Awaits, Caption
from pimaze.app.tilt import TiltMeter
from pimaze.config import Config
from pimaze.devices.device import Device, DisplayDevice, Rig
from pimaze.devices.fitted import display_of, fitted
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.errors import Exit
from pimaze.feedback.conductor import Conductor
from pimaze.files import paths
from pimaze.levels.library import OwnLevels
from pimaze.runtime.assemble import Opening, make_toy
from pimaze.runtime.background import BackgroundDisplay, BackgroundSensor, Chore
from pimaze.runtime.crashes import crash_count
from pimaze.runtime.link import Link, open_door
from pimaze.runtime.loop import Loop
from pimaze.runtime.notify import NO_SENSOR_STATUS, Notifier
from pimaze.storage.store import Store
from pimaze.worker import Worker

log = logging.getLogger(__name__)

OWN_LEVELS_SECONDS = 2.0
HOUSEKEEPING_SECONDS = 0.1  # saves, the watchdog and the status need no more than this
_STATUS = {Awaits.SENSOR: NO_SENSOR_STATUS, Awaits.WAKING: "Asleep"}


class _Opened(NamedTuple):
    sensor: Sensor
    display: Display
    dimmer: Dimmer
    devices: list[Device]  # those of the config's that are in use


def run_toy(config: Config, state_dir: Path, opening: Opening, stop: threading.Event) -> Exit:
    clock, meter = RealClock(), TiltMeter(config.sensor.mounting)
    with ExitStack() as stack:
        crashes = stack.enter_context(crash_count(clock))
        opened = _open_devices(config, clock, stack)
        store = stack.enter_context(closing(Store(state_dir, clock, background=True, meter=meter)))
        own, watcher = OwnLevels(paths.own_levels(state_dir)), Worker("levels")
        stack.callback(watcher.finish, patience=0.05)
        opening = opening._replace(after_crashes=crashes.in_a_loop)
        toy = make_toy(
            config, opened.display.size, store.progress, meter, opening, lambda: own.levels
        )
        loop = _loop(toy, config, opened, meter, clock, stack)
        door = stack.enter_context(open_door(state_dir))
        link = stack.enter_context(closing(Link(loop, toy, clock, door)))
        loop.controls.append(link)
        loop.listeners += [
            crashes,
            link,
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
    with ExitStack() as stack:
        opened = _open_devices(config, clock, stack, own_sensor, own_display)
        loop = _loop(app, config, opened, meter, clock, stack)
        if seconds is not None:
            loop.listeners.append(Chore(stop.set, seconds, clock, first_after=seconds))
        return _serve(loop, config, clock, stop)


def _open_devices(
    config: Config,
    clock: RealClock,
    stack: ExitStack,
    sensor: Sensor | None = None,
    display: Display | None = None,
) -> _Opened:
    if display:  # a maker's own takes 8-bit values, whatever kind the config names
        config = replace(config, display=replace(config.display, kind=Config().display.kind))
    board, devices = read_board(), []
    if sensor is None or display is None:
        stack.enter_context(device_lock("run"))
        devices = fitted(config, board)
    kind = display_of(config, board)
    panel = BackgroundDisplay(display or _display_when_ready(kind, clock), clock)
    stack.callback(panel.close)
    chip = BackgroundSensor(sensor or open_sensor(config.sensor, clock), clock)
    stack.callback(chip.close)
    return _Opened(chip, panel, kind.dimmer(panel.size), devices)


def _display_when_ready(device: DisplayDevice, clock: RealClock) -> Display:
    give_up_at = clock.now() + udev_patience()
    while True:
        try:
            return device.open()
        except NodeNotReady:
            if clock.now() >= give_up_at:
                raise
            clock.sleep(HOUSEKEEPING_SECONDS)


def _loop(
    app: App, config: Config, opened: _Opened, meter: TiltMeter, clock: RealClock, stack: ExitStack
) -> Loop:
    sensor, display, dimmer, devices = opened
    rig, fps = Rig(app, clock, sensor, stack), config.display.max_fps
    for device in devices:
        device.connect(rig)
    loop = Loop(app, display.size, rig.sensor, meter, display, dimmer, clock, fps, rig.controls)
    if rig.outputs:
        loop.listeners.append(Conductor(rig.outputs, clock, lambda: loop.caption().volume))
    return loop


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
