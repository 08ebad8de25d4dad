"""The `[sensor]` section."""

from dataclasses import dataclass

from hardware.sensor.chips import DEFAULT_CHIP, FAMILIES
from hardware.sensor.mounting import DEFAULT, MOUNTINGS
from pimaze.config.setting import setting

ADDRESSES = tuple(sorted({each for family in FAMILIES.values() for each in family.addresses}))


@dataclass(frozen=True)
class SensorConfig:
    chip: str = setting(
        str, DEFAULT_CHIP, "The kind of sensor; setup finds it", choices=tuple(FAMILIES)
    )
    bus: int = setting(int, 1, "The I2C bus, /dev/i2c-N", limits=(0, 255))
    address: int | None = setting(
        int,
        None,
        "Look for the chip only at this address, and accept it even if its id is unknown",
        choices=ADDRESSES,
        example=0x68,
        hexadecimal=True,
    )
    mounting: str | None = setting(
        str,
        None,
        "The chip's axes towards the panel's right and top",
        choices=MOUNTINGS,
        example=DEFAULT,
    )

    def __post_init__(self) -> None:
        addresses = FAMILIES[self.chip].addresses
        if self.address is not None and self.address not in addresses:
            allowed = " or ".join(f"{address:#04x}" for address in addresses)
            raise ValueError(
                f"address {self.address:#04x} does not suit the {self.chip.upper()}, which answers "
                f"at {allowed}. Correct it, or set sensor.chip to the kind that you have."
            )
