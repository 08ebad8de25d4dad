"""Choosing by tilt: lean towards a side and hold; come back to the centre between choices."""

from pimaze.commands import Verb
from pimaze.draw.menu import Side
from pimaze.game.feel import pull_at, ticks
from pimaze.toy.posture import FREEZE_DEGREES, LEVEL_DEGREES, Posture

CENTRE_DEGREES = 7
_AIM_PULL = pull_at(10)
_CLEARLY = 1.5  # times as far one way as the other

# A lean that is held gives the same command as a joystick pushed that way.
VERBS = {side: Verb[side.name] for side in Side}


class Pointer:
    def __init__(self, posture: Posture, centre_seconds: float = 0.1) -> None:
        self.side: Side | None = None
        self.held_ticks = 0
        self.astray_ticks = 0  # off the centre, and yet choosing nothing
        self._posture = posture
        self._centre_ticks = ticks(centre_seconds)
        self._centred_for = 0

    @property
    def armed(self) -> bool:
        return self._centred_for >= self._centre_ticks

    def update(self) -> None:
        posture = self._posture
        off_centre = posture.degrees >= (LEVEL_DEGREES if self.armed else CENTRE_DEGREES)
        self.astray_ticks = self.astray_ticks + 1 if off_centre and not self.side else 0
        if not self.armed:
            centred = posture.degrees < CENTRE_DEGREES and not posture.rough
            self._centred_for = self._centred_for + 1 if centred else 0
            return
        side = self._aim()
        self.held_ticks = self.held_ticks + 1 if side and side is self.side else 0
        self.side = side

    def _aim(self) -> Side | None:
        if self._posture.rough or self._posture.degrees > FREEZE_DEGREES:
            return None
        right, down = self._posture.lean
        if abs(right) > max(_AIM_PULL, _CLEARLY * abs(down)):
            return Side.RIGHT if right > 0 else Side.LEFT
        if abs(down) > max(_AIM_PULL, _CLEARLY * abs(right)):
            return Side.DOWN if down > 0 else Side.UP
        return None
