"""Fits a level's picture under the current cap, so that the dimmer has nothing to take from it.

The dimmer scales all light alike, and dim walls go first. Here the contrast is lowered instead: a
colour whose strongest LED value is v gets v to the power of the contrast. Bright things give most,
nothing reaches black, and what was brighter stays brighter.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hardware.protocols import Light
from pimaze.draw.palette import FULL
from pimaze.levels.level import WallColour
from pimaze.maze.picture import looks
from pimaze.maze.picture.looks import Paint

# An ink is what an LED shows: a Paint, at one of these weights. At the full one, they are equal.
WEIGHTS = 8
STIPPLE_WEIGHT = 2 / WEIGHTS  # the least of a wall's that is never left out
Inks = NDArray[np.integer]

_CONTRAST_STEPS = 20
_MOMENTS_AT_ONCE = 16  # a whole cycle's sums would take 3 MB, which the allocator then keeps
_BACKDROP_SHARE = 0.88  # of the cap, with the balls; the rest is for sparks and trails
_COARSE = 4.5  # LED values; below this, rounding decides a colour's hue
_ROOM_FOR_GREEN = 3  # in a blue wall of this value, where it triples the light that the eye sees
_OUTLINE_WEIGHT = 0.6  # an LED with this much of a shape is never left out
# These are few, and the player looks for them, so they give less light than the rest.
_LANDMARKS = (
    *(Paint.GOAL, Paint.POCKET, Paint.DIMPLE, Paint.FILLED, Paint.SPILLING, Paint.KEY),
    *(Paint.PORTAL_1, Paint.PORTAL_2, Paint.PORTAL_3, Paint.PORTAL_4),
)
_SOLID = [Paint.WALL, Paint.MOVER]
# The least LED value that keeps a hue, where that is not the usual 2. A trap's is what keeps it
# brighter than a shut trapdoor.
_DIMMEST = dict.fromkeys([*_SOLID, Paint.TRAPDOOR, Paint.STICKY_1, Paint.STICKY_2], 1)
_DIMMEST |= dict.fromkeys([Paint.GIVING_WAY, Paint.DOOR, Paint.BUMPER, Paint.GOAL], 3)
_DIMMEST[Paint.TRAP] = 4


def inks_of(paints: NDArray[np.uint8] | int, weights: NDArray[np.floating]) -> NDArray[np.intp]:
    """The inks for these paints at weights from 0, which is the floor's, to 1."""
    steps = (weights * WEIGHTS + 0.5).astype(np.intp)
    return np.asarray((paints + (WEIGHTS - steps) * len(Paint)) * (steps > 0))


class Exposure:
    """The colours of a level's inks. Its contrast only ever falls, so the picture never pumps."""

    def __init__(
        self, walls: WallColour, scale: int, max_light: float, balls: float, movers: float
    ) -> None:
        """`balls` is the light of all the balls, and `movers` the LEDs that moving walls light."""
        self._walls, self._weights = walls, WEIGHTS if scale > 1 else 1
        self._allowed, self._balls, self._movers = _BACKDROP_SHARE * max_light, balls, movers
        self._steps = _CONTRAST_STEPS
        self.ball_share = 1.0  # of their light that balls and effects get
        self._view: Inks | None = None
        self._step = -1  # of the cycle, for which `_light` was made

    def light(self, view: Inks, seconds: float) -> Light:
        """A new picture of these inks at this moment. It sets `colours`, which has each ink's."""
        step = looks.step_at(seconds)
        if view is not self._view:
            self._view, self._step = view, -1
            self._fit(view)
        if step != self._step:
            self._step, self.colours = step, _cycle(self._walls, self._steps, self._weights)[step]
            self._light: Light = self.colours.take(view, axis=0)
        return self._light.copy()

    def _fit(self, view: Inks) -> None:
        """Lower the contrast until this view fits at the top of every pulse."""
        while self._steps:
            costs = _costs(self._walls, self._steps, self._weights)
            others = self._balls * self.ball_share + self._movers * costs[Paint.MOVER]
            if costs.take(view).sum() + others <= self._allowed:
                return
            self._steps -= 1
            self.ball_share = FULL ** ((self._steps / _CONTRAST_STEPS) ** (1 / 3) - 1)


@lru_cache(maxsize=4)
def _cycle(walls: WallColour, steps: int, weights: int) -> list[NDArray[np.float32]]:
    return list(_exposed(looks.cycle(walls), steps, weights))


@lru_cache(maxsize=64)
def _costs(walls: WallColour, steps: int, weights: int) -> NDArray[np.float32]:
    """The light of each ink at its brightest."""
    brightest = looks.cycle(walls).max(axis=0, keepdims=True)
    return np.asarray(_exposed(brightest, steps, weights)[0].sum(axis=1))


def _exposed(film: NDArray[np.float32], steps: int, weights: int) -> NDArray[np.float32]:
    """Turn the colours of paints, by moment, into those of inks."""
    if steps == _CONTRAST_STEPS and weights == 1:
        return film
    contrasts = np.full(len(Paint), steps / _CONTRAST_STEPS)
    contrasts[list(_LANDMARKS)] **= 0.5
    contrasts[Paint.TRAPDOOR] **= 2  # a shut one must stay far dimmer than an open one

    strongest = np.maximum(film.max(axis=2), 1e-9)  # by moment and paint
    tops = strongest.max(axis=0)
    # Where a tile has a shape to be known by, it need not fade so far.
    pulses = (strongest / tops) ** (0.5 if weights > 1 else np.maximum(contrasts, 0.5))
    values, hues = np.maximum(FULL * tops, 1) ** contrasts * pulses, film / strongest[..., None]
    parts = (slice(at, at + _MOMENTS_AT_ONCE) for at in range(0, len(film), _MOMENTS_AT_ONCE))
    return np.concatenate([_inked(hues[part], values[part], weights) for part in parts])


def _inked(hues: NDArray[np.floating], values: NDArray[np.floating], weights: int) -> Light:
    """The colours of inks, from each paint's hue and its strongest LED value."""
    dimmest = np.array([_DIMMEST.get(paint, 2) for paint in Paint])
    shares = 1 - np.arange(weights)[:, None] / WEIGHTS
    values = values[:, None] * shares  # by moment, weight and paint
    is_kept = (shares >= _OUTLINE_WEIGHT) | (values >= dimmest / 2)
    is_kept[..., Paint.WALL] |= shares[:, 0] >= STIPPLE_WEIGHT
    values = np.maximum(values, dimmest) * is_kept
    is_coarse = values < _COARSE
    values[is_coarse] = np.floor(values[is_coarse] + 0.5)
    colours = hues[:, None] * values[..., None]
    # Walls round towards blue. Then none ever has the red of a trap or the cyan of the goal.
    biases = np.full(colours.shape, 0.499)
    biases[:, :, _SOLID] = 0.001, 0.001, 0.999
    biases[:, :, _SOLID, 1] += 0.65 * (values[:, :, _SOLID] >= _ROOM_FOR_GREEN)
    colours[is_coarse] = np.floor(colours + biases)[is_coarse]
    return np.asarray(colours.reshape(len(hues), -1, 3) / FULL, np.float32)
