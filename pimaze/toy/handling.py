"""Telling a player's hands from a bag or a car, by how the toy has turned in the last 30 seconds.

Steering turns gravity and keeps its length. Walking and driving bounce, which changes its length,
and a car's braking and cornering look like tilts that the gyroscope does not feel.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from hardware.protocols import Reading
from pimaze.toy.posture import GLANCE
from pimaze.toy.turns import SPAN_SECONDS, Pushes, Turns

_SPAN_GLANCES, _KEPT_SPANS = round(SPAN_SECONDS / GLANCE), 60
_EXCUSED_SPANS = 4  # may be rough in a calm stretch, or tipped in a playable one

# Bounce is how far the length of gravity strays from its mean, in g.
_LENGTH_BLEND, _MOST_BOUNCE = GLANCE / 1.0, 0.4
_VERY_CALM = 0.008  # no vehicle is, so this overrules a gyroscope that feels no turn
_CALM = 0.022  # a gentle hand or a noisy chip stays below this, and a moving car seldom does
_STEADY = 0.04  # a hand that holds the toy up to look at it
_CARRIED = 0.12  # a bag on a walk; a player who walks holds it steadier

# The least change of direction that counts as a turn, in radians.
_LEAST_TURN = 0.025  # 1.4 degrees: from one side of the steering's dead zone to the other
_TURN_PER_BOUNCE = 2.5
_TURN_PER_NOISE = 4.0  # with one reading a span; the median of more readings is less noisy

_FELT_TURNS_IF_STEADY, _FELT_TURNS_IF_ROUGH = 2, 6
# Turning at these radians a second is play, felt or not. The first is for turns that are clearly
# tilts, and the second is more than any road's bends give.
_BRISK, _VERY_BRISK = 0.12, 0.3
_BRISK_PER_BOUNCE = 1.5
_LIFTING_SPANS, _LIFTING_TURN = 6, 0.4  # radians, which no car's brakes give in ordinary driving


class _Span(NamedTuple):
    turn: float  # radians since the last span that had one; 0 until that is enough to count
    felt: bool  # the gyroscope agrees with the turn
    bounce: float
    playable: bool


class Handling:
    """The three verdicts are true only for the glance that ends a span."""

    def __init__(self) -> None:
        self.turned = self.played = self.held_up = False
        self._readings: list[Reading] = []
        self._length: float | None = None
        self._bounce_sum = self._usual_bounce = 0.0
        self._has_gyro = False  # a chip without one always gives the same rates
        self._spans: deque[_Span] = deque(maxlen=_KEPT_SPANS)
        self._turns, self._pushes = Turns(), Pushes()

    def update(self, reading: Reading | None, playable: bool, noise: float) -> None:
        """Call at each glance. `playable` is whether it is held so that it could be played."""
        self.turned = self.played = self.held_up = False
        if reading is None:
            return
        length = math.hypot(*reading.accel)
        mean = self._length or length
        stray = min(max(length - mean, -_MOST_BOUNCE), _MOST_BOUNCE)
        self._length = mean + stray * _LENGTH_BLEND
        self._bounce_sum += abs(stray)
        self._readings.append(reading)
        self._has_gyro = self._has_gyro or reading.gyro != self._readings[0].gyro
        self._pushes.update(reading.accel)
        if len(self._readings) == _SPAN_GLANCES:
            self._spans.append(self._end_span(playable, noise))
            spans = list(self._spans)
            self.turned = spans[-1].turn > 0
            self.held_up = _is_held_up(spans[-_LIFTING_SPANS:])
            self.played = self._is_play(spans)

    def _end_span(self, playable: bool, noise: float) -> _Span:
        readings, bounce = self._readings, self._bounce_sum / _SPAN_GLANCES
        self._readings, self._bounce_sum = [], 0.0
        self._usual_bounce += (bounce - self._usual_bounce) / 2
        by_noise = _TURN_PER_NOISE * noise / math.sqrt(len({each.time for each in readings}))
        least = max(_LEAST_TURN, by_noise, _TURN_PER_BOUNCE * self._usual_bounce)
        turn, felt = self._turns.follow(readings, least, swaying=self._usual_bounce > _STEADY)
        return _Span(turn, felt, bounce, playable)

    def _is_play(self, spans: Sequence[_Span]) -> bool:
        turns = [span for span in spans if span.turn]
        if not turns or sum(not span.playable for span in spans) > _EXCUSED_SPANS:
            return False
        bounces = sorted(span.bounce for span in spans)
        usual, roughest = bounces[len(spans) // 2], bounces[max(len(spans) - _EXCUSED_SPANS - 1, 0)]
        if usual > _CARRIED:
            return False
        enough = _FELT_TURNS_IF_STEADY if roughest < _STEADY else _FELT_TURNS_IF_ROUGH
        if sum(span.felt for span in turns) >= max(enough, len(turns) / 2):
            return True

        # The turns were not felt, so they may be a car's. A gyroscope makes that the likelier.
        pushes = self._pushes
        are_tilts = pushes.are_ruled_out if self._has_gyro else not pushes.explain_the_turns
        calm = _CALM if are_tilts and not self._has_gyro else _VERY_CALM
        # A car that pulls away or stops is calm on one side of its turn only.
        middle = spans[_KEPT_SPANS // 3 : -_KEPT_SPANS // 3]
        if roughest < calm and any(span.turn for span in middle):
            return True
        rate = sum(span.turn for span in turns) / (_KEPT_SPANS * SPAN_SECONDS)
        return rate > max(_BRISK if are_tilts else _VERY_BRISK, _BRISK_PER_BOUNCE * usual)


def _is_held_up(spans: Sequence[_Span]) -> bool:
    """Has it just been taken out of a bag, or off a seat, and held as for play?"""
    if not all(span.playable and span.bounce < _STEADY for span in spans[-2:]):
        return False
    return any(span.felt or span.turn > _LIFTING_TURN for span in spans)
