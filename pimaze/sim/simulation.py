"""The whole toy on a mock chip and a simulated clock, one tick at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from hardware.clock import SimulatedClock
from hardware.protocols import Frame, Reading
from hardware.sensor.mock import MockSensor
from hardware.sensor.mounting import DEFAULT, Mounting
from pimaze.config import Config
from pimaze.devices.display import dimmer_for
from pimaze.levels.level import Level
from pimaze.runtime.assemble import make_toy
from pimaze.runtime.loop import Loop
from pimaze.toy.progress import Progress

Recorder = Callable[[Frame, float], None]


class _WatchedSensor(MockSensor):
    newest: Reading | None = None

    def read(self) -> Reading | None:
        self.newest = super().read()
        return self.newest


class Simulation:
    """Every tick gets a reading of its own, so a run is the same on screen and headless."""

    def __init__(
        self,
        config: Config,
        size: tuple[int, int],
        progress: Progress,
        level: Level | None = None,
        own_levels: Callable[[], Sequence[Level]] = tuple,
    ) -> None:
        mounting = config.sensor.mounting or DEFAULT  # with a mounting, the toy counts as set up
        config = replace(config, sensor=replace(config.sensor, mounting=mounting))
        self.size, self.brightness, self.solver = (
            size,
            config.display.brightness,
            config.physics.solver,
        )
        self.clock = SimulatedClock()
        self.recorder: Recorder | None = None
        self._sensor = _WatchedSensor(self.clock, steady=True)
        self.chip = self._sensor.chip
        self.chip.mounting = Mounting(mounting)
        self.toy = make_toy(config, size, progress, level, own_levels)
        dimmer = dimmer_for(config.display, size)
        self._loop = Loop(self.toy, self._sensor, None, dimmer, self.clock)

    def step(self) -> None:
        """One tick; asleep, the toy takes several at once."""
        began = self.clock.now()
        self._loop.step()
        if self.recorder:
            self.recorder(self.frame(), began)

    def frame(self) -> Frame:
        return self._loop.frame()

    def felt_tilt(self) -> tuple[float, float]:
        """Degrees right and down, as the accelerometer has it; level while it is unplugged."""
        if self._sensor.newest is None:
            return 0.0, 0.0
        x, y, z = self.chip.mounting.to_panel(self._sensor.newest.accel)
        angle, way = math.degrees(math.atan2(math.hypot(x, y), z)), math.atan2(y, -x or 0.0)
        return angle * math.cos(way), angle * math.sin(way)
