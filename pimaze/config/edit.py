"""Writing a config's text: a commented one to start from, and changes to the user's own."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from pimaze.config import SETTINGS, mended, named_lines
from pimaze.config.schema import FORMAT, Setting
from pimaze.errors import ConfigError

_WIDTH = 88


def commented_config() -> str:
    """Every key, commented out, with its help and default."""
    lines = [
        "# pimaze's settings. To change one, remove the # before its key.",
        f"format = {FORMAT}",
    ]
    for name, settings in SETTINGS.items():
        lines += ["", f"[{name}]"]
        for key, setting in settings.items():
            lines += ["", *_entry(key, setting)]
    return "\n".join([*lines, ""])


def updated_config(text: str, changes: Mapping[str, Mapping[str, object]]) -> str:
    """`text` with each `{section: {key: value}}` set; a value of None drops the key.

    The user's comments, order and letter case are left alone.
    """
    text = mended(text)
    for section, values in changes.items():
        for key, value in values.items():
            if value is not None:
                text = _uncommented(text, section, key)
    try:
        document = tomlkit.parse(text if text.endswith("\n") or not text else text + "\n")
    except TOMLKitError as error:
        raise ConfigError(f"the config is not valid TOML: {error}.", "Mend it first.") from error
    for section, values in changes.items():
        name = _as_written(section, document)
        if name not in document and any(value is not None for value in values.values()):
            document[name] = tomlkit.table()
        _update(document.get(name, {}), values)
    return tomlkit.dumps(document)


def _entry(key: str, setting: Setting) -> list[str]:
    about = setting.help.rstrip(".")
    about += f" ({setting.allowed()})." if setting.choices or setting.limits else "."
    if (shown := setting.default) is None:
        about += " Not set by default."
        candidates = (setting.example, *setting.choices, *(setting.limits or ()), "")
        shown = next(value for value in candidates if value is not None)
    comment = textwrap.wrap(about, _WIDTH, initial_indent="## ", subsequent_indent="## ")
    return [*comment, f"# {key} = {setting.spell(shown)}"]


def _update(table: Any, values: Mapping[str, object]) -> None:
    for key, value in values.items():
        name = _as_written(key, table)
        if value is not None:
            if table.get(name) != value:  # an equal value keeps its spelling, such as 0x68
                table[name] = str(value) if isinstance(value, Path) else value
        elif name in table:
            del table[name]


def _as_written(name: str, names: Iterable[str]) -> str:
    return next((written for written in names if written.lower() == name), name)


def _uncommented(text: str, section: str, key: str) -> str:
    """Uncomment `# key = default`, so that the new value stands under its help."""
    lines = list(named_lines(text))
    if any(name == (section, key) for _, _, name in lines):
        return text
    # Only a bare default: with anything after it, the line is a note of the user's.
    default = re.compile(
        rf'# ({key} = (?:"[^"\\]*"|true|false|0x[0-9a-f]+|(?:0|[1-9]\d*)(?:\.\d+)?))'
    )
    texts = [line for line, _, _ in lines]
    for index, (line, within, _) in enumerate(lines):
        if within == (section,) and (match := default.fullmatch(line)):
            texts[index] = match[1]
            break
    return "\n".join(texts)
