"""Keeps the LEDs from strobing: at most a quarter of them flash more than three times a second.

Flashes are those of WCAG 2.3.1. An LED makes a transition when its luminance, or its redness
R - G - B, turns round and moves by a threshold. More than three flashes are seven transitions.
The thresholds are shares of the brightest white that the whole panel can show under the current
cap. They apply to the values on the wire, so it does not matter how a picture came by those.

No LED ever draws more for the limiter, so the current cap holds and going dark is never delayed.
It cannot refuse a fall, and so it decides at each rise: after three falls within a second, a rise
needs a permit. There are permits for a quarter of the LEDs. Without one, the LED stays dim.

A shaken heap runs all of this in every frame, so setup.py compiles this file, with the C types in
flashes.pxd. Python then loads that build in its place: rebuild it after a change.
"""

import math
from collections.abc import Sequence

import numpy as np

from hardware.protocols import Frame, Light

MAX_FLASHING_SHARE = 0.25  # of the LEDs
WINDOW = 1.05  # s; over one, because the wire may take longer for one frame than for the next

_LUMINANCE_THRESHOLD, _REDNESS_THRESHOLD = 0.1, 20 / 320  # of white
_STRICTNESS = 0.99  # of a threshold, which leaves a margin for rounding
_MIN_SHARE_IN_HUE = 0.5  # of its redness; with less, a held LED is paled
_HELD_RISE = 0.9  # of a threshold; a held LED may rise this far
_WHITE_SECONDS = 2.0  # the dimmest white stays the measure this long
_FAST_PERIOD = 0.3  # s from fall to fall; at this pace an LED will soon need a permit
_CROWD_SHARE = 0.5  # of the permits, while they are short; the rest are kept for a ball
_NEW_HUE = 0.1  # change in a colour's share of an LED's light
_MAX_BALL_LEDS = 16  # white LEDs that can be balls
_NEAR_BALL_SHARE = 1 / 12  # of the panel, round each ball
_NEVER = -math.inf

Values = Sequence[float]  # of a picture's light, in a row


class FlashLimiter:
    """Holds LEDs back that would flash with too many others."""

    def __init__(self, size: tuple[int, int], max_white: float) -> None:
        """Set the thresholds from `max_white`, the configured white, which no app can raise."""
        width, height = size
        self._leds = [_Led(index, width, max_white) for index in range(width * height)]
        self._max_white = max_white
        self._max_permits = int(MAX_FLASHING_SHARE * width * height)
        self._white, self._white_at, self._short_until = math.inf, _NEVER, _NEVER
        self._last_light: Light = np.zeros((height, width, 3), np.float32)

    def frame(self, frame: Frame, light: Light, white: float, now: float) -> Frame:
        """The frame itself, or a copy with some LEDs dimmed.

        The dimmer made it from `light`, and `white` is the panel's white at the brightness now.
        """
        has_new_thresholds = self._follow_white(min(white, self._max_white), now)
        values, changed, asking = frame.tobytes(), [], []
        if len(values) != 3 * len(self._leds):
            raise ValueError(f"a frame of shape {frame.shape} is not this panel's")
        for led in self._leds:
            if led.take(values) or has_new_thresholds:
                changed.append(led)
                if led.permitted_until <= now and (led.is_spent(now) or led.is_fast(now)):
                    asking.append(led)
        if asking and (held := self._refuse(asking, light, now)):
            frame = np.ndarray(frame.shape, np.uint8, _holding(values, held))
        for led in changed:
            led.show(now)
        self._last_light = light
        return frame

    def _follow_white(self, white: float, now: float) -> bool:
        """Judge a picture that is turned down by the white that is left. Has the measure moved?"""
        if white == self._white:
            self._white_at = now
        elif white < self._white or now > self._white_at + _WHITE_SECONDS:
            self._white, self._white_at = white, now
            for led in self._leds:
                led.luminance.threshold = _STRICTNESS * _LUMINANCE_THRESHOLD * white
                led.redness.threshold = _STRICTNESS * _REDNESS_THRESHOLD * white
            return True
        return False

    def _refuse(self, asking: list["_Led"], light: Light, now: float) -> list["_Led"]:
        """Those of these LEDs that may not rise.

        A crowd that flickers is stopped one flash early. That leaves each of its LEDs a rise for
        when it has something new to show, as when a trapdoor's warning ends and it opens.
        """
        spare = self._max_permits
        for led in self._leds:
            spare -= led.permitted_until > now
        kept = self._max_permits * (1 - _CROWD_SHARE) if now < self._short_until else 0
        crowd, last_colours = [], _flat(self._last_light)
        for led in asking:
            at = led.at
            if (
                led.is_spent(now)
                or last_colours[at]
                or last_colours[at + 1]
                or last_colours[at + 2]
            ):
                crowd.append(led)  # one that was black has nothing new to wait for
        if len(crowd) <= max(spare - kept, 0):
            return []
        if len(crowd) > self._max_permits * _CROWD_SHARE:  # it would leave none for a ball
            self._short_until = now + WINDOW

        # The spare permits go to those that are in a new hue or near a ball, nearest first.
        balls, near = self._balls() if spare else [], _NEAR_BALL_SHARE * len(self._leds) / math.pi
        held, favoured, colours = [], [], _flat(light)
        for led in crowd:
            is_new = _differs_in_hue(colours, last_colours, led.at)
            if led.is_spent(now) or not is_new:
                distance = led.squared_distance(balls)
                if is_new or distance <= near:
                    favoured.append((distance, led.at, led))
                else:
                    held.append(led)
        if len(favoured) > spare:
            held += [each[2] for each in sorted(favoured)[spare:]]
        return held

    def _balls(self) -> list["_Led"]:
        """The whitest LEDs, which the eye follows. Where much is white, there is no ball."""
        whitest, balls = 0, []
        for led in self._leds:
            whitest = max(whitest, led.whiteness)
        for led in self._leds:
            if 2 * led.whiteness > whitest:
                balls.append(led)
        return balls if len(balls) <= _MAX_BALL_LEDS else []


