"""A virtual hand that holds the toy, and what the keys and the mouse make it do."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hardware.clock import Clock
from hardware.sensor.mock import Mpu6050Model
from pimaze.app import INTERLUDES, Awaits
from pimaze.commands import Command, Verb

KEY_TILT = 14.0  # degrees: a pocket still holds its ball
GENTLE_TILT = 5.0
MENU_SECONDS = 0.45  # menus heed only a clear lean, so there a tap lasts this long, at full tilt
FULL_TILT = 25.0  # of a mouse or a stick; the game steers no harder
POURING = 4.5  # times the tilt in a sandbox; a key stays short of the tipping that pauses it
EASE_SECONDS = 0.05
TURN_RATE = 300.0  # degrees per second, at most

TIP = (0.0, 80.0)  # towards the player, well past the angle that pauses
TIP_SECONDS = 1.8
TURN_OVER_SECONDS = 2.4  # the sandbox's pause, which is face down and back
FACE_DOWN = (0.0, 180.0)

SHAKE_SECONDS = 1.0
SHAKE_G = 2.0
SHAKE_HZ = 4.0

TREMOR = 0.4  # degrees: within the game's dead zone, but enough to keep the toy awake
TREMOR_HZ = (3.1, 2.3)
PUT_DOWN_SECONDS = 2.0  # left alone this long, the toy lies on the table

QUIT_KEY = "q"
DIRECTIONS = {
    **dict.fromkeys(("left", "a"), (-1, 0)),
    **dict.fromkeys(("right", "d"), (1, 0)),
    **dict.fromkeys(("up", "w"), (0, -1)),
    **dict.fromkeys(("down", "s"), (0, 1)),
}
CLICK_SLOP = 0.1  # of the panel's half width; a mouse that moves farther is being dragged
_MIDDLE = 0.55  # the same; a click within this is on the item, and one beyond it on an edge
_CLICKABLE = Awaits.CHOICE, Awaits.LIST, Awaits.WAKING, *INTERLUDES


class Hand:
    """Holds the mock chip, and moves it smoothly to where the keys and the mouse ask."""

    def __init__(self, chip: Mpu6050Model, clock: Clock) -> None:
        self._chip = chip
        self.face_down = False
        self.awaits = Awaits.STEERING  # what the app wants of the hand
        self.commands: list[Command] = []  # given, and not yet passed to the app
        self._clock = clock
        self._steering = self._tilt = (0.0, 0.0)
        self._moved_at = clock.now()
        self._tip = TIP
        self._is_spent = False
        self._tips_until = self._touched_at = self._leans_until = -math.inf

    @property
    def has_hold(self) -> bool:
        """Whether the player has moved the toy at all."""
        return any(self._steering) or self._touched_at > -math.inf

    @property
    def in_menu(self) -> bool:
        return self.awaits in (Awaits.CHOICE, Awaits.LIST)

    @property
    def is_tipping(self) -> bool:
        return self._clock.now() < self._tips_until

    def give(self, verb: Verb) -> None:
        self._touched_at = self._clock.now()
        self.commands.append(Command(verb))

    def steer(self, right: float, down: float, max_tilt: float = FULL_TILT) -> None:
        """Tilt this way, from -1 to 1 each, until told otherwise. Full tilt is `max_tilt`°."""
        now = self._clock.now()
        if self.awaits is Awaits.WAKING and (right or down) and not any(self._steering):
            self.give(Verb.WAKE)
        if self.in_menu:
            max_tilt = FULL_TILT
            if (right or down) and not any(self._steering):
                self._leans_until = now + MENU_SECONDS
            elif not (right or down) and now < self._leans_until:
                return
        elif self.awaits is Awaits.POURING:
            max_tilt = min(max_tilt * POURING, 90.0)
        scale = max_tilt / max(1.0, math.hypot(right, down))
        self._steering = (right * scale, down * scale)

    def tip(self) -> None:
        """The whole pause gesture: tip the toy up, hold it, and come back level."""
        is_sandbox = self.awaits is Awaits.POURING
        self._tip, seconds = (FACE_DOWN, TURN_OVER_SECONDS) if is_sandbox else (TIP, TIP_SECONDS)
        self._touched_at = self._clock.now()
        self._tips_until, self.face_down = self._touched_at + seconds, False

    def bring_back(self) -> None:
        self._tips_until = -math.inf

    def flip(self) -> None:
        self._touched_at = self._clock.now()
        self.face_down = not self.face_down

    def shake(self) -> None:
        self._touched_at = self._clock.now()
        self._chip.shake(SHAKE_G, SHAKE_SECONDS, SHAKE_HZ)

    def pull_wire(self) -> None:
        """Unplug the sensor, or plug it back in."""
        self._touched_at = self._clock.now()
        if self._chip.plugged:
            self._chip.unplug()
        else:
            self._chip.plug()

    def move(self) -> None:
        """Bring the chip to where the hand has it by now."""
        now = self._clock.now()
        if any(self._steering):
            self._touched_at = now
        self._turn_towards(self._target(), now - self._moved_at)
        self._moved_at = now
        tremor = TREMOR * max(0.0, 1 - ((now - self._touched_at) / PUT_DOWN_SECONDS) ** 4)
        right, down = (tremor * math.sin(math.tau * hertz * now) for hertz in TREMOR_HZ)
        self._chip.tilt(self._tilt[0] + right, self._tilt[1] + down)

    def _target(self) -> tuple[float, float]:
        if self.face_down:
            return FACE_DOWN
        if self.is_tipping:
            return self._tip
        # A key or a drag is never a hold, so the hand comes level whenever the toy may take one.
        # It stays so until play goes on or the key is let go, lest that key choose in a menu.
        if self.awaits in (Awaits.STEERING, Awaits.POURING) or not any(self._steering):
            self._is_spent = False
        elif self.awaits in (Awaits.LEVEL, Awaits.NOTHING):
            self._is_spent = True
        return (0.0, 0.0) if self._is_spent else self._steering

    def _turn_towards(self, target: tuple[float, float], seconds: float) -> None:
        right, down = self._tilt
        distance = math.dist(self._tilt, target)
        if distance > 0:
            share = min(1 - math.exp(-seconds / EASE_SECONDS), TURN_RATE * seconds / distance)
            self._tilt = (right + (target[0] - right) * share, down + (target[1] - down) * share)


class KeyBinding(NamedTuple):
    label: str
    act: Callable[[Hand], None]
    toggles: bool = True


def _pause_or_resume(hand: Hand) -> None:
    if hand.is_tipping or hand.in_menu:
        hand.bring_back()
        hand.give(Verb.RESUME)
    elif hand.awaits in (Awaits.SCORE, Awaits.SHOW, Awaits.TURN):
        hand.give(Verb.PRESS)
    else:
        hand.tip()


def _gives(label: str, verb: Verb) -> KeyBinding:
    return KeyBinding(label, partial(Hand.give, verb=verb), toggles=False)


KEYS = {
    "space": KeyBinding("pause", _pause_or_resume),
    "enter": _gives("choose", Verb.PRESS),
    "esc": _gives("back", Verb.BACK),
    "r": _gives("restart", Verb.RESTART),
    "n": _gives("next", Verb.NEXT),
    "f": KeyBinding("flip", Hand.flip),
    "x": KeyBinding("shake", Hand.shake),
    "u": KeyBinding("unplug", Hand.pull_wire),
}
KEY_HELP = (
    ("Arrows, WASD, drag", "tilt"),
    ("Shift", "gently"),
    *((name.title(), key.label) for name, key in KEYS.items()),
    (QUIT_KEY.title(), "quit"),
)


class Mouse:
    """Turns a drag into a tilt and, where there is something to choose, a click into a command.

    A point is right and down from the panel's middle, with the longer side's edges at -1 and 1.
    """

    def __init__(self, hand: Hand) -> None:
        self.drag: tuple[float, float] | None = None
        self._hand = hand
        self._pressed_at: tuple[float, float] | None = None

    def press(self, point: tuple[float, float]) -> None:
        self._pressed_at = point
        self.drag = None if self._hand.awaits in _CLICKABLE else point

    def move(self, point: tuple[float, float]) -> None:
        if self._pressed_at and (self.drag or math.dist(point, self._pressed_at) > CLICK_SLOP):
            self.drag = point

    def release(self, aspect: float) -> None:
        """End a drag or a click. `aspect` is the panel's width over its height."""
        if self._pressed_at and not self.drag:
            right, down = self._pressed_at
            self._hand.give(self._verb_at(right * max(1 / aspect, 1), down * max(aspect, 1)))
        self._pressed_at = self.drag = None

    def _verb_at(self, right: float, down: float) -> Verb:
        middle = _MIDDLE / 3 if self._hand.awaits is Awaits.CHOICE else _MIDDLE
        if max(abs(right), abs(down)) < middle:
            return Verb.RIGHT if self._hand.awaits is Awaits.SKIP else Verb.PRESS
        if abs(right) > abs(down):
            return Verb.RIGHT if right > 0 else Verb.LEFT
        return Verb.DOWN if down > 0 else Verb.UP
