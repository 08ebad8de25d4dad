"""The broad phase for fixtures that stay still: a uniform grid that lists those near each cell.

One cell size cannot suit both short walls and very long ones. Cells that fit the short walls would
make a long wall fill millions of them, and cells that fit the long wall would each hold every
short one. In such a world the longest fixtures go into coarser grids of their own.
"""

from __future__ import annotations

from physics._core import cython
from physics._core.cells import Cells
from physics._core.columns import Ints
from physics._core.fixtures import MOVING_WALL, Fixtures

# A cell is as wide as the mean fixture is long, within these bounds (units).
MIN_CELL = cython.declare(cython.double, 1.0 / 64.0)
USUAL_CELL = cython.declare(cython.double, 1.0)
# A fixture is also entered in every cell that it passes within this many cell widths of. A ball of
# the usual size and speed then needs to look in one cell only.
PADDING = cython.declare(cython.double, 0.75)
# Cells double in size until the entries fit this budget, which bounds the grid's memory.
ENTRIES_PER_FIXTURE = cython.declare(cython.double, 24.0)
SPARE_ENTRIES = cython.declare(cython.double, 65536.0)
# Spare buckets make it unlikely that an empty cell shares a bucket with a distant wall. Their
# number is capped, because every rebuild has to clear them.
BUCKETS_PER_ENTRY = cython.declare(cython.double, 16.0)
MAX_SPARSE_BUCKETS = cython.declare(cython.double, 131072.0)
# A bucket with more fixtures than this is a sign that the cells are too large.
CROWDED = cython.declare(cython.int, 64)
# A coarser grid takes the longest fixture, and those that are up to this many times shorter.
LENGTH_RATIO = cython.declare(cython.double, 16.0)


@cython.final
@cython.cclass
class Grid:
    """An index to one table of fixtures. Snapshots share it along with the table."""

    fixtures: Fixtures
    indexed: cython.int  # how many fixtures the table had when the grid was last built
    rows: Ints  # the fixtures that are in this grid and not in a coarser one
    coarser: Grid | None

    cells: Cells
    entries: Ints  # rows of fixtures, bucket by bucket
    padding: float  # units
    fullest: cython.int  # the most entries in one bucket

    def __init__(self, fixtures: Fixtures) -> None:
        self.fixtures, self.coarser = fixtures, None
        self.rows, self.entries, self.cells = Ints(), Ints(), Cells()
        self.indexed = self.fullest = 0
        self.padding = 0.0

    @cython.cfunc
    def build(self) -> cython.void:
        """Index the table as it is now."""
        self.rows.count, self.coarser = 0, None
        for row in range(self.fixtures.count):
            if self.fixtures.kind[row] != MOVING_WALL:
                self.rows.append(row)
        if self.rows.count:
            size = self.tally_entries()
            while (size > USUAL_CELL or self.fullest > CROWDED) and self.split_off_longest():
                size = self.tally_entries()
            self.place_entries()
        self.indexed = self.fixtures.count

    @cython.cfunc
    def split_off_longest(self) -> cython.bint:
        """Move the longest fixtures into a coarser grid. Return False if all are much alike."""
        fixtures, longest = self.fixtures, 0.0
        for entry in range(self.rows.count):
            longest = max(longest, fixtures.extent(self.rows.at[entry]))
        coarser, short_rows = Grid(fixtures), Ints()
        for entry in range(self.rows.count):
            row = self.rows.at[entry]
            if LENGTH_RATIO * max(MIN_CELL, fixtures.extent(row)) < longest:
                short_rows.append(row)
            else:
                coarser.rows.append(row)
        if short_rows.count == 0:
            return False
        coarser.tally_entries()
        coarser.place_entries()
        coarser.coarser = self.coarser
        self.coarser, self.rows = coarser, short_rows
        return True

    @cython.cfunc
    def tally_entries(self) -> float:
        """Choose a cell size, count the entries of each bucket, and return the size."""
        count, total = self.rows.count, 0.0
        for entry in range(count):
            total += self.fixtures.extent(self.rows.at[entry])
        size = max(MIN_CELL, min(USUAL_CELL, total / count))
        while self.entries_needed(size) > ENTRIES_PER_FIXTURE * count + SPARE_ENTRIES:
            size *= 2.0
        entries = self.entries_needed(size)
        buckets = max(0.5 * entries, min(MAX_SPARSE_BUCKETS, BUCKETS_PER_ENTRY * entries))
        self.cells.reset(size, cython.cast(cython.int, buckets))
        self.padding, self.fullest = PADDING * size, 0
        for entry in range(count):
            self.enter(self.rows.at[entry], False)
        return size

    @cython.cfunc
    def place_entries(self) -> cython.void:
        """Fill the buckets that have been tallied."""
        self.entries.reserve(self.cells.close())
        for entry in range(self.rows.count):
            self.enter(self.rows.at[entry], True)

    @cython.cfunc
    @cython.exceptval(check=False)
    def entries_needed(self, size: float) -> float:
        """Estimate how many entries cells of this size would hold."""
        total = 0.0
        for entry in range(self.rows.count):
            row = self.rows.at[entry]
            thickness = 2.0 * (self.fixtures.radius[row] / size + PADDING) + 1.0  # in cells
            total += thickness * (thickness + self.fixtures.span(row) / size)
        return total

    @cython.cfunc
    @cython.exceptval(check=False)
    def enter(self, row: cython.int, placing: cython.bint) -> cython.void:
        """Tally or place a fixture in each of its cells, one line of cells at a time."""
        cells, fixtures = self.cells, self.fixtures
        x1, y1, x2, y2 = fixtures.x1[row], fixtures.y1[row], fixtures.x2[row], fixtures.y2[row]
        margin = fixtures.radius[row] + self.padding
        for line in range(cells.index(min(y1, y2) - margin), cells.index(max(y1, y2) + margin) + 1):
            xa, xb = x1, x2
            if y1 != y2:  # Clip the segment to the stretch that is near this line.
                top, bottom = cells.edge(line) - margin, cells.edge(line + 1) + margin
                xa = x1 + (x2 - x1) * max(0.0, min(1.0, (top - y1) / (y2 - y1)))
                xb = x1 + (x2 - x1) * max(0.0, min(1.0, (bottom - y1) / (y2 - y1)))
            first, last = cells.index(min(xa, xb) - margin), cells.index(max(xa, xb) + margin)
            for column in range(first, last + 1):
                bucket = cells.bucket(column, line)
                if placing:
                    self.entries.at[cells.place(bucket)] = row
                else:
                    self.fullest = max(self.fullest, cells.tally(bucket))
