"""The spirit level that comes before a menu."""

from collections.abc import Callable

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.draw import glyphs
from pimaze.draw.bubble import spirit_level
from pimaze.game.feel import ticks
from pimaze.toy.hold import Hold
from pimaze.toy.pointer import Pointer
from pimaze.toy.posture import LEVEL_DEGREES, PAUSE_DEGREES
from pimaze.toy.screens.screen import Context, Screen

ASTRAY_TICKS = ticks(3)


class Bubble(Screen):
    """Waits to be held level, or steadily, because the menus are worked by leaning from there."""

    name = "paused"
    awaits = Awaits.LEVEL
    shows_charge = True

    def __init__(self, context: Context, then: Callable[[Context], Screen]) -> None:
        super().__init__(context)
        self._hold, self._then = Hold(context.posture), then

    def tick(self) -> Screen:
        context = self.context
        if context.patient:
            self._hold.update()
        is_level = (
            self._hold.is_level if context.patient else context.posture.degrees < LEVEL_DEGREES
        )
        return self._then(context) if is_level else self

    def respond(self, verb: str) -> Screen:
        return self._then(self.context).respond(verb)

    def draw(self, between: float) -> Light:
        posture, light = self.context.posture, self.context.journey.run.draw(0.0)
        sign = glyphs.PAUSE if posture.degrees > PAUSE_DEGREES else None
        return spirit_level(light, posture.lean, self._hold.steadiness, sign)


def bubble_if_astray(menu: Screen, pointer: Pointer) -> Screen:
    """A menu cannot be worked from another hold, so it gives way until the toy is level again."""
    if menu.context.patient and pointer.astray_ticks >= ASTRAY_TICKS:
        pointer.astray_ticks = 0
        return Bubble(menu.context, lambda _: menu)
    return menu
