"""The impacts of the last step. They become Python objects only when a caller asks for them."""

from physics._core import cython
from physics._core.columns import ColumnStore
from physics._core.fixtures import BUMPER, Fixtures
from physics._core.queue import Queue
from physics._hit import Hit

# Impacts slower than this (units/s) are the rattle of settling, and only bumpers report them.
MIN_HIT_SPEED = cython.declare(cython.double, 1.0)


@cython.final
@cython.cclass
class Hits(ColumnStore):
    """One row to an impact."""

    speed: cython.p_double
    ball: cython.p_int
    other: cython.p_int  # a ball, or ~row of a fixture, as in `Contacts`

    by_speed: Queue

    def __init__(self) -> None:
        ColumnStore.__init__(self)
        self.by_speed = Queue()

    @cython.cfunc
    def bind(self) -> cython.void:
        self.speed = self.doubles()
        self.ball = self.ints()
        self.other = self.ints()
        self.end_saved_fields()

    @cython.cfunc
    @cython.exceptval(check=False)
    def record(self, ball: cython.int, other: cython.int, speed: float) -> cython.void:
        """Add an impact, for which room has been reserved."""
        row = self.count
        self.ball[row], self.other[row], self.speed[row] = ball, other, speed
        self.count += 1

    @cython.cfunc
    def as_list(self, fixtures: Fixtures) -> list[Hit]:
        """All the impacts, in the order in which they were resolved."""
        return [self.describe(row, fixtures) for row in range(self.count)]

    @cython.cfunc
    def hardest(self, most: cython.int, fixtures: Fixtures) -> list[Hit]:
        """The `most` fastest impacts, fastest first. There must be at least that many."""
        queue = self.by_speed
        queue.reserve(self.count)
        queue.clear()
        for row in range(self.count):
            queue.put(0, -self.speed[row])  # Under one contact, all are sorted as one block.
        return [self.describe(queue.take(), fixtures) for _ in range(most)]

    @cython.cfunc
    def describe(self, row: cython.int, fixtures: Fixtures) -> Hit:
        """An impact as callers see it."""
        ball, other, speed = self.ball[row], self.other[row], self.speed[row]
        if other >= 0:
            return Hit(ball, "ball", other, speed)
        if fixtures.kind[~other] == BUMPER:
            return Hit(ball, "bumper", fixtures.number[~other], speed)
        return Hit(ball, "wall", fixtures.number[~other], speed)
