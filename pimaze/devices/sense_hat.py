"""The Sense HAT, v1 and v2: its matrix and its joystick. Its sensor is the chip "lsm9ds1"."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from hardware.board import system_text
from hardware.errors import HardwareError
from hardware.leds import sense_matrix
from hardware.leds.access import NO_PI
from hardware.leds.dimmer import Dimmer
from hardware.nodes import NodeNotReady
from hardware.protocols import Display, Frame
from pimaze.commands import Verb
from pimaze.config.display import DisplayConfig
from pimaze.devices import access, keypad
from pimaze.devices.device import DisplayDevice, Keys, Needs, Rig
from pimaze.devices.finding import Finding

if TYPE_CHECKING:
    from pimaze.devices.setup.session import Session

OVERLAY_LINE = "dtoverlay=rpi-sense"
JOYSTICK = "Raspberry Pi Sense HAT Joystick"
_ARROW_KEYS, _MIDDLE_KEY = (103, 106, 108, 105), 28  # the arrows go clockwise from up
_ARROWS = (Verb.UP, Verb.RIGHT, Verb.DOWN, Verb.LEFT)
_GROUP = "video"
_NO_CAP = 1e6  # mA; the HAT limits its own current


class SenseHat(DisplayDevice):
    title = "the Sense HAT"

    def found(self) -> Keys:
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
        return Needs(config_txt=lines, groups=(_GROUP,), nodes=("char-fb rw",)) | keypad.NEEDS

    def milliamps(self) -> float:
        return 200  # an allowance: the matrix lights one row at a time

    def checks(self) -> Iterable[Finding]:
        if node := sense_matrix.find_matrix(self.root):
            yield access.check_node("matrix", node, os.O_RDWR, _GROUP)
        else:
            yield Finding.of_fault("matrix", self._missing())
        yield self._joystick.check("joystick")

    def set_up(self, session: "Session") -> bool:
        from pimaze.devices.setup import pictures

        session.console.say("Hold the toy as you will play it, and keep it that way up.")
        with closing(self.easel(session)) as easel:
            easel.picture(pictures.arrow(easel.size, "up"))
            options = dict.fromkeys(pictures.DIRECTIONS, "")
            seen = session.console.choose("An arrow is lit. Which way does it point?", options)
        if turns := pictures.DIRECTIONS.index(seen):
            rotation = (self.config.display.rotation - 90 * turns) % 360
            session.files.change("display", {"rotation": rotation})
        return True

    def connect(self, rig: Rig) -> None:
        self._joystick.connect(rig)

    def size(self) -> tuple[int, int]:
        return sense_matrix.SIZE

    def dimmer(self, size: tuple[int, int] | None = None) -> Dimmer:
        """The default brightness is all 5 bits: with fewer, the dim tiles would look alike."""
        width, height = size or self.size()
        gain = sense_matrix.FULL / DisplayConfig().brightness
        brightness = self.config.display.brightness
        return Dimmer(width * height, brightness, _NO_CAP, gain, sense_matrix.FULL)

    def open(self) -> Display:
        node = sense_matrix.find_matrix(self.root)
        if node is None:
            raise NodeNotReady(self._missing()) if self.board else HardwareError(NO_PI)
        try:
            return sense_matrix.SenseMatrix(node, self.config.display.rotation)
        except OSError as error:
            raise NodeNotReady(access.cannot_use(node, error, _GROUP)) from error

    def frame_seconds(self) -> float:
        return sense_matrix.FRAME_SECONDS

    def encoder(self) -> Callable[[Frame], object]:
        return partial(sense_matrix.encode, rotation=self.config.display.rotation)

    @property
    def _joystick(self) -> keypad.Keypad:
        turns = self.config.display.rotation // 90
        verbs = {key: _ARROWS[index - turns] for index, key in enumerate(_ARROW_KEYS)}
        verbs[_MIDDLE_KEY] = Verb.PRESS
        return keypad.Keypad("the joystick", JOYSTICK, OVERLAY_LINE, verbs, self.root)

    def _has_announced_itself(self) -> bool:
        """Has the firmware read the HAT's EEPROM? Then it has loaded the overlay as well."""
        return "Sense HAT" in system_text(self.root / "proc/device-tree/hat/product")

    def _missing(self) -> str:
        cure = "If that is done, power off and press the HAT fully onto the header."
        return f"{access.missing(self.title, OVERLAY_LINE)} {cure}"


DEVICE = SenseHat
