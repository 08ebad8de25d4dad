"""The balls: uniform discs that slide and spin."""

import numpy as np
from numpy.typing import NDArray

from physics._core import cython
from physics._core.columns import ITEM_BYTES, ColumnStore
from physics._core.limits import MIN_MASS

# Callers see two neighbouring columns as one (n, 2) array. These are the first column of each pair.
POSITION_FIELD = cython.declare(cython.int, 0)
VELOCITY_FIELD = cython.declare(cython.int, 2)
NO_WALL = cython.declare(cython.int, -1)


@cython.final
@cython.cclass
class Balls(ColumnStore):
    """One row to a ball, followed by rows of infinite mass that stand for walls.

    Row `count` is the ground, which never moves and is the second body of every contact with a
    fixed wall. After it, each contact with a moving wall has a kinematic row that moves as the wall
    does at that point. The solvers therefore need only one kind of contact, between two rows.
    """

    x: cython.p_double
    y: cython.p_double
    vx: cython.p_double
    vy: cython.p_double
    rim_speed: cython.p_double  # spin times radius, units/s; positive turns +x towards +y
    radius: cython.p_double
    inverse_mass: cython.p_double
    friction: cython.p_double
    restitution: cython.p_double
    drag: cython.p_double  # 1/s
    removed: cython.p_int
    squeezed: cython.p_int  # 1 if a moving wall passed over it in the last step
    let_go_by: cython.p_int  # the number of a wall that let go of it in a jam, or NO_WALL

    # The rest are worked out afresh in each step.
    ax: cython.p_double  # its acceleration, from gravity and from bowls
    ay: cython.p_double
    damping: cython.p_double  # its drag plus that of any bowl that it is in
    dx: cython.p_double  # how far it has moved; x and y change only at the end of the step
    dy: cython.p_double
    clearance: cython.p_double  # no wall comes nearer than this to where its centre starts
    total_impulse: cython.p_double  # the sum over its contacts, which is 0 in free flight

    body_count: cython.int  # the rows that move: the balls, and all up to the last kinematic row

    @cython.cfunc
    def bind(self) -> cython.void:
        self.x = self.doubles()
        self.y = self.doubles()
        self.vx = self.doubles()
        self.vy = self.doubles()
        self.rim_speed = self.doubles()
        self.radius = self.doubles()
        self.inverse_mass = self.doubles()
        self.friction = self.doubles()
        self.restitution = self.doubles()
        self.drag = self.doubles()
        self.removed = self.ints()
        self.squeezed = self.ints()
        self.let_go_by = self.ints()
        self.end_saved_fields()
        self.ax = self.doubles()
        self.ay = self.doubles()
        self.damping = self.doubles()
        self.dx = self.doubles()
        self.dy = self.doubles()
        self.clearance = self.doubles()
        self.total_impulse = self.doubles()

    @cython.cfunc
    @cython.exceptval(check=False)
    def halt(self, ball: cython.int) -> cython.void:
        """Set a row's velocity, acceleration and move to zero."""
        self.vx[ball] = self.vy[ball] = self.rim_speed[ball] = 0.0
        self.ax[ball] = self.ay[ball] = self.dx[ball] = self.dy[ball] = 0.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def reset_ground(self) -> cython.void:
        """Make the row after the last ball the ground."""
        self.halt(self.count)
        self.inverse_mass[self.count] = 0.0

    @cython.cfunc
    def add_kinematic(self) -> cython.int:
        """Add a row that keeps its velocity for the step, whatever hits it. Return the row."""
        row = max(self.body_count, self.count + 1)
        self.reserve(row + 1)
        self.body_count = row + 1
        self.halt(row)
        self.inverse_mass[row] = self.total_impulse[row] = 0.0
        return row

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def near_moving_wall(self) -> cython.bint:
        """Whether any ball has a contact with a moving wall."""
        return self.body_count > self.count

    @cython.cfunc
    @cython.exceptval(check=False)
    def clear_squeezed(self) -> cython.void:
        """Forget which balls were squeezed."""
        squeezed = self.squeezed
        for ball in range(self.count):
            squeezed[ball] = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def mass_ratio(self) -> float:
        """The heaviest mass in play divided by the lightest, or 0 if no ball is in play."""
        least, most = 1.0 / MIN_MASS, 0.0
        for ball in range(self.count):
            if not self.removed[ball]:
                inverse = self.inverse_mass[ball]
                least, most = min(least, inverse), max(most, inverse)
        return most / least

    @cython.cfunc
    def view(self, field: cython.int) -> NDArray[np.float64]:
        """Two neighbouring columns as a read-only (n, 2) array that shares their memory."""
        column = self.capacity * ITEM_BYTES
        memory = memoryview(self.store).toreadonly()
        return np.ndarray((self.count, 2), np.float64, memory, field * column, (ITEM_BYTES, column))
