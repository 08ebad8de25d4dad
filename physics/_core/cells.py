"""A spatial hash: square cells that cover the whole plane, folded into a table of buckets.

A row of cells takes consecutive buckets, and wraps round at the end of the table. Each row starts
a golden-ratio fraction of the table after the one above, which spreads a region of any shape evenly
over the buckets. Distant cells may share a bucket. That costs a distance test, but never loses a
contact.

When the cells in use are few enough, `reset_to_fit` lays their rows end to end instead. No two of
them then share a bucket, and cells that are neighbours are close together in memory too.
"""

from physics._core import cython
from physics._core.columns import Ints

GOLDEN_FRACTION = cython.declare(cython.double, 0.381966011250105)
# This is added to a cell's coordinate to make it positive, so that truncation rounds it down.
CELL_OFFSET = cython.declare(cython.double, 1073741824.0)
# With fewer buckets than this, a cell could share its bucket with one of its own neighbours.
MIN_BUCKETS = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class Cells:
    """Gives each entry a slot in an array, so that the entries of a bucket lie together.

    This is a counting sort. Call `reset`, `tally` for each entry, `close`, and `place` for each.
    """

    per_unit: float  # cells to a unit of length
    bucket_count: cython.int  # a power of two
    row_stride: cython.int  # buckets from a cell to the one below it
    starts: Ints  # bucket b holds the slots from starts[b] up to starts[b + 1]

    def __init__(self) -> None:
        self.starts = Ints()
        self.reset(1.0, 0)

    @cython.cfunc
    def reset(self, size: float, min_buckets: cython.int) -> cython.void:
        """Empty the grid, and give it cells of a new size."""
        self.bucket_count = MIN_BUCKETS
        while self.bucket_count < min_buckets:
            self.bucket_count *= 2
        self.starts.fill(self.bucket_count + 1, 0)
        self.per_unit = 1.0 / size
        self.row_stride = cython.cast(cython.int, self.bucket_count * GOLDEN_FRACTION) | 1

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
        """The coordinate at which a column or row begins."""
        return (index - CELL_OFFSET) / self.per_unit

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def bucket(self, column: cython.int, row: cython.int) -> cython.int:
        """The bucket of a cell."""
        place = cython.cast(cython.longlong, row) * self.row_stride + column
        return place & (self.bucket_count - 1)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def below_left(self, bucket: cython.int) -> cython.int:
        """The bucket of the cell that is one row down and one column to the left."""
        return (bucket + self.row_stride - 1) & (self.bucket_count - 1)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def first_slot(self, bucket: cython.int) -> cython.int:
        """The slot at which a bucket's entries begin."""
        return self.starts.at[bucket]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def run_end(self, bucket: cython.int, length: cython.int) -> cython.int:
        """The slot just past a run of buckets, or past as much of the run as fits the table."""
        return self.starts.at[min(bucket + length, self.bucket_count)]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def wraps(self, bucket: cython.int, length: cython.int) -> cython.bint:
        """Whether a run of buckets passes the end of the table, and so goes on at its start."""
        return bucket + length > self.bucket_count

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def is_empty(self, bucket: cython.int, length: cython.int) -> cython.bint:
        """Whether a run of buckets is sure to have no entries."""
        last = self.run_end(bucket, length)
        return self.first_slot(bucket) == last and not self.wraps(bucket, length)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def wrapped_end(self, bucket: cython.int, length: cython.int) -> cython.int:
        """The slot just past the part of a run that has wrapped round. It begins at slot 0."""
        return self.starts.at[bucket + length - self.bucket_count]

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
        """Return a slot for an entry that was tallied. A bucket is filled from its end."""
        self.starts.at[bucket] -= 1
        return self.starts.at[bucket]
