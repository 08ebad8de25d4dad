"""A guard against the energy that an unfinished solve can add.

Exact contact impulses never leave balls with more kinetic energy than free flight would. A fixed
number of passes may overshoot, most of all just after a crash. If that leaves the world with a
gain, each island of touching balls that gained has its impulses scaled back until it breaks even.
Scaling keeps momentum, since every impulse still has its opposite.
"""

from physics._core import cython
from physics._core.balls import Balls
from physics._core.columns import ColumnStore
from physics._core.contacts import Contacts


@cython.final
@cython.cclass
class EnergyGuard(ColumnStore):
    """One row to a ball."""

    vx: cython.p_double  # as free flight would leave it
    vy: cython.p_double
    rim_speed: cython.p_double
    parent: cython.p_int  # leads, in one or more steps, to the ball that stands for its island
    # For a island: with its impulses scaled by s, it gains linear * s + square * s².
    linear: cython.p_double
    square: cython.p_double

    @cython.cfunc
    def bind(self) -> cython.void:
        self.vx = self.doubles()
        self.vy = self.doubles()
        self.rim_speed = self.doubles()
        self.parent = self.ints()
        self.linear = self.doubles()
        self.square = self.doubles()

    @cython.cfunc
    def predict_free_flight(self, balls: Balls, dt: float) -> cython.void:
        """Before the solve, work out the velocities of free flight."""
        self.reserve(balls.count)
        for ball in range(balls.count):
            self.vx[ball] = balls.vx[ball] + dt * balls.ax[ball]
            self.vy[ball] = balls.vy[ball] + dt * balls.ay[ball]
            self.rim_speed[ball] = balls.rim_speed[ball]

    @cython.cfunc
    @cython.exceptval(check=False)
    def enforce(self, balls: Balls, contacts: Contacts) -> cython.void:
        """After the solve, take back any gain."""
        gain = 0.0
        for ball in range(balls.count):
            now = kinetic_energy(balls.vx[ball], balls.vy[ball], balls.rim_speed[ball])
            free = kinetic_energy(self.vx[ball], self.vy[ball], self.rim_speed[ball])
            # Without a load the two differ only by rounding.
            gain += (now - free) / balls.inverse_mass[ball] if balls.total_impulse[ball] else 0.0
        if gain > 0.0:
            self.build_islands(balls, contacts)
            self.scale_back(balls)

    @cython.cfunc
    @cython.exceptval(check=False)
    def build_islands(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Join the balls that may have pushed each other, and sum each island's gain."""
        for ball in range(balls.count):
            self.parent[ball] = ball
            self.linear[ball] = self.square[ball] = 0.0
        for k in range(contacts.ball_pairs):
            a, b = contacts.a[k], contacts.b[k]
            if balls.total_impulse[a] and balls.total_impulse[b]:
                one, other = self.find_island(a), self.find_island(b)
                self.parent[one] = other
        for ball in range(balls.count):
            vx, vy, rim = self.vx[ball], self.vy[ball], self.rim_speed[ball]
            x, y, spin = balls.vx[ball] - vx, balls.vy[ball] - vy, balls.rim_speed[ball] - rim
            island, mass = self.find_island(ball), 1.0 / balls.inverse_mass[ball]
            self.linear[island] += mass * (vx * x + vy * y + 0.5 * rim * spin)
            self.square[island] += mass * kinetic_energy(x, y, spin)

    @cython.cfunc
    @cython.exceptval(check=False)
    def scale_back(self, balls: Balls) -> cython.void:
        """Bring the islands that gained back to even."""
        for ball in range(balls.count):
            island = self.find_island(ball)
            linear, square = self.linear[island], self.square[island]
            if linear + square > 0.0:
                scale = -linear / square if linear < 0.0 else 0.0
                balls.vx[ball] = self.vx[ball] + scale * (balls.vx[ball] - self.vx[ball])
                balls.vy[ball] = self.vy[ball] + scale * (balls.vy[ball] - self.vy[ball])
                balls.rim_speed[ball] = self.rim_speed[ball] + scale * (
                    balls.rim_speed[ball] - self.rim_speed[ball]
                )

    @cython.cfunc
    @cython.exceptval(check=False)
    def find_island(self, ball: cython.int) -> cython.int:
        """The ball that stands for this one's island. The way there is halved for next time."""
        while self.parent[ball] != ball:
            self.parent[ball] = self.parent[self.parent[ball]]
            ball = self.parent[ball]
        return ball


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def kinetic_energy(vx: float, vy: float, rim: float) -> float:
    """The kinetic energy of a disc of unit mass."""
    return 0.5 * (vx * vx + vy * vy + 0.5 * rim * rim)
