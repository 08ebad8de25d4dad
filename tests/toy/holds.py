"""python -m tests.toy.holds: how many 16x16 levels the hand model wins at each way of holding.

The model holds the whole toy, through the mock chip and the driver, from a level's first screen.
"""

import cmath
import math
import random

from hardware.sensor.mock import gravity
from pimaze.autopilot.hand import PROFILES
from pimaze.autopilot.hand.model import HandModel
from pimaze.levels.level import Mode
from pimaze.levels.library import shipped_levels
from tests.toy.support import with_own

NEUTRALS = 0, 20, 35  # degrees towards the face
PATIENCE = 180  # s for one level, with as many attempts as fit
LEVELS = [level for level in shipped_levels((16, 16)) if level.mode is not Mode.SANDBOX]


def wins(level, profile, neutral, difficulty="normal"):
    player, dice, hand = with_own(level, fps=120), random.Random(1), None
    player.give("difficulty", difficulty)
    accel = gravity(0, neutral)
    player.chip.play(lambda _: (accel, (0, 0, 0)))
    while player.clock.now() < PATIENCE and player.toy.state != "won":
        if player.toy.in_play:
            hand = hand or HandModel(player.game, profile, dice)
            x, y, z = hand.reading()
            turned = complex(z, y) * cmath.rect(1, math.radians(neutral))  # about the panel's X
            accel = x, turned.imag, turned.real
        else:
            hand = None
            accel = gravity(dice.gauss(0, profile.tremor), dice.gauss(neutral, profile.tremor))
        player.loop.step()
    return player.toy.state == "won"


if __name__ == "__main__":
    for name, difficulty in ("adult", "normal"), ("child", "easy"):
        for neutral in NEUTRALS:
            won = sum(wins(level, PROFILES[name], neutral, difficulty) for level in LEVELS)
            print(f"{name} on {difficulty}, held at {neutral}°: {won} of {len(LEVELS)}", flush=True)
