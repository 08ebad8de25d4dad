"""The coefficients of friction and restitution: a body's own, and those of a touching pair."""

from typing import SupportsFloat

from physics._core import cython
from physics._core.limits import check_range

# A body that has no coefficient of its own stores this.
UNSET = cython.declare(cython.double, -1.0)


@cython.cfunc
def check_coefficient(name: str, value: SupportsFloat | None, most: float) -> float:
    """Check a ball's or a wall's coefficient, and return it in the form that is stored."""
    return UNSET if value is None else check_range(name, value, 0.0, most)  # type: ignore[arg-type]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def mix_coefficients(first: float, second: float, default: float) -> float:
    """The mean if both bodies have a coefficient, the only one if one has, or else the default."""
    if first < 0.0:
        return default if second < 0.0 else second
    return first if second < 0.0 else 0.5 * (first + second)
