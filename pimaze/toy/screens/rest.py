"""The screens that only wait: for the sensor, for a hand, or for nothing."""

import math
from collections.abc import Callable

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Verb
from pimaze.draw import glyphs
from pimaze.draw.canvas import blank, picture_of
from pimaze.game.feel import ticks
from pimaze.toy.attention import ASLEEP_OFF_TICKS, LOST_SENSOR_TICKS, UNPLAYED_OFF_TICKS
from pimaze.toy.posture import PAUSE_TICKS
from pimaze.toy.screens.screen import Context, Screen


class Starting(Screen):
    """The level, while the chip starts. The first reading is the first tick of `then`."""

    name = "starting"
    holds_play = False
    can_pause = True

    def __init__(self, context: Context, then: Callable[[Context], Screen]) -> None:
        super().__init__(context)
        self._then = then

    def tick(self) -> Screen:
        return self._then(self.context).tick()

    def draw(self, between: float) -> Light:
        return self.context.journey.run.draw(0.0)


class NoSensor(Screen):
    name = "no-sensor"
    awaits = Awaits.SENSOR
    sensor_patience = math.inf

    def __init__(self, context: Context, then: Callable[[Context], Screen]) -> None:
        super().__init__(context)
        self._then = then

    def tick(self) -> Screen:
        return self._then(self.context) if self.context.tilt else self

    def draw(self, between: float) -> Light:
        share = 1 if self.seconds % 1 < 0.6 else 0.3
        return picture_of(glyphs.SENSOR, self.context.size, share=share)


class Asleep(Screen):
    name = "asleep"
    awaits = Awaits.WAKING
    is_dark = True
    PUT_DOWN_TICKS = ticks(2)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        attention = context.attention
        self._was_chosen, self._put_down = not attention.sleepy, False
        # The sign of the fault is shown once: a loose wire must not light the panel all night.
        self.sensor_patience = math.inf if attention.has_lost_sensor else LOST_SENSOR_TICKS

    def respond(self, verb: str) -> Screen:
        self.context.ask(Verb.WAKE)
        return self

    def glance(self) -> None:
        context, attention = self.context, self.context.attention
        if self._is_picked_up():
            context.ask(Verb.WAKE)
        elif self.ticks >= ASLEEP_OFF_TICKS or attention.unplayed_ticks >= UNPLAYED_OFF_TICKS:
            context.power_off_unasked()
        else:
            context.power_off_if_face_down()
        if self._was_chosen:
            self._put_down |= attention.still_ticks >= self.PUT_DOWN_TICKS
        else:
            self._put_down |= attention.has_rested

    def _is_picked_up(self) -> bool:
        attention = self.context.attention
        if self._put_down:
            return attention.moving
        if self._was_chosen:  # from the menu, so it is still in the hand: only a new tipping counts
            return PAUSE_TICKS <= self.context.posture.tipped_ticks <= self.ticks
        return attention.in_hand

    def draw(self, between: float) -> Light:
        return blank(self.context.size)


class Off(Screen):
    name = "off"
    is_dark = is_final = True
    sensor_patience = math.inf

    def glance(self) -> None:
        pass

    def draw(self, between: float) -> Light:
        return blank(self.context.size)
