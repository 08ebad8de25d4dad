"""The contacts: pairs that touch, or that may touch before the step ends (speculative contacts)."""

from __future__ import annotations

from physics._core import cython
from physics._core.balls import Balls
from physics._core.columns import ColumnStore, Ints
from physics._core.limits import check_contact_count
from physics._core.plane import Plane
from physics._core.scenery import Scenery

# A disc's inertia is m r² / 2, so friction changes its rim speed twice as much as its velocity.
RIM_GAIN = cython.declare(cython.double, 2.0)
# An impulse along the tangent therefore changes the slip 1 + 2 times as much as it would without
# spin. The effective mass along the tangent is this share of the one along the normal.
TANGENT_MASS_RATIO = cython.declare(cython.double, 1.0 / 3.0)
# The occluder of a contact that has none.
VISIBLE = cython.declare(cython.int, -1)
# The arrival of a ball that is not known to reach its fixture. It sorts after every other.
NEVER = cython.declare(cython.double, 2.0)


@cython.final
@cython.cclass
class Contacts(ColumnStore):
    """One row to a contact. Those between two balls come first, then those with a fixture.

    The normal points from `a` to `b`, and the tangent is (-ny, nx). Code names a contact's row `k`.
    """

    a: cython.p_int  # a ball
    other: cython.p_int  # a ball with a higher row than `a`, or ~row (negative) of a fixture
    normal_impulse: cython.p_double  # accumulated; it pushes the two apart
    tangent_impulse: cython.p_double  # accumulated; it is the friction between them
    b: cython.p_int  # the other ball, or the row of `Balls` that stands for the fixture
    nx: cython.p_double
    ny: cython.p_double
    gap: cython.p_double  # between their surfaces as the step began; negative in an overlap
    normal_mass: cython.p_double  # the effective mass along the normal
    friction: cython.p_double
    bias: cython.p_double  # the speed at which they may approach; negative if they must separate
    total_impulse: cython.p_double  # the normal impulse, summed over the substeps

    # Only contacts with a fixture have these, and only until `drop_occluded`.
    # 1 for a bumper or a wall's end. However slowly it is met, it may kick or need aiming.
    is_round: cython.p_int
    occluder: cython.p_int  # the contact behind whose plane the fixture lies, or VISIBLE
    distance: cython.p_double  # the gap to the fixture's closest point, however the plane is aimed
    arrival: cython.p_double  # the share of the step that passes before they touch, or NEVER

    ball_pairs: cython.int  # how many rows are between two balls
    batch_ends: Ints  # cuts those rows into runs in which no ball appears twice

    def __init__(self) -> None:
        ColumnStore.__init__(self)
        self.batch_ends = Ints()

    @cython.cfunc
    def bind(self) -> cython.void:
        self.a = self.ints()
        self.other = self.ints()
        self.normal_impulse = self.doubles()
        self.tangent_impulse = self.doubles()
        self.b = self.ints()
        self.nx = self.doubles()
        self.ny = self.doubles()
        self.gap = self.doubles()
        self.is_round = self.ints()
        self.normal_mass = self.doubles()
        self.friction = self.doubles()
        self.bias = self.doubles()
        self.total_impulse = self.doubles()
        self.occluder = self.ints()
        self.distance = self.doubles()
        self.arrival = self.doubles()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def has_room(self, more: cython.int) -> cython.bint:
        """Whether this many more contacts fit. Asking is cheaper than calling `make_room`."""
        return self.count + more <= self.capacity

    @cython.cfunc
    def make_room(self, more: cython.int) -> cython.void:
        """Make room for this many more contacts."""
        check_contact_count(self.count)
        self.reserve(self.count + more)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def set_plane(self, k: cython.int, plane: Plane) -> cython.void:
        """Give a contact this plane."""
        self.nx[k], self.ny[k], self.gap[k] = plane.nx, plane.ny, plane.gap

    @cython.cfunc
    @cython.exceptval(check=False)
    def follow_wall(self, k: cython.int, balls: Balls, scenery: Scenery) -> cython.void:
        """Make a moving wall's body move as the wall does at the contact's plane."""
        ball, body = self.a[k], self.b[k]
        if body > balls.count:
            moving, wall = scenery.moving, scenery.fixtures.moving_row[~self.other[k]]
            distance = balls.radius[ball] + self.gap[k]
            balls.vx[body] = moving.velocity_x(wall, balls.y[ball] + distance * self.ny[k])
            balls.vy[body] = moving.velocity_y(wall, balls.x[ball] + distance * self.nx[k])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def precedes(self, k: cython.int, other: cython.int) -> cython.bint:
        """Whether a ball meets one fixture before another. If it meets neither, the nearer does."""
        if self.arrival[k] != self.arrival[other]:
            return self.arrival[k] < self.arrival[other]
        return self.distance[k] < self.distance[other]

    @cython.cfunc
    @cython.exceptval(check=False)
    def any_rough_pair(self) -> cython.bint:
        """Whether any contact between two balls has friction."""
        for k in range(self.ball_pairs):  # noqa: SIM110 - a generator would not compile to C
            if self.friction[k]:
                return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def drop_occluded(self) -> cython.void:
        """Remove the occluded contacts. Each leaves its impulses to the one in front of it.

        A ball that rolls on to the next wall of a floor thus keeps its warm start.
        """
        kept = self.count
        for k in range(self.ball_pairs, self.count):
            front = self.occluder[k]
            if front != VISIBLE:
                self.normal_impulse[front] += self.normal_impulse[k]
                self.tangent_impulse[front] += self.tangent_impulse[k]
                kept = min(kept, k)
        for k in range(kept, self.count):
            if self.occluder[k] == VISIBLE:
                self.copy_row(kept, self, k)
                kept += 1
        self.count = kept

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def copy_row(self, k: cython.int, source: Contacts, row: cython.int) -> cython.void:
        """Copy what a solver needs of a contact into row `k`."""
        self.a[k], self.b[k], self.other[k] = source.a[row], source.b[row], source.other[row]
        self.nx[k], self.ny[k], self.gap[k] = source.nx[row], source.ny[row], source.gap[row]
        self.normal_mass[k], self.friction[k] = source.normal_mass[row], source.friction[row]
        self.normal_impulse[k] = source.normal_impulse[row]
        self.tangent_impulse[k] = source.tangent_impulse[row]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def normal_part(self, k: cython.int, x: cython.p_double, y: cython.p_double) -> float:
        """Take a vector that each ball has, and return b's minus a's along the normal."""
        a, b = self.a[k], self.b[k]
        return (x[b] - x[a]) * self.nx[k] + (y[b] - y[a]) * self.ny[k]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def tangent_part(self, k: cython.int, x: cython.p_double, y: cython.p_double) -> float:
        """Take a vector that each ball has, and return b's minus a's along the tangent."""
        a, b = self.a[k], self.b[k]
        return (y[b] - y[a]) * self.nx[k] - (x[b] - x[a]) * self.ny[k]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def smaller_radius(self, k: cython.int, balls: Balls) -> float:
        """The radius of the smaller ball, or of the only one."""
        radius = balls.radius[self.a[k]]
        return min(radius, balls.radius[self.b[k]]) if self.other[k] >= 0 else radius

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def gap_now(self, k: cython.int, balls: Balls) -> float:
        """The gap after the balls' moves so far."""
        return self.gap[k] + self.normal_part(k, balls.dx, balls.dy)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def slip_speed(self, k: cython.int, balls: Balls) -> float:
        """How fast b's surface slides over a's."""
        rim_speeds = balls.rim_speed[self.a[k]] + balls.rim_speed[self.b[k]]
        return self.tangent_part(k, balls.vx, balls.vy) - rim_speeds

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def apply_impulse(
        self, k: cython.int, balls: Balls, normal: float, tangent: float
    ) -> cython.void:
        """Give an impulse to b, and its opposite to a."""
        a, b = self.a[k], self.b[k]
        jx = normal * self.nx[k] - tangent * self.ny[k]
        jy = normal * self.ny[k] + tangent * self.nx[k]
        of_a, of_b, twist = balls.inverse_mass[a], balls.inverse_mass[b], RIM_GAIN * tangent
        vx, vy, rim = balls.vx, balls.vy, balls.rim_speed
        # Both balls are read before either is written. Otherwise the second read would have to
        # follow the first write, since the compiler cannot tell that a and b differ.
        vx[a], vx[b] = vx[a] - of_a * jx, vx[b] + of_b * jx
        vy[a], vy[b] = vy[a] - of_a * jy, vy[b] + of_b * jy
        rim[a], rim[b] = rim[a] - of_a * twist, rim[b] - of_b * twist

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def apply_wall_impulse(
        self, k: cython.int, balls: Balls, normal: float, tangent: float
    ) -> cython.void:
        """Do as `apply_impulse` for a contact with a fixture, where only ball a can move.

        Writing to the ground as well would make each such contact wait for the one before.
        """
        jx = normal * self.nx[k] - tangent * self.ny[k]
        jy = normal * self.ny[k] + tangent * self.nx[k]
        a, of_a = self.a[k], balls.inverse_mass[self.a[k]]
        balls.vx[a] -= of_a * jx
        balls.vy[a] -= of_a * jy
        balls.rim_speed[a] -= of_a * (RIM_GAIN * tangent)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def apply_normal_impulse(self, k: cython.int, balls: Balls, normal: float) -> cython.void:
        """Do as `apply_impulse` for an impulse that has no friction in it."""
        a, b, jx, jy = self.a[k], self.b[k], normal * self.nx[k], normal * self.ny[k]
        of_a, of_b = balls.inverse_mass[a], balls.inverse_mass[b]
        vx, vy = balls.vx, balls.vy
        vx[a], vx[b] = vx[a] - of_a * jx, vx[b] + of_b * jx
        vy[a], vy[b] = vy[a] - of_a * jy, vy[b] + of_b * jy

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def solve_friction(self, k: cython.int, mass: float, slip: float) -> float:
        """Update the friction impulse, within Coulomb's limit, and return its change."""
        old, limit = self.tangent_impulse[k], self.friction[k] * self.normal_impulse[k]
        new = clamp(old - TANGENT_MASS_RATIO * mass * slip, limit)
        self.tangent_impulse[k] = new
        return new - old

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def displace_balls(
        self, k: cython.int, balls: Balls, normal: float, tangent: float
    ) -> cython.void:
        """Move b by this vector divided by its mass, and a the opposite way by the same rule."""
        a, b = self.a[k], self.b[k]
        x = normal * self.nx[k] - tangent * self.ny[k]
        y = normal * self.ny[k] + tangent * self.nx[k]
        balls.dx[a] -= balls.inverse_mass[a] * x
        balls.dy[a] -= balls.inverse_mass[a] * y
        balls.dx[b] += balls.inverse_mass[b] * x
        balls.dy[b] += balls.inverse_mass[b] * y

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def separate_balls(self, k: cython.int, balls: Balls, of_a: float, of_b: float) -> cython.void:
        """Move a and b away from each other by these lengths."""
        a, b, dx, dy = self.a[k], self.b[k], balls.dx, balls.dy
        dx[a], dx[b] = dx[a] - of_a * self.nx[k], dx[b] + of_b * self.nx[k]
        dy[a], dy[b] = dy[a] - of_a * self.ny[k], dy[b] + of_b * self.ny[k]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def clamp(value: float, most: float) -> float:
    """Limit a value to the range from -most to most."""
    return max(-most, min(most, value))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def positive(value: float) -> float:
    """Return exactly `max(0, value)`, without the unpredictable branch that gcc gives that."""
    return 0.5 * (value + abs(value))
