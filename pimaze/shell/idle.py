"""Whether anybody is playing, and so when the toy dims, sleeps and powers off.

Two times are counted. Lying still is quick to judge, but any knock starts it again. Going unplayed
takes longer to judge, and only a player starts it again: no fault and no waking does.
"""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hardware.protocols import Reading, Vector
from hardware.sensor.calibration import minus
from pimaze.posture import (
    FLAT,
    PAUSE_DEGREES,
    SAMPLE_SECONDS,
    SAMPLE_TICKS,
    STEEPEST_HOLD,
    Posture,
    blend,
    unit,
)
from pimaze.units import ticks

DIM_TICKS, SLEEP_TICKS = ticks(30), ticks(120)  # of lying still
UNPLAYED_DIM_TICKS, UNPLAYED_SLEEP_TICKS = ticks(150), ticks(240)
FACE_DOWN_OFF_TICKS, ASLEEP_OFF_TICKS = ticks(20), ticks(15 * 60)
UNPLAYED_OFF_TICKS = SLEEP_TICKS + ASLEEP_OFF_TICKS
WOKEN_TICKS = ticks(60)  # for whoever has woken it to start playing
LOST_SENSOR_TICKS = ticks(3)  # a chip that is back by then does not light a sleeping panel
# The rest after which any movement wakes it. It grows with each waking that no play follows.
_REST_TICKS = ticks(10), ticks(10), ticks(60), ticks(300)
_STEEPEST_PLAY = STEEPEST_HOLD + 25  # degrees from flat

# What counts as moved. A table gives up to 0.014 g of noise an axis, and a hand a few degrees
# a second of tremor. The gyroscope is compared with its own mean, as its bias can be 20.
_MOVED_G, _MOVED_DPS = 0.06, 1.5
_NOISE_MARGIN = 1.6  # on a noisy chip, a move must be this many times the noise
_MAX_NOISE_G = 0.15  # more than this is shaking
_NOISE_BLEND = 0.04  # for each new reading
_MOTION_BLEND = SAMPLE_SECONDS / 0.25
_BIAS_BLEND = SAMPLE_SECONDS / 0.3
_REST_BLEND = SAMPLE_SECONDS / 4.0
_MAX_MOTION = 9.0  # so that a knock is soon over

SPAN_SECONDS = 0.5  # readings are taken a span at a time, by a median that ignores a short knock
_SPAN_SAMPLES, _KEPT_SPANS = round(SPAN_SECONDS / SAMPLE_SECONDS), 60
_EXCUSED_SPANS = 4  # may be rough in a calm stretch, or tipped in a playable one

# Bounce is how far the length of gravity strays from its mean, in g.
_LENGTH_BLEND, _MAX_BOUNCE = SAMPLE_SECONDS / 1.0, 0.4
# Bounce below this rules out a vehicle, so tilts count as play even if the gyroscope feels none.
_VERY_CALM = 0.008
_CALM = 0.022  # a gentle hand or a noisy chip stays below this, and a moving car seldom does
_STEADY = 0.04  # a hand that holds the toy up to look at it
_CARRIED = 0.12  # a bag on a walk; a player who walks holds it steadier

# The least change of direction that counts as a turn, in radians.
_MIN_TURN = 0.025  # 1.4 degrees: from one side of the steering's dead zone to the other
_TURN_PER_BOUNCE = 2.5
_TURN_PER_NOISE = 4.0  # with one reading a span; the median of more readings is less noisy

_FELT_TURNS_IF_STEADY, _FELT_TURNS_IF_ROUGH = 2, 6
# Turning at these radians a second is play, felt or not. The first is for turns that are clearly
# tilts, and the second is more than any road's bends give.
_BRISK, _VERY_BRISK = 0.12, 0.3
_BRISK_PER_BOUNCE = 1.5
_LIFTING_SPANS, _LIFTING_TURN = 6, 0.4  # radians, which no car's brakes give in ordinary driving


