"""Levelling the toy from its menu: lay it on a table and wait for the tick."""

import logging
from collections.abc import Callable

from hardware.protocols import Light
from hardware.sensor.calibration import Leveller, LevellingRefused
from pimaze.app.caption import Awaits
from pimaze.draw import glyphs, menu
from pimaze.draw.canvas import picture_of
from pimaze.draw.menu import Side
from pimaze.toy.screens.screen import Context, Screen

log = logging.getLogger(__name__)

PUT_DOWN_SECONDS = 1.5  # the tilt that chose it must not be taken for the table's
VERDICT_SECONDS = 1.2


class Levelling(Screen):
    name = "levelling"
    awaits = Awaits.TABLE

    def __init__(self, context: Context, then: Callable[[Context], Screen]) -> None:
        super().__init__(context)
        self._then = then
        self._leveller = Leveller(context.meter.mounting, context.meter.offsets)
        self._last_tilt = context.tilt

    def tick(self) -> Screen:
        tilt = self.context.tilt
        if self.seconds < PUT_DOWN_SECONDS or tilt is None or tilt is self._last_tilt:
            return self
        self._last_tilt = tilt
        try:
            offsets = self._leveller.add(tilt.raw)
        except LevellingRefused as refusal:
            log.warning("%s", refusal)
            return _Verdict(self.context, glyphs.NO, self._then)
        if offsets is None:
            return self
        self.context.meter.offsets = offsets
        log.info("Levelled.")
        return _Verdict(self.context, glyphs.YES, self._then)

    def draw(self, between: float) -> Light:
        breath = 0.4 + 0.6 * abs(self.seconds % 1.0 - 0.5) * 2
        light = picture_of(glyphs.LEVELLING, self.context.size, share=breath)
        menu.bar(light, Side.DOWN, self._leveller.progress)
        return light


class _Verdict(Screen):
    name = "levelling"

    def __init__(
        self, context: Context, glyph: glyphs.Glyph, then: Callable[[Context], Screen]
    ) -> None:
        super().__init__(context)
        self._glyph, self._then = glyph, then

    def tick(self) -> Screen:
        return self._then(self.context) if self.seconds >= VERDICT_SECONDS else self

    def draw(self, between: float) -> Light:
        return picture_of(self._glyph, self.context.size)
