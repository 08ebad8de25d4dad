"""What is past a limit is refused by name, and leaves the world as it was."""

import math

import pytest
from pytest import approx

from physics import World
from tests.physics.support import run, state

PLACE, SPEED, RADIUS = (0, -1.1e6, 1.1e6), (0, -10_001, 10_001), (1, 0, -1, 9e-4, 10_001)
SURFACE = {"friction": (0.5, -0.1, 101), "restitution": (0.5, -0.1, 1.1)}
MOTION = {"x": PLACE, "y": PLACE, "vx": SPEED, "vy": SPEED}
ENDS = {"x1": PLACE, "y1": PLACE, "x2": PLACE, "y2": PLACE}
# For each argument, a good value and then bad ones.
ARGUMENTS = {
    "World": {"dt": (0.01, 0, -1, 0.11), "drag": (0, -1, 2e6), **SURFACE},
    "add_ball": {**MOTION, "radius": RADIUS, "mass": (1, 0, -1, 2e9), "spin": SPEED, **SURFACE},
    "add_wall": {**ENDS, **SURFACE},
    "add_moving_wall": {**ENDS, "radius": (0, -1, 10_001), **SURFACE},
    "add_bumper": {"x": PLACE, "y": PLACE, "radius": RADIUS, "kick": (1, -1, 10_001)},
    "add_bowl": {"x": PLACE, "y": PLACE, "radius": RADIUS, "pull": (1, -1), "damping": (1, -1)},
    "move_ball": {"ball": (0,), **MOTION},
}


def small_world():
    world = World()
    world.add_ball(0, -1, 0.5, vy=5)
    world.add_wall(-5, 0, 5, 0)
    return world


def assert_untouched(world):
    fresh = small_world()
    assert run(world, 30) == run(fresh, 30)
    assert state(world) == state(fresh)


@pytest.mark.parametrize(
    ("call", "name"),
    [(call, name) for call in ARGUMENTS for name in ARGUMENTS[call] if name != "ball"],
)
def test_a_bad_number_is_refused(call, name):
    world, good = small_world(), {key: values[0] for key, values in ARGUMENTS[call].items()}
    function = World if call == "World" else getattr(world, call)
    for bad in *ARGUMENTS[call][name][1:], math.nan, math.inf, -math.inf:
        with pytest.raises(ValueError, match=f"^{name} must be between"):
            function(**good | {name: bad})
    with pytest.raises(TypeError):
        function(**good | {name: "1"})
    assert_untouched(world)


@pytest.mark.parametrize("bad", [(1, math.nan), (math.inf, 0), (0, 2e5), (1,), (1, 2, 3)])
def test_bad_gravity_is_refused(bad):
    world = small_world()
    with pytest.raises(ValueError, match=r"gravity|unpack"):
        world.gravity = bad
    assert_untouched(world)


@pytest.mark.parametrize("number", [-1, 1, 2**31, 2**32, 10**30])
def test_a_ball_or_wall_that_is_not_there_is_refused(number):
    world = small_world()
    calls = [("remove_ball",), ("move_ball", 0, 0), ("set_drag", 1)]
    for method, *rest in *calls, ("remove_wall",), ("wall_ends",), ("set_wall_velocity",):
        with pytest.raises(ValueError, match=f"there is no (ball|wall) {number}"):
            getattr(world, method)(number, *rest)
    assert_untouched(world)


def test_a_removed_ball_cannot_be_moved():
    world = small_world()
    world.remove_ball(0)
    with pytest.raises(ValueError, match="has been removed"):
        world.move_ball(0, 1, 1)


@pytest.mark.parametrize(
    ("half_length", "name", "bad"),
    [(1, "vx", 1001), (1, "vy", math.nan), (1, "spin", -61), (100, "spin", 11)],
)
def test_a_wall_that_would_be_too_fast_is_refused(half_length, name, bad):
    world = World()
    wall = world.add_moving_wall(-half_length, 0, half_length, 0)
    with pytest.raises(ValueError, match=f"^{name} must be between"):
        world.set_wall_velocity(wall, **{"vx": 1, "vy": 1, "spin": 1, name: bad})
    world.step()
    assert world.wall_ends(wall) == (-half_length, 0, half_length, 0)


