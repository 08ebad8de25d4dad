"""Bounces. Both solvers resolve these first, and resting contact afterwards.

Impacts are taken one pair at a time, deepest first, with the velocities from before the step's
gravity. Each obeys the closed form for two bodies, so none adds energy of its own. A ball's impacts
with fixtures keep the order of its path, because the first may turn it away from the rest.

A bounce happens part of the way through the step, at its time of impact t, but the solver moves a
ball at one velocity for the whole step. So a ball whose velocity changes by dv is also displaced by
-dv t, and then ends the step just where the bounce would have left it.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.batches import BLOCK_SIZE
from physics._core.columns import Ints
from physics._core.contacts import NEVER, TANGENT_MASS_RATIO, VISIBLE, Contacts, clamp, positive
from physics._core.hits import MIN_HIT_SPEED, Hits
from physics._core.occlusion import Occlusion
from physics._core.plane import ANY_GAP, EPSILON, Plane
from physics._core.queue import Queue
from physics._core.scenery import Scenery
from physics._core.surface import mix_coefficients

# Each pass hands an impact on to the next ball in a row. What is left after these does not bounce.
IMPACT_PASSES = cython.declare(cython.int, 5)
# A path shorter than this share of the radius is mostly noise, so no plane is aimed along it.
MIN_AIMED_PATH = cython.declare(cython.double, 0.01)


@cython.final
@cython.cclass
class Impacts:
    """Finds and resolves the impacts among a step's contacts."""

    restitution: float  # the world's
    threshold: float  # units/s; slower impacts do not bounce
    hits: Hits
    queue: Queue
    plane: Plane
    occlusion: Occlusion
    struck: Ints  # for each ball, bit n is set if it has bounced in pass n

    def __init__(self, restitution: float, threshold: float) -> None:
        self.restitution, self.threshold = restitution, threshold
        self.hits, self.queue, self.plane = Hits(), Queue(), Plane()
        self.occlusion, self.struck = Occlusion(), Ints()

    @cython.cfunc
    def predict(self, balls: Balls, scenery: Scenery, contacts: Contacts, dt: float) -> float:
        """Queue the impacts that the velocities lead to. Return the fastest, in radii a step."""
        self.queue.reserve(contacts.count)
        self.queue.clear()
        for k in range(contacts.ball_pairs):
            self.queue.shortlist[k] = k
        self.queue_pairs(balls, scenery, contacts, contacts.ball_pairs, dt)
        done = contacts.ball_pairs
        for k in range(contacts.ball_pairs, contacts.count):
            if self.may_bounce(balls, contacts, k, dt) and is_pending(contacts, k, done):
                done = self.queue_fixtures(balls, scenery, contacts, k, dt)
        fastest = 0.0
        for row in range(self.queue.count):
            k = self.queue.contact[row]
            speed = max(closing_speed(balls, contacts, k), kick_speed(scenery, contacts, k))
            fastest = max(fastest, speed * dt / contacts.smaller_radius(k, balls))
        return fastest

    @cython.cfunc
    def resolve(self, balls: Balls, scenery: Scenery, contacts: Contacts, dt: float) -> cython.void:
        """Bounce the queued impacts, and then those that they lead to."""
        if self.queue.count == 0:
            return
        self.struck.fill(balls.body_count + 1, 0)
        self.bounce_queued(balls, scenery, contacts, 1, dt)
        for done in range(1, IMPACT_PASSES):
            bounced, start = 0, 0
            while start < contacts.count:  # A block is bounced while its rows are in the cache.
                stop = min(start + BLOCK_SIZE, contacts.count)
                self.queue_follow_ups(balls, scenery, contacts, start, stop, 1 << (done - 1), dt)
                bounced += self.bounce_queued(balls, scenery, contacts, 1 << done, dt)
                start = stop
            if not bounced:
                return

    @cython.cfunc
    def queue_follow_ups(
        self,
        balls: Balls,
        scenery: Scenery,
        contacts: Contacts,
        start: cython.int,
        stop: cython.int,
        bit: cython.int,
        dt: float,
    ) -> cython.void:
        """Queue a block's impacts of balls that have the last pass's bit. No other has changed."""
        struck, a, b, done = self.struck.at, contacts.a, contacts.b, start
        self.queue.clear()
        rows, count = self.queue.shortlist, 0
        for k in range(start, min(stop, contacts.ball_pairs)):
            rows[count] = k
            count += cython.cast(cython.int, (struck[a[k]] | struck[b[k]]) & bit != 0)
        self.queue_pairs(balls, scenery, contacts, count, dt)
        for k in range(max(start, contacts.ball_pairs), stop):
            may_bounce = struck[a[k]] & bit and self.may_bounce(balls, contacts, k, dt)
            if may_bounce and is_pending(contacts, k, done):
                done = self.queue_fixtures(balls, scenery, contacts, k, dt)

    @cython.cfunc
    @cython.exceptval(check=False)
    def queue_pairs(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, count: cython.int, dt: float
    ) -> cython.void:
        """Queue the impacts among the first `count` pairs of the shortlist.

        Which pairs pass a test is too random for the processor to predict. So each test has a loop
        that shortens the list without branching.
        """
        rows, closing, meeting = self.queue.shortlist, 0, 0
        for entry in range(count):
            k = rows[closing] = rows[entry]
            closing += cython.cast(cython.int, closing_speed(balls, contacts, k) > self.threshold)
        for entry in range(closing):
            k = rows[meeting] = rows[entry]
            meeting += cython.cast(cython.int, predicted_gap(balls, contacts, k, dt) < 0.0)
        for entry in range(meeting):
            self.queue_pair(balls, scenery, contacts, rows[entry], dt)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def may_bounce(self, balls: Balls, contacts: Contacts, k: cython.int, dt: float) -> cython.bint:
        """A quick test that every impact passes, and few other contacts do."""
        fast = cython.cast(cython.int, closing_speed(balls, contacts, k) > self.threshold)
        return bool(fast | contacts.is_round[k]) and predicted_gap(balls, contacts, k, dt) < 0.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def queue_pair(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int, dt: float
    ) -> cython.void:
        """Aim the plane between two balls, and queue their impact if they have one."""
        a, b, plane = contacts.a[k], contacts.b[k], self.plane
        path_x = balls.dx[a] - balls.dx[b] + dt * (balls.vx[a] - balls.vx[b])
        path_y = balls.dy[a] - balls.dy[b] + dt * (balls.vy[a] - balls.vy[b])
        if contacts.gap[k] > 0.0 and can_aim(path_x, path_y, balls.radius[a]):
            x, y = balls.x[b] - balls.x[a], balls.y[b] - balls.y[a]
            plane.set_ball(x, y, balls.radius[a] + balls.radius[b])
            plane.face(ANY_GAP)
            plane.aim(path_x, path_y)
            contacts.set_plane(k, plane)
        self.queue_if_impact(balls, scenery, contacts, k, -ANY_GAP, dt)

    @cython.cfunc
    def queue_fixtures(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, row: cython.int, dt: float
    ) -> cython.int:
        """Queue the impacts with fixtures of one contact's ball. Return the row after its last.

        A plane that is aimed may uncover other fixtures, so all of the ball's are culled again.
        """
        ball, start, stop = contacts.a[row], row, row + 1
        while start > contacts.ball_pairs and contacts.a[start - 1] == ball:
            start -= 1
        while stop < contacts.count and contacts.a[stop] == ball:
            stop += 1
        for k in range(start, stop):
            self.aim_at_fixture(balls, scenery, contacts, k, dt)
        key = -ANY_GAP
        for entry in range(self.occlusion.cull(balls, scenery, contacts, start, stop)):
            k = self.occlusion.visible.at[entry]
            key = self.queue_if_impact(balls, scenery, contacts, k, key, dt)
        return stop

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def queue_if_impact(
        self,
        balls: Balls,
        scenery: Scenery,
        contacts: Contacts,
        k: cython.int,
        key: float,
        dt: float,
    ) -> float:
        """Queue a contact if its plane will be crossed hard enough to bounce.

        It goes behind `key` in the queue, however deep it is. Return the last key that is used.
        """
        gap = predicted_gap(balls, contacts, k, dt)
        if gap < 0.0 and self.is_impact(balls, scenery, contacts, k):
            queue, other, key = self.queue, contacts.other[k], max(gap, key + EPSILON)
            row = queue.put(k, key)
            queue.mass[row], queue.friction[row] = contacts.normal_mass[k], contacts.friction[k]
            own = balls.restitution[contacts.a[k]]
            its = balls.restitution[other] if other >= 0 else scenery.fixtures.restitution[~other]
            queue.restitution[row] = mix_coefficients(own, its, self.restitution)
        return key

    @cython.cfunc
    def bounce_queued(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, bit: cython.int, dt: float
    ) -> cython.int:
        """Bounce what is queued, set `bit` for the balls struck, and return how many bounced."""
        self.hits.reserve(self.hits.count + self.queue.count)
        bounced = 0
        for _ in range(self.queue.count):
            row = self.queue.take()
            k = self.queue.contact[row]
            if self.bounce(balls, scenery, contacts, row, dt):
                self.struck.at[contacts.a[k]] |= bit
                self.struck.at[contacts.b[k]] |= bit if k < contacts.ball_pairs else 0
                bounced += 1
        return bounced

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_impact(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int
    ) -> cython.bint:
        """Whether a touch bounces. On a bumper it does, unless the ball is already leaving fast."""
        kick = kick_speed(scenery, contacts, k)
        return closing_speed(balls, contacts, k) > (-0.5 * kick if kick else self.threshold)

    @cython.cfunc
    @cython.exceptval(check=False)
    def aim_at_fixture(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, k: cython.int, dt: float
    ) -> cython.void:
        """Turn a contact's plane to suit the ball's path, and note when the ball gets there."""
        plane, ball, row = self.plane, contacts.a[k], ~contacts.other[k]
        x, y, vx, vy = balls.x[ball], balls.y[ball], balls.vx[ball], balls.vy[ball]
        if contacts.b[k] > balls.count:  # Take the path in the frame in which the wall is still.
            moving, wall = scenery.moving, scenery.fixtures.moving_row[row]
            vx, vy = vx - moving.velocity_x(wall, y), vy - moving.velocity_y(wall, x)
        path_x, path_y = balls.dx[ball] + dt * vx, balls.dy[ball] + dt * vy
        if not can_aim(path_x, path_y, balls.radius[ball]):
            return
        if contacts.occluder[k] != VISIBLE or self.may_bounce(balls, contacts, k, dt):
            plane.set_obstacle(scenery, row, x, y, balls.radius[ball])
            plane.face(ANY_GAP)
            plane.aim(path_x, path_y)
            contacts.set_plane(k, plane)
            contacts.follow_wall(k, balls, scenery)
        if contacts.distance[k] > 0.0:
            gap = positive(contacts.gap[k])
            closing = path_x * contacts.nx[k] + path_y * contacts.ny[k]
            contacts.arrival[k] = gap / closing if closing > max(gap - EPSILON, EPSILON) else NEVER

    @cython.cfunc
    @cython.exceptval(check=False)
    def bounce(
        self, balls: Balls, scenery: Scenery, contacts: Contacts, row: cython.int, dt: float
    ) -> cython.bint:
        """Give a queued pair the impulse that they exchange at their time of impact.

        Return False instead if an earlier impact has turned one of the balls away.
        """
        k, mass = self.queue.contact[row], self.queue.mass[row]
        will_meet = predicted_gap(balls, contacts, k, dt) < 0.0
        if not (will_meet and self.is_impact(balls, scenery, contacts, k)):
            return False
        gap, speed = contacts.gap_now(k, balls), closing_speed(balls, contacts, k)
        closing_acceleration = -contacts.normal_part(k, balls.ax, balls.ay)
        time = 0.0
        if gap > 0.0 and speed > 0.0:  # They gather speed across the gap: v² = u² + 2 a s.
            arrival = sqrt(max(0.0, speed * speed + 2.0 * gap * closing_acceleration))
            time, speed = 2.0 * gap / (speed + arrival), arrival
        kick = kick_speed(scenery, contacts, k)
        rebound = max(kick, self.queue.restitution[row] * speed)
        normal = mass * (speed + rebound)
        slip = contacts.slip_speed(k, balls) + time * contacts.tangent_part(k, balls.ax, balls.ay)
        tangent = clamp(-TANGENT_MASS_RATIO * mass * slip, self.queue.friction[row] * normal)
        contacts.apply_impulse(k, balls, normal, tangent)
        contacts.displace_balls(k, balls, -time * normal, -time * tangent)
        if gap > 0.0 and rebound > dt * closing_acceleration:
            # After a bounce late in the step, an Euler step can still end behind the plane, by less
            # than 2 a dt². Move the plane back that far, so that the solver lets the ball fly.
            contacts.gap[k] += 2.0 * dt * dt * positive(closing_acceleration)
        if kick or speed >= MIN_HIT_SPEED:
            self.hits.record(contacts.a[k], contacts.other[k], max(0.0, speed))
        return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_pending(contacts: Contacts, k: cython.int, done: cython.int) -> cython.bint:
    """Whether a contact with a fixture is visible, and not among the rows before `done`."""
    return k >= done and contacts.occluder[k] == VISIBLE


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def can_aim(path_x: float, path_y: float, radius: float) -> cython.bint:
    """Whether the path of a ball of this radius is long enough to aim a plane along."""
    return abs(path_x) + abs(path_y) >= MIN_AIMED_PATH * radius


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def closing_speed(balls: Balls, contacts: Contacts, k: cython.int) -> float:
    """How fast a contact's two bodies approach each other along its normal."""
    return -contacts.normal_part(k, balls.vx, balls.vy)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def kick_speed(scenery: Scenery, contacts: Contacts, k: cython.int) -> float:
    """The least speed at which a contact throws its ball off. It is 0 except for a bumper."""
    return 0.0 if k < contacts.ball_pairs else scenery.fixtures.strength[~contacts.other[k]]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def predicted_gap(balls: Balls, contacts: Contacts, k: cython.int, dt: float) -> float:
    """The smallest gap that either solver could predict for the end of the step."""
    # A parabola falls a dt² / 2, and a single Euler step twice as far. Take whichever ends nearer.
    acceleration = contacts.normal_part(k, balls.ax, balls.ay)
    speed = contacts.normal_part(k, balls.vx, balls.vy) + dt * min(acceleration, 0.5 * acceleration)
    return contacts.gap_now(k, balls) + dt * speed
