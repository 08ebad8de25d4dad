"""A display and a sensor of your own, with no Pi needed: python examples/own_devices.py"""

import math
import time

from dot import Dot

import hardware
import pimaze


class Printer:
    size = (24, 8)  # in pixels, across and down
    frame_seconds = 0.25  # the least time from one frame to the next

    def show(self, frame):  # by row, column and colour; each value is from 0 to 255
        for row in frame:
            print("".join("o" if red else "." for red, _, _ in row))
        print()

    def close(self):
        pass


class Rocking:
    def read(self):  # or None, while there is no reading to give
        now = time.monotonic()
        return hardware.Reading(now, accel=(0.3 * math.sin(2 * now), 0, 0.95), gyro=(0, 0, 0))

    def close(self):
        pass


if __name__ == "__main__":
    pimaze.run(Dot, sensor=Rocking(), display=Printer(), seconds=2)
