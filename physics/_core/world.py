"""The world's public interface: what puts things into it, and what reads them back."""

from collections.abc import Iterable
from operator import index
from typing import SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from physics._core import cython
from physics._core.balls import NO_WALL, POSITION_FIELD, VELOCITY_FIELD
from physics._core.fixtures import BOWL, BUMPER, MOVING_WALL, WALL
from physics._core.impulse import ImpulseSolver
from physics._core.limits import (
    MAX_ACCELERATION,
    MAX_BALLS,
    MAX_COORDINATE,
    MAX_DRAG,
    MAX_DT,
    MAX_FRICTION,
    MAX_MASS,
    MAX_RADIUS,
    MAX_SPEED,
    MIN_DT,
    MIN_MASS,
    MIN_RADIUS,
    check_ends,
    check_magnitude,
    check_number,
    check_range,
)
from physics._core.shock import ShockSolver
from physics._core.simulation import Simulation
from physics._core.surface import UNSET, check_coefficient
from physics._hit import Hit

SOLVERS = ("impulse", "shock")


@cython.nonecheck(True)  # A subclass may forget to call __init__.
@cython.cclass
class World(Simulation):
    """Balls among walls, bumpers and bowls, stepped `dt` seconds at a time.

    `friction` and `restitution` are those of a touching pair, unless one of the two has its own.
    `drag` slows every ball, per second. A value that is out of range raises `ValueError`.
    """

    _drag: float

    def __init__(
        self,
        dt: float = 1.0 / 120.0,
        friction: float = 0.3,
        restitution: float = 0.4,
        solver: str = "impulse",
        drag: float = 0.0,
    ) -> None:
        dt = check_range("dt", dt, MIN_DT, MAX_DT)
        self._drag = check_range("drag", drag, 0.0, MAX_DRAG)
        friction = check_range("friction", friction, 0.0, MAX_FRICTION)
        restitution = check_range("restitution", restitution, 0.0, 1.0)
        if solver not in SOLVERS:
            raise ValueError(f"solver must be one of {', '.join(SOLVERS)}, not {solver!r}")
        chosen = ImpulseSolver(dt) if solver == "impulse" else ShockSolver()
        Simulation.__init__(self, dt, friction, restitution, chosen)
        self._settings = (dt, friction, restitution, solver, self._drag)

    @property
    def gravity(self) -> tuple[float, float]:
        """The acceleration of every ball, in units/s². It may be set at any time."""
        return self._gravity_x, self._gravity_y

    @gravity.setter
    def gravity(self, value: Iterable[float]) -> None:
        x, y = value
        self._gravity_x, self._gravity_y = (
            check_magnitude("gravity", x, MAX_ACCELERATION),
            check_magnitude("gravity", y, MAX_ACCELERATION),
        )

    @property
    def positions(self) -> NDArray[np.float64]:
        """The balls' centres: a read-only (n, 2) view that holds until the next step or change."""
        if self._positions is None:
            self._positions = self._balls.view(POSITION_FIELD)
        return self._positions

    @property
    def velocities(self) -> NDArray[np.float64]:
        """The balls' velocities, in units/s, as a view like `positions`."""
        if self._velocities is None:
            self._velocities = self._balls.view(VELOCITY_FIELD)
        return self._velocities

    @property
    def spins(self) -> NDArray[np.float64]:
        """The balls' spins in rad/s, read-only. A positive spin turns +x towards +y."""
        balls = self._balls
        spins = np.array(
            [balls.rim_speed[ball] / balls.radius[ball] for ball in range(balls.count)]
        )
        spins.flags.writeable = False
        return spins

    @property
    def hits(self) -> list[Hit]:
        """The impacts of the last step: all on bumpers, and others of 1 unit/s or more."""
        return self._impacts.hits.as_list(self._scenery.fixtures)

    def hardest_hits(self, most: SupportsIndex) -> list[Hit]:
        """The `most` fastest of `hits`, fastest first. In a heap, this is far quicker."""
        hits, wanted = self._impacts.hits, index(most)
        if wanted < 0:
            raise ValueError(f"most must be 0 or more, not {wanted}")
        return hits.hardest(min(wanted, hits.count), self._scenery.fixtures)

    @property
    def squeezed(self) -> list[int]:
        """The balls that had no room in the last step, so that a moving wall passed over them."""
        balls = self._balls
        return [ball for ball in range(balls.count) if balls.squeezed[ball]]

    def add_ball(
        self,
        x: float,
        y: float,
        radius: float,
        vx: float = 0.0,
        vy: float = 0.0,
        mass: float = 1.0,
        *,
        spin: float = 0.0,
        friction: SupportsFloat | None = None,
        restitution: SupportsFloat | None = None,
    ) -> int:
        """Add a uniform disc, and return its row in the arrays."""
        radius = check_range("radius", radius, MIN_RADIUS, MAX_RADIUS)
        mass = check_range("mass", mass, MIN_MASS, MAX_MASS)
        spin = check_magnitude("spin", spin, MAX_SPEED / radius)
        own_friction = check_coefficient("friction", friction, MAX_FRICTION)
        own_restitution = check_coefficient("restitution", restitution, 1.0)
        balls = self._balls
        ball = balls.count
        if ball == MAX_BALLS:
            raise ValueError(f"a world holds at most {MAX_BALLS} balls, removed ones included")
        self._positions = self._velocities = None
        balls.reserve(ball + 2)
        self._place(ball, x, y, vx, vy)
        balls.radius[ball], balls.inverse_mass[ball] = radius, 1.0 / mass
        balls.rim_speed[ball], balls.drag[ball], balls.removed[ball] = spin * radius, self._drag, 0
        balls.friction[ball], balls.restitution[ball] = own_friction, own_restitution
        balls.squeezed[ball] = 0
        balls.count += 1
        balls.reset_ground()
        return ball

    def move_ball(
        self, ball: SupportsIndex, x: float, y: float, vx: float = 0.0, vy: float = 0.0
    ) -> None:
        """Put a ball somewhere else, whatever lies between. It keeps its spin."""
        row = check_number("ball", ball, self._balls.count)
        if self._balls.removed[row]:
            raise ValueError(f"ball {row} has been removed")
        self._place(row, x, y, vx, vy)

    @cython.cfunc
    def _place(self, ball: cython.int, x: float, y: float, vx: float, vy: float) -> cython.void:
        x, y = check_magnitude("x", x, MAX_COORDINATE), check_magnitude("y", y, MAX_COORDINATE)
        vx, vy = check_magnitude("vx", vx, MAX_SPEED), check_magnitude("vy", vy, MAX_SPEED)
        balls = self._balls
        balls.x[ball], balls.y[ball], balls.vx[ball], balls.vy[ball] = x, y, vx, vy
        balls.let_go_by[ball] = NO_WALL

    def remove_ball(self, ball: SupportsIndex) -> None:
        """Take a ball out of play. Its row stays, at rest where it was."""
        row = check_number("ball", ball, self._balls.count)
        self._balls.removed[row] = 1
        self._balls.halt(row)

    def set_drag(self, ball: SupportsIndex, per_second: float) -> None:
        """Give one ball a drag of its own, in place of the world's."""
        row = check_number("ball", ball, self._balls.count)
        self._balls.drag[row] = check_range("drag", per_second, 0.0, MAX_DRAG)

    def add_wall(
        self,
        x1: float,
        y1: float,
        x2: float,
        y2: float,
        *,
        friction: SupportsFloat | None = None,
        restitution: SupportsFloat | None = None,
    ) -> int:
        """Add a segment of no thickness, solid from both sides, and return its number."""
        x1, y1, x2, y2 = check_ends(x1, y1, x2, y2)
        own_friction = check_coefficient("friction", friction, MAX_FRICTION)
        own_restitution = check_coefficient("restitution", restitution, 1.0)
        row = self._scenery.add(WALL, x1, y1, x2, y2)
        fixtures = self._scenery.fixtures
        fixtures.friction[row], fixtures.restitution[row] = own_friction, own_restitution
        return fixtures.number[row]

    def add_moving_wall(
        self,
        x1: float,
        y1: float,
        x2: float,
        y2: float,
        *,
        radius: float = 0.0,
        pivot: Iterable[float] | None = None,
        friction: SupportsFloat | None = None,
        restitution: SupportsFloat | None = None,
    ) -> int:
        """Add a wall that `set_wall_velocity` can move, and return its number among all walls.

        It covers every point within `radius` of the segment. It turns about the point `pivot`,
        which is the segment's middle unless given.
        """
        x1, y1, x2, y2 = check_ends(x1, y1, x2, y2)
        radius = check_range("radius", radius, 0.0, MAX_RADIUS)
        x, y = (0.5 * (x1 + x2), 0.5 * (y1 + y2)) if pivot is None else pivot
        pivot_x = check_magnitude("pivot", x, MAX_COORDINATE)
        pivot_y = check_magnitude("pivot", y, MAX_COORDINATE)
        own_friction = check_coefficient("friction", friction, MAX_FRICTION)
        own_restitution = check_coefficient("restitution", restitution, 1.0)
        row = self._scenery.add_moving_wall(x1, y1, x2, y2, pivot_x, pivot_y)
        fixtures = self._scenery.fixtures
        fixtures.radius[row] = radius
        fixtures.friction[row], fixtures.restitution[row] = own_friction, own_restitution
        return fixtures.number[row]

    def set_wall_velocity(
        self, wall: SupportsIndex, vx: float = 0.0, vy: float = 0.0, spin: float = 0.0
    ) -> None:
        """Make a moving wall slide at (vx, vy) and turn at `spin` rad/s, until told otherwise."""
        fixtures, row = self._scenery.fixtures, self._row_in_play(wall)
        if fixtures.kind[row] != MOVING_WALL:
            raise ValueError(f"wall {wall} is fixed: add one that moves with add_moving_wall")
        self._scenery.moving.set_velocity(fixtures.moving_row[row], vx, vy, spin, self._dt)

    def wall_ends(self, wall: SupportsIndex) -> tuple[float, float, float, float]:
        """Where a wall is now, as (x1, y1, x2, y2)."""
        fixtures, row = self._scenery.fixtures, self._row_in_play(wall)
        if fixtures.kind[row] != MOVING_WALL:
            return fixtures.x1[row], fixtures.y1[row], fixtures.x2[row], fixtures.y2[row]
        moving, row = self._scenery.moving, fixtures.moving_row[row]
        return moving.x1[row], moving.y1[row], moving.x2[row], moving.y2[row]

    def remove_wall(self, wall: SupportsIndex) -> None:
        """Take a wall away. The others keep their numbers."""
        fixtures = self._scenery.fixtures
        self._scenery.remove(fixtures.row_of_wall(check_number("wall", wall, fixtures.wall_count)))

    @cython.cfunc
    def _row_in_play(self, wall: SupportsIndex) -> cython.int:
        fixtures = self._scenery.fixtures
        row = fixtures.row_of_wall(check_number("wall", wall, fixtures.wall_count))
        if not self._scenery.has(row):
            raise ValueError(f"wall {wall} has been removed")
        return row

    def add_bumper(self, x: float, y: float, radius: float, kick: float) -> int:
        """Add a round post that balls leave at `kick` units/s or more, and return its number."""
        return self._add_round(BUMPER, x, y, radius, check_range("kick", kick, 0.0, MAX_SPEED), 0.0)

    def add_bowl(self, x: float, y: float, radius: float, pull: float, damping: float) -> int:
        """Add a smooth hollow, and return its number.

        `pull` is its greatest acceleration towards the centre, so it holds a ball against any
        steady gravity below that. `damping` is extra drag, per second, inside it.
        """
        pull = check_range("pull", pull, 0.0, MAX_ACCELERATION)
        return self._add_round(
            BOWL, x, y, radius, pull, check_range("damping", damping, 0.0, MAX_DRAG)
        )

    @cython.cfunc
    def _add_round(
        self, kind: cython.int, x: float, y: float, radius: float, strength: float, damping: float
    ) -> cython.int:
        x, y = check_magnitude("x", x, MAX_COORDINATE), check_magnitude("y", y, MAX_COORDINATE)
        radius = check_range("radius", radius, MIN_RADIUS, MAX_RADIUS)
        row = self._scenery.add(kind, x, y, x, y)
        fixtures = self._scenery.fixtures
        fixtures.radius[row], fixtures.strength[row] = radius, strength
        fixtures.damping[row] = damping
        fixtures.friction[row] = fixtures.restitution[row] = UNSET
        return fixtures.number[row]
