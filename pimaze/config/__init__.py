"""The config file. Reading it mends harmless slips, checks each key, and places each fault."""

import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from pimaze.config.schema import FORMAT, KIND_DEFAULTS, Config, KeyFault, Setting
from pimaze.errors import ConfigError, InputError, Location, did_you_mean
from pimaze.files import paths
from pimaze.files.text import plain_spaces, quoted, read_text

__all__ = ["Config", "load_config", "parse_config"]

MAX_CONFIG_BYTES = 256 * 1024

SECTIONS: dict[str, Any] = {section.name: section.default_factory for section in fields(Config)}
SETTINGS: dict[str, dict[str, Setting]] = {
    name: {key.name: key.metadata[Setting] for key in fields(section)}
    for name, section in SECTIONS.items()
}
_HOMES = {key: name for name, keys in SETTINGS.items() for key in keys}

_NAME = r"""[\w"'.-]+(?: ?\. ?[\w"'-]+)?"""
_HEADER = re.compile(rf"\s*\[+\s*({_NAME})\s*\]")
_ASSIGNMENT = re.compile(rf"\s*({_NAME})\s*=")
_CAPITALISED = re.compile(r"(?im)^([^#=\n]*=[ \t]*)(true|false|0x[0-9a-f]+)(?=[ \t]*(?:#|$))")


def load_config(chosen: Path | None = None) -> Config:
    """The chosen file, else the user's, else the service's, else the defaults."""
    path = paths.find_config(chosen)
    if path is None:
        return Config()
    try:
        return parse_config(read_text(path, MAX_CONFIG_BYTES), path)
    except InputError as error:
        raise ConfigError(error.cause, error.cure, error.place) from error


def parse_config(text: str, path: Path) -> Config:
    text = mended(text)
    try:
        document = _lowered(_toml(text, path))
        _check_format(document.pop("format", FORMAT))
        sections = {name: _section(name, table, path.parent) for name, table in document.items()}
    except KeyFault as fault:
        place = Location(str(path), _line_of(text, fault.name))
        raise ConfigError(fault.cause, fault.cure, place) from fault
    except (RecursionError, ValueError) as error:  # nested or numbered past what Python reads
        cause = "a value is nested too deeply, or has too many digits."
        raise ConfigError(cause, "Write a plain one.", Location(str(path))) from error
    return Config(**sections)


def mended(text: str) -> str:
    """The text with plain spaces, and with `true` and `0x68` in lower case, as TOML wants."""
    return _CAPITALISED.sub(lambda match: match[1] + match[2].lower(), plain_spaces(text))


def named_lines(text: str) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """Each line, the section that it is in, and the full name of the key that it sets, if any."""
    section: tuple[str, ...] = ()
    for line in text.split("\n"):
        if header := _HEADER.match(line):
            section = _parts(header[1])
        key = _ASSIGNMENT.match(line)
        yield line, section, section + _parts(key[1]) if key else ()


def _line_of(text: str, name: tuple[str, ...]) -> int | None:
    """The number of the line that sets this key or opens this section, else its parent's."""
    name = tuple(part.lower() for part in name)
    for number, (_, section, key) in enumerate(named_lines(text), 1):
        if name in (key[: len(name)], section[: len(name)]):
            return number
    return _line_of(text, name[:-1]) if len(name) > 1 else None


def _toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(text, str(error), path) from error


