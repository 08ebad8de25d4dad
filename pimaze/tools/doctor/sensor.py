"""Checks of the I2C bus and the chip. The chip is left alone while another pimaze has it."""

import contextlib
from collections.abc import Iterator

from hardware.clock import Clock
from hardware.sensor import faults
from hardware.sensor.bus import open_bus
from hardware.sensor.driver import Driver
from hardware.sensor.faults import SensorFault
from hardware.sensor.rest import Rest, measure_rest, next_reading
from pimaze.config.sensor import SensorConfig
from pimaze.devices.lock import device_lock
from pimaze.devices.sensor import open_sensor
from pimaze.errors import PimazeError
from pimaze.tools.doctor.finding import Finding, Status

GRAVITY = (0.5, 1.5)  # g; real boards are off by up to 0.4, which levelling takes out


def check_sensor(config: SensorConfig, clock: Clock) -> Iterator[Finding]:
    yield (bus := _bus(f"/dev/i2c-{config.bus}"))
    if bus.status != Status.OK:
        yield Finding("sensor", Status.SKIP, "it needs I2C")
    else:
        yield from _chip_if_free(config, clock)
    if config.mounting is None:
        detail = "not set, so the chip is taken to lie face up with +X to the panel's right"
        yield Finding("mounting", Status.WARN, detail, "Run `sudo pimaze calibrate`.")
    else:
        yield Finding("mounting", Status.OK, config.mounting)


def check_chip(sensor: Driver, clock: Clock) -> list[Finding]:
    try:
        next_reading(sensor, clock)
    except SensorFault as fault:
        return [_failed("sensor", fault)]
    found = Finding("sensor", Status.OK, str(sensor.identity))
    try:
        rest = _rest(measure_rest(sensor, clock))
    except SensorFault as fault:
        rest = _failed("rest", fault)
    return [found, rest]


def _bus(device: str) -> Finding:
    try:
        open_bus(device).close()
    except OSError as error:
        return _failed("i2c", faults.cannot_open(device, error))
    return Finding("i2c", Status.OK, f"this user may open {device}")


def _chip_if_free(config: SensorConfig, clock: Clock) -> list[Finding]:
    try:
        with device_lock("doctor"), contextlib.closing(open_sensor(config, clock)) as sensor:
            sensor.log.muted = True  # the findings say it
            return check_chip(sensor, clock)
    except PimazeError as refusal:
        return [Finding.of_fault("sensor", refusal, Status.SKIP)]


def _rest(rest: Rest) -> Finding:
    if rest.fault:
        return _failed("rest", rest.fault)
    x, y, z = rest.accel
    detail = (
        f"{rest.gravity:.2f} g (x {x:+.2f}, y {y:+.2f}, z {z:+.2f}); "
        f"noise {rest.accel_noise * 1000:.0f} mg and {rest.gyro_noise:.2f} degrees a second"
    )
    if not rest.still:
        cure = "Lay the toy down and try again. If it lay still, check the sensor's VCC and GND."
        return Finding("rest", Status.WARN, f"moving or noisy: {detail}", cure)
    if not GRAVITY[0] <= rest.gravity <= GRAVITY[1]:
        return Finding("rest", Status.FAIL, f"far from 1 g: {detail}", "Replace the sensor.")
    return Finding("rest", Status.OK, detail)


def _failed(name: str, fault: SensorFault) -> Finding:
    return Finding(name, Status.FAIL, fault.cause, f"{fault.cure}.")
