"""The screen on which an app is in play, and the ways into it and out of it."""

import math

from hardware.protocols import Light
from pimaze.app import Awaits, Canvas, Phase, caption_of
from pimaze.commands import Command, Verb
from pimaze.draw import glyphs, palette
from pimaze.draw.glyphs import stamp_centred
from pimaze.draw.signs import BACKGROUND_LIGHT, FILM_SECONDS, spirit_level, tipping_film
from pimaze.events import Kind
from pimaze.posture import (
    FLAT,
    FREEZE_DEGREES,
    NEAR_LEVEL_DEGREES,
    PAUSE_TICKS,
    SAMPLE_TICKS,
    STEEPEST_HOLD,
    Pointer,
    Posture,
    Tilt,
)
from pimaze.shell.screen import LEVEL_DEGREES, Context, Hold, Screen
from pimaze.units import pull_at, ticks

MAX_FROZEN_TICKS = ticks(1.5)  # then the toy waits to be held level, or steadily
PUT_DOWN_TICKS = ticks(1.5)
REMINDER_SECONDS = 60.0  # of pouring, before the way out is shown again

WAY_OUT = "way-out"  # among a player's lessons, once they have paused such a game
EDGE_DEGREES = 68, 125  # from lying face up; pouring with the simulator's keys stays short of it
REST_DEGREES = 20  # from level; there is no bubble to aim by
# The toy must come to rest there, so that a swing from one edge to the other is not taken for it.
REST_TICKS, REST_G = ticks(0.4), pull_at(8)
RETURN_TICKS = ticks(4)  # off the edge; after that the player has gone on playing
SIGN_TICKS = ticks(2)  # then the pause sign makes way for the balls
_SWING = math.radians(40)
_SHAKE_TICKS = ticks(0.8)  # a brisk tipping is rough too, but for less than this


def to_app(context: Context) -> Screen:
    """The screen that leads back to the app: at once if it has something to show of its own."""
    phase = context.app.current_phase()
    if not (phase.steers or phase.awaits is Awaits.LEVEL):
        return InApp(context)
    return Countdown(context) if caption_of(context.app).seconds else Ready(context)


def resumed(context: Context) -> Screen:
    """Put the app in play now."""
    context.app.on_resume()
    return InApp(context)


def _owes_way_out(context: Context) -> bool:
    """Whether the game is played any way up, by somebody who has never paused such a game."""
    is_new = context.options.is_interactive and WAY_OUT not in context.progress.player.lessons
    return is_new and context.app.current_phase().any_way_up


