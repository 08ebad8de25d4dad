"""Warm starting: a contact begins each step with the force that held it in the step before."""

from physics._core import cython
from physics._core.columns import ColumnStore, Ints
from physics._core.contacts import Contacts
from physics._core.fixtures import NO_ROW
from physics._core.limits import MAX_FIXTURES

# Each ball has its own run of at least this many hash buckets, so most chains hold a single row.
MIN_BUCKETS_PER_BALL = cython.declare(cython.int, 8)
HASH_MULTIPLIER = cython.declare(cython.longlong, 0x3779B1)


@cython.final
@cython.cclass
class WarmStartCache(ColumnStore):
    """The contacts of the last step, in a hash table with chaining.

    Row `count`, just past them, is a sentinel that has no force and ends every chain.
    """

    a: cython.p_int
    other: cython.p_int
    # Forces are kept instead of impulses, because the next substep may have another length.
    normal_force: cython.p_double
    tangent_force: cython.p_double

    next: cython.p_int  # the next row in its bucket's chain
    heads: Ints  # the first row of each bucket's chain

    def __init__(self) -> None:
        ColumnStore.__init__(self)
        self.heads = Ints()

    @cython.cfunc
    def bind(self) -> cython.void:
        self.a = self.ints()
        self.other = self.ints()
        self.normal_force = self.doubles()
        self.tangent_force = self.doubles()
        self.end_saved_fields()
        self.next = self.ints()

    @cython.cfunc
    def save(self, contacts: Contacts, h: float) -> cython.void:
        """Keep these contacts, whose impulses are those of `h` seconds."""
        self.reserve(contacts.count + 1)
        count = self.count = contacts.count
        rate = 1.0 / h
        for k in range(count):
            self.a[k], self.other[k] = contacts.a[k], contacts.other[k]
        for k in range(count):
            normal, tangent = contacts.normal_impulse[k], contacts.tangent_impulse[k]
            self.normal_force[k], self.tangent_force[k] = rate * normal, rate * tangent

    @cython.cfunc
    def load(self, contacts: Contacts, ball_count: cython.int, h: float) -> cython.void:
        """Give each contact the impulses that its saved forces, if any, make in `h` seconds."""
        sentinel, width = self.count, MIN_BUCKETS_PER_BALL
        while width * ball_count < self.count:
            width *= 2
        self.heads.fill(width * ball_count, sentinel)
        heads = self.heads.at
        self.normal_force[sentinel] = self.tangent_force[sentinel] = 0.0
        for row in range(sentinel):
            bucket = bucket_of(self.a[row], self.other[row], width)
            self.next[row], heads[bucket] = heads[bucket], row
        for k in range(contacts.count):
            # The sentinel is given the key, so the search needs no test for the end of the chain.
            other = self.other[sentinel] = contacts.other[k]
            row = heads[bucket_of(contacts.a[k], other, width)]
            while self.other[row] != other:
                row = self.next[row]
            normal, tangent = self.normal_force[row], self.tangent_force[row]
            contacts.normal_impulse[k], contacts.tangent_impulse[k] = h * normal, h * tangent

    @cython.cfunc
    @cython.exceptval(check=False)
    def renumber_fixtures(self, new_rows: Ints) -> cython.void:
        """Follow the fixtures to their new rows. One that is gone gets a row that none can have."""
        for row in range(self.count):
            if ~MAX_FIXTURES < self.other[row] < 0:
                new = new_rows.at[~self.other[row]]
                self.other[row] = ~MAX_FIXTURES if new == NO_ROW else ~new


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def bucket_of(a: cython.int, other: cython.int, buckets_per_ball: cython.int) -> cython.int:
    """The bucket of a pair: one of ball `a`'s own, whose number is a power of two."""
    return buckets_per_ball * a + ((other * HASH_MULTIPLIER >> 12) & (buckets_per_ball - 1))
