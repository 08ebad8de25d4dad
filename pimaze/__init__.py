"""A tilt-maze toy, and the names with which a maker writes a program of their own for it."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pimaze.app.app import App
    from pimaze.app.canvas import Canvas
    from pimaze.app.tilt import Tilt
    from pimaze.commands import Command
    from pimaze.events import Event
    from pimaze.game.feel import TICK
    from pimaze.runtime.maker import run

__all__ = ["TICK", "App", "Canvas", "Command", "Event", "Tilt", "run"]

_HOMES = {
    "TICK": "game.feel",
    "App": "app.app",
    "Canvas": "app.canvas",
    "Command": "commands",
    "Event": "events",
    "Tilt": "app.tilt",
    "run": "runtime.maker",
}


def __getattr__(name: str) -> object:
    """Imports a name when it is first used, because numpy takes a Pi Zero seconds to import."""
    if name not in _HOMES:
        raise AttributeError(f"module 'pimaze' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"pimaze.{_HOMES[name]}"), name)
    return value
