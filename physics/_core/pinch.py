"""Limits what a moving wall does to balls that are pinched between it and another wall.

Nothing slows a moving wall, so its force has no limit. A wedge of angle θ that closes at u would
drive a ball out at u / θ, and a piston would drive the balls of a heap into each other. An island
of balls is pinched if it lies against two walls that move differently. Two rules then hold:

- No ball gets faster than a few times the wall's speed, or than the island's fastest already was.
  One that would have to is overtaken, and the wall passes over it as `motion.py` describes.
- If two balls are being crushed, the wall lets go of those that it is pushing hardest.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.columns import ColumnStore
from physics._core.contacts import Contacts, positive
from physics._core.energy import find_island, kinetic_energy
from physics._core.fixtures import NO_ROW
from physics._core.occlusion import retreat
from physics._core.plane import EPSILON
from physics._core.scenery import Scenery

# The most that a pinch gives a ball, in wall speeds. A bounce alone can give it 2.
MAX_PINCH_GAIN = cython.declare(cython.double, 3.0)
# Two balls are crushed if they overlap by this share of the smaller radius, and are still closing.
CRUSHED = cython.declare(cython.double, 0.3)
# A wall then lets go of each ball that bears this share or more of the island's greatest load.
LET_GO_LOAD = cython.declare(cython.double, 0.5)


@cython.final
@cython.cclass
class PinchGuard(ColumnStore):
    """One row to a ball. An island's figures are in the row of its root."""

    before: cython.p_double  # the ball's kinetic energy for unit mass, as the step began
    parent: cython.p_int  # a union-find forest, with one tree to an island

    fixture: cython.p_int  # one that the island lies against, or NO_ROW
    pinched: cython.p_int
    crushed: cython.p_int
    max_energy: cython.p_double  # the most that one of its balls may have, for unit mass
    max_load: cython.p_double  # the greatest impulse with which an advancing wall pushes it

    @cython.cfunc
    def bind(self) -> cython.void:
        self.before = self.doubles()
        self.parent = self.ints()
        self.fixture = self.ints()
        self.pinched = self.ints()
        self.crushed = self.ints()
        self.max_energy = self.doubles()
        self.max_load = self.doubles()

    @cython.cfunc
    def note_energies(self, balls: Balls) -> cython.void:
        """Call this before the bounces, since a ball that rattles in a wedge gains speed too."""
        self.reserve(balls.count)
        for ball in range(balls.count):
            self.before[ball] = kinetic_energy(
                balls.vx[ball], balls.vy[ball], balls.rim_speed[ball]
            )

    @cython.cfunc
    @cython.exceptval(check=False)
    def enforce(self, balls: Balls, scenery: Scenery, contacts: Contacts, dt: float) -> cython.void:
        """After the solve, apply both rules."""
        self.build_islands(balls, contacts)
        for k in range(contacts.ball_pairs, contacts.count):
            self.add_fixture(balls, scenery, contacts, k)
        for ball in range(balls.count):
            island = self.parent[ball]
            if self.pinched[island]:
                limit_speed(balls, ball, self.max_energy[island], dt)
        for k in range(contacts.ball_pairs, contacts.count):
            ball, load = contacts.a[k], advancing_load(balls, contacts, k)
            island = self.parent[ball]
            is_jammed = self.pinched[island] and self.crushed[island]
            if is_jammed and load > LET_GO_LOAD * self.max_load[island]:
                balls.let_go_by[ball] = scenery.fixtures.number[~contacts.other[k]]

    @cython.cfunc
    @cython.exceptval(check=False)
    def build_islands(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Join the balls that have a contact, and leave each with its root as its parent."""
        for ball in range(balls.count):
            self.parent[ball], self.fixture[ball] = ball, NO_ROW
            self.pinched[ball] = self.crushed[ball] = 0
            self.max_energy[ball] = self.max_load[ball] = 0.0
        for k in range(contacts.ball_pairs):
            a, gap = contacts.a[k], contacts.gap_now(k, balls)
            one, other = find_island(self.parent, a), find_island(self.parent, contacts.b[k])
            self.parent[one] = other
            if gap < min(contacts.gap[k], -CRUSHED * contacts.smaller_radius(k, balls)):
                self.crushed[a] = 1
        for ball in range(balls.count):
            island = self.parent[ball] = find_island(self.parent, ball)
            fall = positive(balls.ax[ball] * balls.dx[ball] + balls.ay[ball] * balls.dy[ball])
            self.max_energy[island] = max(self.max_energy[island], self.before[ball] + fall)
            self.crushed[island] |= self.crushed[ball]

    @cython.cfunc
    @cython.exceptval(check=False)
    def add_fixture(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int
    ) -> cython.void:
        """Bring an island's figures up to date with one of its contacts with a fixture."""
        ball, body, row = contacts.a[k], contacts.b[k], ~contacts.other[k]
        island, kick = self.parent[ball], scenery.fixtures.strength[row]
        if self.fixture[island] == NO_ROW:
            self.fixture[island] = row
        elif move_differently(scenery, row, self.fixture[island], balls.x[ball], balls.y[ball]):
            self.pinched[island] = 1
        driven = kinetic_energy(MAX_PINCH_GAIN * balls.vx[body], MAX_PINCH_GAIN * balls.vy[body], 0)
        # A bumper's share is twice its kick's energy, which leaves room for the spin that it gives.
        self.max_energy[island] = max(self.max_energy[island], driven, kick * kick)
        self.max_load[island] = max(self.max_load[island], advancing_load(balls, contacts, k))


@cython.cfunc
@cython.exceptval(check=False)
def move_differently(
    scenery: Scenery, one: cython.int, other: cython.int, x: float, y: float
) -> cython.bint:
    """Whether two fixtures would carry a point to different places in the step."""
    across = retreat(scenery, one, x, y, 1.0, 0.0) - retreat(scenery, other, x, y, 1.0, 0.0)
    down = retreat(scenery, one, x, y, 0.0, 1.0) - retreat(scenery, other, x, y, 0.0, 1.0)
    return abs(across) + abs(down) > EPSILON


@cython.cfunc
@cython.exceptval(check=False)
def advancing_load(balls: Balls, contacts: Contacts, k: cython.int) -> float:
    """The impulse of a contact with a wall that moves towards its ball. For others it is 0."""
    body = contacts.b[k]
    retreating = balls.vx[body] * contacts.nx[k] + balls.vy[body] * contacts.ny[k]
    return balls.total_impulse[body] if retreating < 0.0 else 0.0


@cython.cfunc
@cython.exceptval(check=False)
def limit_speed(balls: Balls, ball: cython.int, max_energy: float, dt: float) -> cython.void:
    """Hold a ball's velocity and spin to this energy, and its move to the speed that it gives."""
    energy = kinetic_energy(balls.vx[ball], balls.vy[ball], balls.rim_speed[ball])
    if energy > max_energy:
        scale = sqrt(max_energy / energy)
        balls.vx[ball] *= scale
        balls.vy[ball] *= scale
        balls.rim_speed[ball] *= scale
    energy = kinetic_energy(balls.dx[ball] / dt, balls.dy[ball] / dt, 0.0)
    if energy > max_energy:
        scale = sqrt(max_energy / energy)
        balls.dx[ball] *= scale
        balls.dy[ball] *= scale