class IdleTimer:
    """Counts how long the toy has lain still and gone unplayed."""

    def __init__(self, posture: Posture) -> None:
        self.still_ticks = self.unplayed_ticks = 0
        self.moving = False
        self.is_untouched = True  # neither moved nor given a command since it was switched on
        self.has_lost_sensor = False  # since it was last played
        self._posture = posture
        self._stillness, self._activity = StillnessDetector(), ActivityClassifier()
        self._awake_ticks = self._missing_ticks = self._vain_wakings = 0

    @property
    def dims(self) -> bool:
        unplayed = self.unplayed_ticks >= UNPLAYED_DIM_TICKS and self._awake_ticks >= DIM_TICKS
        return unplayed or self.still_ticks >= DIM_TICKS

    @property
    def sleepy(self) -> bool:
        unplayed = self.unplayed_ticks >= UNPLAYED_SLEEP_TICKS and self._awake_ticks >= WOKEN_TICKS
        return unplayed or self.still_ticks >= SLEEP_TICKS

    @property
    def has_rested(self) -> bool:
        return self.still_ticks >= _REST_TICKS[min(self._vain_wakings, len(_REST_TICKS) - 1)]

    @property
    def in_hand(self) -> bool:
        """Whether it is lifted or steered. This can be told even where it never lies still."""
        return self._activity.lifted or self._activity.played

    @property
    def left_face_down(self) -> bool:
        return min(self._posture.face_down_ticks, self.still_ticks) >= FACE_DOWN_OFF_TICKS

    def notice_player(self) -> None:
        """Note that a button, a key or the web page has given a command."""
        self.still_ticks = 0
        self._notice_play()

    def notice_waking(self) -> None:
        self.still_ticks = self._awake_ticks = 0
        self._vain_wakings += 1  # until play follows

    def update(self, reading: Reading | None, any_way_up: bool = False) -> None:
        """Take a sample after the posture has: None while the sensor has a fault.

        `any_way_up` is for a level that is played upright too, like an hourglass.
        """
        posture, stillness, activity = self._posture, self._stillness, self._activity
        self._missing_ticks = 0 if reading else self._missing_ticks + SAMPLE_TICKS
        self.has_lost_sensor |= self._missing_ticks >= LOST_SENSOR_TICKS
        if reading:
            stillness.update(reading, posture.gravity)
        face_up = posture.degrees < PAUSE_DEGREES and posture.true_degrees < _STEEPEST_PLAY
        activity.update(reading, face_up or any_way_up, stillness.noise)

        self.moving = reading is not None and (stillness.moving or activity.turned)
        self.still_ticks = 0 if self.moving else self.still_ticks + SAMPLE_TICKS
        self.is_untouched &= not self.moving
        self._awake_ticks += SAMPLE_TICKS
        self.unplayed_ticks += SAMPLE_TICKS
        if activity.played:
            self._notice_play()

    def _notice_play(self) -> None:
        self.unplayed_ticks = self._vain_wakings = 0
        self.has_lost_sensor = self.is_untouched = False


class StillnessDetector:
    """Tells a toy that is moved from one that lies still, whatever its chip's noise."""

    def __init__(self) -> None:
        self.noise = _MOVED_G / _NOISE_MARGIN  # g: the usual change from one reading to the next
        self._last: Reading | None = None
        self._rested_at, self._spin = FLAT, (0.0, 0.0, 0.0)
        self._departures = deque([0.0] * 3, maxlen=3)  # from rest, in units of what counts as moved
        self._motion = 0.0  # their mean square

    @property
    def moving(self) -> bool:
        return self._motion > 1

    def update(self, reading: Reading, gravity: Vector) -> None:
        """Take a sample, with the posture's smoothed gravity."""
        _, accel, gyro = reading
        if self._last is None:
            self._last, self._rested_at, self._spin = reading, accel, gyro
        if reading is not self._last:  # asleep, each reading serves for several samples
            self._take_in(reading, math.dist(accel, self._last.accel))
        departure = sorted(self._departures)[1]  # the median, which one reading cannot sway
        self._motion += (min(departure**2, _MAX_MOTION) - self._motion) * _MOTION_BLEND
        if self.moving:
            self._rested_at = gravity

    def _take_in(self, reading: Reading, change: float) -> None:
        self._last, (_, accel, gyro) = reading, reading
        jolt = math.dist(accel, self._rested_at) / max(_MOVED_G, _NOISE_MARGIN * self.noise)
        turn = math.dist(gyro, self._spin) / _MOVED_DPS
        self._departures.append(max(jolt, turn))
        # An outlier pulls each of these means only as far as an ordinary reading would.
        change = min(change, max(2 * self.noise, _MOVED_G), _MAX_NOISE_G)
        self.noise += (change - self.noise) * _NOISE_BLEND
        self._rested_at = blend(self._rested_at, accel, _REST_BLEND / max(jolt, 1.0))
        spin_share = _BIAS_BLEND if self.moving else _BIAS_BLEND / max(turn, 1.0)
        self._spin = blend(self._spin, gyro, spin_share)


