"""The toy on its own devices."""

import logging
import threading
from contextlib import ExitStack, closing
from pathlib import Path

from hardware.clock import RealClock
from hardware.protocols import Display
from pimaze.config import Config
from pimaze.devices.display import dimmer_for, open_display
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.errors import Exit
from pimaze.files import paths
from pimaze.levels.level import Level
from pimaze.levels.library import OwnLevels
from pimaze.runtime.assemble import make_toy
from pimaze.runtime.background import BackgroundDisplay, BackgroundSensor, Chore
from pimaze.runtime.loop import Loop
from pimaze.runtime.notify import NO_SENSOR_STATUS, Notifier
from pimaze.storage.store import Store
from pimaze.toy.toy import Toy

log = logging.getLogger(__name__)

OWN_LEVELS_SECONDS = 2.0
HOUSEKEEPING_SECONDS = 0.1  # saves, the watchdog and the status need no more than this
_STATUS = {"no-sensor": NO_SENSOR_STATUS, "asleep": "Asleep", "starting": "Starting"}


def run_daemon(config: Config, state_dir: Path, level: Level | None, stop: threading.Event) -> Exit:
    clock, notifier = RealClock(), Notifier()
    with ExitStack() as stack:
        stack.enter_context(device_lock("run"))
        panel = open_display(config.display)
        display = stack.enter_context(closing(BackgroundDisplay(panel, clock)))
        chip = open_sensor(config.sensor, clock)
        sensor = stack.enter_context(closing(BackgroundSensor(chip, clock)))
        store = stack.enter_context(closing(Store(state_dir, clock, background=True)))
        own = OwnLevels(paths.own_levels(state_dir))
        watcher = stack.enter_context(closing(Chore("levels", own.refresh, OWN_LEVELS_SECONDS)))
        stack.callback(notifier.stopping)

        toy = make_toy(config, display.size, store.progress, level, lambda: own.levels)
        loop = Loop(toy, sensor, display, dimmer_for(config.display), clock, config.display.max_fps)
        loop.step()
        _greet(config, panel)
        notifier.ready()
        housekeeping_at = 0.0
        while not stop.is_set() and not toy.powered_off:
            loop.step()
            if (now := clock.now()) >= housekeeping_at:
                housekeeping_at = now + HOUSEKEEPING_SECONDS
                store.poll()
                watcher.poll(now)
                notifier.status(_status(toy))
                notifier.feed(now)
    if toy.powered_off:
        log.info("Power-off asked for.")
        return Exit.POWER_OFF
    return Exit.OK


def _greet(config: Config, display: Display) -> None:
    fps = min(config.display.max_fps, 1 / display.frame_seconds)
    log.info("Playing on %dx%d LEDs at up to %.0f frames a second.", *display.size, fps)
    if config.sensor.mounting is None:
        log.info("Not set up yet: if the picture or the tilt is wrong, run `sudo pimaze setup`.")


def _status(toy: Toy) -> str:
    return _STATUS.get(toy.state) or f"Level: {toy.game.level.name}"
