"""A guard against the energy that an unconverged solve can add.

Exact contact impulses never leave balls with more kinetic energy than free flight would. A fixed
number of iterations may overshoot, most of all just after a crash. If the world as a whole has
gained, each island of touching balls that gained has its impulses scaled back until it breaks even.
Scaling keeps momentum, since every impulse still has its opposite.

A moving wall does real work, but a wall of speed u adds at most 2u to the speed of what it strikes.
An island that it pushes may gain that much and no more. Without the limit, balls that are crushed
by even a slow wall would burst apart like a released spring.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.columns import ColumnStore
from physics._core.contacts import Contacts


@cython.final
@cython.cclass
class EnergyGuard(ColumnStore):
    """One row to a ball. An island's figures are in the row of its root."""

    vx: cython.p_double  # the velocity that free flight would give the ball
    vy: cython.p_double
    rim_speed: cython.p_double
    parent: cython.p_int  # a union-find forest, with one tree to an island

    # With its impulses scaled by s, an island gains the energy linear * s + square * s².
    linear: cython.p_double
    square: cython.p_double
    mass: cython.p_double
    energy: cython.p_double  # kinetic, in free flight
    wall_speed: cython.p_double  # of the fastest wall that pushes it

    @cython.cfunc
    def bind(self) -> cython.void:
        self.vx = self.doubles()
        self.vy = self.doubles()
        self.rim_speed = self.doubles()
        self.parent = self.ints()
        self.linear = self.doubles()
        self.square = self.doubles()
        self.mass = self.doubles()
        self.energy = self.doubles()
        self.wall_speed = self.doubles()

    @cython.cfunc
    def predict_free_flight(self, balls: Balls, dt: float) -> cython.void:
        """Before the solve, work out the velocities that the balls would have with no contacts."""
        self.reserve(balls.count)
        for ball in range(balls.count):
            self.vx[ball] = balls.vx[ball] + dt * balls.ax[ball]
            self.vy[ball] = balls.vy[ball] + dt * balls.ay[ball]
            self.rim_speed[ball] = balls.rim_speed[ball]

    @cython.cfunc
    @cython.exceptval(check=False)
    def enforce(self, balls: Balls, contacts: Contacts) -> cython.void:
        """After the solve, take back any gain that is not a moving wall's work."""
        gain = 0.0
        for ball in range(balls.count):
            now = kinetic_energy(balls.vx[ball], balls.vy[ball], balls.rim_speed[ball])
            free = kinetic_energy(self.vx[ball], self.vy[ball], self.rim_speed[ball])
            # For a ball that nothing has pushed, the two differ only by rounding.
            gain += (now - free) / balls.inverse_mass[ball] if balls.total_impulse[ball] else 0.0
        if gain > 0.0:
            self.build_islands(balls, contacts)
            self.sum_islands(balls)
            if balls.near_moving_wall():
                self.find_wall_speeds(balls, contacts)
            self.scale_back(balls)

    @cython.cfunc
    @cython.exceptval(check=False)
    def build_islands(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Join the balls that may have pushed each other."""
        for ball in range(balls.count):
            self.parent[ball] = ball
            self.linear[ball] = self.square[ball] = 0.0
            self.mass[ball] = self.energy[ball] = self.wall_speed[ball] = 0.0
        for k in range(contacts.ball_pairs):
            a, b = contacts.a[k], contacts.b[k]
            if balls.total_impulse[a] and balls.total_impulse[b]:
                one, other = find_island(self.parent, a), find_island(self.parent, b)
                self.parent[one] = other

    @cython.cfunc
    @cython.exceptval(check=False)
    def sum_islands(self, balls: Balls) -> cython.void:
        """Add up each island's gain, mass and energy."""
        for ball in range(balls.count):
            vx, vy, rim = self.vx[ball], self.vy[ball], self.rim_speed[ball]
            dvx, dvy, drim = balls.vx[ball] - vx, balls.vy[ball] - vy, balls.rim_speed[ball] - rim
            island, mass = find_island(self.parent, ball), 1.0 / balls.inverse_mass[ball]
            self.linear[island] += mass * (vx * dvx + vy * dvy + 0.5 * rim * drim)
            self.square[island] += mass * kinetic_energy(dvx, dvy, drim)
            self.mass[island] += mass
            self.energy[island] += mass * kinetic_energy(vx, vy, rim)

    @cython.cfunc
    @cython.exceptval(check=False)
    def find_wall_speeds(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Note the fastest wall that has pushed each island."""
        for k in range(contacts.ball_pairs, contacts.count):
            wall = contacts.b[k]
            if wall > balls.count and balls.total_impulse[wall]:
                island = find_island(self.parent, contacts.a[k])
                speed = sqrt(balls.vx[wall] * balls.vx[wall] + balls.vy[wall] * balls.vy[wall])
                self.wall_speed[island] = max(self.wall_speed[island], speed)

    @cython.cfunc
    @cython.exceptval(check=False)
    def scale_back(self, balls: Balls) -> cython.void:
        """Scale the impulses of each island that has gained too much."""
        for ball in range(balls.count):
            island = find_island(self.parent, ball)
            linear, square, work = self.linear[island], self.square[island], self.max_work(island)
            if linear + square <= work:
                continue
            if work:  # Solve linear * s + square * s² = work for s.
                scale = (sqrt(linear * linear + 4.0 * square * work) - linear) / (2.0 * square)
            else:
                scale = -linear / square if linear < 0.0 else 0.0
            vx, vy, rim = self.vx[ball], self.vy[ball], self.rim_speed[ball]
            balls.vx[ball] = vx + scale * (balls.vx[ball] - vx)
            balls.vy[ball] = vy + scale * (balls.vy[ball] - vy)
            balls.rim_speed[ball] = rim + scale * (balls.rim_speed[ball] - rim)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def max_work(self, island: cython.int) -> float:
        """The energy that takes an island's root mean square speed from v to v + 2u."""
        mass, u = self.mass[island], self.wall_speed[island]
        return 2.0 * u * (sqrt(2.0 * mass * self.energy[island]) + mass * u) if u else 0.0


@cython.cfunc
@cython.exceptval(check=False)
def find_island(parent: cython.p_int, ball: cython.int) -> cython.int:
    """The root of a ball's tree. The path to it is halved on the way, for next time."""
    while parent[ball] != ball:
        parent[ball] = parent[parent[ball]]
        ball = parent[ball]
    return ball


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def kinetic_energy(vx: float, vy: float, rim_speed: float) -> float:
    """The kinetic energy of a disc of unit mass."""
    return 0.5 * (vx * vx + vy * vy + 0.5 * rim_speed * rim_speed)
