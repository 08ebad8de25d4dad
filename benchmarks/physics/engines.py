"""Each engine behind one interface. None of them lets a ball sleep."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from benchmarks.physics.scenes import Scene
from physics import World

Points = NDArray[np.floating[Any]]


class Run(Protocol):
    def tick(self, gravity: tuple[float, float]) -> Points:
        """Step, and return the balls' centres as a game would read them."""


Engine = Callable[[Scene], Run]


class Ours:
    def __init__(self, scene: Scene, solver: str = "impulse") -> None:
        self.world = World(scene.dt, scene.friction, scene.restitution, solver)
        for wall in scene.walls:
            self.world.add_wall(*wall)
        for ball in scene.balls:
            self.world.add_ball(*ball)

    def tick(self, gravity: tuple[float, float]) -> Points:
        self.world.gravity = gravity
        self.world.step()
        return self.world.positions


class Pymunk:
    """10 iterations, its default, and a slop of 0.01: the default 0.1 is a fifth of a radius."""

    def __init__(self, scene: Scene, hashed: bool = False) -> None:
        import pymunk
        import pymunk.batch

        self.space = space = pymunk.Space()
        self.dt = scene.dt
        space.collision_slop = 0.01
        if hashed:
            space.use_spatial_hash(2.0, max(1000, 10 * len(scene.balls)))
        shapes = []
        for number, wall in enumerate(scene.walls):
            # Thin sides would leak nearly all of Water's balls, and an empty box is quick.
            start, end = pymunk.Vec2d(*wall[:2]), pymunk.Vec2d(*wall[2:])
            radius = 2.0 * (number < scene.sides)
            inward = (end - start).perpendicular_normal() * radius
            shapes.append(pymunk.Segment(space.static_body, start - inward, end - inward, radius))
        for x, y, radius, vx, vy, mass in scene.balls:
            body = pymunk.Body(mass, pymunk.moment_for_circle(mass, 0.0, radius))
            body.position, body.velocity = (x, y), (vx, vy)
            space.add(body)
            shapes.append(pymunk.Circle(body, radius))
        for shape in shapes:  # a pair's value is the product of its two
            shape.friction, shape.elasticity = scene.friction**0.5, scene.restitution**0.5
        space.add(*shapes)
        self.count, self.buffer = len(scene.balls), pymunk.batch.Buffer()
        fields = pymunk.batch.BodyFields.POSITION
        self.read = partial(pymunk.batch.get_space_bodies, space, fields, self.buffer)

    def tick(self, gravity: tuple[float, float]) -> Points:
        self.space.gravity = gravity
        self.space.step(self.dt)
        self.buffer.clear()
        self.read()
        return np.frombuffer(self.buffer.float_buf(), count=2 * self.count).reshape(-1, 2)


class Box2D2:
    """Version 2.3, at the 8 velocity and 3 position iterations that its manual suggests."""

    def __init__(self, scene: Scene) -> None:
        from Box2D import b2World

        self.world, self.dt = b2World(doSleep=False), scene.dt
        surface = {"friction": scene.friction, "restitution": scene.restitution}
        scenery = self.world.CreateStaticBody()
        for wall in scene.walls:
            scenery.CreateEdgeFixture(vertices=[wall[:2], wall[2:]], **surface)
        self.centres = []  # live: they follow their bodies
        for x, y, radius, vx, vy, mass in scene.balls:
            body = self.world.CreateDynamicBody(position=(x, y), linearVelocity=(vx, vy))
            body.CreateCircleFixture(radius=radius, density=mass / math.pi / radius**2, **surface)
            self.centres.append(body.position)

    def tick(self, gravity: tuple[float, float]) -> Points:
        self.world.gravity = gravity
        self.world.Step(self.dt, 8, 3)
        return np.array([[c.x for c in self.centres], [c.y for c in self.centres]]).T


class Box2D3:
    """Version 3, on one thread, at the 4 substeps that its manual suggests.

    Its contacts are as stiff as it allows, which costs no time. The default is 30 Hz.
    """

    def __init__(self, scene: Scene) -> None:
        import pyb2d3 as b2

        self.world, self.dt, self.balls = b2.World(), scene.dt, b2.Bodies()
        self.world.sleeping_enabled = False
        self.world.set_contact_tuning(1 / scene.dt, 10.0, 3.0)  # Hz, damping ratio and push speed
        surface = b2.surface_material(friction=scene.friction, restitution=scene.restitution)
        scenery = self.world.create_static_body()
        for wall in scene.walls:
            scenery.create_shape(b2.shape_def(material=surface), b2.segment(wall[:2], wall[2:]))
        for x, y, radius, vx, vy, mass in scene.balls:
            body = self.world.create_dynamic_body(position=(x, y), linear_velocity=(vx, vy))
            shape = b2.shape_def(material=surface, density=mass / math.pi / radius**2)
            body.create_shape(shape, b2.circle(radius=radius))
            self.balls.append(body)
        self.centres = np.empty((len(scene.balls), 2), np.float32)

    def tick(self, gravity: tuple[float, float]) -> Points:
        self.world.gravity = gravity
        self.world.step(self.dt, 4)
        self.balls.get_positions(self.centres)
        return self.centres


class Finer:
    """Another engine, at several steps a tick."""

    def __init__(self, engine: Engine, steps: int, scene: Scene) -> None:
        self.run, self.steps = engine(replace(scene, dt=scene.dt / steps)), steps

    def tick(self, gravity: tuple[float, float]) -> Points:
        for _ in range(self.steps):
            centres = self.run.tick(gravity)
        return centres


OURS: dict[str, Engine] = {"impulse": Ours, "shock": partial(Ours, solver="shock")}
PEERS: dict[str, Engine] = {
    "pymunk, tree": Pymunk,
    "pymunk, hash": partial(Pymunk, hashed=True),
    "Box2D 2": Box2D2,
    "Box2D 3": Box2D3,
}
