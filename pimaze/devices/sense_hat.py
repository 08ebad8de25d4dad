"""The Sense HAT, v1 and v2: its matrix and its joystick. Its sensor is the chip "lsm9ds1"."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from hardware.board import system_text
from hardware.boot import core_clock
from hardware.errors import HardwareError, node_error
from hardware.leds import sense_matrix
from hardware.leds.access import NO_PI, NO_PI_CURE
from hardware.leds.dimmer import Dimmer
from hardware.protocols import Display, Frame
from pimaze.commands import Verb
from pimaze.config.schema import DisplayConfig
from pimaze.devices import keypad
from pimaze.devices.device import (
    ConfigValues,
    DisplayDevice,
    Finding,
    LoopHooks,
    Needs,
    Severity,
    check_by_using,
    missing_device,
)

if TYPE_CHECKING:
    from pimaze.devices.setup import SetupSession

OVERLAY_LINE = "dtoverlay=rpi-sense"
JOYSTICK = "Raspberry Pi Sense HAT Joystick"
_ARROW_KEYS, _MIDDLE_KEY = (103, 106, 108, 105), 28  # the arrows go clockwise from up
_ARROWS = (Verb.UP, Verb.RIGHT, Verb.DOWN, Verb.LEFT)
_GROUP = "video"
_NO_CAP = 1e6  # mA; the HAT limits its own current
_BUS, _BUS_HERTZ = "/dev/i2c-1", 100_000  # at the core clock's ceiling
_CONTROLLER, _KEYS_REGISTER = 0x46, 0xF2  # the HAT's microcontroller
_REARM_SECONDS = 2.0


class SenseHat(DisplayDevice):
    title = "the Sense HAT"

    def found(self) -> ConfigValues:
        if not (self._has_announced_itself() or sense_matrix.find_matrix(self.root)):
            return {}
        return {
            "display": {"kind": "sense-hat", "rotation": None},
            "sensor": {"chip": "lsm9ds1", "bus": None, "address": None, "mounting": "+x+y"},
        }

    def pins(self) -> Iterable[int]:
        return 2, 3, 8, 23, 24, 25  # I2C, and the wires to the HAT's own microcontroller

    def needs(self) -> Needs:
        lines = () if self._has_announced_itself() else (OVERLAY_LINE,)
        # An idle Pi 4's bus is too slow for 30 frames a second. Other boards' are just fast enough.
        pinned_clock = self.board is not None and self.board.is_pi4
        matrix = Needs(lines, pinned_clock=pinned_clock, groups=(_GROUP,), nodes=("char-fb rw",))
        return matrix | keypad.NEEDS

    def milliamps(self) -> float:
        return 200  # an allowance: the matrix lights one row at a time

    def checks(self) -> Iterable[Finding]:
        yield check_by_using("matrix", self.blank, "it took a black frame")
        joystick = self._joystick.check("joystick")
        if joystick.status == Severity.OK and (fault := self._rearm()):
            joystick = Finding.of_fault("joystick", fault)
        yield joystick
        yield self._check_clock()

    def set_up(self, session: "SetupSession") -> bool:
        session.console.say("Hold the toy as you will play it, and keep it that way up.")
        with closing(self.setup_display(session)) as display:
            turns = session.ask_turns(display)
        if turns:
            rotation = self.config.display.turned_back(turns).rotation
            session.files.change("display", {"rotation": rotation})
        return True

    def connect(self, hooks: LoopHooks) -> None:
        self._joystick.connect(hooks)
        # Its faults go unreported, as the sensor is on the same bus and reports its own.
        hooks.tasks.append(("joystick", self._rearm, _REARM_SECONDS))

    def size(self) -> tuple[int, int]:
        return sense_matrix.SIZE

    def dimmer(self, size: tuple[int, int] | None = None) -> Dimmer:
        """A dimmer that by default uses all 5 bits: with fewer, dim tiles would look alike."""
        width, height = size or self.size()
        gain = sense_matrix.FULL / DisplayConfig().brightness
        brightness = self.config.display.brightness
        return Dimmer(width * height, brightness, _NO_CAP, gain, sense_matrix.FULL)

    def open(self) -> Display:
        node = sense_matrix.find_matrix(self.root)
        if node is None:
            if self.board is None:
                raise HardwareError(NO_PI, NO_PI_CURE)
            advice = "If that is done, power off and press the HAT fully onto the header."
            raise missing_device(self.title, OVERLAY_LINE, advice)
        try:
            return sense_matrix.SenseMatrix(
                node, self.config.display.rotation, self.frame_seconds()
            )
        except OSError as error:
            raise node_error(node, error, _GROUP) from error

    def frame_seconds(self) -> float:
        """The time that a frame takes on this Pi, while its core clock is at the floor."""
        if self.board is None or self.board.is_pi5:
            return sense_matrix.FRAME_SECONDS
        floor, ceiling = core_clock.in_force(self.board, self.root) or self.board.stock_core_mhz
        return sense_matrix.frame_seconds(_BUS_HERTZ * floor / ceiling)

    def encoder(self) -> Callable[[Frame], object]:
        return partial(sense_matrix.encode, rotation=self.config.display.rotation)

    @property
    def _joystick(self) -> keypad.Keypad:
        turns = self.config.display.rotation // 90
        verbs = {key: _ARROWS[index - turns] for index, key in enumerate(_ARROW_KEYS)}
        verbs[_MIDDLE_KEY] = Verb.PRESS
        return keypad.Keypad("the joystick", JOYSTICK, OVERLAY_LINE, verbs, self.root)

    def _check_clock(self) -> Finding:
        seconds = self.frame_seconds()
        detail = f"the sensor's bus allows {1 / seconds:.0f} frames a second"
        if self.board and seconds > sense_matrix.FRAME_SECONDS:
            cure = core_clock.cure(self.board, self.root)
            detail += ", as the clock is not pinned"
            return Finding("core-clock", Severity.WARN, detail, cure)
        return Finding("core-clock", Severity.OK, detail)

    def _rearm(self) -> HardwareError | None:
        """Read the keys from the HAT, which lowers its interrupt line, and return any fault.

        The HAT raises that line at a touch, and the kernel's driver reads the keys only on a rising
        edge. So after a touch during boot, or one failed read, it would never hear another.
        """
        from smbus2 import SMBus

        try:
            with SMBus(force=True) as bus:  # by force, because the driver owns the address
                bus.open(str(self.root / _BUS.lstrip("/")))
                bus.read_byte_data(_CONTROLLER, _KEYS_REGISTER)
        except OSError as error:
            return node_error(_BUS, error, "i2c")
        return None

    def _has_announced_itself(self) -> bool:
        """Has the firmware read the HAT's EEPROM? Then it has loaded the overlay as well."""
        return "Sense HAT" in system_text(self.root / "proc/device-tree/hat/product")
