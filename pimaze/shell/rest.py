"""The screens on which the toy waits: for the sensor, a hand, a table, a browser, or nothing."""

import logging
import math
from collections.abc import Callable

from hardware.sensor.calibration import Leveller, LevellingRefused
from pimaze.app import Awaits, Canvas
from pimaze.commands import Verb
from pimaze.draw import glyphs, menu
from pimaze.draw.glyphs import picture_of
from pimaze.draw.menu import Side
from pimaze.events import StoreRequest
from pimaze.posture import PAUSE_TICKS
from pimaze.shell.idle import ASLEEP_OFF_TICKS, LOST_SENSOR_TICKS, UNPLAYED_OFF_TICKS
from pimaze.shell.menus import PauseMenu, greeting, paused
from pimaze.shell.pairing import CODE_SECONDS, draw_code
from pimaze.shell.play import resumed, to_app
from pimaze.shell.screen import Context, Screen
from pimaze.units import ticks

log = logging.getLogger(__name__)

PUT_DOWN_SECONDS = 1.5  # the tilt that chose levelling must not be taken for the table's
VERDICT_SECONDS = 1.2


class Starting(Screen):
    """The game, while the chip starts. For a script, the first reading is its first tick."""

    name = "starting"
    holds_play = False
    can_pause = True

    def tick(self) -> Screen:
        if self.context.options.offers_first_game:
            self.context.ask(Verb.LEAVE_GAME)
            return self
        if not self.context.options.is_interactive:
            return resumed(self.context).tick()
        if self.context.options.skips_title:
            self.context.app.on_resume()
            return to_app(self.context)
        return greeting(self.context, then=to_app)

    def draw(self, canvas: Canvas) -> None:
        canvas.light = self.context.still()


class NoSensor(Screen):
    """The sign of a sensor fault, until the chip is back."""

    name = "no-sensor"
    awaits = Awaits.SENSOR
    sensor_timeout = math.inf

    def __init__(self, context: Context, then: Callable[[Context], Screen]) -> None:
        super().__init__(context)
        self._then = then

    def tick(self) -> Screen:
        return self._then(self.context) if self.context.tilt else self

    def draw(self, canvas: Canvas) -> None:
        share = 1 if self.seconds % 1 < 0.6 else 0.3
        canvas.light = picture_of(glyphs.SENSOR, self.context.size, share=share)


class Asleep(Screen):
    """A dark panel, until the toy is picked up or powers off."""

    name = "asleep"
    awaits = Awaits.WAKING
    is_dark = True
    PUT_DOWN_TICKS = ticks(2)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        idle = context.idle
        self._was_chosen, self._put_down = not idle.sleepy, False
        # The sign of the fault is shown once: a loose wire must not light the panel all night.
        self.sensor_timeout = math.inf if idle.has_lost_sensor else LOST_SENSOR_TICKS

    def respond(self, verb: str) -> Screen:
        self.context.ask(Verb.WAKE)
        return self

    def on_posture(self) -> None:
        context, idle = self.context, self.context.idle
        if self._is_picked_up():
            context.ask(Verb.WAKE)
        elif self.ticks >= ASLEEP_OFF_TICKS or idle.unplayed_ticks >= UNPLAYED_OFF_TICKS:
            context.power_off_unasked()
        else:
            context.power_off_if_face_down()
        if self._was_chosen:
            self._put_down |= idle.still_ticks >= self.PUT_DOWN_TICKS
        else:
            self._put_down |= idle.has_rested

    def _is_picked_up(self) -> bool:
        idle = self.context.idle
        if self._put_down:
            return idle.moving
        if self._was_chosen:  # from the menu, so it is still in the hand: only a new tipping counts
            return _is_tipped_anew(self)
        return idle.in_hand


class Off(Screen):
    """A dark panel, while the Pi shuts down."""

    name = "off"
    is_dark = is_final = True
    sensor_timeout = math.inf

    def on_posture(self) -> None:
        pass


class Levelling(Screen):
    """Measures the sensor's offsets: lay the toy on a table and wait for the tick."""

    name = "levelling"
    awaits = Awaits.TABLE

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._leveller = Leveller(context.options.mounting, context.offsets)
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
            return _Verdict(self.context, glyphs.NO)
        if offsets is None:
            return self
        self.context.offsets = offsets
        self.context.emit(StoreRequest.SAVE_OFFSETS, value=offsets)
        log.info("Levelled.")
        return _Verdict(self.context, glyphs.YES)

    def draw(self, canvas: Canvas) -> None:
        breath = 0.4 + 0.6 * abs(self.seconds % 1.0 - 0.5) * 2
        light = picture_of(glyphs.LEVELLING, self.context.size, share=breath)
        menu.bar(light, Side.DOWN, self._leveller.progress)
        canvas.light = light


class _Verdict(Screen):
    """The tick or the cross that ends a levelling."""

    name = "levelling"

    def __init__(self, context: Context, glyph: glyphs.Glyph) -> None:
        super().__init__(context)
        self._glyph = glyph

    def tick(self) -> Screen:
        return PauseMenu(self.context) if self.seconds >= VERDICT_SECONDS else self

    def draw(self, canvas: Canvas) -> None:
        canvas.light = picture_of(self._glyph, self.context.size)


class PairingCode(Screen):
    """Shows the code on offer. Only the menu opens it; a press or the pause gesture closes it."""

    name = "pairing"
    sensor_timeout = math.inf

    def tick(self) -> Screen:
        is_over = _is_tipped_anew(self) or self.seconds >= CODE_SECONDS
        return paused(self.context) if is_over else self

    def respond(self, verb: str) -> Screen:
        return paused(self.context) if verb in (Verb.PRESS, Verb.BACK, Verb.UP) else self

    def draw(self, canvas: Canvas) -> None:
        size, code = self.context.size, self.context.offer.code
        canvas.light = (
            draw_code(code, size, self.seconds) if code else picture_of(glyphs.PHONE, size)
        )


def _is_tipped_anew(screen: Screen) -> bool:
    """Whether the pause gesture has been made since this screen opened."""
    return PAUSE_TICKS <= screen.context.posture.tipped_ticks <= screen.ticks