def test_only_a_moving_wall_in_play_takes_a_velocity():
    world = small_world()
    with pytest.raises(ValueError, match=r"wall 0 is fixed.*add_moving_wall"):
        world.set_wall_velocity(0, 1)
    with pytest.raises(ValueError, match="pivot must be between"):
        world.add_moving_wall(0, 0, 1, 1, pivot=(0, math.inf))
    world.remove_wall(world.add_moving_wall(0, 0, 1, 1))
    with pytest.raises(ValueError, match="wall 1 has been removed"):
        world.set_wall_velocity(1, 1)
    assert_untouched(world)


def test_removing_a_moving_wall_makes_room_for_another():
    world = World()
    for _ in range(1000):
        world.add_moving_wall(0, 0, 1, 1)
    with pytest.raises(ValueError, match="at most 1000 moving walls"):
        world.add_moving_wall(0, 0, 1, 1)
    world.remove_wall(7)
    assert world.add_moving_wall(0, 0, 1, 1) == 1000


def test_a_wall_stops_at_the_edge_of_the_world():
    world = World(dt=0.1)
    wall = world.add_moving_wall(999_750, 0, 999_750, 1)
    world.set_wall_velocity(wall, 1000)
    run(world, 10)
    assert world.wall_ends(wall) == (999_950, 0, 999_950, 1)


def test_an_unknown_solver_is_refused():
    with pytest.raises(ValueError, match="one of impulse, shock, not 'Shock'"):
        World(solver="Shock")


def test_a_world_that_was_never_initialised_raises_rather_than_crashes():
    class Forgetful(World):
        def __init__(self):
            pass

    world = Forgetful()
    for use in (
        world.step,
        world.snapshot,
        lambda: world.add_ball(0, 0, 1),
        lambda: world.add_wall(0, 0, 1, 1),
        lambda: world.add_bumper(0, 0, 1, 1),
        lambda: world.remove_ball(0),
        lambda: world.remove_wall(0),
        lambda: world.positions,
        lambda: world.spins,
        lambda: world.squeezed,
        lambda: world.wall_ends(0),
        lambda: world.add_moving_wall(0, 0, 1, 1),
        lambda: world.hits,
    ):
        with pytest.raises(AttributeError):
            use()


def test_the_most_balls_run_and_one_more_is_refused():
    world = World()
    for ball in range(100_000):
        world.add_ball(*divmod(ball, 300), 0.5, vx=12)
    with pytest.raises(ValueError, match="at most 100000 balls"):
        world.add_ball(-5, -5, 0.5)
    world.step()
    assert world.positions[-1] == approx([333.1, 99])


def test_too_many_contacts_are_refused_rather_than_dropped():
    world = World()
    for _ in range(2100):
        world.add_ball(0, 0, 0.5)
    before = state(world)
    with pytest.raises(ValueError, match="more than 2000000 contacts"):
        world.step()
    assert state(world) == before
    for ball in range(2, 2100):
        world.remove_ball(ball)
    run(world, 120)
    assert math.dist(*world.positions[:2]) > 0.99


def test_a_ball_with_hundreds_of_neighbours_feels_them_all(solver):
    world = World(restitution=0, solver=solver)
    world.add_ball(0, 0, 50, mass=1e9)
    for ball in range(300):
        x, y = math.cos(ball * math.tau / 300), math.sin(ball * math.tau / 300)
        world.add_ball(50.52 * x, 50.52 * y, 0.5, -5 * x, -5 * y)
    assert sorted(hit.other for hit in run(world, 1)) == list(range(1, 301))


def test_speed_is_capped_and_a_ball_stops_at_the_edge_of_the_world(solver):
    world = World(dt=0.1, solver=solver)
    world.add_ball(990_000, 0, 0.5)
    world.gravity = (1e5, 0)
    run(world, 3)
    assert world.velocities[0, 0] == 10_000
    run(world, 30)
    assert 998_000 <= world.positions[0, 0] <= 1e6
