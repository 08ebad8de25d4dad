"""A priority queue of impacts, which gives out the deepest first."""

from physics._core import cython
from physics._core.batches import BLOCK_SIZE
from physics._core.columns import ColumnStore


@cython.final
@cython.cclass
class Queue(ColumnStore):
    """All impacts are put in, in the order of their contacts, before any is taken out.

    Order matters only among neighbours, so they are sorted one block of contacts at a time, which
    keeps the cost linear. The binary heap that sorts them lies at the front of `key` and `row`,
    over entries that have already been loaded into it.
    """

    shortlist: cython.p_int  # contacts that may yet turn out to be impacts
    contact: cython.p_int
    # These are copied here while the contacts are being read in order. Reading them later, in the
    # heap's order, would miss the processor's cache each time.
    mass: cython.p_double
    friction: cython.p_double
    restitution: cython.p_double

    key: cython.p_double  # the predicted gap; the least comes out first
    row: cython.p_int  # for each key in the heap, the row that it belongs to
    loaded: cython.int  # how many rows have been loaded into the heap so far
    heap_size: cython.int

    @cython.cfunc
    def bind(self) -> cython.void:
        self.shortlist = self.ints()
        self.contact = self.ints()
        self.mass = self.doubles()
        self.friction = self.doubles()
        self.restitution = self.doubles()
        self.key = self.doubles()
        self.row = self.ints()

    @cython.cfunc
    @cython.exceptval(check=False)
    def clear(self) -> cython.void:
        """Empty the queue."""
        self.count = self.loaded = self.heap_size = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def put(self, contact: cython.int, key: float) -> cython.int:
        """Add a contact, for which room has been reserved, and return its row."""
        self.key[self.count], self.contact[self.count] = key, contact
        self.count += 1
        return self.count - 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def take(self) -> cython.int:
        """Return the row of the next impact. This may be called `count` times."""
        if self.heap_size == 0:
            self.load_block()
        first = self.row[0]
        self.heap_size -= 1
        last, hole, child = self.heap_size, 0, 1
        while child < last:
            child += cython.cast(cython.int, self.key[child + 1] < self.key[child])
            if self.key[last] <= self.key[child]:
                break
            self.key[hole], self.row[hole] = self.key[child], self.row[child]
            hole, child = child, 2 * child + 1
        self.key[hole], self.row[hole] = self.key[last], self.row[last]
        return first

    @cython.cfunc
    @cython.exceptval(check=False)
    def load_block(self) -> cython.void:
        """Move the next block's impacts into the heap."""
        end = (self.contact[self.loaded] // BLOCK_SIZE + 1) * BLOCK_SIZE
        while self.loaded < self.count and self.contact[self.loaded] < end:
            key, row, hole = self.key[self.loaded], self.loaded, self.heap_size
            self.loaded += 1
            self.heap_size += 1
            while hole > 0 and key < self.key[(hole - 1) // 2]:
                parent = (hole - 1) // 2
                self.key[hole], self.row[hole] = self.key[parent], self.row[parent]
                hole = parent
            self.key[hole], self.row[hole] = key, row
