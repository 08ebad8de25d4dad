"""The battery's charge: a gauge in a corner, and a sign that fills the panel."""

import math

from hardware.protocols import Light
from pimaze.draw.canvas import picture_of
from pimaze.draw.glyphs import Glyph
from pimaze.draw.palette import BALL, CYAN, GOLD, GREEN, RED, dimmed

_NEARLY_EMPTY = Glyph(("######.", "##...##", "##...##", "######."), RED)
_FULL_CELL, _EMPTY_CELL = 0.5, 0.06  # shares of full light


def gauge(light: Light, percent: int, on_charger: bool = False) -> None:
    """A bar in a left corner, clear of the menu's icons. Its length and colour tell the same."""
    scale = min(light.shape[:2]) // 16
    bar = light[: 2 * scale, : 5 * scale] if scale else light[-1:, :3]
    colour = CYAN if on_charger else GREEN if percent > 40 else GOLD if percent > 15 else RED
    bar[:] = dimmed(BALL, _EMPTY_CELL)
    bar[:, : max(math.ceil(bar.shape[1] * percent / 100), 1)] = dimmed(colour, _FULL_CELL)


def low_sign(size: tuple[int, int]) -> Light:
    return picture_of(_NEARLY_EMPTY, size)
