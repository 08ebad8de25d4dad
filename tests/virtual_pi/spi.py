"""The kernel's spidev, with a chain of LEDs listening on MOSI."""

import errno
import math
import struct
import time
from typing import NamedTuple

from tests.virtual_pi.server import READ, WRITE, Device, fail

MESSAGE = 0x40006B00
TRANSFER = struct.Struct("=QQIIHB5x")
# By the ioctl's number without its two direction bits.
SETTINGS = {0x16B01: "mode", 0x46B05: "mode", 0x16B02: "lsb", 0x16B03: "bits", 0x46B04: "hz"}
DEFAULTS = {"mode": 0, "lsb": 0, "bits": 8, "hz": 125_000_000}
MODE_BITS = 0x47  # clock phase and polarity, chip select high, no chip select
DRIVER_GAP_NS = 20_000  # assumed between two calls, on top of the program's own pause
QUIET_SECONDS = 0.05  # after which no transfer can be on its way that continues the frame


class Transfer(NamedTuple):
    sends: int
    receives: int
    size: int
    hz: int = 0
    delay_us: int = 0
    bits: int = 8


class SPI(Device):
    def __init__(self, chain, bufsiz, core_mhz):
        self.chain, self.bufsiz = chain, bufsiz
        self.idle_mhz, self.busy_mhz = core_mhz
        self._undecoded = []

    def handle(self, settings, request):
        command, argument, data, idle_ns = request
        if command in (READ, WRITE):
            transfers = [Transfer(command == WRITE, command == READ, argument)]
        elif command == MESSAGE:
            table, data = data[: TRANSFER.size * argument], data[TRANSFER.size * argument :]
            transfers = [Transfer(*fields) for fields in TRANSFER.iter_unpack(table)]
        else:
            return 0, _setting(settings, command, data)
        received = sum(transfer.size for transfer in transfers if transfer.receives)
        if max(len(data), received) > self.bufsiz:
            fail(errno.EMSGSIZE)
        if any(transfer.bits not in (0, 8) for transfer in transfers):
            fail(errno.EINVAL)
        self._send(transfers, data, (DEFAULTS | settings)["hz"], idle_ns + DRIVER_GAP_NS)
        return sum(transfer.size for transfer in transfers), bytes(received)

    def catch_up(self):
        for waveform in self._undecoded:
            self.chain.receive(*waveform)
        self._undecoded.clear()
        if time.monotonic() > self.busy_until + QUIET_SECONDS:
            self.chain.latch()

    def _real_hz(self, hz):
        """The kernel picks an even divider for the busy core clock, which then idles."""
        return self.idle_mhz * 1e6 / (2 * math.ceil(self.busy_mhz * 1e6 / hz / 2))

    def _send(self, transfers, data, default_hz, gap_ns):
        for sends, _, size, hz, delay_us, _ in transfers:
            wave, data = (data[:size], data[size:]) if sends else (bytes(size), data)
            hz = self._real_hz(hz or default_hz)
            self._undecoded.append((wave, hz, self.busy_until, gap_ns))
            self.busy_until += size * 8 / hz + delay_us / 1e6
            gap_ns = delay_us * 1000


def _setting(settings, command, data):
    name = SETTINGS.get(command & 0x3FFFFFFF) or fail(errno.ENOTTY)
    if not data:
        return struct.pack("<I", (DEFAULTS | settings)[name])
    value = int.from_bytes(data, "little")
    allowed = {"mode": not value & ~MODE_BITS, "lsb": not value, "bits": value in (0, 8)}
    if not allowed.get(name, value > 0):
        fail(errno.EINVAL)
    settings[name] = 8 if name == "bits" else value
    return b""
