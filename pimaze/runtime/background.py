"""Devices on threads of their own, so that a hung bus or a long wire never holds up the loop.

A thread that dies raises its error in the loop, which ends the process: systemd restarts it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from queue import Empty, SimpleQueue

from hardware.clock import Clock
from hardware.protocols import Display, Frame, Reading, Sensor
from pimaze.events import Event
from pimaze.worker import Worker

READ_TIMEOUT = 0.004  # s; a burst takes 1.6 ms, or up to 4 where the bus clock has dropped
STALE_SECONDS = 0.1  # a read that takes longer is a hung bus
CLOSE_TIMEOUT = 0.4  # s; the longest frame, 64x64 RGBW by rpi-ws281x's SPI, takes 0.38
_BACK_OFF = 0.25  # of a frame's wait for the wire; it acts a frame late, so more would overshoot


class BackgroundSensor:
    """A sensor that is read on a thread, when asked: one burst and a fresh sample a frame."""

    def __init__(self, sensor: Sensor, clock: Clock) -> None:
        self._sensor, self._clock = sensor, clock
        self._answers: SimpleQueue[Reading | None] = SimpleQueue()
        self._newest: Reading | None = None
        self._asked_at: float | None = None  # while a read is under way
        self._worker = Worker("sensor")

    def read(self) -> Reading | None:
        if self._asked_at is not None:
            self._collect(timeout=0.0)
        if self._asked_at is None:
            self._asked_at = self._clock.now()
            self._worker.submit(self._answer)
            self._collect(READ_TIMEOUT)
        elif self._clock.now() - self._asked_at > STALE_SECONDS:
            self._worker.check()
            self._newest = None
        return self._newest

    def close(self) -> None:
        self._worker.finish(READ_TIMEOUT)
        self._sensor.close()

    def _answer(self) -> None:
        self._answers.put(self._sensor.read())

    def _collect(self, timeout: float) -> None:
        try:
            self._newest = self._answers.get(timeout=timeout)
        except Empty:
            return
        self._asked_at = None


class BackgroundDisplay:
    """A display that sends on a thread. It paces the loop to draw just as the wire comes free."""

    def __init__(self, display: Display, clock: Clock) -> None:
        self.size = display.size
        self.frame_seconds = self.wire_seconds = display.frame_seconds
        self._display, self._clock = display, clock
        self._worker = Worker("display")

    def show(self, frame: Frame) -> None:
        self._worker.replace(partial(self._send, frame, self._clock.now()))

    def _send(self, frame: Frame, given_at: float) -> None:
        waited = min(self._clock.now() - given_at, self.wire_seconds)
        self.frame_seconds = self.wire_seconds + _BACK_OFF * waited
        self._display.show(frame)

    def close(self) -> None:
        self._worker.cancel()
        # Closing sends a black frame, which would hang as well if the last one is stuck.
        if self._worker.finish(CLOSE_TIMEOUT):
            self._display.close()


class PeriodicTask:
    """A listener that does something now and then: beside the loop, if it is given a worker."""

    def __init__(
        self,
        work: Callable[[], object],
        every_seconds: float,
        clock: Clock,
        worker: Worker | None = None,
        first_after: float = 0.0,
    ) -> None:
        self._work = partial(worker.replace, work) if worker else work
        self._every_seconds, self._clock = every_seconds, clock
        self._due_at = clock.now() + first_after

    def hear(self, events: Sequence[Event]) -> None:
        if (now := self._clock.now()) >= self._due_at:
            self._due_at = now + self._every_seconds
            self._work()
