"""Model players of the shipped games: one that aims as a child might, and one that flails.

`python -m tests.games.players` prints their mean scores, for docs/developing/difficulty.md.
"""

import math
import random
from collections import deque
from statistics import mean

from pimaze.autopilot.hand import PROFILES
from pimaze.autopilot.hand.model import BLUR, DECISION_SECONDS
from pimaze.games.bricks import BAT_SPEED, Bricks
from pimaze.games.pinball import GRAVITY, SLOPE, Pinball
from pimaze.testing import Simulator

SIZES = (8, 8), (32, 8), (16, 16), (64, 64)
CHILD = PROFILES["child"]
LAG = round(CHILD.delay / DECISION_SECONDS)  # decisions between seeing and acting
MAX_DEGREES = 20
FLICK_DEGREES, FLICK_SECONDS = 22, 0.15
MAX_SECONDS = 300  # of one game
FLICK_RATES = 0.7, 1.5, 3.0, 5.0  # a second. The flailer is given the one that suits it best.


class Hand:
    """A child's wrist, with its lag, tremor and crooked idea of level. Subclasses decide."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seconds, self.flicked_at = 0.0, -math.inf
        self._bias, self._tremor, self._tilt = self.noise(CHILD.tremor), 0j, 0j

    def noise(self, size):
        return complex(self.random.gauss(0, size), self.random.gauss(0, size))

    def decide(self, game):
        """The degrees to the right that it wants now. To flick, it sets `flicked_at`."""
        raise NotImplementedError

    def play(self, toy, seconds):
        until = self.seconds + seconds
        while self.seconds < until and not toy.is_over:
            right = min(max(self.decide(toy.app), -MAX_DEGREES), MAX_DEGREES)
            down = -FLICK_DEGREES * (self.seconds - self.flicked_at < FLICK_SECONDS - 0.01)
            self._tremor = 0.6 * self._tremor + self.noise(0.8 * CHILD.tremor)
            aim = complex(right, down) * (1 + self.noise(CHILD.error / 2))
            aim += self._bias + self._tremor
            for _ in range(2):
                self._tilt += (aim - self._tilt) * -math.expm1(-DECISION_SECONDS / 2 / CHILD.wrist)
                toy.tilt(self._tilt.real, self._tilt.imag)
                toy.run(DECISION_SECONDS / 2, draw=False)
            self.seconds += DECISION_SECONDS


class Flailer(Hand):
    """Never looks. It swings to a new tilt twice a second, and flicks at random moments."""

    def __init__(self, seed, flicks_a_second=3.0):
        super().__init__(seed)
        self._flicks_a_second, self._right = flicks_a_second, 0.0

    def decide(self, game):
        if self.random.random() < 2 * DECISION_SECONDS:
            self._right = self.random.uniform(-MAX_DEGREES, MAX_DEGREES)
        if self.random.random() < self._flicks_a_second * DECISION_SECONDS:
            self.flicked_at = self.seconds
        return self._right


class Aimer(Hand):
    """Sees the panel late and blurred, and misjudges speeds."""

    def __init__(self, seed):
        super().__init__(seed)
        self._sights = deque(maxlen=LAG + 1)
        self._blur = self._misjudged = 0j

    def see(self, game, balls, more):
        """Take in places and velocities, and give those that it took in a delay ago."""
        self._blur = 0.8 * self._blur + self.noise(0.6 * BLUR * game.height / 16)
        self._misjudged = 0.8 * self._misjudged + self.noise(0.6 * CHILD.error)
        seen = [(at + self._blur, velocity * (1 + self._misjudged)) for at, velocity in balls]
        self._sights.append((seen, more))
        return self._sights[0]


class BricksAimer(Aimer):
    """Takes the bat to where the lowest falling ball will land."""

    def __init__(self, seed):
        super().__init__(seed)
        self._unseen = deque([0.0], maxlen=LAG)  # the tilts whose effect it has not yet seen

    def decide(self, game):
        speed = game.speed * game.height
        balls = [(complex(b.x, b.y), complex(b.dx, b.dy) * speed) for b in game.balls]
        balls, bat = self.see(game, balls, game.bat_x)
        at, velocity = max(balls, key=lambda ball: (ball[1].imag > 0, ball[0].imag))
        seconds = (game.bat_y - at.imag) / velocity.imag if velocity.imag > 0 else CHILD.delay
        x = abs(at.real + velocity.real * min(seconds, 2))
        x = min(x, 2 * game.width - x)  # off the sides
        per_degree = BAT_SPEED * game.width * math.radians(1)
        bat += CHILD.foresight * per_degree * sum(self._unseen) * DECISION_SECONDS
        degrees = min(max((x - bat) / CHILD.response / per_degree, -MAX_DEGREES), MAX_DEGREES)
        self._unseen.append(degrees)
        return degrees


class PinballAimer(Aimer):
    """Leans a falling ball away from the drain, and flicks when it should be on a flipper."""

    def decide(self, game):
        places, velocities = game.world.positions.tolist(), game.world.velocities.tolist()
        balls = [(complex(*places[ball]), complex(*velocities[ball])) for ball in game.balls]
        balls, is_waiting = self.see(game, balls, game.is_waiting)
        if not balls:
            return 0.0
        at, velocity = max(balls, key=lambda ball: ball[0].imag)
        ahead = CHILD.foresight * (CHILD.delay + CHILD.wrist)
        at += (velocity + 0.5j * GRAVITY * game.size * ahead) * ahead
        bay = 2 * game.width / len(game.flippers)
        across = at.real % bay - bay / 2  # from the nearest drain
        height = game.height - abs(across) * math.tan(SLOPE) - at.imag  # above the floor
        is_due = abs(across) < 0.25 * game.size and height < 0.15 * game.size and velocity.imag > 0
        if (is_due or is_waiting) and self.seconds - self.flicked_at > 0.8:
            self.flicked_at = self.seconds
        if velocity.imag > 0 and height > 0.15 * game.size and abs(across) < 0.25 * game.size:
            return math.copysign(12, across)
        return 0.0


AIMERS = {Pinball: PinballAimer, Bricks: BricksAimer}


def new_game(game, size, seed=0):
    return Simulator(game, size, saved={"games": seed})


def score_of(game, size, player, seed, *habits):
    toy = new_game(game, size, seed)
    player(seed, *habits).play(toy, MAX_SECONDS)
    return toy.score or 0


def kinds(toy):
    return [event.kind for event in toy.events]


if __name__ == "__main__":
    for game, aimer in AIMERS.items():
        seeds = range(100, 116 if game is Pinball else 108)  # pinball has more luck in it
        for size in SIZES:
            aimed = mean(score_of(game, size, aimer, seed) for seed in seeds)
            rates = FLICK_RATES if game is Pinball else FLICK_RATES[:1]
            flailed, rate = max(
                (mean(score_of(game, size, Flailer, seed, rate) for seed in seeds), rate)
                for rate in rates
            )
            print(
                f"{game.__name__} {size}: aiming {aimed:.0f}, flailing {flailed:.0f} "
                f"at {rate} flicks a second, ratio {aimed / flailed:.1f}"
            )
