"""One world's fixtures: which are still there, where the moving ones are, and which are near."""

from physics._core import cython
from physics._core.columns import Ints
from physics._core.fixtures import MOVING_WALL, NO_ROW, Fixtures
from physics._core.grid import Grid
from physics._core.limits import MAX_MOVING_WALLS
from physics._core.moving import MovingWalls

# The states of a fixture.
PRESENT = cython.declare(cython.int, 0)
REMOVED = cython.declare(cython.int, 1)
LISTED = cython.declare(cython.int, 2)  # only during a search, so that none is found twice

# Dropping removed walls means building the table and its grid again. That is put off until they
# number more than SPARE_REMOVALS plus this share of all fixtures, so opening a door stays cheap.
REMOVED_SHARE = cython.declare(cython.double, 1.0 / 16.0)
SPARE_REMOVALS = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class Scenery:
    """The fixtures and their grid, which snapshots share, and what changes from step to step."""

    fixtures: Fixtures
    grid: Grid
    moving: MovingWalls
    state: Ints  # for each fixture
    removals: Ints  # the rows of removed walls
    packed_removals: bytearray  # the same, shared by every snapshot until the next removal
    found: Ints  # the rows that the last search found

    def __init__(self) -> None:
        self.state, self.removals, self.found = Ints(), Ints(), Ints()
        self.moving, self.packed_removals = MovingWalls(), bytearray()
        self.use(Grid(Fixtures()))

    @cython.cfunc
    def use(self, grid: Grid) -> cython.void:
        """Change to this grid and its fixtures, and make room for one fixture more."""
        self.grid, self.fixtures = grid, grid.fixtures
        self.state.reserve(self.fixtures.count + 1)
        self.found.reserve(self.fixtures.count + 1)

    @cython.cfunc
    def add(self, kind: cython.int, x1: float, y1: float, x2: float, y2: float) -> cython.int:
        """Add a fixture, and return its row."""
        self.use(Grid(self.fixtures.copy()) if self.fixtures.shared else self.grid)
        return self.fixtures.add(kind, x1, y1, x2, y2)

    @cython.cfunc
    def add_moving_wall(
        self, x1: float, y1: float, x2: float, y2: float, pivot_x: float, pivot_y: float
    ) -> cython.int:
        """Add a moving wall that is at rest, and return its row among the fixtures."""
        moving, wall = self.moving, self.moving.count
        present = 0
        for other in range(moving.count):
            present += self.state.at[moving.fixture[other]] == PRESENT
        if present == MAX_MOVING_WALLS:
            raise ValueError(f"a world holds at most {MAX_MOVING_WALLS} moving walls")
        moving.reserve(wall + 1)
        row = self.add(MOVING_WALL, x1, y1, x2, y2)
        moving.count += 1
        moving.x1[wall], moving.y1[wall], moving.x2[wall], moving.y2[wall] = x1, y1, x2, y2
        moving.pivot_x[wall], moving.pivot_y[wall] = pivot_x, pivot_y
        moving.vx[wall] = moving.vy[wall] = moving.spin[wall] = moving.max_speed[wall] = 0.0
        moving.fixture[wall], self.fixtures.moving_row[row] = row, wall
        return row

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def has(self, row: cython.int) -> cython.bint:
        """Whether a fixture is still in play."""
        return row != NO_ROW and self.state.at[row] == PRESENT

    @cython.cfunc
    def remove(self, row: cython.int) -> cython.void:
        """Take a fixture out of play. It stays in the grid for now, and searches skip it."""
        if self.has(row):
            self.removals.append(row)
            self.state.at[row] = REMOVED

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def needs_compacting(self) -> cython.bint:
        """Whether enough walls have been removed to slow the world down."""
        return self.removals.count > SPARE_REMOVALS + REMOVED_SHARE * self.fixtures.count

    @cython.cfunc
    def compact(self) -> Ints:
        """Drop the removed walls. Return the new row of each old one, or `NO_ROW`."""
        fixtures, moving, new_rows = self.fixtures.successor(), MovingWalls(), Ints()
        new_rows.fill(self.fixtures.count, NO_ROW)
        for old in range(self.fixtures.count):
            if self.has(old):
                row = new_rows.at[old] = fixtures.adopt(self.fixtures, old)
                if fixtures.kind[row] == MOVING_WALL:
                    wall = moving.append_row(self.moving, fixtures.moving_row[row])
                    moving.fixture[wall], fixtures.moving_row[row] = row, wall
        self.restore(Grid(fixtures), bytearray())
        self.moving = moving
        return new_rows

    @cython.cfunc
    def save_removals(self) -> bytearray:
        """The removals, for `restore`."""
        if len(self.packed_removals) != self.removals.count * self.removals.packed_width():
            self.packed_removals = self.removals.pack()
        return self.packed_removals

    @cython.cfunc
    def restore(self, grid: Grid, removals: bytearray) -> cython.void:
        """Change to other fixtures and removals, at a cost that does not grow with the walls."""
        self.use(grid)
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
        """List in `found` the still fixtures within reach, and perhaps others. Return the count."""
        self.found.count = 0
        if reach <= self.grid.padding and self.grid.coarser is None:  # the usual case
            self.list_cell(self.grid, self.grid.cells.index(x), self.grid.cells.index(y))
        else:
            self.list_all_grids(x, y, reach)
        for entry in range(self.found.count):
            self.state.at[self.found.at[entry]] = PRESENT
        return self.found.count

    @cython.cfunc
    @cython.exceptval(check=False)
    def list_all_grids(self, x: float, y: float, reach: float) -> cython.void:
        """List what is within reach in each grid, from the finest to the coarsest."""
        grid: Grid | None = self.grid
        while grid is not None:
            self.list_square(grid, x, y, max(0.0, reach - grid.padding))
            grid = grid.coarser
        if self.grid.coarser is not None:
            # A bucket lists its rows from the highest down. With that order kept, which grid a
            # wall is in does not change the order of contacts, and so cannot change the results.
            self.found.sort_descending()

    @cython.cfunc
    @cython.exceptval(check=False)
    def list_square(self, grid: Grid, x: float, y: float, half: float) -> cython.void:
        """List the cells that a square touches, or the whole grid if that is less work."""
        cells = grid.cells
        across = 2.0 * half * cells.per_unit
        if across * across >= grid.rows.count:
            for entry in range(grid.rows.count):
                self.list_once(grid.rows.at[entry])
            return
        left, right = cells.index(x - half), cells.index(x + half)
        for line in range(cells.index(y - half), cells.index(y + half) + 1):
            if not cells.is_empty(cells.bucket(left, line), right + 1 - left):
                for column in range(left, right + 1):
                    self.list_cell(grid, column, line)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def list_cell(self, grid: Grid, column: cython.int, line: cython.int) -> cython.void:
        """List what is in a cell's bucket."""
        starts, bucket = grid.cells.starts.at, grid.cells.bucket(column, line)
        for slot in range(starts[bucket], starts[bucket + 1]):
            self.list_once(grid.entries.at[slot])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def list_once(self, row: cython.int) -> cython.void:
        """List a fixture, unless it is removed or listed already."""
        if self.state.at[row] == PRESENT:
            self.state.at[row] = LISTED
            self.found.at[self.found.count] = row
            self.found.count += 1