class _Led:
    """One LED: the values that it is about to show, and how it has flashed."""

    def __init__(self, index: int, width: int, max_white: float) -> None:
        self.at = 3 * index  # of its red, among a frame's values
        self.row, self.column = divmod(index, width)
        self.red = self.green = self.blue = self.whiteness = 0
        self.luminance = _Signal(_LUMINANCE_THRESHOLD * max_white)
        self.redness = _Signal(_REDNESS_THRESHOLD * max_white)
        self.permitted_until = _NEVER

    def take(self, values: bytes) -> bool:
        """Take its values from a frame's. Have they changed? If not, no signal can turn."""
        red, green, blue = values[self.at], values[self.at + 1], values[self.at + 2]
        if red == self.red and green == self.green and blue == self.blue:
            return False
        self.set(red, green, blue)
        return True

    def set(self, red: int, green: int, blue: int) -> None:
        self.red, self.green, self.blue = red, green, blue
        self.whiteness = min(red, green, blue)
        self.luminance.value = _luminance(red, green, blue)
        self.redness.value = max(red - green - blue, 0)

    def is_spent(self, now: float) -> bool:
        """Whether it is about to rise after three falls, and so needs a permit."""
        return self.spent_until() > now

    def spent_until(self) -> float:
        return max(self.luminance.spent_until(), self.redness.spent_until())

    def is_fast(self, now: float) -> bool:
        return self.luminance.is_fast(now) or self.redness.is_fast(now)

    def squared_distance(self, others: list["_Led"]) -> float:
        """To the nearest of these, in LEDs."""
        nearest = -_NEVER
        for other in others:
            across, down = other.column - self.column, other.row - self.row
            nearest = min(nearest, across * across + down * down)
        return nearest

    def hold(self) -> None:
        """Dim it until no signal makes a rise.

        A red that has far to go is made paler first, at the same current. Only dimmed, it could
        pass for one that is drawn dim, such as a shut trapdoor.
        """
        max_luminance, max_redness = self.luminance.ceiling(), self.redness.ceiling()
        is_paled = max_redness < _MIN_SHARE_IN_HUE * self.redness.value
        paling = (self.redness.value - max_redness) / 4 if is_paled else 0.0
        pale_red, pale_green, pale_blue = (
            self.red - 2 * paling,
            self.green + paling,
            self.blue + paling,
        )
        luminance = _luminance(pale_red, pale_green, pale_blue)
        share = min(
            max_luminance / max(luminance, max_luminance),
            max_redness / max(self.redness.value - 4 * paling, max_redness),
        )
        red, green, blue = int(share * pale_red), int(share * pale_green), int(share * pale_blue)
        # Rounding green and blue down has undone some paling. A step of blue restores it for
        # little luminance, where less red would turn the faintest LEDs black.
        has_room = red + green + blue < self.red + self.green + self.blue
        if is_paled and has_room and _luminance(red, green, blue + 1) <= max_luminance:
            blue += 1
        most_red = int(green + blue + max_redness)
        self.set(min(red, most_red), green, blue)

    def show(self, now: float) -> None:
        """Count its values as shown, and take the permit that they need."""
        self.permitted_until = max(self.permitted_until, self.spent_until())
        self.luminance.follow(now)
        self.redness.follow(now)


