"""The pause gesture as a little film: the toy from the side, being tipped up."""

import math

from hardware.protocols import Light
from pimaze.draw import glyphs, palette
from pimaze.draw.balls import draw_balls
from pimaze.draw.canvas import blank, stamp_centred

FILM_SECONDS = 3.0
_LIES, _RISES, _STANDS = 0.5, 1.0, 0.5  # s; then the pause sign is shown
_UPRIGHT = math.radians(85)


def tipping_film(size: tuple[int, int], seconds: float) -> Light:
    light, seconds = blank(size), seconds % FILM_SECONDS
    if seconds > _LIES + _RISES + _STANDS:
        stamp_centred(light, glyphs.PAUSE)
        return light
    length = min(size) - 2
    x, y = (size[0] - length) // 2 + 0.5, (size[1] + length) // 2 - 0.5  # the edge that stays down

    def at(angle: float, radius: float) -> tuple[float, float]:
        return x + radius * math.cos(angle), y - radius * math.sin(angle)

    risen = min(max((seconds - _LIES) / _RISES, 0), 1)
    angle = _UPRIGHT * risen * risen * (3 - 2 * risen)
    light[int(y) + 1] = palette.dimmed(palette.ORANGE, 0.15)  # the table
    path = [_UPRIGHT * dot / (length // 2) for dot in range(1, length // 2 + 1)]
    ahead = palette.dimmed(palette.GREEN, 0.35)
    draw_balls(light, [(*at(dot, length - 1), ahead) for dot in path if dot > angle])
    draw_balls(light, [(*at(angle, step), palette.CYAN) for step in range(length)])
    return light