def _syntax_error(text: str, complaint: str, path: Path) -> ConfigError:
    """Explain tomllib's complaint, which gives its place only in words."""
    at = re.search(r" \(at line (\d+), column (\d+)\)$", complaint)
    lines = list(named_lines(text))
    if not at or int(at[1]) > len(lines):
        return ConfigError(f"{complaint}.", "Close every quote and bracket.", Location(str(path)))
    line, _, key = lines[int(at[1]) - 1]
    setting = SETTINGS.get(key[0], {}).get(key[-1]) if key else None
    if complaint.startswith("Cannot"):  # overwrite a value, or declare a table twice
        cause, cure = "is there twice", "Keep one"
    elif re.search("[“”‘’]", line):
        cause, cure = "has curly quotes", 'Write plain ones: "'
    elif "\\" in line:
        cause, cure = "has a backslash", "Write / in its place, or put the text in 'single quotes'"
    elif setting:
        cause, cure = "is not TOML", f"{'.'.join(key)} must be {setting.allowed()}"
        cure += ", with a point for decimals" if re.search(r"\d,\d", line) else ""
    else:
        cause, cure = "is not TOML", "Write `[section]`, `key = value` or `# a comment`"
    place = Location(str(path), int(at[1]), int(at[2]))
    return ConfigError(f"{quoted(line, 60)} {cause}.", f"{cure}.", place)


def _lowered(table: dict[str, Any], *parent: str) -> dict[str, Any]:
    lowered = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise KeyFault(
                f"{quoted(key)} is there twice, in two cases.", "Keep one.", *parent, key
            )
        lowered[key.lower()] = value
    return lowered


def _check_format(found: object) -> None:
    if type(found) is not int or found < 1:
        raise KeyFault(f"format must be {FORMAT}.", f"Write `format = {FORMAT}`.", "format")
    if found > FORMAT:
        raise KeyFault(f"its format is newer than {FORMAT}.", "Upgrade pimaze.", "format")


def _section(name: str, table: object, folder: Path) -> Any:
    if name not in SECTIONS or not isinstance(table, dict):
        raise KeyFault(*_misplaced_section(name, table), name)
    values = {}
    for key, value in _lowered(table, name).items():
        if key not in SETTINGS[name]:
            raise KeyFault(*_unknown_key(key, name), name, key)
        values[key] = _value(value, SETTINGS[name][key], folder, name, key)
    return SECTIONS[name](**KIND_DEFAULTS.get(values.get("kind", ""), {}) | values)


def _misplaced_section(name: str, table: object) -> tuple[str, str]:
    """The cause and the cure."""
    if name in SECTIONS:
        cure = f"Write `[{name}]` on a line of its own, and its keys below."
        return f"{name} is a section.", cure
    if not isinstance(table, dict):
        return _unknown_key(name, None)
    homes = [_HOMES[key.lower()] for key in table if key.lower() in _HOMES]
    close = did_you_mean(name, SECTIONS) or next(iter(homes), None)
    cure = f"Did you mean [{close}]?" if close else f"The sections are {', '.join(SECTIONS)}."
    return f"unknown section {quoted(f'[{name}]')}.", cure


def _unknown_key(key: str, section: str | None) -> tuple[str, str]:
    """The cause and the cure."""
    where = f"in [{section}]" if section else "above the first section"
    if key == "format":
        return f"format stands {where}.", "Move it to the top of the file."
    if key in _HOMES:
        return f"{key} stands {where}.", f"Move it under [{_HOMES[key]}]."
    own = list(SETTINGS[section]) if section else ["format"]
    if close := did_you_mean(key, own):
        cure = f"Did you mean {close}?"
    elif close := did_you_mean(key, _HOMES):
        cure = f"Did you mean {close}, under [{_HOMES[close]}]?"
    else:
        cure = f"Remove it, or use one of: {', '.join(own)}."
    return f"unknown key {quoted(key)} {where}.", cure


def _value(value: object, setting: Setting, folder: Path, section: str, key: str) -> Any:
    accepted = setting.accept(value)
    if isinstance(accepted, Path):
        return folder / os.path.expanduser(accepted)  # noqa: PTH111 (Path's raises for `~nobody`)
    if accepted is not None:
        return accepted
    cause = f"{section}.{key} is {quoted(setting.spell(value))}."
    cure = f"It must be {setting.allowed()}"
    if isinstance(value, str) and setting.kind in (bool, int, float):
        cure += ", with no quotes round a number" if setting.word else ", without quotes"
    raise KeyFault(cause, f"{cure}.", section, key)


def _parts(dotted: str) -> tuple[str, ...]:
    return tuple(part.strip(" \"'").lower() for part in dotted.split("."))
