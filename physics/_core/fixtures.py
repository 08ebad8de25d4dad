"""The fixtures: walls, bumpers and bowls, which no ball can move."""

from __future__ import annotations

from physics._core import cython
from physics._core.columns import ColumnStore, Ints
from physics._core.limits import MAX_FIXTURES, MAX_NUMBER

WALL = cython.declare(cython.int, 0)
BUMPER = cython.declare(cython.int, 1)
BOWL = cython.declare(cython.int, 2)
MOVING_WALL = cython.declare(cython.int, 3)

NO_ROW = cython.declare(cython.int, -1)


@cython.final
@cython.cclass
class Fixtures(ColumnStore):
    """Each fixture is a segment with a radius. A bumper or a bowl is one of no length.

    Snapshots share this table instead of copying it, so once it is shared it never changes. A
    moving wall therefore keeps its position elsewhere, in a row of `MovingWalls`.
    """

    x1: cython.p_double
    y1: cython.p_double
    x2: cython.p_double
    y2: cython.p_double
    radius: cython.p_double
    friction: cython.p_double
    restitution: cython.p_double
    strength: cython.p_double  # a bumper's kick, or a bowl's pull
    damping: cython.p_double  # the extra drag inside a bowl
    kind: cython.p_int
    number: cython.p_int  # what the caller knows it by; fixed and moving walls share one series
    moving_row: cython.p_int  # a moving wall's row in `MovingWalls`

    wall_rows: Ints  # the rows that hold walls, in the order of their numbers
    wall_count: cython.int  # how many numbers have been given out
    bumper_count: cython.int
    bowl_count: cython.int
    shared: cython.bint

    def __init__(self) -> None:
        ColumnStore.__init__(self)
        self.wall_rows = Ints()
        self.wall_count = self.bumper_count = self.bowl_count = 0
        self.shared = False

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
        self.moving_row = self.ints()

    @cython.cfunc
    def successor(self) -> Fixtures:
        """An empty table that goes on numbering where this one stops."""
        fixtures = Fixtures()
        fixtures.wall_count, fixtures.bumper_count = self.wall_count, self.bumper_count
        fixtures.bowl_count = self.bowl_count
        return fixtures

    @cython.cfunc
    def copy(self) -> Fixtures:
        """A copy that is not shared, and so may be added to."""
        fixtures = self.successor()
        fixtures.reallocate(self.capacity, self)
        fixtures.wall_rows.reallocate(self.wall_rows.capacity, self.wall_rows)
        return fixtures

    @cython.cfunc
    def add(self, kind: cython.int, x1: float, y1: float, x2: float, y2: float) -> cython.int:
        """Add a fixture whose other fields are zero, and return its row."""
        row = self.count
        if row == MAX_FIXTURES:
            raise ValueError(f"a world holds at most {MAX_FIXTURES} walls, bumpers and bowls")
        if self.wall_count == MAX_NUMBER:
            raise ValueError(f"a world can number at most {MAX_NUMBER} walls: start a new one")
        self.reserve(row + 1)
        if kind == BUMPER:
            self.number[row] = self.bumper_count
            self.bumper_count += 1
        elif kind == BOWL:
            self.number[row] = self.bowl_count
            self.bowl_count += 1
        else:
            self.wall_rows.append(row)
            self.number[row] = self.wall_count
            self.wall_count += 1
        self.x1[row], self.y1[row], self.x2[row], self.y2[row] = x1, y1, x2, y2
        self.kind[row] = kind
        self.count += 1
        return row

    @cython.cfunc
    def adopt(self, source: Fixtures, source_row: cython.int) -> cython.int:
        """Add a fixture of another table under the number that it has, and return its row."""
        row = self.append_row(source, source_row)
        if self.kind[row] == WALL or self.kind[row] == MOVING_WALL:
            self.wall_rows.append(row)
        return row

    @cython.cfunc
    @cython.exceptval(check=False)
    def row_of_wall(self, number: cython.int) -> cython.int:
        """Find a wall by binary search. One that was removed and then dropped has `NO_ROW`."""
        low: cython.int = 0
        high = self.wall_rows.count
        while low < high:
            middle = (low + high) // 2
            row = self.wall_rows.at[middle]
            if self.number[row] == number:
                return row
            if self.number[row] < number:
                low = middle + 1
            else:
                high = middle
        return NO_ROW

    @cython.cfunc
    @cython.exceptval(check=False)
    def span(self, row: cython.int) -> float:
        """A segment's width plus its height."""
        return abs(self.x2[row] - self.x1[row]) + abs(self.y2[row] - self.y1[row])

    @cython.cfunc
    @cython.exceptval(check=False)
    def extent(self, row: cython.int) -> float:
        """How long a fixture is, roughly, from one edge to the other."""
        return self.span(row) + 2.0 * self.radius[row]
