"""The sensor on its thread: a hung bus must not hold up the loop."""

import queue
import threading

import pytest

from hardware import Reading
from hardware.clock import SimulatedClock
from pimaze.runtime import background
from tests.support import wait_for

FRAME = 1 / 120


class HangingSensor:
    def __init__(self):
        self.free = threading.Event()

    def read(self):
        assert self.free.wait(30), "the loop waited for the bus"
        return Reading(0, (0, 0, 1), (0, 0, 0))

    def close(self):
        self.free.set()


@pytest.fixture
def clock(monkeypatch):
    """The time that this thread would wait for an answer passes on this clock instead."""
    clock, loop_thread = SimulatedClock(), threading.current_thread()

    class Queue(queue.SimpleQueue):
        def get(self, block=True, timeout=None):
            if threading.current_thread() is loop_thread and block and self.empty():
                assert timeout is not None, "the loop would wait for ever"
                clock.sleep(timeout)
                block = False
            return super().get(block, timeout)

    monkeypatch.setattr(background, "SimpleQueue", Queue)
    return clock


def test_a_hung_bus_gives_no_reading_and_holds_nothing_up(clock):
    sensor = background.BackgroundSensor(device := HangingSensor(), clock)

    def a_second_of_frames():
        waits = []
        for _ in range(120):
            began = clock.now()
            reading = sensor.read()
            waits.append(clock.now() - began)
            clock.sleep(FRAME)
        # Only the first read may wait at all: after that the bus is known to be slow.
        assert sum(waits) <= FRAME / 2
        return reading

    assert a_second_of_frames() is None
    device.free.set()
    wait_for(sensor.read)
    device.free.clear()
    assert a_second_of_frames() is None
    sensor.close()
