"""The broad phase for balls: which pairs could meet within a tick.

Each ball is bounded by a circle round its whole path. The circles are sorted into a grid whose
cells fit the usual one, and the few that are larger (big or fast balls) search further afield.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.cells import Cells
from physics._core.columns import ColumnStore
from physics._core.limits import check_contact_count

# A ball's radius is taken as this much larger, to catch neighbours that others push it into.
RADIUS_MARGIN = cython.declare(cython.double, 1.05)
# A circle is outsized if its radius is over this many times the mean.
OUTSIZED = cython.declare(cython.double, 1.5)
# Up to so many balls, trying every pair is quicker than sorting them.
FEW_BALLS = cython.declare(cython.int, 16)
BUCKETS_PER_BALL = cython.declare(cython.int, 2)
# Balls with up to so many cells each in the rectangle round them get a grid that fits it.
COMPACT = cython.declare(cython.double, 6.0)
# Cells across a band: a block of a pile is then about as high as it is wide.
BAND = cython.declare(cython.int, 32)
# Three cells of a pile seldom hold more circles than this.
SURE_TRIES = cython.declare(cython.int, 4)


@cython.final
@cython.cclass
class Circles(ColumnStore):
    """The bounding circles of the balls in play."""

    x: cython.p_double
    y: cython.p_double
    reach: cython.p_double
    ball: cython.p_int
    bucket: cython.p_int

    @cython.cfunc
    def bind(self) -> cython.void:
        self.x = self.doubles()
        self.y = self.doubles()
        self.reach = self.doubles()
        self.ball = self.ints()
        self.bucket = self.ints()


@cython.final
@cython.cclass
class Pairs(ColumnStore):
    """Pairs of balls."""

    first: cython.p_int
    second: cython.p_int
    colour: cython.p_int

    @cython.cfunc
    def bind(self) -> cython.void:
        self.first = self.ints()
        self.second = self.ints()
        self.colour = self.ints()

    @cython.cfunc
    @cython.inline
    def make_room(self, more: cython.int) -> cython.int:
        """Make sure that scans of so many circles fit, and return the capacity."""
        if self.count + more + SURE_TRIES >= self.capacity:
            check_contact_count(self.count)
            self.reserve(self.count + more + SURE_TRIES + 1)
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
        tries: cython.int,
    ) -> cython.void:
        """Try circle `i` against a run of others, with no branch that is hard to predict.

        Every pair is written, and kept only if it overlaps. A short run is padded to `tries`.
        """
        x, y, reach, ball = own.x[i], own.y[i], own.reach[i], own.ball[i]
        count = self.count
        for j in range(start, max(stop, start + tries)):
            dx, dy, both = others.x[j] - x, others.y[j] - y, others.reach[j] + reach
            self.first[count], self.second[count] = ball, others.ball[j]
            overlap = cython.cast(cython.int, dx * dx + dy * dy < both * both)
            count += overlap & cython.cast(cython.int, j < stop)
        self.count = count


@cython.final
@cython.cclass
class PairFinder:
    """Finds the pairs whose circles overlap."""

    pairs: Pairs
    circles: Circles
    usual: Circles  # by bucket
    outsized: Circles  # by bucket, in a grid of their own
    cells: Cells
    compact: cython.bint  # whether the grid fits the rectangle round the centres, which follows
    left: float
    right: float
    top: float
    bottom: float

    def __init__(self) -> None:
        self.pairs, self.cells = Pairs(), Cells()
        self.circles, self.usual, self.outsized = Circles(), Circles(), Circles()

    @cython.cfunc
    def find(self, balls: Balls, dt: float, fall: float) -> cython.void:
        """Fill `pairs`. `fall` is how far gravity can move a ball in the tick."""
        self.pairs.count = 0
        self.bound(balls, dt, fall)
        # Each round pairs the usual circles with all, and leaves the outsized to a coarser grid.
        while self.circles.count > FEW_BALLS:
            limit = self.usual_reach()
            self.lay_grid(2.0 * limit)
            self.sort(limit)
            self.pair_usual()
            self.pair_outsized(limit)
            self.circles, self.outsized = self.outsized, self.circles
        circles, pairs = self.circles, self.pairs
        pairs.make_room(FEW_BALLS * FEW_BALLS)
        for i in range(circles.count - 1):
            pairs.scan(circles, i, circles, i + 1, circles.count, 0)

    @cython.cfunc
    def bound(self, balls: Balls, dt: float, fall: float) -> cython.void:
        """Draw a circle round each ball's path."""
        circles = self.circles
        circles.reserve(balls.count)
        count = 0
        for ball in range(balls.count):
            half_x, half_y = 0.5 * dt * balls.vx[ball], 0.5 * dt * balls.vy[ball]
            circles.x[count], circles.y[count] = balls.x[ball] + half_x, balls.y[ball] + half_y
            stray = sqrt(half_x * half_x + half_y * half_y) + 0.5 * fall
            circles.reach[count] = RADIUS_MARGIN * balls.radius[ball] + stray
            circles.ball[count] = ball
            count += 1 - balls.removed[ball]
        circles.count = count

    @cython.cfunc
    @cython.exceptval(check=False)
    def usual_reach(self) -> float:
        """The radius of the largest circle that a cell is to fit."""
        total = largest = 0.0
        for i in range(self.circles.count):
            total += self.circles.reach[i]
            largest = max(largest, self.circles.reach[i])
        return min(largest, OUTSIZED * total / self.circles.count)

    @cython.cfunc
    def lay_grid(self, size: float) -> cython.void:
        """Choose empty cells of this size for the circles."""
        circles = self.circles
        left = right = circles.x[0]
        top = bottom = circles.y[0]
        for i in range(circles.count):
            left, right = min(left, circles.x[i]), max(right, circles.x[i])
            top, bottom = min(top, circles.y[i]), max(bottom, circles.y[i])
        self.left, self.right, self.top, self.bottom = left, right, top, bottom
        columns, rows = (right - left) / size + 3.0, (bottom - top) / size + 3.0
        self.compact = columns * rows <= COMPACT * circles.count
        if self.compact:
            across, down = cython.cast(cython.int, columns), cython.cast(cython.int, rows)
            self.cells.reset_to_fit(size, across, down)
        else:
            self.cells.reset(size, BUCKETS_PER_BALL * circles.count)

    @cython.cfunc
    def sort(self, limit: float) -> cython.void:
        """Sort the circles up to that radius into the grid, and set the others aside."""
        circles, usual, outsized, cells = self.circles, self.usual, self.outsized, self.cells
        usual.reserve(circles.count + SURE_TRIES)
        outsized.reserve(circles.count)
        for i in range(circles.count):
            circles.bucket[i] = cells.bucket(cells.index(circles.x[i]), cells.index(circles.y[i]))
        for i in range(circles.count):  # on its own, so that no tally waits for its bucket
            if not circles.reach[i] > limit:
                cells.tally(circles.bucket[i])
        usual.count, outsized.count = cells.close(), 0
        for i in range(circles.count):
            if circles.reach[i] > limit:
                copy_circle(circles, i, outsized, outsized.count)
                outsized.count += 1
            else:
                copy_circle(circles, i, usual, cells.place(circles.bucket[i]))

    @cython.cfunc
    def pair_usual(self) -> cython.void:
        """Go down the grid in bands, so that the pairs of a block share most of their balls."""
        starts, buckets, stride = self.cells.starts.at, self.cells.mask + 1, self.cells.row_stride
        for band in range((stride + BAND - 1) // BAND):
            first = band * BAND
            width = min(BAND, stride - first)
            while first < buckets:
                self.pair_run(starts[first], starts[min(first + width, buckets)])
                first += stride

    @cython.cfunc
    @cython.inline
    def pair_run(self, start: cython.int, stop: cython.int) -> cython.void:
        """Try each circle against those after it in its cell, to its right and in the row below."""
        usual, pairs, starts = self.usual, self.pairs, self.cells.starts.at
        mask, stride = self.cells.mask, self.cells.row_stride
        for i in range(start, stop):
            if pairs.count + usual.count + SURE_TRIES >= pairs.capacity:
                pairs.make_room(usual.count)
            bucket = usual.bucket[i]
            below = (bucket + stride - 1) & mask
            beside_end = starts[min(bucket + 2, mask + 1)]
            below_end = starts[min(below + 3, mask + 1)]
            pairs.scan(usual, i, usual, i + 1, beside_end, SURE_TRIES // 2)
            pairs.scan(usual, i, usual, starts[below], below_end, SURE_TRIES)
            # Cells that run off the table's end go on at its start.
            if bucket + 1 > mask:
                pairs.scan(usual, i, usual, 0, starts[1], 0)
            if below + 2 > mask:
                pairs.scan(usual, i, usual, 0, starts[below + 2 - mask], 0)

    @cython.cfunc
    def pair_outsized(self, limit: float) -> cython.void:
        """Try each outsized circle against the usual ones in the square of cells round it."""
        outsized, usual, cells, pairs = self.outsized, self.usual, self.cells, self.pairs
        starts, buckets = cells.starts.at, cells.mask + 1
        for i in range(outsized.count):
            pairs.make_room(usual.count)
            x, y, half = outsized.x[i], outsized.y[i], outsized.reach[i] + limit
            across = 2.0 * half * cells.per_unit + 2.0
            # In a square smaller than this no two cells share a bucket, so no pair is found twice.
            if not self.compact and 8.0 * across * across > cells.mask:
                pairs.scan(outsized, i, usual, 0, usual.count, 0)
                continue
            left, top = cells.index(max(self.left, x - half)), cells.index(max(self.top, y - half))
            width = cells.index(min(self.right, x + half)) - left + 1
            for row in range(top, cells.index(min(self.bottom, y + half)) + 1):
                pairs.make_room(usual.count)
                first = cells.bucket(left, row)
                pairs.scan(
                    outsized, i, usual, starts[first], starts[min(first + width, buckets)], 0
                )
                if first + width > buckets:
                    pairs.scan(outsized, i, usual, 0, starts[first + width - buckets], 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def copy_circle(source: Circles, i: cython.int, target: Circles, j: cython.int) -> cython.void:
    """Copy one row."""
    target.x[j], target.y[j], target.reach[j] = source.x[i], source.y[i], source.reach[i]
    target.ball[j], target.bucket[j] = source.ball[i], source.bucket[i]
