"""The config as text: mending harmless slips, and finding the line that a key is on."""

import re
from collections.abc import Iterator

from pimaze.files.text import plain_spaces

_NAME = r"""[\w"'.-]+(?: ?\. ?[\w"'-]+)?"""
_HEADER = re.compile(rf"\s*\[+\s*({_NAME})\s*\]")
_ASSIGNMENT = re.compile(rf"\s*({_NAME})\s*=")
_CAPITALISED = re.compile(r"(?im)^([^#=\n]*=[ \t]*)(true|false|0x[0-9a-f]+)(?=[ \t]*(?:#|$))")


def mended(text: str) -> str:
    """TOML wants plain spaces, and `true` and `0x68` in lower case."""
    return _CAPITALISED.sub(lambda match: match[1] + match[2].lower(), plain_spaces(text))


def named_lines(text: str) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """Each line, the section that it is in, and the full name of the key that it sets, if any."""
    section: tuple[str, ...] = ()
    for line in text.split("\n"):
        if header := _HEADER.match(line):
            section = _parts(header[1])
        key = _ASSIGNMENT.match(line)
        yield line, section, section + _parts(key[1]) if key else ()


def line_of(text: str, name: tuple[str, ...]) -> int | None:
    """The number of the line that sets this key or opens this section, else its parent's."""
    name = tuple(part.lower() for part in name)
    for number, (_, section, key) in enumerate(named_lines(text), 1):
        if name in (key[: len(name)], section[: len(name)]):
            return number
    return line_of(text, name[:-1]) if len(name) > 1 else None


def _parts(dotted: str) -> tuple[str, ...]:
    return tuple(part.strip(" \"'").lower() for part in dotted.split("."))
