"""The end of a step: the balls move, but never through a wall.

The solvers keep balls out of walls only approximately. As a last defence, the hard core of each
ball is swept along its move, and slides along any wall that it would enter.

A ball that a moving wall presses against a fixed one has nowhere to go. The fixed wall wins: the
moving wall enters the ball's core, and from then on passes over the ball without pushing it.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.contacts import clamp, positive
from physics._core.fixtures import BOWL, NO_ROW
from physics._core.limits import MAX_COORDINATE, MAX_SPEED
from physics._core.occlusion import MAX_PROTRUSION
from physics._core.plane import EPSILON, Plane
from physics._core.scenery import Scenery

# However hard a ball is pressed or thrown, this share of its radius stays clear of fixed walls.
HARD_CORE = cython.declare(cython.double, 0.7)
# A moving wall lets go of a ball when it is nearer to its centre than this share of its radius.
# That is well inside the hard core, so only a ball that could not get away is let go.
SQUEEZED_CORE = cython.declare(cython.double, 0.65)
# A move that still meets a wall after this many rounds of sliding is given up.
MAX_SLIDES = cython.declare(cython.int, 4)
# An overshoot below this (units) is the rounding error of the last slide.
ROUNDING = cython.declare(cython.double, 1e-11)


@cython.final
@cython.cclass
class Squeeze:
    """Tells which moving walls pass over a ball."""

    plane: Plane

    def __init__(self) -> None:
        self.plane = Plane()

    @cython.cfunc
    @cython.exceptval(check=False)
    def passes_over(
        self, scenery: Scenery, wall: cython.int, x: float, y: float, radius: float
    ) -> cython.bint:
        """Whether a moving wall is in a ball's core, or points at the core while another is in it.

        Walls that are in line thus let go together, and do not catch the ball between their ends.
        """
        if self.is_in_core(scenery, wall, x, y, radius):
            return True
        if not self.plane.flat and self.plane.face_side() and self.plane.gap < EPSILON:
            for other in range(scenery.moving.count):
                if self.is_in_core(scenery, other, x, y, radius):
                    return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_in_core(
        self, scenery: Scenery, wall: cython.int, x: float, y: float, radius: float
    ) -> cython.bint:
        """Make a moving wall the obstacle of a ball's core, and return whether they overlap."""
        row = scenery.moving.fixture[wall]
        self.plane.set_obstacle(scenery, row, x, y, SQUEEZED_CORE * radius)
        return self.plane.face(0.0) and scenery.has(row)


