"""A world's fixtures: which of them are still there, and which are near a point."""

from physics._core import cython
from physics._core.columns import Ints
from physics._core.fixtures import Fixtures

# What is known of a fixture.
PRESENT = cython.declare(cython.int, 0)
REMOVED = cython.declare(cython.int, 1)
LISTED = cython.declare(cython.int, 2)  # only during a search, so that none is found twice


@cython.final
@cython.cclass
class Scenery:
    """The part of the fixtures that is one world's own."""

    fixtures: Fixtures
    state: Ints
    removals: Ints  # the rows of removed walls
    packed_removals: bytearray  # the same, shared by every snapshot until the next removal
    found: Ints  # what the last search found

    def __init__(self) -> None:
        self.fixtures = Fixtures()
        self.state, self.removals, self.found = Ints(), Ints(), Ints()
        self.packed_removals = bytearray()

    @cython.cfunc
    def add(self, kind: cython.int, x1: float, y1: float, x2: float, y2: float) -> cython.int:
        """Add a fixture, and return its row."""
        self.fixtures = self.fixtures.unshared()
        self.make_room(self.fixtures.count + 1)
        return self.fixtures.add(kind, x1, y1, x2, y2)

    @cython.cfunc
    def make_room(self, count: cython.int) -> cython.void:
        """Be ready for so many fixtures."""
        self.state.reserve(count)
        self.found.reserve(count)

    @cython.cfunc
    def remove(self, row: cython.int) -> cython.void:
        """Take a fixture out of play. It stays in the grid, and searches pass over it."""
        if self.state.at[row] == PRESENT:
            self.removals.append(row)
            self.state.at[row] = REMOVED

    @cython.cfunc
    def save_removals(self) -> bytearray:
        """The removals, for `restore`."""
        if len(self.packed_removals) != self.removals.count * self.removals.packed_width():
            self.packed_removals = self.removals.pack()
        return self.packed_removals

    @cython.cfunc
    def restore(self, fixtures: Fixtures, removals: bytearray) -> cython.void:
        """Go back to an earlier state, at a cost that does not depend on the number of walls."""
        self.make_room(fixtures.count)
        self.fixtures = fixtures
        if removals is not self.save_removals():
            self.mark_removals(PRESENT)
            self.removals.unpack(removals)
            self.mark_removals(REMOVED)
            self.packed_removals = removals

    @cython.cfunc
    @cython.exceptval(check=False)
    def mark_removals(self, state: cython.int) -> cython.void:
        """Set the state of every removed wall."""
        for entry in range(self.removals.count):
            self.state.at[self.removals.at[entry]] = state

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def search(self, x: float, y: float, reach: float) -> cython.int:
        """List in `found` every fixture within reach, and perhaps others. Return their number."""
        self.found.count = 0
        if reach <= self.fixtures.padding:
            self.list_cell(self.fixtures.cells.index(x), self.fixtures.cells.index(y))
        else:
            self.list_square(x, y, reach - self.fixtures.padding)
        for entry in range(self.found.count):
            self.state.at[self.found.at[entry]] = PRESENT
        return self.found.count

    @cython.cfunc
    @cython.exceptval(check=False)
    def list_square(self, x: float, y: float, half: float) -> cython.void:
        """List the cells that a square touches, or every fixture if that is less work."""
        cells = self.fixtures.cells
        across = 2.0 * half * cells.per_unit
        if across * across >= self.fixtures.count:
            for row in range(self.fixtures.count):
                self.list_once(row)
            return
        for line in range(cells.index(y - half), cells.index(y + half) + 1):
            for column in range(cells.index(x - half), cells.index(x + half) + 1):
                self.list_cell(column, line)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def list_cell(self, column: cython.int, line: cython.int) -> cython.void:
        """List what is in a cell's bucket."""
        starts = self.fixtures.cells.starts.at
        bucket = self.fixtures.cells.bucket(column, line)
        for slot in range(starts[bucket], starts[bucket + 1]):
            self.list_once(self.fixtures.entries.at[slot])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def list_once(self, row: cython.int) -> cython.void:
        """List a fixture, unless it is removed or listed already."""
        if self.state.at[row] == PRESENT:
            self.state.at[row] = LISTED
            self.found.at[self.found.count] = row
            self.found.count += 1
