"""Opening the devices. It imports little, so that the panel lights before the game has loaded."""

from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from hardware.board import read_board
from hardware.clock import Clock, RealClock
from hardware.errors import NodeNotReady, udev_timeout
from hardware.leds.dimmer import Dimmer
from hardware.protocols import Display, Sensor
from pimaze.config import Config
from pimaze.config.schema import KIND_DEFAULTS
from pimaze.devices.device import Device, DisplayDevice
from pimaze.devices.fitted import display_of, fitted
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.draw.glyphs import Glyph, picture_of
from pimaze.runtime.background import BackgroundDisplay, BackgroundSensor

_RETRY_SECONDS = 0.1
_SPLASH_LIGHT = 0.3  # dim, because the player's own brightness is not known yet


class OpenDevices(NamedTuple):
    """The sensor and the display, each on a thread of its own, and the parts that are fitted."""

    sensor: Sensor
    display: BackgroundDisplay
    dimmer: Dimmer
    devices: list[Device]  # those of the config's that are in use


def open_devices(
    config: Config,
    stack: ExitStack,
    sensor: Sensor | None = None,
    display: Display | None = None,
    splash: Glyph | None = None,
) -> OpenDevices:
    """Open the config's devices, unless a maker has their own, and show `splash` at once."""
    if display:  # a maker's own takes 8-bit values, whatever kind the config names
        stock = Config().display
        keys = {key: getattr(stock, key) for key in KIND_DEFAULTS.get(config.display.kind, ())}
        config = replace(config, display=replace(config.display, kind=stock.kind, **keys))
    clock, board, devices = RealClock(), read_board(), []
    if sensor is None or display is None:
        stack.enter_context(device_lock("run"))
        devices = fitted(config, board)
    kind = display_of(config, board)
    display = display or _display_when_ready(kind, clock)
    panel, dimmer = BackgroundDisplay(display, clock), kind.dimmer(display.size)
    stack.callback(panel.close)
    if splash:
        panel.show(dimmer.frame(picture_of(splash, display.size, share=_SPLASH_LIGHT)))
    chip = BackgroundSensor(sensor or open_sensor(config.sensor, clock), clock)
    stack.callback(chip.close)
    return OpenDevices(chip, panel, dimmer, devices)


def _display_when_ready(device: DisplayDevice, clock: Clock) -> Display:
    give_up_at = clock.now() + udev_timeout()
    while True:
        try:
            return device.open()
        except NodeNotReady:
            if clock.now() >= give_up_at:
                raise
            clock.sleep(_RETRY_SECONDS)
