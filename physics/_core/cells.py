"""Square cells that cover the whole plane, folded into a table of buckets.

A row of cells takes consecutive buckets. Each row starts a golden fraction of the table after the
one above, which spreads a block of any shape evenly. Distant cells may share a bucket: that costs
a distance test and never loses a contact. Where the cells in use fit the table, `reset_to_fit` lays
their rows end to end instead: none then share a bucket, and neighbours are near in memory too.
"""

from physics._core import cython
from physics._core.columns import Ints

GOLDEN_FRACTION = cython.declare(cython.double, 0.381966011250105)
# Added to a cell number to make it positive, so that cutting off its fraction rounds it down.
CELL_OFFSET = cython.declare(cython.double, 1073741824.0)


@cython.final
@cython.cclass
class Cells:
    """The buckets of a grid, filled by counting sort: `reset`, `tally`, `close`, then `place`."""

    per_unit: float
    mask: cython.int
    row_stride: cython.int
    starts: Ints  # bucket b holds the slots from starts[b] up to starts[b + 1]

    def __init__(self) -> None:
        self.starts = Ints()
        self.reset(1.0, 0)

    @cython.cfunc
    def reset(self, size: float, least_buckets: cython.int) -> cython.void:
        """Empty the grid, and give it cells of a new size."""
        buckets: cython.int = 32  # with fewer, a cell's neighbours could share its bucket
        while buckets < least_buckets:
            buckets *= 2
        self.starts.fill(buckets + 1, 0)
        self.per_unit = 1.0 / size
        self.mask = buckets - 1
        self.row_stride = cython.cast(cython.int, buckets * GOLDEN_FRACTION) | 1

    @cython.cfunc
    def reset_to_fit(self, size: float, columns: cython.int, rows: cython.int) -> cython.void:
        """Empty the grid, and give each cell of a rectangle, 3x3 or more, a bucket of its own."""
        self.reset(size, columns * rows)
        self.row_stride = columns

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def index(self, coordinate: float) -> cython.int:
        """The column of an x, or the row of a y."""
        return cython.cast(cython.int, coordinate * self.per_unit + CELL_OFFSET)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def edge(self, index: cython.int) -> float:
        """Where a column or row begins."""
        return (index - CELL_OFFSET) / self.per_unit

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def bucket(self, column: cython.int, row: cython.int) -> cython.int:
        """A cell's bucket; the mask keeps it in the table whatever the cell."""
        return (row * self.row_stride + column) & self.mask

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def tally(self, bucket: cython.int) -> cython.int:
        """Count one more entry for a bucket, and return how many it now has."""
        self.starts.at[bucket] += 1
        return self.starts.at[bucket]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def close(self) -> cython.int:
        """End the tally, and return the number of slots."""
        return self.starts.accumulate()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def place(self, bucket: cython.int) -> cython.int:
        """The slot for an entry that was announced."""
        self.starts.at[bucket] -= 1
        return self.starts.at[bucket]