class _Span(NamedTuple):
    turn: float  # radians since the last span that had one; 0 until that is enough to count
    felt: bool  # the gyroscope agrees with the turn
    bounce: float
    playable: bool


class ActivityClassifier:
    """Tells a player's hands from a bag or a car, by how the toy has turned in the last 30 seconds.

    Steering turns gravity and keeps its length. Walking and driving bounce, which changes its
    length, and a car's braking and cornering look like tilts that the gyroscope does not feel.
    `turned`, `played` and `lifted` are true only for the sample that ends a span.
    """

    def __init__(self) -> None:
        self.turned = self.played = self.lifted = False
        self._readings: list[Reading] = []
        self._length: float | None = None
        self._bounce_sum = self._usual_bounce = 0.0
        self._has_gyro = False  # a chip without one always gives the same rates
        self._spans: deque[_Span] = deque(maxlen=_KEPT_SPANS)
        self._gyro, self._vehicle = GyroAgreement(), VehicleDetector()

    def update(self, reading: Reading | None, playable: bool, noise: float) -> None:
        """Take a sample. `playable` is whether it is held so that it could be played."""
        self.turned = self.played = self.lifted = False
        if reading is None:
            return
        length = math.hypot(*reading.accel)
        mean = self._length or length
        stray = min(max(length - mean, -_MAX_BOUNCE), _MAX_BOUNCE)
        self._length = mean + stray * _LENGTH_BLEND
        self._bounce_sum += abs(stray)
        self._readings.append(reading)
        self._has_gyro = self._has_gyro or reading.gyro != self._readings[0].gyro
        self._vehicle.update(reading.accel)
        if len(self._readings) == _SPAN_SAMPLES:
            self._spans.append(self._end_span(playable, noise))
            spans = list(self._spans)
            self.turned = spans[-1].turn > 0
            self.lifted = _is_lifted(spans[-_LIFTING_SPANS:])
            self.played = self._is_play(spans)

    def _end_span(self, playable: bool, noise: float) -> _Span:
        readings, bounce = self._readings, self._bounce_sum / _SPAN_SAMPLES
        self._readings, self._bounce_sum = [], 0.0
        self._usual_bounce += (bounce - self._usual_bounce) / 2
        by_noise = _TURN_PER_NOISE * noise / math.sqrt(len({each.time for each in readings}))
        least = max(_MIN_TURN, by_noise, _TURN_PER_BOUNCE * self._usual_bounce)
        turn, felt = self._gyro.follow(readings, least, swaying=self._usual_bounce > _STEADY)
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
        pushes = self._vehicle
        are_tilts = pushes.is_ruled_out if self._has_gyro else not pushes.is_detected
        calm = _CALM if are_tilts and not self._has_gyro else _VERY_CALM
        # A car that pulls away or stops is calm on one side of its turn only.
        middle = spans[_KEPT_SPANS // 3 : -_KEPT_SPANS // 3]
        if roughest < calm and any(span.turn for span in middle):
            return True
        rate = sum(span.turn for span in turns) / (_KEPT_SPANS * SPAN_SECONDS)
        return rate > max(_BRISK if are_tilts else _VERY_BRISK, _BRISK_PER_BOUNCE * usual)


def _is_lifted(spans: Sequence[_Span]) -> bool:
    """Whether it has just been taken out of a bag, or off a seat, and held as for play."""
    if not all(span.playable and span.bounce < _STEADY for span in spans[-2:]):
        return False
    return any(span.felt or span.turn > _LIFTING_TURN for span in spans)


_BIAS_SPANS = 60  # the gyroscope's median over so many is its bias
_GYRO_ERROR = 0.5  # the share of a turn by which the gyroscope may differ, and still agree

_PUSH_BLEND = SAMPLE_SECONDS / 30.0
_PUSHED_SLOPES = 0.3, 0.9  # around the 0.5 of pure pushing
_MAX_TILTED_SLOPE = 0.15
_MIN_CORRELATION = 0.08
_MIN_LENGTH = 0.1  # g; a falling toy reads 0


class GyroAgreement:
    """Follows the direction of gravity, and the change in it that the gyroscope predicts."""

    def __init__(self) -> None:
        self._rates: deque[Vector] = deque(maxlen=_BIAS_SPANS)  # degrees a second, for each span
        self._up = self._up_at_last_turn = FLAT
        self._predicted: Vector = (0.0, 0.0, 0.0)  # all the changes added up
        self._predicted_at_last_turn = self._predicted

    def follow(self, span: Sequence[Reading], least: float, swaying: bool) -> tuple[float, bool]:
        """The radians since the last turn, once they are `least`, and whether the gyro agrees."""
        up = unit(_median(reading.accel for reading in span))
        x, y, z = (sum(axis) / len(span) for axis in zip(*(r.gyro for r in span), strict=True))
        if not self._rates:
            self._up = self._up_at_last_turn = up
        self._rates.append((x, y, z))
        last_up, last_predicted = self._up, self._predicted
        predicted = self._predict(blend(last_up, up, 0.5))
        self._up, self._predicted = up, predicted
        if swaying:  # two spans together are about one stride, in which the sway cancels out
            up, predicted = blend(last_up, up, 0.5), blend(last_predicted, predicted, 0.5)
        change = minus(up, self._up_at_last_turn)
        if (turn := math.hypot(*change)) < least:
            return 0.0, False
        error = math.dist(change, minus(predicted, self._predicted_at_last_turn))
        self._up_at_last_turn, self._predicted_at_last_turn = up, predicted
        return turn, error < _GYRO_ERROR * turn

    def _predict(self, up: Vector) -> Vector:
        """Seen from the toy, `up` moves by its cross product with the toy's rotation."""
        rates = self._rates
        rate = blend(rates[-2], rates[-1], 0.5) if len(rates) > 1 else rates[-1]
        a, b, c = (math.radians(each) * SPAN_SECONDS for each in minus(rate, _median(rates)))
        (x, y, z), (sum_x, sum_y, sum_z) = up, self._predicted
        return sum_x + y * c - z * b, sum_y + z * a - x * c, sum_z + x * b - y * a


class VehicleDetector:
    """Tells a car's bends from tilts without a gyroscope, over about half a minute.

    A sideways push of p g looks like a tilt of p radians, but lengthens the reading by p² / 2.
    So the length is regressed on the square of the lean: tilting gives a slope of 0, pushing 0.5.
    """

    def __init__(self) -> None:
        self._count = 0
        self._mean, self._mean_square, self._mean_length = FLAT, 0.0, 0.0
        self._covariance = self._square_variance = self._length_variance = 0.0

    @property
    def is_detected(self) -> bool:
        covariance, variance = self._covariance, self._square_variance
        least, most = _PUSHED_SLOPES
        is_clear = covariance > _MIN_CORRELATION * math.sqrt(variance * self._length_variance)
        return is_clear and least * variance < covariance < most * variance

    @property
    def is_ruled_out(self) -> bool:
        return self._covariance < _MAX_TILTED_SLOPE * self._square_variance

    def update(self, accel: Vector) -> None:
        """Take a sample."""
        self._count += 1
        share = max(_PUSH_BLEND, 1 / self._count)
        self._mean = blend(self._mean, accel, share)
        (x, y, z), (a, b, c), length = accel, unit(self._mean), math.hypot(*accel)
        lean_squared = length**2 - (a * x + b * y + c * z) ** 2  # of the part across the mean
        # Bounce would bias the slope: upwards in play if the lean were left in g, and downwards in
        # a car if it were made an angle. Dividing by the length once is halfway between the two.
        square = lean_squared / max(length, _MIN_LENGTH) - self._mean_square
        length -= self._mean_length
        self._mean_square += square * share
        self._mean_length += length * share
        keep = 1 - share
        self._covariance = keep * (self._covariance + share * square * length)
        self._square_variance = keep * (self._square_variance + share * square**2)
        self._length_variance = keep * (self._length_variance + share * length**2)


def _median(vectors: Iterable[Vector]) -> Vector:
    x, y, z = (sorted(axis)[len(axis) // 2] for axis in zip(*vectors, strict=True))
    return x, y, z
