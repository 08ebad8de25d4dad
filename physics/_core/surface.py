"""Friction and restitution: a thing's own, and those of a touching pair."""

from typing import SupportsFloat

from physics._core import cython
from physics._core.limits import check_range

UNSET = cython.declare(cython.double, -1.0)


@cython.cfunc
def check_coefficient(name: str, value: SupportsFloat | None, most: float) -> float:
    """A ball's or wall's coefficient, as it is stored."""
    return UNSET if value is None else check_range(name, value, 0.0, most)  # type: ignore[arg-type]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def mix_coefficients(first: float, second: float, default: float) -> float:
    """The world's value if neither has its own, the one's that has, or the mean of both."""
    if first < 0.0:
        return default if second < 0.0 else second
    return first if second < 0.0 else 0.5 * (first + second)
