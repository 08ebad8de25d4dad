"""The chips that the driver knows, by their names in `sensor.chip`. Each maker has a module."""

from hardware.sensor.chip import ChipSpec
from hardware.sensor.chips.adxl345 import ADXL345
from hardware.sensor.chips.mpu6050 import MPU6050
from hardware.sensor.chips.st import LIS3DH, LIS3DSH, LSM6DS, LSM9DS1

CHIP_SPECS: dict[str, ChipSpec] = {
    spec.name: spec for spec in (MPU6050(), LSM9DS1(), LSM6DS(), LIS3DH(), ADXL345(), LIS3DSH())
}
DEFAULT_CHIP = MPU6050.name
