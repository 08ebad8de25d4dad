"""What the register models of all chips share: a place on the bus, and the faults of real ones."""

import errno
import os
import random
import threading
from typing import ClassVar

from hardware.clock import Clock
from hardware.protocols import Vector
from hardware.sensor.motion import Motion
from hardware.sensor.mounting import Mounting

NO_ACKNOWLEDGE = 121  # EREMOTEIO, which only Linux names


class RegisterModel(Motion):
    """Samples are made on demand. The arguments are attributes too, to be changed at any time."""

    ADDRESS: ClassVar[int]
    ID: ClassVar[int]
    DATA: ClassVar[int]  # the register that a read of a sample begins at

    def __init__(
        self,
        clock: Clock,
        *,
        who_am_i: int | None = None,
        address: int | None = None,
        mounting: str | None = None,
        accel_noise: float = 0.004,
        gyro_noise: float = 0.05,
        accel_offset: Vector = (0.0, 0.0, 0.0),
        gyro_bias: Vector = (0.0, 0.0, 0.0),
        accel_scale: float = 1.0,
    ) -> None:
        super().__init__(clock)
        self.who_am_i = self.ID if who_am_i is None else who_am_i
        self.address, self.mounting = address or self.ADDRESS, Mounting(mounting)
        self.accel_noise, self.accel_offset = accel_noise, accel_offset  # g
        self.gyro_noise, self.gyro_bias = gyro_noise, gyro_bias  # degrees a second
        self.accel_scale = accel_scale  # what it reads for 1 g
        self.constant: dict[int, float] = {}  # the values of dead axes; the gyroscope's are 3 to 5
        self.plugged, self.frozen = True, False
        self.hang_seconds = 0.0  # that each transfer blocks for before it times out
        self._lock = threading.RLock()
        self._gauss = random.Random(0).gauss
        self.brown_out()

    def unplug(self) -> None:
        self.plugged = False

    def plug(self) -> None:
        self.brown_out()
        self.plugged = True

    def freeze(self, frozen: bool = True) -> None:
        self.frozen = frozen

    def hang(self, seconds: float = 1.0) -> None:
        """Hang the bus; 0 frees it."""
        self.hang_seconds = seconds

    def brown_out(self) -> None:
        """Return to the state of power-on, with no error on the bus."""
        with self._lock:
            self.registers = bytearray(256)
            for register, value in self._at_power_on().items():
                self.registers[register] = value
            self._pointer, self._sampled_at = 0, self._clock.now()

    def transfer(self, address: int, sent: bytes, count: int) -> bytes:
        """Take a register number and values for it, then give `count` bytes.

        On a hung bus this fails at once: waiting out `hang_seconds` is the bus's part.
        """
        if self.hang_seconds:
            raise OSError(errno.ETIMEDOUT, os.strerror(errno.ETIMEDOUT))
        with self._lock:
            now = self._clock.now()
            if address != self.address or not self.plugged or self._is_cut_off(now):
                raise OSError(NO_ACKNOWLEDGE, "Remote I/O error")
            self._refresh(now)
            if sent:
                self._pointer = sent[0]
            for value in sent[1:]:
                self._write(value)
            return self._read(count)

    def _at_power_on(self) -> dict[int, int]:
        """The registers that do not start at 0."""
        raise NotImplementedError

    def _sample_rate(self) -> float:
        """Samples a second, as the registers are set; 0 while it sleeps."""
        raise NotImplementedError

    def _store(self, accel: Vector, gyro: Vector) -> None:
        """Put what the toy feels into the data registers, by way of `_measure`."""
        raise NotImplementedError

    def _write(self, value: int) -> None:
        """Take one byte at the pointer."""
        raise NotImplementedError

    def _read(self, count: int) -> bytes:
        """Give bytes from the pointer on."""
        raise NotImplementedError

    def _refresh(self, now: float) -> None:
        if not (rate := self._sample_rate()):
            self._sampled_at = now
            return
        period = 1 / rate
        due = (now - self._sampled_at) // period
        self._sampled_at += due * period
        if due > 0 and not self.frozen and (felt := self._feel(self._sampled_at)):
            self._store(*felt)

    def _measure(self, accel: Vector, gyro: Vector, noise_factor: float = 1.0) -> list[float]:
        """The six values in the chip's axes, with all of this chip's errors."""
        values = []
        for felt, scale, offsets, noise in (
            (accel, self.accel_scale, self.accel_offset, self.accel_noise * noise_factor),
            (gyro, 1.0, self.gyro_bias, self.gyro_noise),
        ):
            for value, offset in zip(self.mounting.to_chip(felt), offsets, strict=True):
                values.append(value * scale + (offset + (self._gauss(0, noise) if noise else 0)))
        for axis, value in self.constant.items():
            values[axis] = value
        return values


def clipped(counts: float, limit: int = 32768) -> int:
    """As a converter gives it, whose counts run from -limit to limit - 1."""
    return round(min(max(counts, -limit), limit - 1))
