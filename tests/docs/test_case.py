"""The check of `make case` for watertight pieces can fail."""

import pytest

from docs.case.render import is_watertight

TETRAHEDRON = ["acb", "abd", "bcd", "cad"]


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        (TETRAHEDRON, True),
        (TETRAHEDRON[1:], False),
        (["abc", *TETRAHEDRON[1:]], False),
        ([], False),
    ],
    ids=["whole", "holed", "one face inside out", "empty"],
)
def test_watertight(faces, verdict):
    assert is_watertight("".join(f"vertex {corner}\n" for corner in "".join(faces))) == verdict