@cython.final
@cython.cclass
class Mover:
    """Makes the moves that a solver has worked out."""

    plane: Plane
    front: Plane  # of a wall that may occlude the obstacle of `plane`
    squeeze: Squeeze
    x: float  # the ball that is being swept
    y: float
    radius: float
    let_go_by: cython.int
    dx: float  # its move
    dy: float
    pusher: cython.int  # the last moving wall that changed the move, or NO_ROW
    squeezed: cython.bint

    def __init__(self) -> None:
        self.plane, self.front, self.squeeze = Plane(), Plane(), Squeeze()

    @cython.cfunc
    @cython.exceptval(check=False)
    def move_balls(self, balls: Balls, scenery: Scenery, dt: float, h: float) -> cython.void:
        """Add each ball's move, which was found in substeps of `h` seconds, to its position."""
        overshoot, farthest = 0.5 * h * dt, 2.0 * MAX_SPEED * dt
        for ball in range(balls.count):
            if balls.removed[ball]:
                continue
            # Euler steps fall further than the true parabola. Correct that for a ball in flight.
            excess = 0.0 if balls.total_impulse[ball] else overshoot
            dx = balls.dx[ball] = clamp(balls.dx[ball] - excess * balls.ax[ball], farthest)
            dy = balls.dy[ball] = clamp(balls.dy[ball] - excess * balls.ay[ball], farthest)
            safe = positive(balls.clearance[ball] - HARD_CORE * balls.radius[ball])
            if dx * dx + dy * dy >= safe * safe:
                self.sweep(balls, ball, scenery)
            x, y = balls.x[ball] + balls.dx[ball], balls.y[ball] + balls.dy[ball]
            if max(abs(x), abs(y)) > MAX_COORDINATE:  # It stops at the edge of the world.
                balls.halt(ball)
            else:
                balls.x[ball], balls.y[ball] = x, y

    @cython.cfunc
    @cython.exceptval(check=False)
    def sweep(self, balls: Balls, ball: cython.int, scenery: Scenery) -> cython.void:
        """Change a ball's move so that its hard core stays out of the walls."""
        self.x, self.y, self.radius = balls.x[ball], balls.y[ball], balls.radius[ball]
        self.let_go_by, self.pusher, self.squeezed = balls.let_go_by[ball], NO_ROW, False
        clear = self.slide(scenery, balls.dx[ball], balls.dy[ball], True)
        if not clear and self.pusher != NO_ROW:
            # In a sharp corner of moving walls, the move that is sure to be safe is their own.
            dx = scenery.moving.carry_x(self.pusher, self.x, self.y)
            dy = scenery.moving.carry_y(self.pusher, self.x, self.y)
            clear = self.slide(scenery, dx, dy, True)
            if not clear:
                self.squeezed = True
                clear = self.slide(scenery, balls.dx[ball], balls.dy[ball], False)
        balls.dx[ball], balls.dy[ball] = self.dx if clear else 0.0, self.dy if clear else 0.0
        if self.squeezed:
            balls.squeezed[ball] = 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def slide(
        self, scenery: Scenery, dx: float, dy: float, heed_moving: cython.bint
    ) -> cython.bint:
        """Slide a move along the walls that it meets. Return whether it ends clear of them all."""
        self.dx, self.dy = dx, dy
        distance = sqrt(dx * dx + dy * dy)
        scenery.search(self.x, self.y, HARD_CORE * self.radius + distance)
        for _ in range(MAX_SLIDES):
            pushed = heed_moving and self.slide_along_moving_walls(scenery)
            if pushed:  # Unlike a fixed wall, a moving one can make the move longer.
                distance = sqrt(self.dx * self.dx + self.dy * self.dy)
                scenery.search(self.x, self.y, HARD_CORE * self.radius + distance)
            if not (self.slide_along_fixtures(scenery, distance) or pushed):
                return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def slide_along_fixtures(self, scenery: Scenery, distance: float) -> cython.bint:
        """Slide along each fixture that the last search found. Return whether any was met."""
        fixtures, plane = scenery.fixtures, self.plane
        met: cython.bint = False
        for entry in range(scenery.found.count):
            row = scenery.found.at[entry]
            plane.set_fixture(fixtures, row, self.x, self.y, HARD_CORE * self.radius)
            if fixtures.kind[row] == BOWL or not plane.face(distance):
                continue
            depth = plane.penetration(self.dx, self.dy)
            if depth > ROUNDING and not self.is_occluded(
                scenery, scenery.found.at, scenery.found.count
            ):
                self.dx, self.dy, met = self.dx - depth * plane.nx, self.dy - depth * plane.ny, True
        return met

    @cython.cfunc
    @cython.exceptval(check=False)
    def slide_along_moving_walls(self, scenery: Scenery) -> cython.bint:
        """Do the same for each moving wall, in the frame in which that wall stands still."""
        moving, plane, core = scenery.moving, self.plane, HARD_CORE * self.radius
        met: cython.bint = False
        for wall in range(moving.count):
            row, sine, cosine = moving.fixture[wall], moving.sine[wall], 1.0 - moving.versine[wall]
            dx = self.dx - moving.carry_x(wall, self.x, self.y)
            dy = self.dy - moving.carry_y(wall, self.x, self.y)
            plane.set_moving_wall(moving, wall, self.x, self.y, core + scenery.fixtures.radius[row])
            if not (scenery.has(row) and plane.face(sqrt(dx * dx + dy * dy))):
                continue
            has_let_go = scenery.fixtures.number[row] == self.let_go_by
            if has_let_go or self.squeeze.passes_over(scenery, wall, self.x, self.y, self.radius):
                self.squeezed = True
                continue
            depth = plane.penetration(cosine * dx + sine * dy, cosine * dy - sine * dx)
            if depth > ROUNDING and not self.is_occluded(scenery, moving.fixture, moving.count):
                self.dx -= depth * (cosine * plane.nx - sine * plane.ny)
                self.dy -= depth * (cosine * plane.ny + sine * plane.nx)
                self.pusher, met = wall, True
        return met

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_occluded(self, scenery: Scenery, rows: cython.p_int, count: cython.int) -> cython.bint:
        """Whether `plane` faces an end that is behind one of these walls that the core touches."""
        plane, front = self.plane, self.front
        if plane.flat:
            return False
        for entry in range(count):
            front.set_obstacle(scenery, rows[entry], self.x, self.y, HARD_CORE * self.radius)
            if front.face(EPSILON) and front.flat and scenery.has(rows[entry]):
                nx, ny, gap = front.nx, front.ny, front.gap - MAX_PROTRUSION * self.radius
                depth1 = plane.depth(plane.x1, plane.y1, nx, ny, gap)
                if min(depth1, plane.depth(plane.x2, plane.y2, nx, ny, gap)) >= 0.0:
                    return True
        return False


@cython.cfunc
@cython.exceptval(check=False)
def apply_drag(balls: Balls, dt: float) -> cython.void:
    """Slow each ball, and hold it to the top speed."""
    for ball in range(balls.count):
        kept = 1.0 / (1.0 + dt * balls.damping[ball])
        balls.vx[ball] = clamp(kept * balls.vx[ball], MAX_SPEED)
        balls.vy[ball] = clamp(kept * balls.vy[ball], MAX_SPEED)
        balls.rim_speed[ball] = clamp(kept * balls.rim_speed[ball], MAX_SPEED)
