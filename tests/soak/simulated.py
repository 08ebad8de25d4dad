"""The daemon's loop, toy and store on a simulated clock."""

import contextlib
import gc
import json
import os
import socket
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hardware.clock import SimulatedClock
from hardware.sensor.mock import MockSensor
from pimaze.commands import Command
from pimaze.devices.ws2812 import Ws2812
from pimaze.feedback import CueScheduler
from pimaze.runtime.assemble import Parts, StartOptions, assemble
from pimaze.runtime.link import WATCH, Link
from pimaze.storage.store import StoreOptions
from tests.soak.census import Census
from tests.soak.faulty_apps import add_faulty_apps
from tests.soak.visitor import CLOCKWORK, Visitor
from tests.support import PIMAZE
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
        for thread in threading.enumerate():
            if thread.name == "game":  # one that has been told to end takes a moment
                thread.join(5)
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


class LinkedPage:
    """A `Page` with no server, whose threads could not keep simulated time."""

    def __init__(self, connection, state_dir, census):
        self.state_dir, self.census = state_dir, census
        self._connection, self._unread = connection, b""
        self._config = state_dir.with_name("config.toml")  # so that the user's own is not read
        self._config.touch()
        self.send(WATCH, 1.0)

    def send(self, verb, value):
        self._connection.sendall(json.dumps({"verb": verb, "value": value}).encode() + b"\n")

    def back_up(self):
        return self._command("backup", "-")

    def restore(self, backup):
        self._command("restore", "-", "--yes", "--keep-config", stdin=backup)

    def read(self):
        # In small pieces: a large buffer, made and shrunk each time, would fragment the toy's heap.
        with contextlib.suppress(BlockingIOError):
            while data := self._connection.recv(8192, socket.MSG_DONTWAIT):
                *lines, self._unread = (self._unread + data).split(b"\n")
                for line in lines:
                    self.census.hear(json.loads(line))

    def _command(self, *words, stdin=b""):
        """In a process of its own, as on a toy, so that its memory does not count as the game's."""
        command = [*PIMAZE, *words, "--config", self._config, "--state-dir", self.state_dir]
        return subprocess.check_output(command, input=stdin)


class SimulatedSoak:
    def __init__(self, folder, seed, fps, longest_rest):
        self.state_dir, apps_dir = folder / "state", folder / "apps"
        self.census = Census(add_faulty_apps(apps_dir, can_hang=False))
        self.clock, self.panel = SimulatedClock(), Ammeter()
        sensor, self._stack = MockSensor(self.clock), contextlib.ExitStack()
        config = replace(CONFIG, display=replace(CONFIG.display, max_fps=fps))
        parts = Parts(self.panel.size, sensor, Ws2812(CONFIG).dimmer(), self.clock, self.panel)
        store = StoreOptions(self.state_dir, self.state_dir / "levels", background=False)
        options = StartOptions(store=store, apps_dir=apps_dir, watches_games=False)
        self.loop, self.toy, _, _ = assemble(config, parts, options, self._stack)
        self.sounds = 0
        pages_end, toys_end = socket.socketpair()
        self._page = LinkedPage(self._stack.enter_context(pages_end), self.state_dir, self.census)
        self._link = Link(self.loop, self.clock)
        self._link.admit(toys_end)
        self.loop.listeners.append(
            CueScheduler([self], self.clock, lambda: 1.0, self.toy.current_roll)
        )
        press = partial(self.loop.give, Command("press"))
        self.visitor = Visitor(sensor.chip, self._wait, press, self._page, seed, longest_rest)
        self.entered = Counter()  # how often each state was

    def run_until(self, seconds):
        """Every errand, and then anything. It ends in the maze, so that its ends compare."""
        for errand in self.visitor.errands:
            errand()
        self._wait(130)  # left lying, it falls asleep
        while self.clock.now() < seconds:
            for _ in range(ACTS_BETWEEN_CHECKS):
                self.visitor.act()
            self.visitor.go_back_to_play()
            assert self.panel.most_milliamps <= CAP_MILLIAMPS
        self._page.send("play-level", CLOCKWORK)
        self._wait(1)

    def play(self, cue):
        self.sounds += 1

    def roll(self, roll, loudness):
        assert 0 < loudness <= 1

    def close(self):
        self._link.close()
        self._stack.close()

    def _wait(self, seconds):
        """The page reads only afterwards, so in a long wait it is one that has fallen behind."""
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            before = self.toy.state
            self.loop.step()
            if self.toy.state != before:
                self.entered[self.toy.state] += 1
                if self.toy.state == "failed":
                    self.census.read_mistakes(self.toy.caption().mistake)
        self._page.read()
