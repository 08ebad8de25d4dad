"""What a world accepts. Within these limits no sum overflows, and cell numbers fit an int."""

from operator import index
from typing import SupportsIndex

from physics._core import cython

MAX_BALLS = cython.declare(cython.int, 100_000)
MAX_FIXTURES = cython.declare(cython.int, 2_000_000)  # walls, bumpers and bowls together
MAX_MOVING_WALLS = cython.declare(cython.int, 1000)  # Each ball is tested against every one.
MAX_NUMBER = cython.declare(cython.int, 2_000_000_000)  # walls ever added, removed ones included
MAX_CONTACTS = cython.declare(cython.int, 2_000_000)

MAX_COORDINATE = cython.declare(cython.double, 1e6)  # units
MIN_RADIUS = cython.declare(cython.double, 1e-3)
MAX_RADIUS = cython.declare(cython.double, 1e4)
MAX_SPEED = cython.declare(cython.double, 1e4)  # units/s along each axis, and at the rim
# A wall's speed along each axis, and that of its ends about its pivot. It is well below MAX_SPEED,
# so that a ball can always get away from a wall.
MAX_WALL_SPEED = cython.declare(cython.double, 1e3)  # units/s
MAX_WALL_TURN = cython.declare(cython.double, 0.5)  # radians in one step
MAX_ACCELERATION = cython.declare(cython.double, 1e5)  # units/s²
MIN_MASS = cython.declare(cython.double, 1e-9)
MAX_MASS = cython.declare(cython.double, 1e9)
MIN_DT = cython.declare(cython.double, 1e-6)  # s
MAX_DT = cython.declare(cython.double, 0.1)
MAX_FRICTION = cython.declare(cython.double, 100.0)
MAX_DRAG = cython.declare(cython.double, 1e6)  # 1/s


@cython.cfunc
def check_range(name: str, value: float, least: float, most: float) -> float:
    """Return the value if it is in range, which NaN never is. Otherwise raise `ValueError`."""
    if not least <= value <= most:
        raise ValueError(f"{name} must be between {least:g} and {most:g}, not {value:g}")
    return float(value)


@cython.cfunc
def check_magnitude(name: str, value: float, most: float) -> float:
    """Return the value if it is between -most and most."""
    return check_range(name, value, -most, most)


@cython.cfunc
def check_ends(x1: float, y1: float, x2: float, y2: float) -> tuple[float, float, float, float]:
    """Return the ends of a wall, if they are in range."""
    return (
        check_magnitude("x1", x1, MAX_COORDINATE),
        check_magnitude("y1", y1, MAX_COORDINATE),
        check_magnitude("x2", x2, MAX_COORDINATE),
        check_magnitude("y2", y2, MAX_COORDINATE),
    )


@cython.cfunc
def check_number(name: str, number: SupportsIndex, count: cython.int) -> cython.int:
    """Return the number of a ball or wall, if it is one of the `count` that were given out."""
    checked = index(number)
    if not 0 <= checked < count:
        raise ValueError(f"there is no {name} {checked}: the world has {count}")
    return checked


@cython.cfunc
def check_contact_count(count: cython.int) -> cython.void:
    """Refuse to go on with too many contacts, since dropping some would let balls through."""
    if count > MAX_CONTACTS:
        raise ValueError(
            f"more than {MAX_CONTACTS} contacts in one step: spread the balls out or slow them down"
        )
