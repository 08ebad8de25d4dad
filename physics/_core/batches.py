"""Sorts the pairs of balls into batches in which no ball appears twice, by greedy graph colouring.

No contact in a batch depends on the result of another, so the processor can work on several at
once. Each pair takes the first colour that neither of its balls has yet, and a colour is a batch.
"""

from physics._core import cython
from physics._core.circles import Pairs
from physics._core.columns import Ints
from physics._core.contacts import Contacts

# A pair whose balls have used up all these colours becomes a batch by itself.
COLOURS = cython.declare(cython.int, 10)
# Pairs are coloured, and later bounced, in blocks of this many. Those of a block are neighbours in
# the grid, so their balls stay in the processor's cache.
BLOCK_SIZE = cython.declare(cython.int, 1024)
# This table gives the first free colour for each bit mask of colours in use.
FIRST_FREE = cython.declare(
    bytearray, bytearray([(~used & (used + 1)).bit_length() - 1 for used in range(1 << COLOURS)])
)


@cython.final
@cython.cclass
class Batcher:
    """Turns pairs into contacts."""

    used: Ints  # for each ball, a bit mask of its colours in this block; 0 between blocks
    places: Ints  # for each colour, the row of its next contact

    def __init__(self) -> None:
        self.used, self.places = Ints(), Ints()

    @cython.cfunc
    def arrange(self, pairs: Pairs, ball_count: cython.int, contacts: Contacts) -> cython.void:
        """Replace the contacts with one for each of these pairs, batch by batch."""
        contacts.reserve(pairs.count)
        contacts.count = contacts.ball_pairs = pairs.count
        contacts.batch_ends.count = 0
        self.used.reserve(ball_count)
        start: cython.int = 0
        while start < pairs.count:
            stop = min(start + BLOCK_SIZE, pairs.count)
            self.colour(pairs, start, stop)
            self.write_contacts(pairs, start, stop, contacts)
            start = stop

    @cython.cfunc
    def colour(self, pairs: Pairs, start: cython.int, stop: cython.int) -> cython.void:
        """Colour a block of pairs, and count those of each colour in `places`."""
        self.places.fill(COLOURS + 1, 0)
        used, sizes = self.used.at, self.places.at
        first_free: cython.p_uchar = FIRST_FREE
        all_colours = (1 << COLOURS) - 1
        for pair in range(start, stop):
            first, second = pairs.first[pair], pairs.second[pair]
            colour: cython.int = first_free[(used[first] | used[second]) & all_colours]
            used[first] |= 1 << colour
            used[second] |= 1 << colour
            pairs.colour[pair] = colour
            sizes[colour] += 1

    @cython.cfunc
    def write_contacts(
        self, pairs: Pairs, start: cython.int, stop: cython.int, contacts: Contacts
    ) -> cython.void:
        """Write a block's contacts in the order of their colours, by counting sort."""
        used, places, end = self.used.at, self.places.at, start
        for colour in range(COLOURS + 1):
            size, places[colour] = places[colour], end
            end += size
            if size and colour < COLOURS:
                contacts.batch_ends.append(end)
        for left_over in range(places[COLOURS], stop):
            contacts.batch_ends.append(left_over + 1)
        for pair in range(start, stop):
            first, second, k = pairs.first[pair], pairs.second[pair], places[pairs.colour[pair]]
            places[pairs.colour[pair]] = k + 1
            contacts.a[k] = min(first, second)
            contacts.b[k] = contacts.other[k] = max(first, second)
            used[first] = used[second] = 0
