"""The daemon's loop, toy and store on a simulated clock."""

import gc
import os
import sys
import threading
from collections import Counter
from typing import NamedTuple

from hardware.clock import SimulatedClock
from hardware.sensor.mock import MockSensor
from pimaze.app.tilt import TiltMeter
from pimaze.devices.ws2812.chain import dimmer_for
from pimaze.runtime.assemble import Opening, make_toy
from pimaze.runtime.loop import Loop
from pimaze.storage.store import Store
from tests.soak.visitor import Visitor
from tests.toy.support import config_with

CAP_MILLIAMPS = 420  # low and bright, so that the cap is at work in most frames
CONFIG = config_with(
    display={"brightness": 0.5, "max_milliamps": CAP_MILLIAMPS},
    sensor={"mounting": "+x+y"},
    power={"auto_off": False},
)
ACTS_BETWEEN_CHECKS = 12


class Holdings(NamedTuple):
    blocks: int  # of Python's allocator
    threads: int
    descriptors: int

    @classmethod
    def now(cls):
        gc.collect()
        descriptors = len(os.listdir("/dev/fd"))  # noqa: PTH208
        return cls(sys.getallocatedblocks(), threading.active_count(), descriptors)


class Ammeter:
    size, frame_seconds = (16, 16), 0.0

    def __init__(self):
        self.frames, self.most_milliamps = 0, 0.0

    def show(self, frame):
        self.frames += 1
        self.most_milliamps = max(self.most_milliamps, int(frame.sum()) * 20 / 255 + 256)


class SimulatedSoak:
    def __init__(self, state_dir, seed, fps, longest_rest):
        self.clock, self.panel = SimulatedClock(), Ammeter()
        meter = TiltMeter(CONFIG.sensor.mounting)
        self.store = Store(state_dir, self.clock, background=False, meter=meter)
        self.toy = make_toy(CONFIG, self.panel.size, self.store.progress, meter, Opening())
        sensor = MockSensor(self.clock)
        self.loop = Loop(
            self.toy,
            self.panel.size,
            sensor,
            meter,
            self.panel,
            dimmer_for(CONFIG.display),
            self.clock,
            fps,
        )
        self.visitor = Visitor(sensor.chip, self._wait, seed, longest_rest)
        self.entered = Counter()  # how often each state was

    def run(self, seconds):
        """Ends in play, as does every dozen acts: no state is a dead end."""
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            for _ in range(ACTS_BETWEEN_CHECKS):
                self.visitor.act()
            self.visitor.go_back_to_play()
            played = self.entered["playing"]
            self._wait(3)
            assert self.entered["playing"] > played, f"stuck in {self.toy.state}"
            assert self.panel.most_milliamps <= CAP_MILLIAMPS

    def _wait(self, seconds):
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            before = self.toy.state
            self.loop.step()
            self.store.poll()
            if self.toy.state != before:
                self.entered[self.toy.state] += 1
