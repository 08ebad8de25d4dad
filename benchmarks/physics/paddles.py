"""A paddle that goes to and fro in a scene, moved in either of the two ways that `physics` has."""

import math

from benchmarks.physics.engines import Ours, Points
from benchmarks.physics.scenes import DT, Scene

Y, LENGTH, MIDDLE, SWING = 15.9, 4.0, 6.0, 5.0


class ReplacedPaddle(Ours):
    """The paddle is removed and added again at every tick, and has been for `age` ticks."""

    def __init__(self, scene: Scene, age: int = 0) -> None:
        super().__init__(scene)
        self.time, self.paddle = 0.0, self.world.add_wall(MIDDLE, Y, MIDDLE + LENGTH, Y)
        for _ in range(age):
            self.tick((0.0, 0.0))

    def tick(self, gravity: tuple[float, float]) -> Points:
        self.time += DT
        x = MIDDLE + SWING * math.sin(self.time)
        self.world.remove_wall(self.paddle)
        self.paddle = self.world.add_wall(x, Y, x + LENGTH, Y)
        return super().tick(gravity)


class MovingPaddle(Ours):
    """The paddle is a moving wall."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.time, self.paddle = 0.0, self.world.add_moving_wall(MIDDLE, Y, MIDDLE + LENGTH, Y)

    def tick(self, gravity: tuple[float, float]) -> Points:
        self.time += DT
        self.world.set_wall_velocity(self.paddle, SWING * math.cos(self.time))
        return super().tick(gravity)
