"""Collision detection, which both solvers share: from balls and fixtures to contacts and forces."""

from math import sqrt

from physics._core import cython
from physics._core.balls import NO_WALL, Balls
from physics._core.batches import Batcher
from physics._core.contacts import NEVER, VISIBLE, Contacts
from physics._core.fixtures import BOWL, Fixtures
from physics._core.limits import check_contact_count
from physics._core.motion import Squeeze
from physics._core.occlusion import Occlusion
from physics._core.pairs import RADIUS_MARGIN, PairFinder
from physics._core.plane import MIN_LENGTH, Plane
from physics._core.scenery import Scenery
from physics._core.surface import mix_coefficients

# A bowl's pull follows u (1 - u²), where u is the distance from its centre over its radius. That
# peaks at 2 / (3 √3), and this factor scales the peak to 1.
BOWL_SCALE = cython.declare(cython.double, 2.598076211353316)


@cython.final
@cython.cclass
class Detector:
    """Makes a contact for every pair that could touch within the step."""

    friction: float  # the world's
    finder: PairFinder
    batcher: Batcher
    plane: Plane
    occlusion: Occlusion
    squeeze: Squeeze
    max_wall_spin: float  # rad/s, of the moving walls that have a contact

    def __init__(self, friction: float) -> None:
        self.friction = friction
        self.finder, self.batcher, self.plane = PairFinder(), Batcher(), Plane()
        self.occlusion, self.squeeze = Occlusion(), Squeeze()

    @cython.cfunc
    def detect(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, gx: float, gy: float, dt: float
    ) -> cython.void:
        """Find the step's contacts, and the forces on each ball."""
        fall = sqrt(gx * gx + gy * gy) * dt * dt  # the furthest that gravity can move a ball
        self.finder.find(balls, dt, fall)
        self.batcher.arrange(self.finder.pairs, balls.count, contacts)
        self.measure_pairs(balls, contacts)
        any_moving: cython.bint = scenery.moving.count > 0
        balls.body_count, self.max_wall_spin = balls.count, 0.0
        for ball in range(balls.count):
            if balls.removed[ball]:
                balls.halt(ball)
                continue
            balls.ax[ball], balls.ay[ball], balls.damping[ball] = gx, gy, balls.drag[ball]
            balls.dx[ball] = balls.dy[ball] = balls.total_impulse[ball] = 0.0
            # A bounce may send a ball any way, so look as far as it can go in every direction.
            travel = dt * sqrt(balls.vx[ball] * balls.vx[ball] + balls.vy[ball] * balls.vy[ball])
            reach = balls.clearance[ball] = RADIUS_MARGIN * balls.radius[ball] + travel + fall
            first = contacts.count
            if any_moving:
                self.collide_with_moving_walls(balls, ball, scenery, contacts, reach, dt)
            if scenery.search(balls.x[ball], balls.y[ball], reach):
                self.collide_with_fixtures(balls, ball, scenery, contacts, reach, dt)
            if contacts.count > first + 1:
                self.occlusion.cull(balls, scenery, contacts, first, contacts.count)
        check_contact_count(contacts.count)

    @cython.cfunc
    @cython.exceptval(check=False)
    def measure_pairs(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Work out the normal, gap, effective mass and friction of each pair of balls."""
        friction = balls.friction
        for k in range(contacts.ball_pairs):
            a, b = contacts.a[k], contacts.b[k]
            x, y = balls.x[b] - balls.x[a], balls.y[b] - balls.y[a]
            distance = sqrt(x * x + y * y)
            contacts.gap[k] = distance - (balls.radius[a] + balls.radius[b])
            if distance < MIN_LENGTH:
                # Centres that coincide have no normal. Make one up that varies from pair to pair,
                # so that a stack of such balls spreads out in the plane and not along a line.
                x, y = 1.0, (a + 2 * b) % 7 - 3.0
                distance = sqrt(x * x + y * y)
            inverse = 1.0 / distance
            contacts.nx[k], contacts.ny[k] = x * inverse, y * inverse
            contacts.normal_mass[k] = 1.0 / (balls.inverse_mass[a] + balls.inverse_mass[b])
            contacts.friction[k] = mix_coefficients(friction[a], friction[b], self.friction)

    @cython.cfunc
    def collide_with_fixtures(
        self,
        balls: Balls,
        ball: cython.int,
        scenery: Scenery,
        contacts: Contacts,
        reach: float,
        dt: float,
    ) -> cython.int:
        """Add a ball's contacts with the fixtures just found. Return the number of contacts."""
        fixtures, plane, radius = scenery.fixtures, self.plane, balls.radius[ball]
        if not contacts.has_room(scenery.found.count):
            contacts.make_room(scenery.found.count)
        for entry in range(scenery.found.count):
            row = scenery.found.at[entry]
            if fixtures.kind[row] == BOWL:
                apply_bowl(balls, ball, fixtures, row, dt)
                continue
            plane.set_fixture(fixtures, row, balls.x[ball], balls.y[ball], radius)
            if plane.face(reach - radius):
                balls.clearance[ball] = min(balls.clearance[ball], radius + plane.gap)
                self.add_contact(balls, ball, balls.count, fixtures, row, contacts)
        return contacts.count

    @cython.cfunc
    def collide_with_moving_walls(
        self,
        balls: Balls,
        ball: cython.int,
        scenery: Scenery,
        contacts: Contacts,
        reach: float,
        dt: float,
    ) -> cython.int:
        """Add a ball's contacts with the moving walls. Return the number of contacts."""
        moving, plane = scenery.moving, self.plane
        x, y, radius = balls.x[ball], balls.y[ball], balls.radius[ball]
        if not contacts.has_room(moving.count):
            contacts.make_room(moving.count)
        let_go_by, balls.let_go_by[ball] = balls.let_go_by[ball], NO_WALL
        for wall in range(moving.count):
            row, wall_travel = moving.fixture[wall], dt * moving.max_speed[wall]
            plane.set_moving_wall(moving, wall, x, y, radius + scenery.fixtures.radius[row])
            if not (scenery.has(row) and plane.face(reach - radius + wall_travel)):
                continue
            balls.clearance[ball] = min(balls.clearance[ball], radius + plane.gap - wall_travel)
            if scenery.fixtures.number[row] == let_go_by and plane.gap < wall_travel:
                balls.let_go_by[ball], balls.squeezed[ball] = let_go_by, 1  # until it has passed
                continue
            if self.squeeze.passes_over(scenery, wall, x, y, radius):
                continue
            self.add_contact(balls, ball, balls.add_kinematic(), scenery.fixtures, row, contacts)
            contacts.follow_wall(contacts.count - 1, balls, scenery)
            self.max_wall_spin = max(self.max_wall_spin, abs(moving.spin[wall]))
        return contacts.count

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def add_contact(
        self,
        balls: Balls,
        ball: cython.int,
        body: cython.int,
        fixtures: Fixtures,
        row: cython.int,
        contacts: Contacts,
    ) -> cython.void:
        """Add the contact of a ball with the fixture that `plane` faces. `body` stands for it."""
        k = contacts.count
        contacts.count += 1
        contacts.a[k], contacts.b[k], contacts.other[k] = ball, body, ~row
        contacts.set_plane(k, self.plane)
        contacts.occluder[k], contacts.distance[k] = VISIBLE, self.plane.gap
        contacts.arrival[k] = NEVER if self.plane.gap > 0.0 else 0.0
        contacts.is_round[k] = cython.cast(cython.int, not self.plane.flat)
        contacts.normal_mass[k] = 1.0 / balls.inverse_mass[ball]
        of_ball, of_fixture = balls.friction[ball], fixtures.friction[row]
        contacts.friction[k] = mix_coefficients(of_ball, of_fixture, self.friction)


@cython.cfunc
@cython.exceptval(check=False)
def apply_bowl(
    balls: Balls, ball: cython.int, fixtures: Fixtures, row: cython.int, dt: float
) -> cython.void:
    """Add a bowl's damping and its pull, which fades to nothing at its centre and at its rim."""
    # The pull is taken half-way along the ball's path. Taken at the start, it would add energy to
    # a ball that swings in the bowl.
    x = (fixtures.x1[row] - balls.x[ball] - 0.5 * dt * balls.vx[ball]) / fixtures.radius[row]
    y = (fixtures.y1[row] - balls.y[ball] - 0.5 * dt * balls.vy[ball]) / fixtures.radius[row]
    depth = 1.0 - (x * x + y * y)
    if depth > 0.0:
        pull = BOWL_SCALE * fixtures.strength[row] * depth
        balls.ax[ball] += pull * x
        balls.ay[ball] += pull * y
        balls.damping[ball] += fixtures.damping[row]
