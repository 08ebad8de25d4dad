"""Choosing which events are heard and felt, so that a heap of balls patters and does not drone."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from hardware.clock import Clock
from pimaze.events import Event
from pimaze.feedback.cues import Cue, Rank, cue_of

# Seconds from one knock to the next. A soft one waits longer, which makes a patter uneven.
HARD_KNOCK_GAP, SOFT_KNOCK_GAP = 0.05, 0.14


class Output(Protocol):
    def play(self, cue: Cue) -> None:
        """Start the cue's notes, or its rumble, in place of the last. It must not block.

        The volume is in `cue.loudness` already, which is 0 when the toy is to be silent.
        """


class Conductor:
    """A listener. `volume` gives the player's choice, from 0 to 1; it does not weaken a rumble."""

    def __init__(
        self, outputs: Sequence[Output], clock: Clock, volume: Callable[[], float]
    ) -> None:
        self._outputs, self._clock, self._volume = outputs, clock, volume
        self._rank, self._began_at, self._ends_at = Rank.KNOCK, -math.inf, -math.inf

    def hear(self, events: Sequence[Event]) -> None:
        if not events:
            return
        cues = filter(None, map(cue_of, events))
        cue = max(cues, key=lambda cue: (cue.rank, cue.loudness), default=None)
        now = self._clock.now()
        if cue is None or (now < self._ends_at and cue.rank < self._rank):
            return
        gap = SOFT_KNOCK_GAP + (HARD_KNOCK_GAP - SOFT_KNOCK_GAP) * cue.loudness
        if cue.rank is Rank.KNOCK and now < self._began_at + gap:
            return
        self._rank, self._began_at, self._ends_at = cue.rank, now, now + cue.seconds
        cue = cue._replace(loudness=cue.loudness * self._volume())
        for output in self._outputs:
            output.play(cue)
