"""What never moves: walls, bumpers and bowls, and the grid that finds them."""

from __future__ import annotations

from physics._core import cython
from physics._core.cells import Cells
from physics._core.columns import ColumnStore, Ints
from physics._core.limits import MAX_FIXTURES

WALL = cython.declare(cython.int, 0)
BUMPER = cython.declare(cython.int, 1)
BOWL = cython.declare(cython.int, 2)

# A cell is as wide as the mean fixture is long, within these bounds (units).
MIN_CELL = cython.declare(cython.double, 1.0 / 64.0)
USUAL_CELL = cython.declare(cython.double, 1.0)
# A fixture is also entered in the cells that it passes within so many cell widths of, so that
# a ball of the usual size and speed needs to look in one cell only.
PADDING = cython.declare(cython.double, 0.75)
# Cells grow until the entries fit this budget, which bounds the memory that long walls take.
ENTRIES_PER_FIXTURE = cython.declare(cython.double, 24.0)
SPARE_ENTRIES = cython.declare(cython.double, 65536.0)
# Spare buckets keep the open floor free of walls that are far away, up to a size that stays cheap.
BUCKETS_PER_ENTRY = cython.declare(cython.double, 16.0)
SPARSE_BUCKETS = cython.declare(cython.double, 131072.0)


@cython.final
@cython.cclass
class Fixtures(ColumnStore):
    """Each is a segment with a radius: a wall has no radius, and a bumper or bowl no length.

    Snapshots share this table rather than copy it. Once shared it is never added to.
    """

    x1: cython.p_double
    y1: cython.p_double
    x2: cython.p_double
    y2: cython.p_double
    radius: cython.p_double
    friction: cython.p_double
    restitution: cython.p_double
    strength: cython.p_double  # a bumper's kick, or a bowl's pull
    damping: cython.p_double  # a bowl's
    kind: cython.p_int
    number: cython.p_int  # among those of its kind

    wall_rows: Ints
    bumper_count: cython.int
    bowl_count: cython.int
    shared: cython.bint

    cells: Cells
    entries: Ints  # rows, bucket by bucket
    padding: float  # units
    indexed: cython.int  # how many rows the grid knows

    def __init__(self) -> None:
        ColumnStore.__init__(self)
        self.wall_rows, self.entries, self.cells = Ints(), Ints(), Cells()
        self.bumper_count = self.bowl_count = self.indexed = 0
        self.shared = False
        self.padding = 0.0

    @cython.cfunc
    def bind(self) -> cython.void:
        self.x1 = self.doubles()
        self.y1 = self.doubles()
        self.x2 = self.doubles()
        self.y2 = self.doubles()
        self.radius = self.doubles()
        self.friction = self.doubles()
        self.restitution = self.doubles()
        self.strength = self.doubles()
        self.damping = self.doubles()
        self.kind = self.ints()
        self.number = self.ints()

    @cython.cfunc
    def unshared(self) -> Fixtures:
        """This table, or a copy of it, that may be added to."""
        if not self.shared:
            return self
        copy = Fixtures()
        copy.lay_out(self.capacity, self)
        copy.wall_rows.lay_out(self.wall_rows.capacity, self.wall_rows)
        copy.bumper_count, copy.bowl_count = self.bumper_count, self.bowl_count
        return copy

    @cython.cfunc
    def add(self, kind: cython.int, x1: float, y1: float, x2: float, y2: float) -> cython.int:
        """Add a fixture, whose other fields are zero, and return its row."""
        row = self.count
        if row == MAX_FIXTURES:
            raise ValueError(f"a world holds at most {MAX_FIXTURES} walls, bumpers and bowls")
        self.reserve(row + 1)
        if kind == WALL:
            self.number[row] = self.wall_rows.append(row)
        elif kind == BUMPER:
            self.number[row] = self.bumper_count
            self.bumper_count += 1
        else:
            self.number[row] = self.bowl_count
            self.bowl_count += 1
        self.x1[row], self.y1[row], self.x2[row], self.y2[row] = x1, y1, x2, y2
        self.kind[row] = kind
        self.count += 1
        return row

    @cython.cfunc
    def build_grid(self) -> cython.void:
        """Enter every fixture in the cells that it comes near."""
        total = 0.0
        for row in range(self.count):
            total += self.span(row) + 2.0 * self.radius[row]
        size = max(MIN_CELL, min(USUAL_CELL, total / self.count))
        while self.entries_needed(size) > ENTRIES_PER_FIXTURE * self.count + SPARE_ENTRIES:
            size *= 2.0
        entries = self.entries_needed(size)
        buckets = max(0.5 * entries, min(SPARSE_BUCKETS, BUCKETS_PER_ENTRY * entries))
        self.cells.reset(size, cython.cast(cython.int, buckets))
        self.padding = PADDING * size
        for row in range(self.count):
            self.enter(row, False)
        self.entries.reserve(self.cells.close())
        for row in range(self.count):
            self.enter(row, True)
        self.indexed = self.count

    @cython.cfunc
    @cython.exceptval(check=False)
    def span(self, row: cython.int) -> float:
        """A segment's width plus its height."""
        return abs(self.x2[row] - self.x1[row]) + abs(self.y2[row] - self.y1[row])

    @cython.cfunc
    @cython.exceptval(check=False)
    def entries_needed(self, size: float) -> float:
        """About how many entries cells of this size would hold."""
        total = 0.0
        for row in range(self.count):
            across = 2.0 * (self.radius[row] / size + PADDING) + 1.0
            total += across * (across + self.span(row) / size)
        return total

    @cython.cfunc
    @cython.exceptval(check=False)
    def enter(self, row: cython.int, placing: cython.bint) -> cython.void:
        """Tally or place a fixture in each of its cells, one line of cells at a time."""
        cells = self.cells
        x1, y1, x2, y2 = self.x1[row], self.y1[row], self.x2[row], self.y2[row]
        margin = self.radius[row] + self.padding
        for line in range(cells.index(min(y1, y2) - margin), cells.index(max(y1, y2) + margin) + 1):
            xa, xb = x1, x2
            if y1 != y2:  # only the stretch that is near this line
                top, bottom = cells.edge(line) - margin, cells.edge(line + 1) + margin
                xa = x1 + (x2 - x1) * max(0.0, min(1.0, (top - y1) / (y2 - y1)))
                xb = x1 + (x2 - x1) * max(0.0, min(1.0, (bottom - y1) / (y2 - y1)))
            first, last = cells.index(min(xa, xb) - margin), cells.index(max(xa, xb) + margin)
            for column in range(first, last + 1):
                if placing:
                    self.entries.at[cells.place(cells.bucket(column, line))] = row
                else:
                    cells.tally(cells.bucket(column, line))
