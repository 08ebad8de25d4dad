"""Carries each contact's forces from one tick into the next."""

from physics._core import cython
from physics._core.columns import ColumnStore, Ints
from physics._core.contacts import Contacts
from physics._core.fixtures import NO_ROW
from physics._core.limits import MAX_FIXTURES

# Each ball has its own run of hash buckets, at least so many, so that most chains are of one.
BUCKETS_OF_A_BALL = cython.declare(cython.int, 8)
SCRAMBLE = cython.declare(cython.int, 0x3779B1)


@cython.final
@cython.cclass
class WarmStartCache(ColumnStore):
    """The contacts of the last tick. Row `count`, just past them, ends every chain."""

    a: cython.p_int
    other: cython.p_int
    normal_force: cython.p_double  # forces, since the next tick may be cut into other slices
    tangent_force: cython.p_double

    next: cython.p_int  # in its bucket's chain
    heads: Ints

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
            self.normal_force[k], self.tangent_force[k] = (
                rate * contacts.normal_impulse[k],
                rate * contacts.tangent_impulse[k],
            )

    @cython.cfunc
    @cython.exceptval(check=False)
    def renumber_fixtures(self, new_rows: Ints) -> cython.void:
        """Follow the fixtures to their new rows. A contact with one that is gone matches none."""
        for row in range(self.count):
            if ~MAX_FIXTURES < self.other[row] < 0:
                new = new_rows.at[~self.other[row]]
                self.other[row] = ~MAX_FIXTURES if new == NO_ROW else ~new

    @cython.cfunc
    def load(self, contacts: Contacts, ball_count: cython.int, h: float) -> cython.void:
        """Give each contact the impulses that its last forces, if any, make in `h` seconds."""
        blank, width = self.count, BUCKETS_OF_A_BALL
        while width * ball_count < self.count:
            width *= 2
        self.heads.fill(width * ball_count, blank)
        heads = self.heads.at
        self.normal_force[blank] = self.tangent_force[blank] = 0.0
        for row in range(blank):
            bucket = bucket_of(self.a[row], self.other[row], width)
            self.next[row], heads[bucket] = heads[bucket], row
        for k in range(contacts.count):
            other = self.other[blank] = contacts.other[k]  # so a miss needs no branch of its own
            row = heads[bucket_of(contacts.a[k], other, width)]
            while self.other[row] != other:
                row = self.next[row]
            contacts.normal_impulse[k], contacts.tangent_impulse[k] = (
                h * self.normal_force[row],
                h * self.tangent_force[row],
            )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def bucket_of(a: cython.int, other: cython.int, width: cython.int) -> cython.int:
    """Which of ball `a`'s buckets, of which there are a power of two, holds this pair."""
    return width * a + ((other * SCRAMBLE >> 12) & (width - 1))
