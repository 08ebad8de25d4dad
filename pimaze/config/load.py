"""Reading the config.

A section checks its keys against each other by raising ValueError in `__post_init__`; the error
is placed on the line of the first key that its message names.
"""

import os
import re
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Any

from pimaze.config.schema import FORMAT, Config
from pimaze.config.setting import Setting, setting_of
from pimaze.config.source import line_of, mended, named_lines
from pimaze.errors import ConfigError, InputError, did_you_mean
from pimaze.files import paths
from pimaze.files.text import quoted, read_text

MAX_CONFIG_BYTES = 256 * 1024
MAX_DOTS = 100  # in a line: the time to parse a dotted key grows with their square

SECTIONS: dict[str, Any] = {section.name: section.default_factory for section in fields(Config)}
SETTINGS = {
    name: {key.name: setting_of(key) for key in fields(section)}
    for name, section in SECTIONS.items()
}
_HOMES = {key: name for name, keys in SETTINGS.items() for key in keys}


class _Fault(Exception):
    def __init__(self, message: str, *name: str) -> None:
        super().__init__(message)
        self.name = name


def load_config(chosen: Path | None = None) -> Config:
    """The chosen file, else the user's, else the service's, else the defaults."""
    path = paths.find_config(chosen)
    if path is None:
        return Config()
    try:
        return parse_config(read_text(path, MAX_CONFIG_BYTES), path)
    except InputError as error:
        raise ConfigError(str(error)) from error


def parse_config(text: str, path: Path) -> Config:
    text = mended(text)
    try:
        document = _lowered(_toml(text, path))
        _check_format(document.pop("format", FORMAT))
        sections = {name: _section(name, table, path.parent) for name, table in document.items()}
    except _Fault as fault:
        line = line_of(text, fault.name)
        raise ConfigError(f"{path}: {f'line {line}: ' if line else ''}{fault}") from fault
    return Config(**sections)


def _toml(text: str, path: Path) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.partition("#")[0].count(".") > MAX_DOTS:
            raise ConfigError(f"{path}: line {number} has too many dots. Is it the right file?")
    try:
        return tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {_syntax_problem(text, str(error))}") from error
    except (RecursionError, ValueError) as error:  # endless brackets, or endless digits
        raise ConfigError(f"{path}: a value is far too long. Is it the right file?") from error


def _syntax_problem(text: str, complaint: str) -> str:
    place = re.search(r" \(at line (\d+), column (\d+)\)$", complaint)
    lines = list(named_lines(text))
    if not place or int(place[1]) > len(lines):
        return f"{complaint}. Close every quote and bracket."
    line, _, key = lines[int(place[1]) - 1]
    setting = SETTINGS.get(key[0], {}).get(key[-1]) if key else None
    if complaint.startswith("Cannot"):  # overwrite a value, or declare a table twice
        cure = "is there twice. Keep one"
    elif re.search("[“”‘’]", line):
        cure = 'has curly quotes. Write plain ones: "'
    elif "\\" in line:
        cure = "has a backslash. Write / in its place, or put the text in 'single quotes'"
    elif setting:
        cure = f"is not TOML. {'.'.join(key)} must be {setting.allowed()}"
        cure += ", with a point for decimals" if re.search(r"\d,\d", line) else ""
    else:
        cure = "is not TOML. Write `[section]`, `key = value` or `# a comment`"
    return f"line {place[1]}, column {place[2]}: {quoted(line, 60)} {cure}."


def _lowered(table: dict[str, Any], *parent: str) -> dict[str, Any]:
    lowered = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise _Fault(f"{quoted(key)} is there twice, in two cases. Keep one.", *parent, key)
        lowered[key.lower()] = value
    return lowered


def _check_format(found: object) -> None:
    if type(found) is not int or found < 1:
        raise _Fault(f"format must be {FORMAT}. Write `format = {FORMAT}`.", "format")
    if found > FORMAT:
        raise _Fault(f"its format is newer than {FORMAT}. Upgrade pimaze.", "format")


def _section(name: str, table: object, folder: Path) -> Any:
    if name not in SECTIONS or not isinstance(table, dict):
        raise _Fault(_misplaced_section(name, table), name)
    values = {}
    for key, value in _lowered(table, name).items():
        if key not in SETTINGS[name]:
            raise _Fault(_unknown_key(key, name), name, key)
        values[key] = _value(value, SETTINGS[name][key], folder, name, key)
    try:
        return SECTIONS[name](**values)
    except ValueError as error:
        named = [word for word in re.findall(r"\w+", str(error)) if word in values]
        raise _Fault(str(error), name, *named[:1]) from error


def _misplaced_section(name: str, table: object) -> str:
    if name in SECTIONS:
        return f"{name} is a section. Write `[{name}]` on a line of its own, and its keys below."
    if not isinstance(table, dict):
        return _unknown_key(name, None)
    homes = [_HOMES[key.lower()] for key in table if key.lower() in _HOMES]
    close = did_you_mean(name, SECTIONS) or next(iter(homes), None)
    cure = f"Did you mean [{close}]?" if close else f"The sections are {', '.join(SECTIONS)}."
    return f"unknown section {quoted(f'[{name}]')}. {cure}"


def _unknown_key(key: str, section: str | None) -> str:
    where = f"in [{section}]" if section else "above the first section"
    if key == "format":
        return f"format stands {where}. Move it to the top of the file."
    if key in _HOMES:
        return f"{key} stands {where}. Move it under [{_HOMES[key]}]."
    own = list(SETTINGS[section]) if section else ["format"]
    if close := did_you_mean(key, own):
        cure = f"Did you mean {close}?"
    elif close := did_you_mean(key, _HOMES):
        cure = f"Did you mean {close}, under [{_HOMES[close]}]?"
    else:
        cure = f"Remove it, or use one of: {', '.join(own)}."
    return f"unknown key {quoted(key)} {where}. {cure}"


def _value(value: object, setting: Setting, folder: Path, section: str, key: str) -> Any:
    accepted = setting.accept(value)
    if isinstance(accepted, Path):
        return folder / os.path.expanduser(accepted)  # noqa: PTH111 (Path's raises for `~nobody`)
    if accepted is not None:
        return accepted
    huge = isinstance(value, int) and value.bit_length() > 64
    found = "too large" if huge else quoted(setting.spell(value))
    problem = f"{section}.{key} is {found}. It must be {setting.allowed()}"
    if isinstance(value, str) and setting.kind in (bool, int, float):
        problem += ", without quotes"
    raise _Fault(f"{problem}.", section, key)
