"""The contact graph of the `shock` solver: what rests on what."""

from physics._core import cython
from physics._core.balls import Balls
from physics._core.columns import Ints
from physics._core.contacts import Contacts

# One body rests on another if at least this share of gravity acts along their normal. With a lower
# share, a ball would count as resting on the neighbours beside it, and be squeezed out too fast.
MIN_SUPPORT = cython.declare(cython.double, 0.3)
NOTHING = cython.declare(cython.int, -1)


@cython.final
@cython.cclass
class ContactGraph:
    """Sorts contacts from the bottom of each pile to its top.

    Walls are level 0, and a ball is one level above the highest thing that it rests on. Balls that
    no wall holds up, or that rest on each other in a cycle, share the level above all the others.
    """

    level: Ints  # for each row of `Balls`
    rank: Ints  # for each contact, its place when they are sorted by their higher ball's level
    starts: Ints  # level n has the ranks from starts[n] up to starts[n + 1]

    first_load: Ints  # for each body, the head of a linked list of the contacts that rest on it
    next_load: Ints  # for each contact, the next in that list
    waiting: Ints  # for each ball, how many of its supports have no level yet
    ready: Ints  # the balls whose supports all have one

    def __init__(self) -> None:
        self.level, self.rank, self.starts = Ints(), Ints(), Ints()
        self.first_load, self.next_load, self.waiting, self.ready = Ints(), Ints(), Ints(), Ints()

    @cython.cfunc
    def build(self, balls: Balls, contacts: Contacts) -> cython.void:
        """Fill `level`, `rank` and `starts`."""
        self.link(balls, contacts)
        top = self.assign_levels(balls, contacts) + 1
        for ball in range(balls.count):
            if self.level.at[ball] == NOTHING or self.waiting.at[ball]:
                self.level.at[ball] = top
        self.sort(contacts, top)

    @cython.cfunc
    def link(self, balls: Balls, contacts: Contacts) -> cython.void:
        """List the contacts that rest on each body, and count the supports of each ball."""
        self.first_load.fill(balls.body_count + 1, NOTHING)
        self.next_load.fill(contacts.count, NOTHING)
        self.waiting.fill(balls.body_count + 1, 0)
        for k in range(contacts.count):
            upper, lower = contacts.a[k], contacts.b[k]
            gx, gy = balls.ax[upper] + balls.ax[lower], balls.ay[upper] + balls.ay[lower]
            support = gx * contacts.nx[k] + gy * contacts.ny[k]
            if support * support <= MIN_SUPPORT * MIN_SUPPORT * (gx * gx + gy * gy):
                continue
            if support < 0.0:
                upper, lower = lower, upper
            if upper < balls.count:  # A wall does not rest on the ball below it.
                self.next_load.at[k] = self.first_load.at[lower]
                self.first_load.at[lower] = k
                self.waiting.at[upper] += 1

    @cython.cfunc
    def assign_levels(self, balls: Balls, contacts: Contacts) -> cython.int:
        """Give out the levels in topological order (Kahn's algorithm). Return the highest."""
        self.level.fill(balls.body_count + 1, 0)
        level, waiting, ready = self.level.at, self.waiting.at, self.ready
        for ball in range(balls.count):
            level[ball] = NOTHING
        ready.count = 0
        for ball in range(balls.body_count + 1):
            if waiting[ball] == 0:
                ready.append(ball)
        highest: cython.int = 0
        while ready.count:
            ready.count -= 1
            lower = ready.at[ready.count]
            k = self.first_load.at[lower]
            while k != NOTHING:
                upper = contacts.a[k] if contacts.b[k] == lower else contacts.b[k]
                if level[lower] != NOTHING:
                    level[upper] = max(level[upper], level[lower] + 1)
                    highest = max(highest, level[upper])
                waiting[upper] -= 1
                if waiting[upper] == 0:
                    ready.append(upper)
                k = self.next_load.at[k]
        return highest

    @cython.cfunc
    def sort(self, contacts: Contacts, top: cython.int) -> cython.void:
        """Rank the contacts by level, with a counting sort."""
        self.starts.fill(top + 2, 0)
        self.rank.reserve(contacts.count)
        level, starts = self.level.at, self.starts.at
        for k in range(contacts.count):
            starts[max(level[contacts.a[k]], level[contacts.b[k]])] += 1
        self.starts.accumulate()
        # Going backwards keeps the order within a level, so its walls are still solved last.
        for k in range(contacts.count - 1, -1, -1):
            own = max(level[contacts.a[k]], level[contacts.b[k]])
            starts[own] -= 1
            self.rank.at[k] = starts[own]
