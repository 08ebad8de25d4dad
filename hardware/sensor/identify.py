"""Finding the chip by reads alone: another device may sit at its address, and a write can harm."""

import contextlib
import errno
from typing import NamedTuple

from hardware.sensor import faults
from hardware.sensor.chip import Bus, ChipSpec, Registers
from hardware.sensor.chips import CHIP_SPECS
from hardware.sensor.faults import SensorFault

NOT_IDS = (0x00, 0xFF)  # what a chip without that register answers
ADDRESSES = range(0x08, 0x78)  # all that I2C does not reserve


class Identity(NamedTuple):
    """A chip that has been found on the bus."""

    spec: ChipSpec
    address: int
    id: int

    @property
    def name(self) -> str:
        return self.spec.ids.get(self.id) or self.spec.clones.get(self.id) or "unknown chip"

    @property
    def genuine(self) -> bool:
        return self.id in self.spec.ids

    def __str__(self) -> str:
        return f"{self.name} (id {self.id:#04x}) at {self.address:#04x}"


def find_chip(bus: Bus, spec: ChipSpec, configured: int | None = None) -> Identity:
    """Find the first chip that is safe to write to. At the config's address, any id will do.

    Raises SensorFault if something else answers, and OSError if nothing does.
    """
    obstacles: list[SensorFault] = []
    for address in spec.addresses if configured is None else (configured,):
        try:
            return _identify(Registers(bus, address), spec, accepts_any_id=configured is not None)
        except SensorFault as fault:
            obstacles.append(fault)
        except OSError as error:
            if error.errno == errno.ETIMEDOUT:  # each further try would block for a second too
                raise
            if error.errno == errno.EBUSY:
                obstacles.append(faults.taken_by_kernel(address))
    raise obstacles[-1] if obstacles else OSError(errno.ENXIO, "no answer")


def find_any_chip(bus: Bus) -> Identity | None:
    """The first chip with a known id, whatever its family. Raises TimeoutError on a hung bus."""
    for spec in CHIP_SPECS.values():
        try:
            with contextlib.suppress(SensorFault):
                return find_chip(bus, spec)
        except OSError as error:
            if error.errno == errno.ETIMEDOUT:
                raise
    return None


def explain_silence(bus: Bus, silence: faults.NoAnswer) -> SensorFault:
    """Name what answers elsewhere on the bus, if anything. Raises OSError if the bus fails."""
    addresses = [address for address in ADDRESSES if _answers(bus, address)]
    for address in addresses:
        chip = Registers(bus, address)
        for spec in _specs_at(address):
            try:
                spec.refuse_impostor(chip)
            except SensorFault:
                continue
            if (chip_id := chip.read(spec.id_register)[0]) not in NOT_IDS:
                return _unknown(chip, spec, chip_id)
    return faults.only_elsewhere(silence, addresses) if addresses else silence


def _identify(chip: Registers, spec: ChipSpec, accepts_any_id: bool) -> Identity:
    (chip_id,) = chip.read(spec.id_register)
    spec.refuse_impostor(chip)
    found = Identity(spec, chip.address, chip_id)
    if found.genuine or chip_id in spec.clones:
        return found
    for other in _specs_at(chip.address):  # they may share an id register, but no others
        if other is not spec and (other_id := chip.read(other.id_register)[0]) in other.ids:
            raise faults.other_chip(Identity(other, chip.address, other_id), other.name)
    if chip_id in NOT_IDS:
        raise faults.no_id(chip.address)
    if not accepts_any_id:
        raise _unknown(chip, spec, chip_id)
    return found


def _unknown(chip: Registers, spec: ChipSpec, chip_id: int) -> SensorFault:
    alike = [each for each in _specs_at(chip.address) if each.id_register == spec.id_register]
    return faults.unknown_chip(chip.address, chip_id, [each.name for each in alike])


def _specs_at(address: int) -> list[ChipSpec]:
    return [spec for spec in CHIP_SPECS.values() if address in spec.addresses]


def _answers(bus: Bus, address: int) -> bool:
    """Ask for one byte, and send none: some chips would take a register's number for a command."""
    try:
        bus.read_byte(address)
    except OSError as error:
        if error.errno == errno.ETIMEDOUT:
            raise
        return False
    return True
