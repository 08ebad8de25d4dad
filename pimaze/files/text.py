"""Text files as people save them, and users' text made safe to print."""

import re
import unicodedata
from pathlib import Path

from pimaze.errors import InputError, Location

MAX_FILE_BYTES = 8 * 1024 * 1024

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # the last takes any bytes
_LONE_NUL = re.compile(r"(?<!\0)\0(?!\0)")  # serial noise, or UTF-16 with no mark
_TAB_STOPS = (8, 4, 2, 1)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_VARIATION = re.compile("[\ufe00-\ufe0f]")  # says only whether a symbol is drawn in colour
_UNSEEN = {"Zs", "Zl", "Zp", "Cc", "Cf", "Mn", "Me"}  # categories; a new emoji is in none of them
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and signs that are drawn as nothing
# Controls, lone surrogates, line separators, and the marks that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The file's content; one past the limit is refused without being read whole."""
    place = Location(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}.", "Check the path and its rights.", place) from error
    if len(data) > limit:
        raise InputError(f"larger than {limit / 2**20:g} MB.", "Is it the right file?", place)
    return data


def decode(data: bytes) -> str:
    """Text with plain newlines, whatever the encoding and line ends."""
    from charset_normalizer import from_bytes

    # A maze is mostly punctuation, which charset-normalizer would score as noise. With one byte
    # to judge by, it takes the encoding that a mark names, or else the first that fits the file.
    found = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    text = _LONE_NUL.sub("", str(found.best()))
    text = text.lstrip("\ufeff").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit))


def plain_spaces(text: str) -> str:
    """Undo what a web page or a word processor does to the spaces of pasted text."""
    return text if text.isascii() else _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))


def name_key(name: str) -> str:
    """What is equal in two spellings of one name, which differ in case or come from two keyboards.

    Every sign counts, so `Level 1+` is not `Level 1-`.
    """
    plain = _VARIATION.sub("", plain_spaces(name)).replace("’", "'")
    return unicodedata.normalize("NFC", " ".join(plain.casefold().split()))


def is_blank(name: str) -> bool:
    """Whether nothing of it can be seen: it is only spaces, joiners, fillers and lone accents."""
    return all(unicodedata.category(c) in _UNSEEN or c in _FILLERS for c in name)


def without_tabs(lines: list[str]) -> list[str]:
    """The lines with tabs as spaces, at the stops that make them most alike in length."""
    if "\t" not in "".join(lines):  # as in each of the levels that the toy reads as it starts
        return lines
    stop = min(_TAB_STOPS, key=lambda n: len({len(line.expandtabs(n)) for line in lines}))
    return [line.expandtabs(stop) for line in lines]


def printable(text: str) -> str:
    """`text` with control characters replaced, so that it cannot steer a terminal."""
    return _UNSAFE.sub("\ufffd", text)


def quoted(text: str, limit: int = 40) -> str:
    """A piece of the user's text for a message: short, on one line, and visible."""
    if len(text) == 1 and unicodedata.category(text)[0] in "CZM":
        return f"U+{ord(text):04X}"
    text = text.strip()
    return f"`{printable(text[:limit])}{'...' if len(text) > limit else ''}`"
