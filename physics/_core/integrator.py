"""Moves the balls through the substeps of the `impulse` solver.

A soft contact pushes its balls apart at `bias_rate` times their overlap, and the overlap changes as
they move. Working that out afresh would make each contact read two vectors from each ball: its
velocity, and its move so far. So during the substeps, a ball's velocity fields hold the sum that
contacts need, the *biased velocity*: velocity + bias_rate * move.
"""

from physics._core import cython
from physics._core.columns import ColumnStore


@cython.final
@cython.cclass
class Integrator(ColumnStore):
    """One row to a body, for one of its three coordinates: x, y, or the angle it has turned."""

    before: cython.p_double  # its velocity as the substep began
    moved: cython.p_double  # since the step began

    @cython.cfunc
    def bind(self) -> cython.void:
        self.before = self.doubles()
        self.moved = self.doubles()

    @cython.cfunc
    def begin(self, velocity: cython.p_double, count: cython.int) -> cython.void:
        """Start a step for this many bodies."""
        self.reserve(count)
        self.count = count
        for body in range(count):
            self.before[body], self.moved[body] = velocity[body], 0.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def advance(self, biased: cython.p_double, h: float, bias_rate: float) -> cython.void:
        """End a substep of `h` seconds, and warm-start the next.

        Normals do not change within a step. Applying gravity and every contact's impulse again is
        therefore the same as repeating each body's last change of velocity, which is far cheaper.
        """
        for body in range(self.count):
            velocity = biased[body] - bias_rate * self.moved[body]
            moved = self.moved[body] + h * velocity
            biased[body] = velocity + (velocity - self.before[body]) + bias_rate * moved
            self.before[body], self.moved[body] = velocity, moved

    @cython.cfunc
    @cython.exceptval(check=False)
    def finish(self, biased: cython.p_double, h: float, bias_rate: float) -> cython.void:
        """End the last substep, and turn the biased velocities back into true ones."""
        for body in range(self.count):
            biased[body] -= bias_rate * self.moved[body]
            self.moved[body] += h * biased[body]
