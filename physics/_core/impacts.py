"""Bounces. Both solvers settle these first, and resting contact afterwards.

Impacts are taken one pair at a time, deepest first, with the velocities from before the tick's
gravity. Each obeys the closed form for two bodies, so none can add energy. A ball whose velocity
changes by dv at time t is also set back by dv t: moving for the whole tick at its new velocity,
it then ends just where the bounce would have left it.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.batches import BLOCK_SIZE
from physics._core.columns import Ints
from physics._core.contacts import TANGENT_MASS_RATIO, Contacts, clamp, positive
from physics._core.fixtures import MOVING_WALL
from physics._core.hits import MIN_HIT_SPEED, Hits
from physics._core.plane import ANY_GAP, Plane
from physics._core.queue import Queue
from physics._core.scenery import Scenery
from physics._core.surface import mix_coefficients

# How many balls an impact can be handed through in a tick. What is left does not bounce.
IMPACT_PASSES = cython.declare(cython.int, 5)
# A plane is not aimed along a path shorter than this share of the radius: it would follow noise.
MIN_AIMED_PATH = cython.declare(cython.double, 0.01)


@cython.final
@cython.cclass
class Impacts:
    """Finds and resolves the impacts among a tick's contacts."""

    restitution: float
    threshold: float  # units/s; slower impacts do not bounce
    hits: Hits
    queue: Queue
    plane: Plane
    struck: Ints  # for each ball, bit n is set if it has bounced in pass n
    max_closing_speed: float  # the most radii by which a queued impact closes in the tick

    def __init__(self, restitution: float, threshold: float) -> None:
        self.restitution, self.threshold = restitution, threshold
        self.hits, self.queue, self.plane = Hits(), Queue(), Plane()
        self.struck = Ints()

    @cython.cfunc
    def predict(self, balls: Balls, scenery: Scenery, contacts: Contacts, dt: float) -> float:
        """Queue the impacts that the present velocities lead to, and return `max_closing_speed`."""
        self.queue.reserve(contacts.count)
        self.queue.clear()
        self.max_closing_speed = 0.0
        for k in range(contacts.count):
            if self.may_collide(balls, contacts, k, dt):
                self.queue_if_impact(balls, scenery, contacts, k, dt)
        return self.max_closing_speed

    @cython.cfunc
    def resolve(self, balls: Balls, scenery: Scenery, contacts: Contacts, dt: float) -> cython.void:
        """Bounce the queued impacts, and then those that they lead to."""
        if self.queue.count == 0:
            return
        self.struck.fill(balls.body_count + 1, 0)
        self.bounce_queued(balls, scenery, contacts, 1, dt)
        for done in range(1, IMPACT_PASSES):
            bounced, start = 0, 0
            while start < contacts.count:  # a block at a time, while its rows are cached
                stop = min(start + BLOCK_SIZE, contacts.count)
                self.queue_follow_ups(balls, scenery, contacts, start, stop, 1 << (done - 1), dt)
                bounced += self.bounce_queued(balls, scenery, contacts, 1 << done, dt)
                start = stop
            if not bounced:
                return

    @cython.cfunc
    @cython.exceptval(check=False)
    def queue_follow_ups(
        self,
        balls: Balls,
        scenery: Scenery,
        contacts: Contacts,
        start: cython.int,
        stop: cython.int,
        mark: cython.int,
        dt: float,
    ) -> cython.void:
        """Queue the impacts of the balls that bear the last pass's mark: no other has changed."""
        struck, a, b = self.struck.at, contacts.a, contacts.b
        self.queue.clear()
        for k in range(start, stop):
            if (struck[a[k]] | struck[b[k]]) & mark and self.may_collide(balls, contacts, k, dt):
                self.queue_if_impact(balls, scenery, contacts, k, dt)

    @cython.cfunc
    def bounce_queued(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, mark: cython.int, dt: float
    ) -> cython.int:
        """Bounce what is queued, mark the balls, and return the number of bounces."""
        self.hits.reserve(self.hits.count + self.queue.count)
        bounced = 0
        for _ in range(self.queue.count):
            row = self.queue.take()
            k = self.queue.contact[row]
            # An impact before it may have turned one of the balls away.
            if predicted_gap(balls, contacts, k, dt) < 0.0 and self.is_impact(
                balls, scenery, contacts, k
            ):
                self.bounce(balls, scenery, contacts, row, dt)
                self.struck.at[contacts.a[k]] |= mark
                self.struck.at[contacts.b[k]] |= mark if k < contacts.ball_pairs else 0
                bounced += 1
        return bounced

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def may_collide(
        self, balls: Balls, contacts: Contacts, k: cython.int, dt: float
    ) -> cython.bint:
        """A quick test that every impact passes, and few other contacts."""
        fast = cython.cast(
            cython.int, -contacts.normal_part(k, balls.vx, balls.vy) > self.threshold
        )
        return bool(fast | contacts.is_round[k]) and predicted_gap(balls, contacts, k, dt) < 0.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def queue_if_impact(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int, dt: float
    ) -> cython.void:
        """Queue a contact if its plane will be crossed, even when aimed, hard enough to bounce."""
        self.aim(balls, scenery, contacts, k, dt)
        gap = predicted_gap(balls, contacts, k, dt)
        if gap < 0.0 and self.is_impact(balls, scenery, contacts, k):
            queue, other = self.queue, contacts.other[k]
            row = queue.put(k, gap)
            queue.mass[row], queue.friction[row] = contacts.normal_mass[k], contacts.friction[k]
            own = balls.restitution[contacts.a[k]]
            its = balls.restitution[other] if other >= 0 else scenery.fixtures.restitution[~other]
            queue.restitution[row] = mix_coefficients(own, its, self.restitution)
            speed = max(
                -contacts.normal_part(k, balls.vx, balls.vy), kick_speed(scenery, contacts, k)
            )
            self.max_closing_speed = max(
                self.max_closing_speed, speed * dt / contacts.smaller_radius(k, balls)
            )

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_impact(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int
    ) -> cython.bint:
        """Whether a touch is an impact. With a bumper it is, unless the ball is on its way out."""
        kick = kick_speed(scenery, contacts, k)
        return -contacts.normal_part(k, balls.vx, balls.vy) > (
            -0.5 * kick if kick else self.threshold
        )

    @cython.cfunc
    @cython.exceptval(check=False)
    def aim(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int, dt: float
    ) -> cython.void:
        """Turn a contact's plane to suit the path of one ball as the other sees it."""
        a, b = contacts.a[k], contacts.b[k]
        path_x = balls.dx[a] - balls.dx[b] + dt * (balls.vx[a] - balls.vx[b])
        path_y = balls.dy[a] - balls.dy[b] + dt * (balls.vy[a] - balls.vy[b])
        if abs(path_x) + abs(path_y) < MIN_AIMED_PATH * balls.radius[a]:
            return
        plane = self.plane
        if k < contacts.ball_pairs:
            if contacts.gap[k] <= 0.0:
                return
            x, y = balls.x[b] - balls.x[a], balls.y[b] - balls.y[a]
            plane.set_ball(x, y, balls.radius[a] + balls.radius[b])
        else:
            fixtures, row = scenery.fixtures, ~contacts.other[k]
            plane.set_fixture(fixtures, row, balls.x[a], balls.y[a], balls.radius[a])
            if fixtures.kind[row] == MOVING_WALL:
                wall = fixtures.moving_row[row]
                plane.set_moving_wall(scenery.moving, wall, balls.x[a], balls.y[a], plane.radius)
        plane.face(ANY_GAP)
        plane.aim(path_x, path_y)
        contacts.nx[k], contacts.ny[k], contacts.gap[k] = plane.nx, plane.ny, plane.gap

    @cython.cfunc
    @cython.exceptval(check=False)
    def bounce(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, row: cython.int, dt: float
    ) -> cython.void:
        """Give a queued pair the impulse of the moment at which they touch."""
        k, mass = self.queue.contact[row], self.queue.mass[row]
        gap, speed = contacts.gap_now(k, balls), -contacts.normal_part(k, balls.vx, balls.vy)
        time = 0.0
        if gap > 0.0 and speed > 0.0:
            gain = -2.0 * gap * contacts.normal_part(k, balls.ax, balls.ay)
            arrival = sqrt(max(0.0, speed * speed + gain))
            time, speed = 2.0 * gap / (speed + arrival), arrival
        kick = kick_speed(scenery, contacts, k)
        leaving = max(kick, self.queue.restitution[row] * speed)
        normal = mass * (speed + leaving)
        slip = contacts.slip_speed(k, balls) + time * contacts.tangent_part(k, balls.ax, balls.ay)
        tangent = clamp(-TANGENT_MASS_RATIO * mass * slip, self.queue.friction[row] * normal)
        contacts.apply_impulse(k, balls, normal, tangent)
        contacts.displace_balls(k, balls, -time * normal, -time * tangent)
        pressing = -contacts.normal_part(k, balls.ax, balls.ay)
        if gap > 0.0 and leaving > dt * pressing:
            # After so late a bounce a straight step may still end inside, by under twice its fall.
            # Move the plane out of the way, so that the solver lets the ball fly.
            contacts.gap[k] += 2.0 * dt * dt * positive(pressing)
        if kick or speed >= MIN_HIT_SPEED:
            self.hits.record(contacts.a[k], contacts.other[k], max(0.0, speed))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def kick_speed(scenery: Scenery, contacts: Contacts, k: cython.int) -> float:
    """The least speed at which a contact throws its ball off: 0 but for a bumper."""
    return 0.0 if k < contacts.ball_pairs else scenery.fixtures.strength[~contacts.other[k]]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def predicted_gap(balls: Balls, contacts: Contacts, k: cython.int, dt: float) -> float:
    """The least gap that a solver could foresee for the tick's end, if nothing interfered."""
    # A parabola falls a dt² / 2, and a single straight step twice as far.
    parting = contacts.normal_part(k, balls.ax, balls.ay)
    speed = contacts.normal_part(k, balls.vx, balls.vy) + dt * min(parting, 0.5 * parting)
    return contacts.gap_now(k, balls) + dt * speed
