"""Scenes that any engine can run: balls and walls under a gravity that turns."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from unittest import mock

from pimaze.games.water import Water

DT = 1 / 120
GRAVITY = 60.0
FRICTION = 0.3

Wall = tuple[float, float, float, float]


class Ball(NamedTuple):
    x: float
    y: float
    radius: float
    vx: float = 0.0
    vy: float = 0.0
    mass: float = 1.0


@dataclass(frozen=True)
class Scene:
    walls: list[Wall]
    balls: list[Ball]
    restitution: float
    turn_rate: float = 0.0  # of gravity, rad/s
    ticks: int = 0  # measured, after the warm-up
    warm_up: int = 120
    start_angle: float = 0.0  # of gravity, in radians from +y
    dt: float = DT
    gravity: float = GRAVITY
    friction: float = FRICTION
    sides: int = 0  # so many walls, the first ones, go clockwise round it and may be made thick

    def pulls(self) -> list[tuple[float, float]]:
        """Gravity at each tick, warm-up included."""
        ticks = range(self.warm_up + self.ticks)
        angles = (self.start_angle + self.turn_rate * self.dt * tick for tick in ticks)
        return [(-self.gravity * math.sin(a), self.gravity * math.cos(a)) for a in angles]


def box(width: float, height: float, left: float = 0.0) -> list[Wall]:
    corners = [(left, 0.0), (left + width, 0.0), (left + width, height), (left, height)]
    return [(*corners[i - 1], *corners[i]) for i in range(4)]


def maze_walls(size: int, rng: random.Random) -> list[Wall]:
    """A sidewinder maze with corridors 2 units wide, and a wall for each closed side of a cell."""
    walls = box(size, size)
    for y in range(2, size, 2):
        run: list[int] = []
        for x in range(0, size, 2):
            run.append(x)
            if x + 2 == size or rng.random() < 0.5:
                run.remove(rng.choice(run))  # the way up
                walls += [(left, y, left + 2, y) for left in run]
                walls += [(x + 2, y, x + 2, y + 2)] * (x + 2 < size)
                run = []
    return walls


def maze(size: int = 16) -> Scene:
    """8 balls in the top left 16x16 of a maze."""
    rng = random.Random(1)
    cells = rng.sample([(x, y) for x in range(1, 16, 2) for y in range(1, 16, 2)], 8)
    balls = [Ball(x, y, 0.45, rng.uniform(-5, 5), rng.uniform(-5, 5)) for x, y in cells]
    return Scene(maze_walls(size, rng), balls, 0.4, turn_rate=1.0, ticks=1200)


def rows_of_balls(count: int, size: int, left: float = 0.0) -> list[Ball]:
    """Balls in loose rows, from the bottom of a square box."""
    rng, pitch = random.Random(2), 1.1
    across = int((size - 1) / pitch)
    balls = []
    for ball in range(count):
        row, column = divmod(ball, across)
        x = left + 0.85 + pitch * column + rng.uniform(-0.04, 0.04)
        balls.append(Ball(x, size - 0.6 - pitch * row, 0.5, rng.uniform(-1, 1), rng.uniform(-1, 1)))
    return balls


def pile() -> Scene:
    """300 balls tumbling in a 32x32 box."""
    return Scene(box(32, 32), rows_of_balls(300, 32), 0.1, turn_rate=0.5, ticks=720)


def sand(boxes: int = 1, ticks: int = 360) -> Scene:
    """2,000 balls tumbling in a 64x64 box, or in each of several, so that piles are as deep."""
    lefts = [66.0 * index for index in range(boxes)]
    walls = [wall for left in lefts for wall in box(64, 64, left)]
    balls = [ball for left in lefts for ball in rows_of_balls(2000, 64, left)]
    return Scene(walls, balls, 0.1, turn_rate=0.5, ticks=ticks)


def hopper() -> Scene:
    """300 balls with radii from 0.25 to 0.75, pouring through a funnel onto a slanted roof."""
    rng = random.Random(3)
    slopes: list[Wall] = [(0, 25, 13, 32), (32, 25, 19, 32), (9, 41, 16, 37), (16, 37, 23, 41)]
    balls = []
    for ball in range(300):
        row, column = divmod(ball, 20)
        radius = rng.uniform(0.25, 0.75)
        balls.append(Ball(1.2 + 1.55 * column, 24 - 1.55 * row, radius, mass=4 * radius * radius))
    return Scene(box(32, 46) + slopes, balls, 0.2, turn_rate=0.5, ticks=720)


def water(side: int = 16) -> Scene:
    """The world that the game Water makes for a square panel, swung round once in 3 seconds."""
    game = Water()
    game.width = game.height = side
    with mock.patch("pimaze.games.water.World") as made:
        game.start()
    walls = [call.args for call in made.return_value.add_wall.call_args_list]
    balls = [Ball(*call.args) for call in made.return_value.add_ball.call_args_list]
    swing = {"gravity": 24 * game.pace, "turn_rate": math.tau / 3}
    return Scene(walls, balls, ticks=720, sides=4, **swing, **made.call_args.kwargs)


SCENES: dict[str, Callable[[], Scene]] = {
    "maze": maze,
    "pile": pile,
    "sand": sand,
    "hopper": hopper,
    "water": water,
    "water-32x32": partial(water, 32),
}
