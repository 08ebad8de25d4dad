"""Impacts in order of urgency."""

from physics._core import cython
from physics._core.batches import BLOCK_SIZE
from physics._core.columns import ColumnStore


@cython.final
@cython.cclass
class Queue(ColumnStore):
    """Impacts are all put in, in their contacts' order, and then all taken out, least key first.

    Order matters only among neighbours, so a large world is sorted one block at a time, which keeps
    the cost linear. The rows that have been loaded make room for a binary heap at the front.
    """

    contact: cython.p_int
    # Copied here while memory is read in order. In the heap's order each would miss the cache.
    mass: cython.p_double
    friction: cython.p_double
    restitution: cython.p_double

    key: cython.p_double  # moves with the heap
    row: cython.p_int  # whose key that is
    loaded: cython.int
    heaped: cython.int

    @cython.cfunc
    def bind(self) -> cython.void:
        self.contact = self.ints()
        self.mass = self.doubles()
        self.friction = self.doubles()
        self.restitution = self.doubles()
        self.key = self.doubles()
        self.row = self.ints()

    @cython.cfunc
    @cython.exceptval(check=False)
    def clear(self) -> cython.void:
        """Start afresh."""
        self.count = self.loaded = self.heaped = 0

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
        """The next row. This may be called `count` times."""
        if self.heaped == 0:
            self.load_block()
        first = self.row[0]
        self.heaped -= 1
        last, hole, child = self.heaped, 0, 1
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
            key, row, hole = self.key[self.loaded], self.loaded, self.heaped
            self.loaded += 1
            self.heaped += 1
            while hole > 0 and key < self.key[(hole - 1) // 2]:
                parent = (hole - 1) // 2
                self.key[hole], self.row[hole] = self.key[parent], self.row[parent]
                hole = parent
            self.key[hole], self.row[hole] = key, row
