"""A register-level MPU6050: the chip of the simulator, and of most tests.

It has no FIFO, interrupts, self-test or filter lag, and it resets and wakes at once.
"""

from typing import Any

from hardware.clock import Clock
from hardware.protocols import Vector
from hardware.sensor.chips import mpu6050
from hardware.sensor.model import RegisterModel, clipped

READ_ONLY = range(0x3A, 0x61)  # status and data
ROOM_TEMPERATURE = -3920  # counts, for 25 degrees Celsius
UNFILTERED_NOISE = 3.0  # times the filtered noise


class Chip(RegisterModel):
    """`half_scale` makes it the early revision that gives half the counts, and says so."""

    ADDRESS, ID, DATA = 0x68, mpu6050.MPU6050_ID, mpu6050.DATA

    def __init__(
        self, clock: Clock, *, half_scale: bool = False, starts_awake: bool = False, **errors: Any
    ) -> None:
        self.half_scale, self.starts_awake = half_scale, starts_awake
        super().__init__(clock, **errors)

    def _at_power_on(self) -> dict[int, int]:
        return {mpu6050.POWER: 0 if self.starts_awake else mpu6050.SLEEP}

    def _write(self, value: int) -> None:
        register, self._pointer = self._pointer, (self._pointer + 1) % 256
        if register == mpu6050.POWER and value & mpu6050.RESET:
            self.brown_out()
        elif register not in READ_ONLY:
            self.registers[register] = value

    def _read(self, count: int) -> bytes:
        self.registers[mpu6050.WHO_AM_I] = self.who_am_i
        self.registers[mpu6050.ACCEL_TRIM + 1] = self.half_scale  # revision 1
        start, self._pointer = self._pointer, (self._pointer + count) % 256
        return bytes(self.registers[start : start + count]).ljust(count, b"\0")

    def _sample_rate(self) -> float:
        held = self.registers
        if held[mpu6050.POWER] & mpu6050.SLEEP:
            return 0
        base_hz = 8000 if held[mpu6050.FILTER] & 7 in (0, 7) else 1000
        return base_hz / (1 + held[mpu6050.RATE_DIVIDER])

    def _store(self, accel: Vector, gyro: Vector) -> None:
        held = self.registers
        per_g = mpu6050.counts_per_g(held[mpu6050.ACCEL_RANGE]) / (1 + self.half_scale)
        per_dps = mpu6050.counts_per_dps(held[mpu6050.GYRO_RANGE])
        is_6050 = self.who_am_i == mpu6050.MPU6050_ID
        filtered = held[mpu6050.FILTER if is_6050 else mpu6050.ACCEL_FILTER] & 7
        values = self._measure(accel, gyro, 1 if filtered else UNFILTERED_NOISE)
        # STANDBY has a bit for each axis, from the accelerometer's X at 0x20 downwards.
        counts = [
            0
            if held[mpu6050.STANDBY] & 0x20 >> axis
            else clipped(value * (per_g if axis < 3 else per_dps))
            for axis, value in enumerate(values)
        ]
        mpu6050.SAMPLE.pack_into(held, mpu6050.DATA, *counts[:3], ROOM_TEMPERATURE, *counts[3:])
