"""One run of the wizard: the builder's terminal, the files and the devices."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from hardware.board import ROOT, Board, read_board
from hardware.clock import Clock
from hardware.leds.probe import Probe
from hardware.sensor.driver import Driver
from pimaze.config.display import DisplayConfig
from pimaze.config.sensor import SensorConfig
from pimaze.devices.display import open_probe, plan_for
from pimaze.devices.hazards import hazards
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.tools.service.control import service_paused
from pimaze.tools.wizard.console import Console
from pimaze.tools.wizard.files import Files
from pimaze.tools.wizard.interrupts import Interrupts


@dataclass(frozen=True)
class Session:
    console: Console
    files: Files
    clock: Clock
    board: Board | None
    open_probe: Callable[[DisplayConfig], Probe]
    open_sensor: Callable[[SensorConfig], Driver]
    reminders: list[str] = field(default_factory=list)  # said last, however the run ends


@contextlib.contextmanager
def real_session(command: str, config: Path | None, state: Path | None) -> Iterator[Session]:
    """With the devices to itself."""
    files, interrupts = Files(config, state), Interrupts()
    files.check(command)
    console, board = Console(interrupts.read), read_board()
    probes = _Probes(console, board, files.load().display.color_order)
    with interrupts.installed(), service_paused(), device_lock(command):
        yield Session(
            console, files, interrupts, board, probes.open, lambda bus: open_sensor(bus, interrupts)
        )


class _Probes:
    def __init__(self, console: Console, board: Board | None, color_order: str) -> None:
        self._console, self._board, self._color_order = console, board, color_order
        self._told: set[str] = set()

    def open(self, config: DisplayConfig) -> Probe:
        # A probe sends bare bytes. The Pi 5's overlay still counts three or four to an LED as the
        # saved config had it, whatever the answers have shown since.
        if plan_for(config, self._board).driver == "pio":
            config = replace(config, color_order=self._color_order)
        probe = open_probe(config)
        for hazard in hazards(plan_for(config, self._board), ROOT):
            if hazard not in self._told:
                self._told.add(hazard)
                self._console.say(f"Careful: {hazard}")
        return probe
