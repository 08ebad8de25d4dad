"""The spirit level that shows how far from level the toy is held."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hardware.protocols import Light
from pimaze.draw import palette
from pimaze.draw.balls import draw_balls
from pimaze.draw.canvas import stamp_centred
from pimaze.draw.glyphs import Glyph

BEHIND = 0.22  # of its light, for a game that is not live
_RIM_G = math.sin(math.radians(45))  # the lean that takes the bubble to the panel's rim
_RING = palette.dimmed(palette.CYAN, 0.22)
_FILLED_RING = palette.dimmed(palette.GREEN, 0.6)
_HOME_G = 0.09


def spirit_level(
    light: Light, lean: tuple[float, float], steadiness: float = 0.0, sign: Glyph | None = None
) -> Light:
    """Dims the picture, and draws a ring with a bubble that floats towards the high side.

    The ring fills, as a clock does, while the toy is held steadily. A `sign` takes its place.
    """
    height, width, _ = light.shape
    light *= BEHIND
    if sign:
        stamp_centred(light, sign)
    else:
        inside, ring, turns = _dial((width, height))
        light[inside] = 0
        light[ring] = np.where((turns < steadiness)[:, None], _FILLED_RING, _RING)

    size = math.hypot(*lean)
    # Small leans are magnified, so that the last few degrees show on a small panel too.
    away = min(size / _RIM_G, 1) ** 0.75 / size if size else 0.0
    half = max(min(width, height) // 16, 1)  # of the bubble's side
    x = width / 2 - lean[0] * away * (width / 2 - half)
    y = height / 2 - lean[1] * away * (height / 2 - half)
    colour = palette.GREEN if size < _HOME_G else palette.GOLD
    offsets = [step + 0.5 for step in range(-half, half)]
    draw_balls(light, [(x + dx, y + dy, colour) for dx in offsets for dy in offsets])
    return light


@lru_cache(2)
def _dial(
    size: tuple[int, int],
) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.float64]]:
    """The LEDs in and on the ring; and for those on it, the share of a turn from its top."""
    across, down = np.meshgrid(*(np.arange(side) + 0.5 - side / 2 for side in size))
    radius, distance = max(min(size) * 0.19, 1.9), np.hypot(across, down)
    ring = np.abs(distance - radius) < 0.5
    return distance < radius, ring, np.arctan2(across[ring], -down[ring]) / math.tau % 1
