"""Having the service run a maker's app in place of the game."""

from pathlib import Path

from pimaze.errors import InputError
from pimaze.files.text import read_bytes
from pimaze.tools.service import places
from pimaze.tools.service.changes import Change
from pimaze.tools.service.machine import Machine

_DROP_IN = f"""\
# Written by `pimaze service install --app FILE`, and removed by `--no-app`.

[Service]
Environment="APP_OPTION=--app {places.APP}"
"""


def app_changes(machine: Machine, app: Path) -> list[Change]:
    """The service gets a copy, as it cannot see home folders. The app is not run here, as root."""
    source = read_bytes(app)
    try:
        compile(source, str(app), "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(
            f"{app} is not valid Python: {error}. Try it first with `pimaze sim --app {app}`."
        ) from error
    return [
        Change(machine.path(places.APP), source),
        Change(machine.path(places.APP_DROP_IN), _DROP_IN.encode()),
    ]


def game_changes(machine: Machine) -> list[Change]:
    """The copy of the app stays, since its owner may have edited it."""
    return [Change(machine.path(places.APP_DROP_IN), None)]
