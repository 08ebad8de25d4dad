"""The tables of the broad phase: the balls' bounding circles, and the pairs that overlap."""

from __future__ import annotations

from physics._core import cython
from physics._core.columns import ColumnStore
from physics._core.limits import check_contact_count

# A loop whose length keeps changing is mispredicted as it ends. So a scan makes at least this many
# tests, and ignores the extra ones. Three cells of a pile seldom hold more circles than this.
PADDED_SCAN = cython.declare(cython.int, 4)


@cython.final
@cython.cclass
class Circles(ColumnStore):
    """One row to a ball in play: a circle that holds all of it for the whole step."""

    x: cython.p_double
    y: cython.p_double
    radius: cython.p_double
    ball: cython.p_int
    bucket: cython.p_int  # that of the cell which holds its centre

    @cython.cfunc
    def bind(self) -> cython.void:
        self.x = self.doubles()
        self.y = self.doubles()
        self.radius = self.doubles()
        self.ball = self.ints()
        self.bucket = self.ints()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def copy_row(self, row: cython.int, source: Circles, i: cython.int) -> cython.void:
        """Make a row a copy of row `i` of another table."""
        self.x[row], self.y[row], self.radius[row] = source.x[i], source.y[i], source.radius[i]
        self.ball[row], self.bucket[row] = source.ball[i], source.bucket[i]


@cython.final
@cython.cclass
class Pairs(ColumnStore):
    """One row to a pair of balls whose circles overlap."""

    first: cython.p_int
    second: cython.p_int
    colour: cython.p_int  # see batches.py

    @cython.cfunc
    def bind(self) -> cython.void:
        self.first = self.ints()
        self.second = self.ints()
        self.colour = self.ints()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def has_room(self, circles: cython.int) -> cython.bint:
        """Whether scans of this many circles are sure to fit."""
        return self.count + circles + PADDED_SCAN < self.capacity

    @cython.cfunc
    @cython.inline
    def make_room(self, circles: cython.int) -> cython.int:
        """Make sure that scans of this many circles fit, and return the capacity."""
        if not self.has_room(circles):
            check_contact_count(self.count)
            self.reserve(self.count + circles + PADDED_SCAN + 1)
        return self.capacity

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def scan(
        self,
        own: Circles,
        i: cython.int,
        others: Circles,
        start: cython.int,
        stop: cython.int,
        min_tests: cython.int,
    ) -> cython.void:
        """Pair circle `i` of `own` with those of `others`, from `start` to `stop`, that it meets.

        Whether two circles overlap is too random for the processor to predict. So instead of
        branching, every pair is written, and the count moves past it only if it is to be kept.
        """
        x, y, radius, ball = own.x[i], own.y[i], own.radius[i], own.ball[i]
        count = self.count
        for j in range(start, max(stop, start + min_tests)):
            dx, dy, radii = others.x[j] - x, others.y[j] - y, others.radius[j] + radius
            self.first[count], self.second[count] = ball, others.ball[j]
            overlaps = cython.cast(cython.int, dx * dx + dy * dy < radii * radii)
            count += overlaps & cython.cast(cython.int, j < stop)
        self.count = count
