"""Measuring how gravity turns, and whether the toy turned with it or was only pushed."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from hardware.protocols import Reading, Vector
from hardware.sensor.calibration import minus
from pimaze.toy.posture import FLAT, GLANCE, blend, unit

SPAN_SECONDS = 0.5  # readings are taken a span at a time, by a median that ignores a short knock
_BIAS_SPANS = 60  # the gyroscope's median over so many is its bias
_GYRO_ERROR = 0.5  # the share of a turn by which the gyroscope may differ, and still agree

_PUSH_BLEND = GLANCE / 30.0
_PUSHED_SLOPES = 0.3, 0.9  # around the 0.5 of pure pushing
_MOST_TILTED_SLOPE = 0.15
_LEAST_CORRELATION = 0.08
_LEAST_LENGTH = 0.1  # g; a falling toy reads 0


class Turns:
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


class Pushes:
    """Tells a car's bends from tilts without a gyroscope, over about half a minute.

    A sideways push of p g looks like a tilt of p radians, but lengthens the reading by p² / 2.
    So the length is regressed on the square of the lean: tilting gives a slope of 0, pushing 0.5.
    """

    def __init__(self) -> None:
        self._count = 0
        self._mean, self._mean_square, self._mean_length = FLAT, 0.0, 0.0
        self._covariance = self._square_variance = self._length_variance = 0.0

    @property
    def explain_the_turns(self) -> bool:
        covariance, variance = self._covariance, self._square_variance
        least, most = _PUSHED_SLOPES
        is_clear = covariance > _LEAST_CORRELATION * math.sqrt(variance * self._length_variance)
        return is_clear and least * variance < covariance < most * variance

    @property
    def are_ruled_out(self) -> bool:
        return self._covariance < _MOST_TILTED_SLOPE * self._square_variance

    def update(self, accel: Vector) -> None:
        """Call at each glance."""
        self._count += 1
        share = max(_PUSH_BLEND, 1 / self._count)
        self._mean = blend(self._mean, accel, share)
        (x, y, z), (a, b, c), length = accel, unit(self._mean), math.hypot(*accel)
        lean_squared = length**2 - (a * x + b * y + c * z) ** 2  # of the part across the mean
        # Bounce would bias the slope: upwards in play if the lean were left in g, and downwards in
        # a car if it were made an angle. Dividing by the length once is halfway between the two.
        square = lean_squared / max(length, _LEAST_LENGTH) - self._mean_square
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