class InApp(Screen):
    """The app has the panel. While it is steered, a steep tilt freezes it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._frozen_ticks = 0
        self._take_up(context.app.current_phase())

    @property
    def item(self) -> str:
        return caption_of(self.context.app).item

    def tick(self) -> Screen:
        context = self.context
        app, posture, tilt = context.app, context.posture, context.tilt
        if self.steers:
            any_way_up = self._phase.any_way_up
            self.holds_play = posture.degrees > FREEZE_DEGREES and not (posture.rough or any_way_up)
            self._frozen_ticks = self._frozen_ticks + 1 if self.holds_play else 0
            if self._frozen_ticks >= MAX_FROZEN_TICKS and context.options.is_interactive:
                app.on_rewind(None)
                return Countdown(context)
            if self.holds_play:
                return self
            is_due = self.seconds >= REMINDER_SECONDS and posture.degrees < NEAR_LEVEL_DEGREES
            if is_due and self._way_out.is_idle and _owes_way_out(context):
                return WayOut(context)
            if tilt and not any_way_up and posture.neutral is not FLAT:
                x, y, _ = posture.from_neutral(tilt.reading.accel)
                tilt = Tilt(-x, y, tilt.reading, tilt.raw)
        if tilt is None:
            app.tick_without_sensor()
        elif context.is_late:
            app.tick_late(tilt)
        else:
            app.tick(tilt)
        return self.refresh()

    def respond(self, verb: str) -> Screen:
        if self.steers and (
            verb == Verb.BACK or (verb == Verb.PRESS and not self._phase.takes_press)
        ):
            return super().respond(verb)
        self.context.app.obey(Command(verb))
        return self.refresh()

    def refresh(self) -> Screen:
        if (phase := self.context.app.current_phase()) is self._phase:
            return self
        if phase.awaits is Awaits.LEVEL:
            return Ready(self.context)
        self._take_up(phase)
        return self

    def on_posture(self) -> None:
        super().on_posture()
        context, posture = self.context, self.context.posture
        # To a toy that was held at an angle, a flat table is a steep slope.
        on_a_slope = posture.true_degrees < LEVEL_DEGREES and posture.degrees > 2 * LEVEL_DEGREES
        is_put_down = on_a_slope and context.idle.still_ticks >= PUT_DOWN_TICKS
        if is_put_down and self.steers and not self._phase.any_way_up:
            context.app.on_rewind(None)
            context.ask(Verb.PAUSE)
        is_poured = self.steers and self._phase.any_way_up and context.options.is_interactive
        if is_poured and self._way_out.watch(posture):
            context.ask(Verb.PAUSE)

    def draw(self, canvas: Canvas) -> None:
        if self._frozen_ticks:
            canvas.light = spirit_level(self.context.still(), self.context.posture.lean)
        else:
            self.context.app.draw(canvas)
        if self._way_out.shows_sign:
            canvas.light = palette.faded(canvas.light, BACKGROUND_LIGHT)
            stamp_centred(canvas.light, glyphs.PAUSE)

    def _take_up(self, phase: Phase) -> None:
        self._phase, self._frozen_ticks, self._way_out = phase, 0, TipAndReturn()
        self.name, self.awaits, self.steers = phase.name, phase.awaits, phase.steers
        self.can_pause, self.holds_play = phase.can_pause, phase.holds_play
        self.sensor_timeout = 0 if phase.needs_sensor else math.inf


class _AwaitsHold(Screen):
    """A screen that shows the bubble until the toy is held level. For a script, it never waits."""

    can_pause = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._hold = Hold(context.posture)
        self._any_way_up = context.app.current_phase().any_way_up
        self._waits = context.options.is_interactive and not self._any_way_up

    def _is_level(self) -> bool:
        """Whether the toy is held level. Ask each tick, until it is."""
        if self._waits:
            self._hold.update()
            self.awaits = Awaits.LEVEL if self._hold.is_off_level else Awaits.NOTHING
        return self._hold.is_level or not self._waits

    def _bubble(self) -> Light:
        return spirit_level(self.context.still(), self.context.posture.lean, self._hold.steadiness)

    def _start(self) -> Screen:
        self.context.emit(Kind.START)
        return resumed(self.context)


class Ready(_AwaitsHold):
    """A new game, waiting for its player. How they hold the toy then counts as level."""

    name = "ready"
    holds_play = False
    SECONDS, BLINK_SECONDS = 0.5, 0.25

    def tick(self) -> Screen:
        was_seen = self.seconds >= self.SECONDS or self._any_way_up
        if not (self._is_level() and was_seen):
            return self
        if self._waits:
            self._hold.take_as_level()
        return WayOut(self.context) if _owes_way_out(self.context) else self._start()

    def draw(self, canvas: Canvas) -> None:
        if self.awaits is Awaits.LEVEL:
            canvas.light = self._bubble()
        else:
            is_lit = int(self.seconds / self.BLINK_SECONDS) % 2 == 0
            canvas.light = self.context.still(self.seconds, is_lit)


class WayOut(_AwaitsHold):
    """The film of the pause gesture, before a game that is played any way up. A tilt ends it."""

    name = "way-out"
    awaits = Awaits.TIPPING
    holds_play = False
    LEAN_TICKS = ticks(0.4)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pointer = Pointer(context.posture)

    def tick(self) -> Screen:
        self._pointer.update()
        # Whoever copies the film is in the game at once, where the gesture then works.
        is_tipped = self.context.posture.true_degrees > STEEPEST_HOLD
        is_leant = self._pointer.held_ticks >= self.LEAN_TICKS
        return self._start() if is_tipped or is_leant or self.seconds >= FILM_SECONDS else self

    def draw(self, canvas: Canvas) -> None:
        canvas.light = tipping_film(self.context.size, self.seconds)


class Countdown(_AwaitsHold):
    """The 3-2-1 before a game goes on."""

    name = "countdown"
    COUNT_TICKS = ticks(0.7)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._counted_ticks = 0

    def tick(self) -> Screen:
        if self._counted_ticks == 0 and not self._is_level():
            return self
        if self._counted_ticks % self.COUNT_TICKS == 0:
            self.context.emit(Kind.COUNT)
        self._counted_ticks += 1
        return self if self._counted_ticks < 3 * self.COUNT_TICKS else self._start()

    def draw(self, canvas: Canvas) -> None:
        if self._waits and self._counted_ticks == 0:
            canvas.light = self._bubble()
            return
        counted, within = divmod(self._counted_ticks / self.COUNT_TICKS, 1)
        canvas.light = self.context.still(self.seconds)
        if within < 0.6:  # then the digit makes way, so that the player can find the ball
            canvas.light = palette.faded(canvas.light, 0.25)
            stamp_centred(canvas.light, glyphs.text(str(3 - int(counted)), palette.GREEN))


class TipAndReturn:
    """Watches for the pause gesture in a game that is played any way up.

    Standing on edge is play there too, so it takes the whole gesture: up on one edge for a second,
    and straight back to level. Turning the toy round, or shaking it, is pouring.
    """

    def __init__(self) -> None:
        self._edge_ticks = self._rough_ticks = self._rest_ticks = self._off_edge_ticks = 0
        self._rests_at = FLAT
        self._direction: float | None = None
        self._is_pouring = False

    @property
    def shows_sign(self) -> bool:
        """Whether it has just become true that coming back to level will pause."""
        return not self._is_pouring and 0 <= self._edge_ticks - PAUSE_TICKS < SIGN_TICKS

    @property
    def is_idle(self) -> bool:
        """Whether no tipping is under way."""
        return self._direction is None

    def watch(self, posture: Posture) -> bool:
        """Take a sample of the posture. Is the gesture complete?"""
        is_level = min(posture.degrees, posture.true_degrees) < REST_DEGREES
        if is_level and math.dist(posture.gravity, self._rests_at) < REST_G:
            self._rest_ticks += SAMPLE_TICKS
        else:
            self._rest_ticks, self._rests_at = 0, posture.gravity
        is_on_edge = posture.true_degrees >= EDGE_DEGREES[0]
        self._off_edge_ticks = 0 if is_on_edge else self._off_edge_ticks + SAMPLE_TICKS
        is_back = self._rest_ticks >= REST_TICKS
        if is_back or self._off_edge_ticks > RETURN_TICKS:
            is_complete = is_back and self._edge_ticks >= PAUSE_TICKS and not self._is_pouring
            self._edge_ticks = self._rough_ticks = 0
            self._direction, self._is_pouring = None, False
            return is_complete
        if is_on_edge:
            direction = math.atan2(*posture.gravity[:2])
            if self._direction is None:
                self._direction = direction
            has_swung = abs(math.remainder(direction - self._direction, math.tau)) > _SWING
            is_over = posture.true_degrees > EDGE_DEGREES[1]
            self._is_pouring |= has_swung or is_over or self._rough_ticks > _SHAKE_TICKS
            self._edge_ticks += 0 if posture.rough else SAMPLE_TICKS
            self._rough_ticks += SAMPLE_TICKS if posture.rough else 0
        return False
