"""The broad phase for balls: which pairs could meet within a step.

Each ball is bounded by a circle round its whole path. The circles are sorted into a uniform grid
whose cells are as wide as a usual circle, so that one can overlap only those in its own cell and
the eight round it. To find each pair once, a circle in the cell X looks at only half of them:

    . . .
    . X o      the circles after it in X, and those in the cell to the right,
    o o o      and those in the three cells below.

Cells that are side by side have consecutive buckets, so each line above is one run of slots. The
few circles that are outsized (those of big or fast balls) search a larger square of cells, and then
meet each other in a coarser grid.
"""

from math import sqrt

from physics._core import cython
from physics._core.balls import Balls
from physics._core.cells import Cells
from physics._core.circles import PADDED_SCAN, Circles, Pairs

# A ball's radius is multiplied by this, to catch the neighbours that others may push it into.
RADIUS_MARGIN = cython.declare(cython.double, 1.05)
# A circle is outsized if its radius is more than this many times the mean.
OUTSIZED = cython.declare(cython.double, 1.5)
# For up to this many balls, testing every pair is quicker than sorting them into a grid.
FEW_BALLS = cython.declare(cython.int, 16)
# If the bounding box of the balls has at most this many cells for each, every cell in it gets a
# bucket of its own. Otherwise the cells are hashed into BUCKETS_PER_BALL buckets for each.
MAX_CELLS_PER_BALL = cython.declare(cython.double, 6.0)
BUCKETS_PER_BALL = cython.declare(cython.int, 2)
# The grid is visited in vertical strips this many cells wide. A block of consecutive pairs then
# covers a region that is about square, and so involves few balls, which stay in the cache.
STRIP_WIDTH = cython.declare(cython.int, 32)
# The lengths, in cells, of the two runs in the picture above.
OWN_RUN = cython.declare(cython.int, 2)
RUN_BELOW = cython.declare(cython.int, 3)
# The cells of a square do not share hashed buckets if the table has this many for each of them.
BUCKETS_PER_SEARCHED_CELL = cython.declare(cython.double, 8.0)


