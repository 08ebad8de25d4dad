"""The code that lets a browser into the workshop page."""

import math

from hardware.protocols import Light
from pimaze.commands import Verb
from pimaze.draw import glyphs, palette
from pimaze.draw.canvas import blank, stamp
from pimaze.toy.posture import PAUSE_TICKS
from pimaze.toy.screens.menus import Paused
from pimaze.toy.screens.screen import Context, Screen

CODE_DIGITS = 6
CODE_SECONDS = 120.0
PAGE_SECONDS = 1.5  # for each pair of digits, on a panel that is too small for them all
_PITCH = 4, 7  # LEDs from one digit to the next, and from one line to the next
_COLOURS = palette.CYAN, palette.GOLD, palette.MAGENTA


class PairingCode(Screen):
    """A press or the pause gesture puts it away, so that nobody can keep a player from the game."""

    name = "pairing"
    sensor_patience = math.inf

    def __init__(self, context: Context, code: str) -> None:
        super().__init__(context)
        self._code = code

    def tick(self) -> Screen:
        tipped_anew = PAUSE_TICKS <= self.context.posture.tipped_ticks <= self.ticks
        return Paused(self.context) if tipped_anew or self.seconds >= CODE_SECONDS else self

    def respond(self, verb: str) -> Screen:
        return Paused(self.context) if verb in (Verb.PRESS, Verb.BACK) else self

    def glance(self) -> None:
        """The toy lies still while its code is typed, and must not fall asleep."""
        self.context.attention.notice_player()

    def draw(self, between: float) -> Light:
        (width, height), code = self.context.size, self._code
        light = blank(self.context.size)
        if width >= CODE_DIGITS * _PITCH[0] - 1:
            _write(light, [code], 0)
        elif width >= 3 * _PITCH[0] - 1 and height >= 2 * _PITCH[1] - 2:
            _write(light, [code[:3], code[3:]], 0)
        else:
            page = int(self.seconds / PAGE_SECONDS) % len(_COLOURS)
            _write(light, [code[2 * page : 2 * page + 2]], page)
            for dot in range(page + 1):  # one dot under the first pair, three under the last
                light[-1, width // 2 - 3 + 2 * dot] = palette.dimmed(palette.BALL, 0.4)
        return light


def _write(light: Light, lines: list[str], first_colour: int) -> None:
    height, width, _ = light.shape
    top = (height - len(lines) * _PITCH[1] + 2) // 2
    for row, line in enumerate(lines):
        left = (width - len(line) * _PITCH[0] + 1) // 2
        for column, digit in enumerate(line):
            glyph = glyphs.text(digit, _COLOURS[first_colour + row])
            stamp(light, glyph, left + column * _PITCH[0], top + row * _PITCH[1])