class _Signal:
    """An LED's luminance or its redness, in LED values.

    A slow fall passes a small threshold sooner than a large one. Its time is the latest that any
    white would give it, or else it would leave the window too early for a brighter white.
    """

    def __init__(self, max_threshold: float) -> None:
        self.value = self.threshold = 0.0
        self._max_threshold = max_threshold
        self._full_fall = 0.0  # the value at which the last fall passes `max_threshold`
        self._is_high = False  # its last transition was a rise
        self._extreme = 0.0  # the peak or the valley since then
        self._last_fall = self._second_fall = self._third_fall = _NEVER  # newest first

    def rises(self) -> bool:
        return not self._is_high and self.value - self._extreme >= self.threshold

    def spent_until(self) -> float:
        """Until when the rise that it is about to make needs a permit."""
        return self._third_fall + WINDOW if self.rises() else _NEVER

    def is_fast(self, now: float) -> bool:
        """Whether it is about to rise after two quick falls. A rolling ball leaves only one."""
        since = self._second_fall
        return self.rises() and now < since + WINDOW and self._last_fall < since + _FAST_PERIOD

    def ceiling(self) -> float:
        """The most that it can be without making a rise."""
        return 255.0 if self._is_high else self._extreme + _HELD_RISE * self.threshold

    def follow(self, now: float) -> None:
        if self.rises():
            self._is_high, self._extreme = True, self.value
        elif not self._is_high:
            if self.value < self._extreme and self._extreme > self._full_fall:
                self._last_fall = now
            self._extreme = min(self._extreme, self.value)
        elif self._extreme - self.value >= self.threshold:
            self._full_fall = self._extreme - self._max_threshold
            self._is_high, self._extreme = False, self.value
            self._third_fall, self._second_fall = self._second_fall, self._last_fall
            self._last_fall = now
        else:
            self._extreme = max(self._extreme, self.value)


def _luminance(red: float, green: float, blue: float) -> float:
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _holding(drawn: bytes, leds: list[_Led]) -> bytearray:
    """A copy of a frame's values, with these LEDs held."""
    values = bytearray(drawn)
    for led in leds:
        led.hold()
        values[led.at], values[led.at + 1], values[led.at + 2] = led.red, led.green, led.blue
    return values


def _flat(light: Light) -> Values:
    return np.asarray(light, np.float32).ravel().data  # an app's own may have any type and order


def _differs_in_hue(colours: Values, others: Values, at: int) -> bool:
    """Whether two pictures differ in hue at an LED. Black has none, and never differs."""
    red, green, blue = colours[at], colours[at + 1], colours[at + 2]
    other_red, other_green, other_blue = others[at], others[at + 1], others[at + 2]
    total, other_total = red + green + blue, other_red + other_green + other_blue
    change = max(
        abs(red * other_total - other_red * total),
        abs(green * other_total - other_green * total),
        abs(blue * other_total - other_blue * total),
    )
    return change > _NEW_HUE * total * other_total
