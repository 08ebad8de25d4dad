"""The end of a tick: balls move, but never through a wall."""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.contacts import clamp, positive
from physics._core.fixtures import BOWL
from physics._core.limits import MAX_COORDINATE, MAX_SPEED
from physics._core.plane import Plane
from physics._core.scenery import Scenery

# However hard a ball is pressed or thrown, this share of its radius stays clear of every wall.
HARD_CORE = cython.declare(cython.double, 0.7)
# A move that still meets a wall after sliding along so many is not made.
MAX_SLIDES = cython.declare(cython.int, 4)
# An overshoot below this (units) is the rounding left by the last slide.
ROUNDING = cython.declare(cython.double, 1e-11)


@cython.cfunc
@cython.exceptval(check=False)
def move_balls(balls: Balls, scenery: Scenery, plane: Plane, dt: float, h: float) -> cython.void:
    """Make the moves that a solver found in straight steps of `h` seconds."""
    overshoot, farthest = 0.5 * h * dt, 2.0 * MAX_SPEED * dt
    for ball in range(balls.count):
        if balls.removed[ball]:
            continue
        # Straight steps fall further than the parabola that a ball in free flight follows.
        excess = 0.0 if balls.total_impulse[ball] else overshoot
        dx = balls.dx[ball] = clamp(balls.dx[ball] - excess * balls.ax[ball], farthest)
        dy = balls.dy[ball] = clamp(balls.dy[ball] - excess * balls.ay[ball], farthest)
        safe = positive(balls.clearance[ball] - HARD_CORE * balls.radius[ball])
        if dx * dx + dy * dy > safe * safe:
            keep_out_of_walls(balls, ball, scenery, plane)
        x, y = balls.x[ball] + balls.dx[ball], balls.y[ball] + balls.dy[ball]
        if max(abs(x), abs(y)) > MAX_COORDINATE:  # it stops at the edge of the world
            balls.halt(ball)
        else:
            balls.x[ball], balls.y[ball] = x, y


@cython.cfunc
@cython.exceptval(check=False)
def apply_drag(balls: Balls, dt: float) -> cython.void:
    """Slow each ball, and hold it to the top speed."""
    for ball in range(balls.count):
        kept = 1.0 / (1.0 + dt * balls.damping[ball])
        balls.vx[ball] = clamp(kept * balls.vx[ball], MAX_SPEED)
        balls.vy[ball] = clamp(kept * balls.vy[ball], MAX_SPEED)
        balls.rim_speed[ball] = clamp(kept * balls.rim_speed[ball], MAX_SPEED)


@cython.cfunc
@cython.exceptval(check=False)
def keep_out_of_walls(
    balls: Balls, ball: cython.int, scenery: Scenery, plane: Plane
) -> cython.void:
    """Sweep a ball's hard core along its move, and slide it along the walls that it meets."""
    fixtures = scenery.fixtures
    x, y, dx, dy = balls.x[ball], balls.y[ball], balls.dx[ball], balls.dy[ball]
    core, distance = HARD_CORE * balls.radius[ball], sqrt(dx * dx + dy * dy)
    found = scenery.search(x, y, core + distance)
    for _ in range(MAX_SLIDES):
        clear = True
        for entry in range(found):
            row = scenery.found.at[entry]
            plane.set_fixture(fixtures, row, x, y, core)
            if fixtures.kind[row] == BOWL or not plane.face(distance):
                continue
            if dx * plane.nx + dy * plane.ny > plane.gap:
                plane.aim(dx, dy)
                beyond = dx * plane.nx + dy * plane.ny - max(0.0, plane.gap)
                if beyond > ROUNDING:
                    dx, dy, clear = dx - beyond * plane.nx, dy - beyond * plane.ny, False
        if clear:
            balls.dx[ball], balls.dy[ball] = dx, dy
            return
    balls.dx[ball] = balls.dy[ball] = 0.0
