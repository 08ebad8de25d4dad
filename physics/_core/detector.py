"""Detection, which both solvers share: from balls and fixtures to contacts and forces."""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.batches import Batcher
from physics._core.contacts import Contacts, check_contact_count
from physics._core.fixtures import BOWL, Fixtures
from physics._core.pairs import RADIUS_MARGIN, PairFinder
from physics._core.plane import MIN_LENGTH, Plane
from physics._core.scenery import Scenery
from physics._core.surface import mix_coefficients

# The greatest value of u (1 - u²) is 2 / (3 √3); this scales a bowl's steepest slope to 1.
BOWL_SCALE = cython.declare(cython.double, 2.598076211353316)


@cython.final
@cython.cclass
class Detector:
    """Fills a table of contacts."""

    friction: float
    finder: PairFinder
    batcher: Batcher
    plane: Plane

    def __init__(self, friction: float) -> None:
        self.friction = friction
        self.finder, self.batcher, self.plane = PairFinder(), Batcher(), Plane()

    @cython.cfunc
    def detect(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, gx: float, gy: float, dt: float
    ) -> cython.void:
        """Find the tick's contacts, and the forces on each ball."""
        fall = sqrt(gx * gx + gy * gy) * dt * dt
        self.finder.find(balls, dt, fall)
        self.batcher.arrange(self.finder.pairs, balls.count, contacts)
        self.measure_pairs(balls, contacts)
        for ball in range(balls.count):
            if balls.removed[ball]:
                balls.halt(ball)
                continue
            balls.ax[ball], balls.ay[ball], balls.damping[ball] = gx, gy, balls.drag[ball]
            balls.dx[ball] = balls.dy[ball] = balls.total_impulse[ball] = 0.0
            # A bounce may send it any way, so it looks as far as it can go in every direction.
            travel = dt * sqrt(balls.vx[ball] * balls.vx[ball] + balls.vy[ball] * balls.vy[ball])
            balls.clearance[ball] = RADIUS_MARGIN * balls.radius[ball] + travel + fall
            if scenery.search(balls.x[ball], balls.y[ball], balls.clearance[ball]):
                self.collide_with_fixtures(balls, ball, scenery, contacts, dt)
        check_contact_count(contacts.count)

    @cython.cfunc
    @cython.exceptval(check=False)
    def measure_pairs(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Work out the normal, gap, mass and friction of each pair of balls."""
        for k in range(contacts.ball_pairs):
            a, b = contacts.a[k], contacts.b[k]
            x, y = balls.x[b] - balls.x[a], balls.y[b] - balls.y[a]
            distance = sqrt(x * x + y * y)
            contacts.gap[k] = distance - (balls.radius[a] + balls.radius[b])
            if distance < MIN_LENGTH:  # one centre on another: part them along a slope of their own
                x, y = 1.0, (a + 2 * b) % 7 - 3.0
                distance = sqrt(x * x + y * y)
            inverse = 1.0 / distance
            contacts.nx[k], contacts.ny[k] = x * inverse, y * inverse
            contacts.is_round[k] = 0
            contacts.normal_mass[k] = 1.0 / (balls.inverse_mass[a] + balls.inverse_mass[b])
            contacts.friction[k] = mix_coefficients(
                balls.friction[a], balls.friction[b], self.friction
            )

    @cython.cfunc
    def collide_with_fixtures(
        self, balls: Balls, ball: cython.int, scenery: Scenery, contacts: Contacts, dt: float
    ) -> cython.int:
        """Add a ball's contacts with the fixtures just found, and return the number of contacts."""
        fixtures, plane = scenery.fixtures, self.plane
        if contacts.count + scenery.found.count > contacts.capacity:
            check_contact_count(contacts.count)
            contacts.reserve(contacts.count + scenery.found.count)
        radius = balls.radius[ball]
        most_gap = balls.clearance[ball] - radius
        for entry in range(scenery.found.count):
            row = scenery.found.at[entry]
            if fixtures.kind[row] == BOWL:
                apply_bowl(balls, ball, fixtures, row, dt)
                continue
            plane.set_fixture(fixtures, row, balls.x[ball], balls.y[ball], radius)
            if not plane.face(most_gap):
                continue
            balls.clearance[ball] = min(balls.clearance[ball], radius + plane.gap)
            k = contacts.count
            contacts.count += 1
            contacts.a[k], contacts.b[k], contacts.other[k] = ball, balls.count, ~row
            contacts.nx[k], contacts.ny[k], contacts.gap[k] = plane.nx, plane.ny, plane.gap
            contacts.is_round[k] = cython.cast(cython.int, not plane.flat)
            contacts.normal_mass[k] = 1.0 / balls.inverse_mass[ball]
            own, its = balls.friction[ball], fixtures.friction[row]
            contacts.friction[k] = mix_coefficients(own, its, self.friction)
        return contacts.count


@cython.cfunc
@cython.exceptval(check=False)
def apply_bowl(
    balls: Balls, ball: cython.int, fixtures: Fixtures, row: cython.int, dt: float
) -> cython.void:
    """Add a bowl's pull, which fades to nothing at its centre and its rim, and its damping."""
    # Felt half-way along the path: at the start it would wind a swinging ball up.
    x = (fixtures.x1[row] - balls.x[ball] - 0.5 * dt * balls.vx[ball]) / fixtures.radius[row]
    y = (fixtures.y1[row] - balls.y[ball] - 0.5 * dt * balls.vy[ball]) / fixtures.radius[row]
    depth = 1.0 - (x * x + y * y)
    if depth > 0.0:
        pull = BOWL_SCALE * fixtures.strength[row] * depth
        balls.ax[ball] += pull * x
        balls.ay[ball] += pull * y
        balls.damping[ball] += fixtures.damping[row]
