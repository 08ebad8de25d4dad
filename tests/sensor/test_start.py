"""Finding the chip and starting it."""

import pytest

from hardware.sensor.chips import mpu6050
from hardware.sensor.rest import Rest
from tests.sensor.rig import ClockModule

FLAT = pytest.approx((0, 0, 1), abs=0.02)


@pytest.mark.parametrize("address", [0x68, 0x69])
def test_a_sleeping_chip_is_woken_at_either_address(wire, address):
    rig = wire(address=address)
    assert rig.seconds_to_a_reading() < 0.25
    assert rig.read().accel == FLAT and rig.sensor.fault is None
    assert rig.lines == [f"sensor: MPU6050 (id 0x68) at {address:#x} is working."]


def test_readings_are_in_g_and_degrees_a_second(started):
    rig = started()
    rig.chip.tilt(30, 0, seconds=1)
    turning = Rest.of(rig.run(0.9)[2:])
    assert turning.gyro == pytest.approx((0, 30, 0), abs=0.1)
    assert rig.run(0.2)[-1].accel == pytest.approx((-0.5, 0, 0.866), abs=0.02)


def test_a_read_is_one_transfer_and_the_settings_are_checked_once_a_second(started):
    rig = started()
    rig.transfers = 0
    readings = rig.run(10.5)
    assert all(readings) and rig.transfers == len(readings) + 2 * 10


@pytest.mark.parametrize("chip_id", [0x70, 0x71, 0x73, 0x74, 0x72, 0x75, 0x98])
def test_siblings_and_clones_are_accepted_and_filtered(started, caplog, chip_id):
    rig = started(who_am_i=chip_id)
    assert Rest.of(rig.run(2)).accel_noise < 0.005
    (line,) = caplog.records
    assert f"id {chip_id:#x}" in line.getMessage()
    assert line.levelname == ("WARNING" if chip_id in (0x72, 0x75, 0x98) else "INFO")


def test_an_unknown_id_is_written_to_only_at_a_configured_address(wire, started):
    rig = wire(who_am_i=0x12)
    assert not any(rig.run(2)) and rig.chip.registers[mpu6050.POWER] == mpu6050.SLEEP
    assert "sensor.address = 0x68" in rig.sensor.fault.cure
    assert started(who_am_i=0x12, configured=0x68).read().accel == FLAT


def test_a_clone_that_does_not_feel_gravity_is_refused(wire):
    rig = wire(who_am_i=0x98, accel_offset=(0, 0, -0.95))
    assert not any(rig.run(3)) and len(rig.lines) == 1 and "far from 1 g" in rig.lines[0]


def test_a_chip_that_drops_its_settings_is_refused(wire):
    rig = wire()
    for _ in range(300):
        assert rig.read() is None
        rig.chip.brown_out()
    assert len(rig.lines) == 1 and "does not keep its settings" in rig.lines[0]


def test_what_another_program_left_behind_is_undone(wire):
    rig = wire()
    for register, value in {0x6B: 0x28, 0x6C: 0x07, 0x1C: 0x18, 0x6A: 0x40}.items():
        rig.chip.registers[register] = value
    rig.chip.gyro_bias = (5, 5, 5)
    reading = rig.run(0.5)[-1]
    assert reading.accel == FLAT and reading.gyro == pytest.approx((5, 5, 5), abs=0.3)
    assert rig.chip.registers[0x6A] == 0


def test_an_early_revision_with_half_the_counts_reads_1_g(started):
    assert started(half_scale=True).read().accel == FLAT


def test_a_large_offset_is_neither_refused_nor_taken_for_half_scale(started):
    assert started(accel_offset=(0, 0, -0.4)).read().accel[2] == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize("filler", [0x00, 0xFF, 0x68, 0x12])
@pytest.mark.parametrize("configured", [None, 0x68])
def test_a_clock_module_alone_is_never_written_to(wire, filler, configured):
    rig = wire(configured)
    rig.devices = [module := ClockModule(filler)]
    assert not any(rig.run(2)) and not module.written
    assert len(rig.lines) == 1 and "clock module" in rig.lines[0]


@pytest.mark.parametrize("filler", [0x00, 0xFF, 0x68])
def test_beside_a_clock_module_the_chip_is_found_at_0x69(wire, filler):
    rig = wire(address=0x69)
    rig.devices.append(module := ClockModule(filler))
    assert rig.run(0.5)[-1].accel == FLAT and not module.written


@pytest.mark.parametrize("filler", [0x00, 0x42, 0x5A])
def test_a_clock_module_at_the_chips_address_gets_the_advice_to_move_it(wire, filler):
    rig = wire()
    rig.devices.append(module := ClockModule(filler))
    assert not any(rig.run(2)) and not module.written
    assert len(rig.lines) == 1 and "AD0" in rig.lines[0]
