"""Text comes back as it was written, however it was saved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pimaze.files.text import decode

NAMES = [
    "Mia",
    "Größe",
    "Zoë",
    "é",
    "Tom’s",
    "£5 – ok",
    "°",
    "ÖeAe",
    "γ",
    "迷路",
    "Лабиринт",
    "Łódź",
    "Mia 🙂",
]
ROWS = st.text("#.SGX*/~ \n", min_size=1, max_size=40)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@given(st.sampled_from(NAMES), ROWS)
def test_a_small_level_in_each_encoding(encoding, name, rows):
    for text in rows, f"name: {name}\n---\n{rows}":
        if (data := text.encode(encoding, "ignore")).decode(encoding) == text:
            assert decode(data) == text


@given(st.binary(max_size=20), st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf"]))
def test_noise_spoils_only_its_own_line(noise, mark):
    data = mark + noise + b"\n0,0,1\n"
    assert decode(data).endswith("\n0,0,1\n") or data.startswith((b"\xff\xfe", b"\xfe\xff"))


def test_a_file_that_a_power_cut_filled_with_zeros_is_not_taken_for_empty():
    assert decode(bytes(64)) == "\0" * 64
