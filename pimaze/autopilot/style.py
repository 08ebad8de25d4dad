"""Ways of playing. No one way suits every level, so the search changes it wherever it sticks."""

import random
from collections.abc import Iterator
from typing import NamedTuple


class Style(NamedTuple):
    haste: float  # s: speed along the route counts as the way that it covers in this time
    others: float  # the weight of each ball but the one in focus
    seat: float  # LEDs of route that a seated ball is worth: at times one must make way
    matched: bool  # each ball heads for a pocket of its own, not just for the nearest
    focus: float = 0.0  # 0 to 1: which ball comes first; 0 is whichever is nearest to its end
    caution: float = 6.0  # LEDs of route that it would give to have no trap just ahead
    variety: float = 0.7  # LEDs, for each better node in the same place: twins die together


USUAL = (Style(0.2, 0.5, 12, False), Style(0.1, 0.05, 1000, True), Style(0.3, 1.0, 12, True))


def styles(first: int, rng: random.Random) -> Iterator[Style]:
    """The usual ones, from the `first` on, and then no end of others."""
    yield from USUAL[first:]
    while True:
        yield Style(
            haste=0.3 * rng.random(),
            others=rng.random() * rng.random() * rng.random(),
            seat=(2, 12, 1000)[int(3 * rng.random())],
            matched=rng.random() < 0.7,
            focus=max(0.0, 2 * rng.random() - 1),
            caution=6 * rng.random() * rng.random(),
            variety=0.5 + 3 * rng.random(),
        )
