"""Taking back the play that a pause gesture has caused, in the maze or in any other game."""

import math
from collections import deque
from copy import copy, deepcopy
from random import Random
from typing import Generic, Protocol, TypeVar

from physics import World
from pimaze.app import App
from pimaze.posture import SAMPLE_TICKS, Posture
from pimaze.units import ticks

MOMENT_TICKS = ticks(0.1)
_LAG_TICKS = ticks(0.5)  # the posture trails the hand by up to this
_KEPT_MOMENTS = 16  # covers the time that it takes to notice a frozen chip

# A tipping is one rise of the tilt, however slow. It was play after all if the tilt falls back
# or swings round, within the range of play; or if it stops rising, and has done no harm.
_FLAT_DEGREES = 0.6  # the steering's dead zone
_SETTLED_DEGREES = 0.1
_FALL_BACK_DEGREES = 6.0  # more than a careful hand wobbles
_AIMED_DEGREES = 3.0  # below this the direction is noise
_SWING = math.radians(60)
_PLAY_DEGREES = 30.0
_RISE_DEGREES, _RISE_TICKS = 0.3, ticks(2)  # any slower is a steady hand


class Ranked(Protocol):
    """A saved moment of play, which can be compared with another."""

    @property
    def worth(self) -> tuple[int, ...]:
        """A rank that is greater for a moment that the player would rather have."""


Moment = TypeVar("Moment", bound=Ranked)


class AppMoment:
    """A copy of a game's attributes, and of the Worlds among them. It can be restored once."""

    TICKS = ticks(0.25)  # between two, since a copy costs as much as many ticks
    worth: tuple[int, ...] = ()  # the shell cannot tell which of two is better

    def __init__(self, app: App) -> None:
        memory, values = app._pimaze_memory, vars(app).values()
        self._app, self._score = app, memory.score
        worlds = [each for each in values if isinstance(each, World)]
        self._snapshots = [(world, world.snapshot()) for world in worlds]
        memo = {id(each): each for each in (app, app._emitted, memory, memory.saved, *worlds)}
        # deepcopy would go through a generator's 625 numbers one by one.
        memo |= {id(each): copy(each) for each in values if type(each) is Random}
        try:
            self._attributes = deepcopy(vars(app), memo)
        except TypeError as error:
            cure = "Keep that out of self, or remove `rewinds = True`"
            raise ValueError(f"the game cannot be copied for a rewind: {error}. {cure}") from None

    def restore(self) -> None:
        self._app.__dict__ = self._attributes
        self._app._pimaze_memory.score = self._score
        for world, snapshot in self._snapshots:
            world.restore(snapshot)


class Rewinder(Generic[Moment]):
    """Remembers the moment before a tipping began, so that a pause can go back to it."""

    def __init__(self) -> None:
        self._now = 0  # ticks watched
        self._recent: deque[tuple[int, Moment | None]] = deque(maxlen=_KEPT_MOMENTS)
        self._before_tipping: Moment | None = None
        self._lowest = self._highest = 0.0
        self._risen_to, self._risen_at = 0.0, 0
        self._direction: float | None = None

    def remember(self, moment: Moment) -> None:
        """Keep a moment. Call it at even steps of play, such as MOMENT_TICKS."""
        self._recent.append((self._now, moment))
        if self._before_tipping is None or moment.worth > self._before_tipping.worth:
            self._before_tipping = moment

    def start_over(self) -> None:
        """Note that the level is lost. What came before can still be gone back to."""
        self._recent.append((self._now, None))

    def ago(self, tick_count: int) -> Moment | None:
        """The moment at least this long ago, or the oldest there is; None if it was lost then."""
        moment = None
        for tick, moment in reversed(self._recent):
            if tick <= self._now - tick_count:
                return moment
        return moment

    def before_tipping(self) -> Moment | None:
        return self._before_tipping

    def forget(self) -> None:
        self._recent.clear()
        self._before_tipping = None

    def watch(self, posture: Posture) -> None:
        """Follow the tilt. Call it after each sample, also while a loss is shown."""
        self._now += SAMPLE_TICKS
        degrees = posture.degrees
        self._highest = max(self._highest, degrees)
        if degrees > _PLAY_DEGREES:
            return
        if self._swung_round(posture) or degrees < self._highest - _FALL_BACK_DEGREES:
            self._lowest = degrees
        if degrees <= max(self._lowest + _SETTLED_DEGREES, _FLAT_DEGREES):
            self._lowest, self._highest = min(self._lowest, degrees), degrees
            self._before_tipping = self.ago(_LAG_TICKS)
            self._direction = None
            self._risen_to, self._risen_at = degrees, self._now
        elif degrees > self._risen_to + _RISE_DEGREES:
            self._risen_to, self._risen_at = degrees, self._now
        elif self._now - self._risen_at >= _RISE_TICKS:
            self._keep_harmless_play()

    def _keep_harmless_play(self) -> None:
        earlier, later = self._before_tipping, self.ago(_LAG_TICKS)
        if earlier and later and later.worth >= earlier.worth:
            self._before_tipping = later

    def _swung_round(self, posture: Posture) -> bool:
        if posture.degrees < _AIMED_DEGREES:
            return False
        direction = math.atan2(*posture.lean)
        if self._direction is None:
            self._direction = direction
        return abs(math.remainder(direction - self._direction, math.tau)) > _SWING
