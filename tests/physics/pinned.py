"""A scene that uses every feature, and the hash of its course on any machine.

`python -m tests.physics.pinned` prints the hashes. They change whenever the solver's arithmetic
does, and then so may a level's par. Only the standard library is needed beside the solver.
"""

import hashlib
import json
import random
import struct

import physics

PINNED = {
    "impulse": "bc0e1bb088d40173e767341528836112edb54a4ad9b8608f71be0692914c042d",
    "shock": "1da16a8f9091906825d3f6495353ba011f812db3c609b05ab0cc40db3af86bf9",
    "impulse, moving walls": "21231e9c9a73636c36ccb5a44acf1ed37f799f97d9f794205f78f14aab5ae9f3",
    "shock, moving walls": "e6af5130db78844abcd53f9577a184b42cf75ac75d3498a1620d7ba89e1c6a55",
}


def digest(world_class, scene):
    solver, _, moving = scene.partition(", ")
    rng = random.Random(7).random  # its stream is the same in every version of Python
    world = world_class(friction=0.3, restitution=0.5, solver=solver, drag=0.05)
    corners = [(-6, -6), (6, -6), (6, 4), (2, 6), (-6, 6)]
    for side in range(5):
        world.add_wall(*corners[side - 1], *corners[side])
    door = world.add_wall(-6, 2, -1, 3, friction=0.9, restitution=0.1)
    world.add_bumper(3, 2, 0.6, 12)
    world.add_bowl(0, 4.5, 1, 80, 4)
    for ball in range(24):
        x, y = -5 + 1.4 * (ball % 8), -3 + 1.4 * (ball // 8)
        radius, mass = 0.3 + 0.35 * rng(), 0.5 + 3 * rng()
        world.add_ball(x, y, radius, 8 * rng() - 4, 8 * rng(), mass, spin=10 * rng() - 5)
    world.add_ball(-5, -5, 0.3, vx=300, vy=90, friction=0.0, restitution=0.2)
    if moving:
        world.set_wall_velocity(world.add_moving_wall(-2, 1, 2, 1, radius=0.3), spin=9)
        world.set_wall_velocity(world.add_moving_wall(0, -6, 0, 6, friction=0.1), -7, 1)
    course = hashlib.sha256()
    for tick in range(120):
        world.gravity = (30 - tick / 2, 90)
        if tick == 50:
            world.remove_wall(door)
            world.remove_ball(3)
            world.set_drag(5, 6)
            world.add_ball(0, -5, 0.8, mass=40)
            world.restore(world.snapshot())
        world.step()
        numbers = [*world.positions.flat, *world.velocities.flat, *world.spins]
        numbers += [*world.wall_ends(6), *world.squeezed] if moving else []
        course.update(struct.pack(f"<{len(numbers)}d", *numbers) + repr(world.hits).encode())
    return course.hexdigest()


if __name__ == "__main__":
    print(json.dumps({scene: digest(physics.World, scene) for scene in PINNED}))
