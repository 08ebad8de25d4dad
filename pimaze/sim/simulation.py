"""An app in the toy's own loop, on a mock chip and a simulated clock."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from hardware.clock import Clock, SimulatedClock
from hardware.sensor import DEFAULT_MOUNTING
from hardware.sensor.calibration import Mounting
from hardware.sensor.mock import MockSensor
from pimaze.commands import Verb
from pimaze.config import Config
from pimaze.devices.fitted import display_of
from pimaze.events import Event, Kind
from pimaze.maze.maze import Maze
from pimaze.runtime.assemble import Parts, StartOptions, assemble
from pimaze.runtime.loop import MAX_CATCH_UP
from pimaze.units import TICK, TICKS_PER_SECOND

GESTURES = frozenset(map(str, Kind)) & frozenset(map(str, Verb))  # commands, carried out
_MAX_GESTURES = 1000


class ToySimulation:
    """The toy on a mock chip. Each tick has its own reading, so a run is the same seen or not."""

    def __init__(
        self, config: Config, size: tuple[int, int], options: StartOptions, stack: ExitStack
    ) -> None:
        # With a mounting, the toy counts as set up.
        mounting = config.sensor.mounting or DEFAULT_MOUNTING
        self.config = replace(
            config,
            sensor=replace(config.sensor, mounting=mounting),
            display=replace(config.display, max_fps=TICKS_PER_SECOND),
        )
        dimmer = display_of(config).dimmer(size)
        self.size, self.brightness = size, dimmer.white / 255  # for the pictures' exposure
        self.clock, self.tally = PacedClock(), EventTally()
        sensor = MockSensor(self.clock, steady=True)
        self.chip = sensor.chip
        self.chip.mounting = Mounting(mounting)
        parts = Parts(size, sensor, dimmer, self.clock, reading_gap=TICK)
        self.loop, self.shell, _, self.store = assemble(self.config, parts, options, stack)
        self.loop.listeners.append(self.tally)

    @property
    def maze(self) -> Maze | None:
        """The maze, while it is the game in play."""
        return self.shell.app if self.shell and isinstance(self.shell.app, Maze) else None

    def felt_tilt(self) -> tuple[float, float]:
        """Degrees right and down, as the accelerometer has it; level while it is unplugged."""
        if (tilt := self.loop.tilt) is None:
            return 0.0, 0.0
        angle = math.degrees(math.atan2(math.hypot(tilt.right, tilt.down), tilt.reading.accel[2]))
        way = math.atan2(tilt.down, tilt.right or 0.0)
        return angle * math.cos(way), angle * math.sin(way)


class PacedClock(SimulatedClock):
    """Simulated time, held back to real time when somebody is watching."""

    def __init__(self) -> None:
        super().__init__()
        self.lag = 0.0  # s behind the real clock, because the PC has been busy
        self._real: Clock | None = None
        self._due_at = 0.0

    def keep_pace_with(self, real: Clock) -> None:
        self._real, self._due_at = real, real.now()

    def sleep(self, seconds: float) -> None:
        super().sleep(seconds)
        if self._real:
            now = self._real.now()
            self._due_at = max(self._due_at + seconds, now - MAX_CATCH_UP)
            self.lag = max(now - self._due_at, 0.0)
            self._real.sleep(self._due_at - now)


class EventTally:
    """Counts a run's events, for `sim --json`."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.gestures: deque[str] = deque(maxlen=_MAX_GESTURES)  # the latest, oldest first

    def hear(self, events: Sequence[Event]) -> None:
        for event in events:
            self.counts[kind := str(event.kind)] += 1
            if kind in GESTURES:
                self.gestures.append(kind)
