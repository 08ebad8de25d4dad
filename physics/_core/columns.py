"""Growable tables, stored as a structure of arrays. No other code handles raw memory."""

from __future__ import annotations

from physics._core import cython

# Every column has room for this many bytes a row, even one of integers, so all stay aligned.
ITEM_BYTES = cython.declare(cython.int, 8)


@cython.cclass
class ColumnStore:
    """A table with an array for each field. A subclass declares them, and lists them in `bind`.

    Compiled, a field is a bare pointer; interpreted, it is a memoryview, which checks every
    index. Nothing may be written to a row before `reserve` has made room for it.
    """

    count: cython.int
    capacity: cython.int
    store: bytearray
    widths: bytearray  # for each field, the size of a value in bytes
    saved_fields: cython.int  # this many fields, the first ones, go into snapshots

    def __init__(self) -> None:
        self.count = self.capacity = self.saved_fields = 0
        self.store = bytearray()
        self.widths = bytearray()
        self.bind()
        self.reserve(1)

    @cython.cfunc
    def bind(self) -> cython.void:
        """Point each field at its column, with `doubles` or `ints`."""
        raise NotImplementedError

    @cython.cfunc
    def doubles(self) -> cython.p_double:
        """The next column, as floats."""
        start = self.claim(8)
        if cython.compiled:
            return cython.cast(cython.p_double, pointer(self.store, start))
        return memoryview(self.store)[start : start + 8 * self.capacity].cast("d")

    @cython.cfunc
    def ints(self) -> cython.p_int:
        """The next column, as integers."""
        start = self.claim(4)
        if cython.compiled:
            return cython.cast(cython.p_int, pointer(self.store, start))
        return memoryview(self.store)[start : start + 4 * self.capacity].cast("i")

    @cython.cfunc
    def claim(self, width: cython.int) -> cython.int:
        """Add a field, and return the offset of its column in `store`."""
        self.widths.append(width)
        return (len(self.widths) - 1) * self.capacity * ITEM_BYTES

    @cython.cfunc
    def end_saved_fields(self) -> cython.void:
        """Mark the fields bound so far as going into snapshots. The rest last for one step."""
        self.saved_fields = len(self.widths)

    @cython.cfunc
    def reserve(self, rows: cython.int) -> cython.int:
        """Make room for this many rows in all, and return the capacity. New rows hold zeros."""
        if rows > self.capacity:
            # Grow by half, and round to an odd number of 64-byte cache lines. With an even
            # number, the same row of different columns could compete for one set of the cache.
            self.reallocate((rows + rows // 2) // 16 * 16 + 24, self)
        return self.capacity

    @cython.cfunc
    def reallocate(self, capacity: cython.int, source: ColumnStore) -> cython.void:
        """Move to a new store that holds the rows of `source`."""
        old, new = source.capacity * ITEM_BYTES, capacity * ITEM_BYTES
        store = bytearray(new * len(self.widths))
        rows = memoryview(source.store)
        for field in range(len(self.widths)):
            store[field * new : field * new + old] = rows[field * old : (field + 1) * old]
        self.store, self.capacity, self.count = store, capacity, source.count
        self.widths.clear()
        self.bind()

    @cython.cfunc
    def append_row(self, source: ColumnStore, source_row: cython.int) -> cython.int:
        """Add a copy of a row of another store of the same class, and return its row here."""
        row = self.count
        self.reserve(row + 1)
        for field in range(len(self.widths)):
            width: cython.int = self.widths[field]
            start = field * source.capacity * ITEM_BYTES + source_row * width
            to = field * self.capacity * ITEM_BYTES + row * width
            copy_bytes(source.store, start, self.store, to, width)
        self.count += 1
        return row

    @cython.cfunc
    def pack(self) -> bytearray:
        """Return a copy of the saved fields of every row."""
        packed = bytearray(self.count * self.packed_width())
        self.transfer(packed, True)
        return packed

    @cython.cfunc
    def unpack(self, packed: bytearray) -> cython.void:
        """Replace the rows with those that `pack` returned."""
        count = len(packed) // self.packed_width()
        self.reserve(count + 1)
        self.count = count
        self.transfer(packed, False)

    @cython.cfunc
    def packed_width(self) -> cython.int:
        """The size of a packed row in bytes."""
        width = 0
        for field in range(self.saved_fields):
            width += self.widths[field]
        return width

    @cython.cfunc
    def transfer(self, packed: bytearray, packing: cython.bint) -> cython.void:
        """Copy the saved fields to or from their packed form."""
        done = 0
        for field in range(self.saved_fields):
            start = field * self.capacity * ITEM_BYTES
            size: cython.int = self.count * self.widths[field]
            if packing:
                copy_bytes(self.store, start, packed, done, size)
            else:
                copy_bytes(packed, done, self.store, start, size)
            done += size


@cython.cfunc
@cython.exceptval(check=False)
def pointer(store: cython.p_uchar, start: cython.int) -> cython.p_uchar:
    """The address of a byte. Only compiled code calls this."""
    return store + start  # type: ignore[operator, no-any-return]


@cython.cfunc
@cython.exceptval(check=False)
def copy_bytes(
    source: cython.p_uchar,
    start: cython.int,
    target: cython.p_uchar,
    to: cython.int,
    size: cython.int,
) -> cython.void:
    """Copy `size` bytes from `source[start:]` to `target[to:]`."""
    for offset in range(size):
        target[to + offset] = source[start + offset]


@cython.final
@cython.cclass
class Ints(ColumnStore):
    """A growable array of integers."""

    at: cython.p_int

    @cython.cfunc
    def bind(self) -> cython.void:
        self.at = self.ints()
        self.end_saved_fields()

    @cython.cfunc
    def fill(self, count: cython.int, value: cython.int) -> cython.void:
        """Become `count` copies of a value."""
        self.reserve(count)
        self.count = count
        for row in range(count):
            self.at[row] = value

    @cython.cfunc
    def append(self, value: cython.int) -> cython.int:
        """Add a value, and return its row."""
        self.reserve(self.count + 1)
        self.at[self.count] = value
        self.count += 1
        return self.count - 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def sort_descending(self) -> cython.void:
        """Sort the values in place, by Shell sort."""
        gap = self.count
        while gap > 1:
            gap = (gap + 1) // 3
            for row in range(gap, self.count):
                value, hole = self.at[row], row
                while hole >= gap and self.at[hole - gap] < value:
                    self.at[hole] = self.at[hole - gap]
                    hole -= gap
                self.at[hole] = value

    @cython.cfunc
    @cython.exceptval(check=False)
    def accumulate(self) -> cython.int:
        """Turn sizes into running totals, as a counting sort needs, and return the last."""
        total: cython.int = 0
        for row in range(self.count):
            total += self.at[row]
            self.at[row] = total
        return total
