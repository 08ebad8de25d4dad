"""Text files as people save them, and users' text made safe to print."""

import codecs
import re
import unicodedata
from pathlib import Path

from pimaze.errors import InputError

MAX_FILE_BYTES = 8 * 1024 * 1024

_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_TAB_STOPS = (8, 4, 2, 1)
_DOS_DRAWING = re.compile(rb"[\xc4\xcd\xdb\xb0-\xb2]{3}")  # a run of lines or blocks in cp437
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
# Controls, lone surrogates, line separators, and the marks that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The file's content; one past the limit is refused without being read whole."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its rights.") from error
    if len(data) > limit:
        raise InputError(f"{path}: larger than {limit / 2**20:g} MB. Is it the right file?")
    return data


def decode(data: bytes) -> str:
    """Text with plain newlines, whatever the encoding and line ends."""
    if wide := _wide_encoding(data):
        text = data.decode(wide, errors="replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp437" if _DOS_DRAWING.search(data) else "cp1252", errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit))


def plain_spaces(text: str) -> str:
    """Undoes what a web page or a word processor does to the spaces of pasted text."""
    return text if text.isascii() else _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))


def without_tabs(lines: list[str]) -> list[str]:
    """Tabs become spaces, at the stops that make the lines most alike in length."""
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


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each space, newline and Latin letter.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if len(data) % 2 or even == odd:
        return None
    for encoding in ("utf-16-le", "utf-16-be") if odd > even else ("utf-16-be", "utf-16-le"):
        sample = data[:4096].decode(encoding, errors="replace")
        if "\0" not in sample and any(common in sample for common in "\n\r #="):
            return encoding
    return None
