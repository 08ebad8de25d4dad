"""Finding the chip by reads alone: another device may sit at its address, and a write can harm."""

import contextlib
import errno
from typing import NamedTuple

from hardware.sensor import faults
from hardware.sensor.bus import Bus, Registers
from hardware.sensor.chips import FAMILIES
from hardware.sensor.chips.family import Family
from hardware.sensor.faults import SensorFault

NOT_IDS = (0x00, 0xFF)  # what a chip without that register answers


class Identity(NamedTuple):
    family: Family
    address: int
    id: int

    @property
    def name(self) -> str:
        return self.family.ids.get(self.id) or self.family.clones.get(self.id) or "unknown chip"

    @property
    def genuine(self) -> bool:
        return self.id in self.family.ids

    @property
    def known(self) -> bool:
        return self.genuine or self.id in self.family.clones

    def __str__(self) -> str:
        return f"{self.name} (id {self.id:#04x}) at {self.address:#04x}"


def find_chip(bus: Bus, family: Family, vouched_for: int | None = None) -> Identity:
    """The first chip that is safe to write to. At an address that is vouched for, any id will do.

    Raises SensorFault if something else answers, and OSError if nothing does.
    """
    obstacles: list[SensorFault] = []
    for address in family.addresses if vouched_for is None else (vouched_for,):
        try:
            return _identify(Registers(bus, address), family, vouched=vouched_for is not None)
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
    for family in FAMILIES.values():
        try:
            with contextlib.suppress(SensorFault):
                return find_chip(bus, family)
        except OSError as error:
            if error.errno == errno.ETIMEDOUT:
                raise
    return None


def _identify(chip: Registers, family: Family, vouched: bool) -> Identity:
    (chip_id,) = chip.read(family.id_register)
    family.refuse_impostor(chip)
    if chip_id in NOT_IDS:
        raise faults.no_id(chip.address)
    if (found := Identity(family, chip.address, chip_id)).known:
        return found
    # The LSM9DS1 and the LSM6DS share their addresses and their id register, but no others.
    for other in FAMILIES.values():
        shares = chip.address in other.addresses and other.id_register == family.id_register
        if shares and chip_id in other.ids:
            raise faults.other_chip(found._replace(family=other), other.name)
    if not vouched:
        raise faults.unknown_chip(chip.address, chip_id, family.name)
    return found