@cython.final
@cython.cclass
class PairFinder:
    """Finds the pairs of balls whose circles overlap."""

    pairs: Pairs
    circles: Circles  # those that have not yet been paired with each other
    usual: Circles  # those of them that fit a cell, sorted by bucket
    outsized: Circles  # the rest
    cells: Cells
    hashed: cython.bint  # whether distant cells may share a bucket
    left: float  # the bounding box of the circles' centres
    right: float
    top: float
    bottom: float

    def __init__(self) -> None:
        self.pairs, self.cells = Pairs(), Cells()
        self.circles, self.usual, self.outsized = Circles(), Circles(), Circles()

    @cython.cfunc
    def find(self, balls: Balls, dt: float, fall: float) -> cython.void:
        """Fill `pairs`. `fall` is how far gravity can move a ball in the step."""
        self.pairs.count = 0
        self.bound_paths(balls, dt, fall)
        while self.circles.count > FEW_BALLS:
            usual_radius = self.usual_radius()
            self.choose_grid(2.0 * usual_radius)
            self.sort_into_grid(usual_radius)
            self.pair_usual()
            self.pair_outsized(usual_radius)
            self.circles, self.outsized = self.outsized, self.circles
        circles, pairs = self.circles, self.pairs
        pairs.make_room(FEW_BALLS * FEW_BALLS)
        for i in range(circles.count - 1):
            pairs.scan(circles, i, circles, i + 1, circles.count, 0)

    @cython.cfunc
    def bound_paths(self, balls: Balls, dt: float, fall: float) -> cython.void:
        """Draw a circle round each ball's path, centred on the middle of that path."""
        circles = self.circles
        circles.reserve(balls.count)
        count = 0
        for ball in range(balls.count):
            half_x, half_y = 0.5 * dt * balls.vx[ball], 0.5 * dt * balls.vy[ball]
            circles.x[count], circles.y[count] = balls.x[ball] + half_x, balls.y[ball] + half_y
            half_path = sqrt(half_x * half_x + half_y * half_y) + 0.5 * fall
            circles.radius[count] = RADIUS_MARGIN * balls.radius[ball] + half_path
            circles.ball[count] = ball
            count += 1 - balls.removed[ball]
        circles.count = count

    @cython.cfunc
    @cython.exceptval(check=False)
    def usual_radius(self) -> float:
        """The largest radius that does not count as outsized."""
        total = largest = 0.0
        for i in range(self.circles.count):
            total += self.circles.radius[i]
            largest = max(largest, self.circles.radius[i])
        return min(largest, OUTSIZED * total / self.circles.count)

    @cython.cfunc
    def choose_grid(self, size: float) -> cython.void:
        """Start an empty grid with cells of this size, hashed only if the circles are sparse."""
        circles = self.circles
        left = right = circles.x[0]
        top = bottom = circles.y[0]
        for i in range(circles.count):
            left, right = min(left, circles.x[i]), max(right, circles.x[i])
            top, bottom = min(top, circles.y[i]), max(bottom, circles.y[i])
        self.left, self.right, self.top, self.bottom = left, right, top, bottom
        # The box may reach into one more cell at each end. A third, empty one keeps the runs at
        # its edges from reaching the next row.
        columns, rows = (right - left) / size + 3.0, (bottom - top) / size + 3.0
        self.hashed = columns * rows > MAX_CELLS_PER_BALL * circles.count
        if self.hashed:
            self.cells.reset(size, BUCKETS_PER_BALL * circles.count)
        else:
            across, down = cython.cast(cython.int, columns), cython.cast(cython.int, rows)
            self.cells.reset_to_fit(size, across, down)

    @cython.cfunc
    def sort_into_grid(self, usual_radius: float) -> cython.void:
        """Sort the usual circles by bucket, and set the outsized ones aside."""
        circles, usual, outsized, cells = self.circles, self.usual, self.outsized, self.cells
        usual.reserve(circles.count + PADDED_SCAN)
        outsized.reserve(circles.count)
        for i in range(circles.count):
            circles.bucket[i] = cells.bucket(cells.index(circles.x[i]), cells.index(circles.y[i]))
        # In a loop of its own, the tally does not have to wait for the arithmetic above.
        for i in range(circles.count):
            if not circles.radius[i] > usual_radius:
                cells.tally(circles.bucket[i])
        usual.count, outsized.count = cells.close(), 0
        for i in range(circles.count):
            if circles.radius[i] > usual_radius:
                outsized.copy_row(outsized.count, circles, i)
                outsized.count += 1
            else:
                usual.copy_row(cells.place(circles.bucket[i]), circles, i)

    @cython.cfunc
    def pair_usual(self) -> cython.void:
        """Pair the usual circles with each other, going down one strip of the grid at a time."""
        cells = self.cells
        left: cython.int = 0
        while left < cells.row_stride:
            bucket, width = left, min(STRIP_WIDTH, cells.row_stride - left)
            while bucket < cells.bucket_count:
                self.pair_with_neighbours(cells.first_slot(bucket), cells.run_end(bucket, width))
                bucket += cells.row_stride
            left += STRIP_WIDTH

    @cython.cfunc
    @cython.inline
    def pair_with_neighbours(self, start: cython.int, stop: cython.int) -> cython.void:
        """Test each circle in these slots against its own run of cells, and the run below."""
        usual, pairs, cells = self.usual, self.pairs, self.cells
        for i in range(start, stop):
            if not pairs.has_room(usual.count):  # Testing here spares a call that could raise.
                pairs.make_room(usual.count)
            own = usual.bucket[i]
            below = cells.below_left(own)
            own_end, below_end = cells.run_end(own, OWN_RUN), cells.run_end(below, RUN_BELOW)
            pairs.scan(usual, i, usual, i + 1, own_end, PADDED_SCAN // 2)
            pairs.scan(usual, i, usual, cells.first_slot(below), below_end, PADDED_SCAN)
            if cells.wraps(own, OWN_RUN):
                pairs.scan(usual, i, usual, 0, cells.wrapped_end(own, OWN_RUN), 0)
            if cells.wraps(below, RUN_BELOW):
                pairs.scan(usual, i, usual, 0, cells.wrapped_end(below, RUN_BELOW), 0)

    @cython.cfunc
    def pair_outsized(self, usual_radius: float) -> cython.void:
        """Test each outsized circle against the usual ones in the square of cells round it."""
        outsized, usual, cells, pairs = self.outsized, self.usual, self.cells, self.pairs
        for i in range(outsized.count):
            pairs.make_room(usual.count)
            x, y, reach = outsized.x[i], outsized.y[i], outsized.radius[i] + usual_radius
            side = 2.0 * reach * cells.per_unit + 2.0  # of the square, in cells
            if self.hashed and BUCKETS_PER_SEARCHED_CELL * side * side > cells.bucket_count - 1:
                # So large a square could hold a bucket twice, and find its pairs twice.
                pairs.scan(outsized, i, usual, 0, usual.count, 0)
                continue
            left = cells.index(max(self.left, x - reach))
            right = cells.index(min(self.right, x + reach))
            top = cells.index(max(self.top, y - reach))
            bottom = cells.index(min(self.bottom, y + reach))
            for row in range(top, bottom + 1):
                pairs.make_room(usual.count)
                run, width = cells.bucket(left, row), right - left + 1
                pairs.scan(outsized, i, usual, cells.first_slot(run), cells.run_end(run, width), 0)
                if cells.wraps(run, width):
                    pairs.scan(outsized, i, usual, 0, cells.wrapped_end(run, width), 0)
