"""The kernel's i2c-dev, with the register model on its bus."""

import errno
import struct

from tests.virtual_pi.server import READ, WRITE, Device, fail

SLAVE, FUNCS, SLAVE_FORCE, SMBUS = 0x703, 0x705, 0x706, 0x720
FUNCTIONS = 0x0C7F0001  # plain I2C; SMBus quick, byte, word and I2C block
QUICK, BYTE, BYTE_DATA, WORD_DATA, I2C_BLOCK = 0, 1, 2, 3, 8
MAX_BLOCK = 32
CLOCKS_PER_MESSAGE, CLOCKS_PER_BYTE = 11, 9  # start, address and stop; eight bits and an ACK


class I2C(Device):
    def __init__(self, chip, hz):
        self.chip, self.hz = chip, hz
        self.transactions = 0
        self.sample_times = []  # when each read that began at the data registers ended
        self.kernel_transfer = (0.0, 0.0)  # when a driver in the kernel next has the bus
        self.kernel_waits = []  # how long each transfer has waited for that
        self.kernel_owned = set()  # addresses that a driver in the kernel has claimed
        self.others = {}  # further devices, such as a sensors.Bystander, by address

    def handle(self, settings, request):
        command, argument, data, _ = request
        address = settings.get("address", 0)
        if command == SMBUS:
            return 0, self._smbus(address, argument, data)
        if command in (READ, WRITE):
            return argument, self._transfer(address, data, argument if command == READ else 0)
        if command == FUNCS:
            return 0, struct.pack("=Q", FUNCTIONS)
        if command not in (SLAVE, SLAVE_FORCE):
            fail(errno.ENOTTY)
        if command == SLAVE and argument in self.kernel_owned:
            fail(errno.EBUSY)
        settings["address"] = argument
        return 0, b""

    def _smbus(self, address, packed, data):
        reading, register, kind = packed & 1, bytes([packed >> 8 & 0xFF]), packed >> 16
        if kind in (QUICK, BYTE):
            return self._transfer(address, *((b"", kind) if reading else (register[:kind], 0)))
        if kind in (BYTE_DATA, WORD_DATA):
            prefix, size = b"", kind - 1
        elif kind == I2C_BLOCK and data[0] <= MAX_BLOCK:
            prefix, size, data = data[:1], data[0], data[1:]
        else:
            fail(errno.EINVAL)
        if reading:
            return prefix + self._transfer(address, register, size)
        return self._transfer(address, register + data[:size], 0)

    def _transfer(self, address, sent, count):
        self.transactions += 1
        start, end = self.kernel_transfer
        if start <= self.busy_until < end:
            self.kernel_waits.append(end - self.busy_until)
            self.busy_until = end
        messages = max(bool(sent) + bool(count), 1)
        clocks = CLOCKS_PER_MESSAGE * messages + CLOCKS_PER_BYTE * (len(sent) + count)
        self.busy_until += self.chip.hang_seconds or clocks / self.hz
        received = self.others.get(address, self.chip).transfer(address, sent, count)
        if count and sent == bytes([self.chip.DATA]):
            self.sample_times.append(self.busy_until)
        return received
