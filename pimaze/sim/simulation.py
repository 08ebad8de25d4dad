"""An app in the one loop, on a mock chip and a simulated clock."""

import math
from collections.abc import Callable
from dataclasses import replace

from hardware.sensor.mock import MockSensor
from hardware.sensor.mounting import DEFAULT, Mounting
from pimaze.app.app import App
from pimaze.app.tilt import TiltMeter
from pimaze.config import Config
from pimaze.devices.fitted import display_of
from pimaze.game.feel import TICK
from pimaze.runtime.loop import Loop
from pimaze.sim.paced_clock import PacedClock
from pimaze.sim.tally import Tally


class Simulation:
    """Every tick gets a reading of its own, so a run is the same on screen and headless."""

    def __init__(
        self, config: Config, size: tuple[int, int], make_app: Callable[[Config, TiltMeter], App]
    ) -> None:
        mounting = config.sensor.mounting or DEFAULT  # with a mounting, the toy counts as set up
        self.config = replace(config, sensor=replace(config.sensor, mounting=mounting))
        dimmer = display_of(config).dimmer(size)
        self.size, self.brightness = size, dimmer.white / 255  # for the pictures' exposure
        self.clock, self.tally = PacedClock(), Tally()
        sensor, meter = MockSensor(self.clock, steady=True), TiltMeter(mounting)
        self.chip = sensor.chip
        self.chip.mounting = Mounting(mounting)
        self.app = make_app(self.config, meter)
        self.loop = Loop(self.app, size, sensor, meter, None, dimmer, self.clock, reading_gap=TICK)
        self.loop.listeners.append(self.tally)

    def felt_tilt(self) -> tuple[float, float]:
        """Degrees right and down, as the accelerometer has it; level while it is unplugged."""
        if (tilt := self.loop.tilt) is None:
            return 0.0, 0.0
        angle = math.degrees(math.atan2(math.hypot(tilt.right, tilt.down), tilt.reading.accel[2]))
        way = math.atan2(tilt.down, tilt.right or 0.0)
        return angle * math.cos(way), angle * math.sin(way)
