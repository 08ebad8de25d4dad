"""Play, and what leads from one attempt to the next."""

import math

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Verb
from pimaze.draw import effects, glyphs, menu, palette
from pimaze.draw.canvas import picture_of, stamp_centred
from pimaze.draw.menu import Side
from pimaze.game.feel import ticks
from pimaze.game.game import Outcome
from pimaze.game.shapes import Point, centre
from pimaze.toy.catalogue import PackName
from pimaze.toy.journey import Result
from pimaze.toy.pointer import Pointer
from pimaze.toy.posture import FREEZE_DEGREES
from pimaze.toy.run import Run
from pimaze.toy.screens.screen import Context, Screen

FAILURES_BEFORE_SKIP = 5


class Playing(Screen):
    name = "playing"
    can_pause = steers = True
    holds_play = False  # true while it is frozen

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.awaits = Awaits.POURING if context.journey.run.is_sandbox else Awaits.STEERING

    def tick(self) -> Screen:
        context = self.context
        run, posture = context.journey.run, context.posture
        self.holds_play = posture.degrees > FREEZE_DEGREES and not (posture.rough or run.is_sandbox)
        if self.holds_play or context.late or context.tilt is None:
            return self
        ax, ay, _ = context.tilt.reading.accel
        run.step(ax, ay)
        if run.game.outcome is Outcome.PLAYING:
            return self
        if run.game.outcome is Outcome.LOST:
            return Lost(context)
        return Won(context, context.journey.note_win())

    def draw(self, between: float) -> Light:
        return self.context.journey.run.draw(self.seconds, 1.0 if self.holds_play else between)


class _Interlude(Screen):
    holds_play = False
    can_pause = True


class Title(_Interlude):
    """The level's number."""

    name = "title"
    SECONDS = 0.9

    def tick(self) -> Screen:
        is_guest = self.context.journey.pack.name is PackName.GUEST
        return Ready(self.context) if is_guest or self.seconds >= self.SECONDS else self

    def draw(self, between: float) -> Light:
        number = glyphs.text(str(self.context.journey.index + 1), palette.CYAN)
        return picture_of(number, self.context.size, self.seconds)


class Ready(_Interlude):
    """The level with its balls blinking, so that the eye finds them before the clock starts."""

    name = "ready"
    SECONDS = 1.0
    BLINK_SECONDS = 0.2

    def tick(self) -> Screen:
        over = self.seconds >= self.SECONDS or self.context.journey.run.is_sandbox
        return Playing(self.context) if over else self

    def draw(self, between: float) -> Light:
        lit = int(self.seconds / self.BLINK_SECONDS) % 2 == 0
        return self.context.journey.run.draw(self.seconds, with_balls=lit)


class Countdown(_Interlude):
    name = "countdown"
    holds_play = True
    COUNT_SECONDS = 0.7

    def tick(self) -> Screen:
        return Playing(self.context) if self.seconds >= 3 * self.COUNT_SECONDS else self

    def draw(self, between: float) -> Light:
        counted, within = divmod(self.seconds / self.COUNT_SECONDS, 1)
        light = self.context.journey.run.draw(self.seconds)
        if within < 0.6:  # then the digit makes way, so that the player can find the ball
            light *= 0.25
            stamp_centred(light, glyphs.text(str(3 - int(counted)), palette.GREEN))
        return light


class Lost(_Interlude):
    name = "lost"
    SECONDS = 1.0

    def tick(self) -> Screen:
        if self.seconds < self.SECONDS:
            return self
        run = self.context.journey.run
        run.restart()
        stuck = run.failures % FAILURES_BEFORE_SKIP == 0
        can_skip = self.context.journey.pack.name is not PackName.GUEST
        return SkipOffer(self.context) if stuck and can_skip else Ready(self.context)

    def draw(self, between: float) -> Light:
        run = self.context.journey.run
        light = run.draw(self.seconds)
        return effects.loss_swirl(light, _where_it_ended(run), self.seconds / self.SECONDS)


class SkipOffer(_Interlude):
    """Tilt right to skip the level. It takes a calm, level toy first, so play cannot do it."""

    name = "skip-offer"
    awaits = Awaits.SKIP
    SECONDS = 3.5
    HOLD_TICKS = ticks(1.2)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pointer = Pointer(context.posture, centre_seconds=0.8)

    def tick(self) -> Screen:
        self._pointer.update()
        if self._pointer.side is not Side.RIGHT:
            return Ready(self.context) if self.seconds >= self.SECONDS else self
        if self._pointer.held_ticks >= self.HOLD_TICKS:
            self.context.ask(Verb.NEXT)
        return self

    def draw(self, between: float) -> Light:
        light = picture_of(glyphs.NEXT, self.context.size)
        menu.bar(light, Side.RIGHT, 0.25, palette.CYAN)
        if self._pointer.side is Side.RIGHT:
            menu.bar(light, Side.RIGHT, self._pointer.held_ticks / self.HOLD_TICKS)
        return light


class Won(Screen):
    """A ripple, the stars one by one, the time, and the best time, which is gold."""

    name = "won"
    holds_play = False
    sensor_patience = math.inf
    RIPPLE_SECONDS, STAR_SECONDS, PAGE_SECONDS = 1.0, 0.3, 1.2

    def __init__(self, context: Context, result: Result) -> None:
        super().__init__(context)
        self._stars = result.stars
        self._times = [self._time(result.best_seconds, palette.GOLD)]
        if result.seconds > result.best_seconds:
            self._times.insert(0, self._time(result.seconds, palette.CYAN))

    def tick(self) -> Screen:
        if self.seconds < self.RIPPLE_SECONDS + (1 + len(self._times)) * self.PAGE_SECONDS:
            return self
        self.context.journey.go_on()
        return Title(self.context)

    def draw(self, between: float) -> Light:
        run, size = self.context.journey.run, self.context.size
        if self.seconds < self.RIPPLE_SECONDS:
            progress = self.seconds / self.RIPPLE_SECONDS
            return effects.win_ripple(run.draw(self.seconds), _where_it_ended(run), progress)
        page, seconds = divmod(self.seconds - self.RIPPLE_SECONDS, self.PAGE_SECONDS)
        if page == 0:
            return effects.stars(size, min(1 + int(seconds / self.STAR_SECONDS), self._stars))
        return picture_of(self._times[min(int(page), len(self._times)) - 1], size, seconds)

    def _time(self, seconds: float, colour: palette.Colour) -> glyphs.Glyph:
        """With tenths where the panel is wide enough."""
        exact = glyphs.text(f"{seconds:.1f}", colour)
        fits = exact.width <= self.context.size[0]
        return exact if fits else glyphs.text(f"{seconds:.0f}", colour)


def _where_it_ended(run: Run) -> Point:
    level, fall = run.game.level, run.game.last_fall
    return run.scene.on_panel(centre(fall) if fall else (level.width / 2, level.height / 2))
