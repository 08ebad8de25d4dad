"""Balls between LEDs: each shares its light among the nearest four.

The light is linear, so a ball is equally bright wherever it is.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import floor

import numpy as np
from numpy.typing import NDArray

from hardware.protocols import Light
from pimaze.draw.palette import Colour
from pimaze.units import BALL_RADIUS

# A ball that touches a wall is this far off its LED's centre, and still lights that LED alone.
_SLACK = 0.5 - BALL_RADIUS
_STRETCH = 1 / (1 - 2 * _SLACK)
# numpy takes as long to convert a float as to add it to a heap's places.
_AS_ARRAYS = tuple(map(np.array, (0.0, 1.0, 1.5, _SLACK, _STRETCH)))


def draw_balls(light: Light, balls: Iterable[tuple[float, float, Colour]]) -> None:
    """Draw a few balls at x and y on the panel. For these, plain Python is quicker than numpy."""
    height, width, _ = light.shape
    values = light.data.cast("B").cast("f")
    for x, y, (red, green, blue) in balls:
        columns = _shares(x, width)
        for row, row_share in _shares(y, height):
            for column, column_share in columns:
                at, share = 3 * (row * width + column), row_share * column_share
                # This is the hottest code of a frame, and `min` costs three times as much.
                # Python compares a float with 1.0 far quicker than with 1.
                value = values[at] + red * share
                values[at] = value if value < 1.0 else 1.0
                value = values[at + 1] + green * share
                values[at + 1] = value if value < 1.0 else 1.0
                value = values[at + 2] + blue * share
                values[at + 2] = value if value < 1.0 else 1.0


def _shares(place: float, count: int) -> list[tuple[int, float]]:
    """The one or two of `count` LEDs in a line that share the light of a ball at this place."""
    first = floor(place := place - 0.5)
    share = (place - first - _SLACK) * _STRETCH  # of the next LED
    if share <= 0.0:
        return [(first, 1.0)] if 0 <= first < count else []
    if share >= 1.0:
        return [(first + 1, 1.0)] if -1 <= first < count - 1 else []
    shares = [(first, 1.0 - share)] if 0 <= first < count else []
    if -1 <= first < count - 1:
        shares.append((first + 1, share))
    return shares


def draw_heap(light: Light, points: NDArray[np.float64], colours: NDArray[np.floating]) -> None:
    """Draw hundreds of balls at once, with the same look as `draw_balls` gives."""
    height, width, _ = light.shape
    farthest, strides, offsets = _heap_layout(width, height)
    zero, one, shift, slack, stretch = _AS_ARRAYS
    places = np.minimum(np.fmax(points.T.copy() + shift, zero), farthest)  # NaN is out of view
    first = np.floor(places)
    shares = np.empty((2, *places.shape))  # by LED (first or next), axis and ball
    nexts = np.minimum(np.maximum((places - first - slack) * stretch, zero), one, out=shares[1])
    np.subtract(one, nexts, out=shares[0])
    weights = shares[:, None, None, 1] * shares[:, None, 0] * colours.T  # as `offsets` are ordered
    indexes = offsets + strides.dot(first.astype(np.intp))
    canvas = np.bincount(indexes.ravel(), weights.ravel(), 3 * (width + 4) * (height + 4))
    light += canvas.reshape(height + 4, width + 4, 3)[2:-2, 2:-2].astype(np.float32)
    np.minimum(light, 1, out=light)


@lru_cache(2)
def _heap_layout(
    width: int, height: int
) -> tuple[NDArray[np.float64], NDArray[np.intp], NDArray[np.intp]]:
    """The layout of a heap's canvas. Balls that are out of view land in its margin of two.

    Returns the farthest x and y on it; how far its index moves for one LED across and one down;
    and the offsets from a ball's first LED to its twelve values, by row, column and colour.
    """
    across, down = 3, 3 * (width + 4)
    offsets = np.add.outer([0, across, down, down + across], [0, 1, 2]).reshape(-1, 1)
    return np.array([[width + 2.0], [height + 2.0]]), np.array([across, down]), offsets
