"""ST's sensors, with the register names of ST's own drivers. Each family has its own numbers."""

from hardware.sensor.chip import SIX_AXES, THREE_AXES, ChipSpec

WHO_AM_I = 0x0F


class LSM9DS1(ChipSpec):
    """The Sense HAT's sensor. Its compass has an address of its own and is left alone."""

    CTRL_REG1_G, OUT_X_L_G, OUT_X_L_XL = 0x10, 0x18, 0x28
    CTRL_REG4, CTRL_REG5_XL, CTRL_REG6_XL, CTRL_REG8 = 0x1E, 0x1F, 0x20, 0x22
    SW_RESET, IF_ADD_INC, BDU = 0x01, 0x04, 0x40  # in CTRL_REG8

    name = "lsm9ds1"
    addresses = (0x6A, 0x6B)
    id_register = WHO_AM_I
    ids = {0x68: "LSM9DS1"}
    reset_values, reset_seconds = {CTRL_REG8: SW_RESET | IF_ADD_INC}, 0.02
    settings = {
        CTRL_REG8: BDU | IF_ADD_INC,  # hold a value until both of its bytes are read
        CTRL_REG4: 0x38,  # the gyroscope's three axes
        CTRL_REG5_XL: 0x38,  # the accelerometer's three axes
        CTRL_REG6_XL: 0x97,  # 238 samples a second, 4 g, a low-pass at 50 Hz
        CTRL_REG1_G: 0x98,  # 238 samples a second, 2000 degrees a second
    }
    bursts = ((OUT_X_L_XL, 6), (OUT_X_L_G, 6))
    counts_per_g = 1 / 0.000122
    counts_per_dps = 1 / 0.07

    def counts(self, sample: bytes) -> tuple[int, ...]:
        """Unpack a sample, and turn Y round: no mounting can express the chip's left-handed axes.

        On a Sense HAT, X then points to the matrix's right and Y to its top: the mounting "+x+y".
        """
        ax, ay, az, gx, gy, gz = SIX_AXES.unpack(sample)
        return ax, -ay, az, gx, -gy, gz


class LSM6DS(ChipSpec):
    """A family of accelerometers with a gyroscope."""

    CTRL1_XL, CTRL2_G, CTRL3_C, OUTX_L_G = 0x10, 0x11, 0x12, 0x22
    SW_RESET = 0x01  # in CTRL3_C

    name = "lsm6ds"
    addresses = (0x6A, 0x6B)
    id_register = WHO_AM_I
    # The LSM6DSO32 shares the LSM6DSOX's id and reads half as much, which calibration corrects.
    ids = {0x69: "LSM6DS3 or DS33", 0x6A: "LSM6DS3TR-C", 0x6B: "ISM330DHCX", 0x6C: "LSM6DSOX"}
    reset_values, reset_seconds = {CTRL3_C: SW_RESET}, 0.02
    settings = {
        CTRL3_C: 0x44,  # hold a value until both of its bytes are read; auto-increment
        CTRL1_XL: 0x58,  # 208 samples a second, 4 g
        CTRL2_G: 0x58,  # 208 samples a second, 1000 degrees a second
    }
    bursts = ((OUTX_L_G, SIX_AXES.size),)
    counts_per_g = 1 / 0.000122
    counts_per_dps = 1 / 0.035

    def counts(self, sample: bytes) -> tuple[int, ...]:
        gx, gy, gz, ax, ay, az = SIX_AXES.unpack(sample)
        return ax, ay, az, gx, gy, gz


class LIS3DH(ChipSpec):
    """An accelerometer with steps of 2 mg and no gyroscope."""

    STATUS_REG, OUT_X_L = 0x27, 0x28
    CTRL_REG1, CTRL_REG2, CTRL_REG4, CTRL_REG5 = 0x20, 0x21, 0x23, 0x24
    ZYXDA = 0x08  # in STATUS_REG: all three axes have a new sample

    name = "lis3dh"
    addresses = (0x18, 0x19)
    id_register = WHO_AM_I
    ids = {0x33: "LIS3DH"}
    clones = {0x11: "SC7A20"}
    # It has no reset, so stop it, and switch off the high-pass filter and the FIFO.
    reset_values = {CTRL_REG1: 0x00, CTRL_REG2: 0x00, CTRL_REG5: 0x00}
    settings = {
        CTRL_REG4: 0x98,  # hold a value until both of its bytes are read; 4 g; 12 bits
        CTRL_REG1: 0x67,  # 200 samples a second, three axes
    }
    auto_increment = 0x80
    bursts = ((OUT_X_L, THREE_AXES.size),)
    step = 16  # the 12 bits are the top ones of 16
    counts_per_g = step / 0.002
    full_scale = 2047 * step
    ready_flag = STATUS_REG, ZYXDA


class LIS3DSH(ChipSpec):
    """An accelerometer that is often sold as a LIS3DH, but has other registers."""

    OFF_X, OFF_Y, OFF_Z, OUT_X_L = 0x10, 0x11, 0x12, 0x28
    CTRL_REG4, CTRL_REG5, CTRL_REG6 = 0x20, 0x24, 0x25

    name = "lis3dsh"
    addresses = (0x1E, 0x1D)  # with the SDO pin low, and high
    id_register = WHO_AM_I
    ids = {0x3F: "LIS3DSH"}
    # Stop it and clear its offsets. The settings overwrite all else that affects a sample.
    reset_values = {CTRL_REG4: 0x00, OFF_X: 0x00, OFF_Y: 0x00, OFF_Z: 0x00}
    settings = {
        CTRL_REG6: 0x10,  # auto-increment, and no FIFO
        CTRL_REG5: 0xC8,  # a low-pass at 50 Hz, 4 g
        CTRL_REG4: 0x7F,  # 400 samples a second; hold a value until both of its bytes are read
    }
    bursts = ((OUT_X_L, THREE_AXES.size),)
    counts_per_g = 1 / 0.00012
