"""Every command with its flags, and the parsers of their values.

Each start loads this, so it imports what a flag needs only when that flag is used.
"""

import math
import os
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

DEFAULT_PORT = 8420  # systemd/pimaze-web.socket has the same
LOOPBACK = "127.0.0.1"
PACKS = "labyrinth", "pockets", "endless"
DIFFICULTIES = "easy", "normal", "expert"
MAX_CORRIDOR = 16  # LEDs
MIN_FIT = 3  # tiles a side

Flag: TypeAlias = Callable[[Any], object]  # adds itself to a parser, or to one of its groups


class Subcommand:
    """A command. `handler` is "module.function" in this package, and may return an exit status."""

    def __init__(self, handler: str, summary: str, *flags: Flag) -> None:
        self.handler, self.summary, self.flags = handler, summary, flags


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})[x×](\d{1,6})", text.strip().lower())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a size: write WxH, such as 16x16")
    return int(match[1]), int(match[2])


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text)) < math.inf:
            return value
    raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _panel_size(text: str) -> tuple[int, int]:
    from pimaze.config.schema import SIDES

    if not all(SIDES[0] <= side <= SIDES[1] for side in size(text)):
        raise ArgumentTypeError("a panel's sides are from {} to {} LEDs".format(*SIDES))
    return size(text)


def _level_size(text: str) -> tuple[int, int]:
    from pimaze.levels.level import MAX_SIDE

    if not all(MIN_FIT <= side <= MAX_SIDE for side in size(text)):
        raise ArgumentTypeError(f"a level's sides are from {MIN_FIT} to {MAX_SIDE} tiles")
    return size(text)


def _tilt(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        right, down = map(float, text.split(","))
        if math.hypot(right, down) <= 180:
            return right, down
    raise ArgumentTypeError(
        f"{text!r} is not a tilt: write RIGHT,DOWN in degrees, up to 180 in all, such as 10,-5"
    )


def _corridor(text: str) -> int:
    if not (re.fullmatch(r"\d{1,3}", text) and 1 <= int(text) <= MAX_CORRIDOR):
        raise ArgumentTypeError(f"{text!r} is not a width from 1 to {MAX_CORRIDOR}")
    return int(text)


def _cell(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,6})\s*,\s*(\d{1,6})\s*", text)):
        raise ArgumentTypeError(f"{text!r} is not a place: write X,Y, such as 0,15")
    return int(match[1]), int(match[2])


def _corners(text: str) -> list[tuple[float, float]]:
    if len(numbers := text.split(",")) != 8 or not all(n.strip().isdecimal() for n in numbers):
        raise ArgumentTypeError(
            f"{text!r} is not four corners: write X,Y four times, in pixels, such as "
            "90,80,900,70,910,700,85,690"
        )
    return [(float(x), float(y)) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def _colour(text: str) -> tuple[str, str]:
    """A colour and its tile, which may be given by its character or by its name."""
    from pimaze.levels.level import Tile

    words = {tile.name.lower().replace("_", "-"): tile for tile in Tile}
    tiles = {tile.lower(): tile for tile in Tile} | words | {"ball": Tile.START}
    name, _, tile = (part.strip().lower() for part in text.partition("="))
    if not re.fullmatch(r"#[0-9a-f]{6}|\w+", name) or tile not in tiles:
        raise ArgumentTypeError(
            f"{text!r} is not NAME=TILE. Write a colour such as yellow or #ffcc00, then =, "
            f"then one of {', '.join(words)}"
        )
    return {"gray": "grey", "violet": "purple"}.get(name, name), tiles[tile]


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _address(text: str) -> str:
    import ipaddress

    with suppress(ValueError):
        return str(ipaddress.ip_address(text))
    raise ArgumentTypeError(f"{text!r} is not an address, such as 0.0.0.0")


def _folder(text: str) -> Path:
    path = Path(os.path.realpath(text))
    if not text or (os.path.lexists(path) and not path.is_dir()):  # empty: an unset variable
        raise ArgumentTypeError(f"{text!r} is not a folder")
    return path


def _flag(name: str, metavar: str | None, help: str, **options: Any) -> Flag:
    return lambda parser: parser.add_argument(name, metavar=metavar, help=help, **options)


def _switch(name: str, help: str, action: str = "store_true", **options: Any) -> Flag:
    return lambda parser: parser.add_argument(name, action=action, help=help, **options)


def _one_of(*flags: Flag) -> Flag:
    def add(parser: ArgumentParser) -> None:
        group = parser.add_mutually_exclusive_group()
        for flag in flags:
            flag(group)

    return add


def _time_limit(parser: ArgumentParser) -> None:
    from pimaze.autopilot import DEFAULT_TIME_LIMIT

    help = "how long to search for a win (default: %(default)g)"
    _flag("--time-limit", "SECONDS", help, type=seconds, default=DEFAULT_TIME_LIMIT)(parser)


def _hand(parser: ArgumentParser) -> None:
    from pimaze.autopilot.hand import PROFILES

    parser.add_argument("--hand", choices=PROFILES, help="also let a model of a player try it")


_CONFIG = _flag("--config", "FILE", "the config file to use", type=Path)
_STATE_DIR = _flag("--state-dir", "DIR", "where scores and own levels are kept", type=Path)
_JSON = _switch("--json", "print the result as JSON")
_YES = _switch("--yes", "do not ask")
_LEVEL = _flag("level", "L", "a level's name, or a file")
_SIZE = _flag("--size", "WxH", "default: 16x16", type=size, default=(16, 16))
_FAMILY = _STATE_DIR, _switch("--sim", "the simulator's, not the toy's")
_PLAYER = _flag("name", "NAME", "the player's name"), *_FAMILY
_PLAY = (
    _flag("--player", "NAME", "who plays; a new name makes a player"),
    _flag("--game", "NAME", "start in this game of `pimaze app list`, or in your own file"),
    _flag("--app", "FILE", "run this program alone, without the toy's menus", type=Path),
    _CONFIG,
    _STATE_DIR,
)
_END_HELP = "the {}'s cell (thin walls) or tile, from 0,0 at the top left"
_CORNERS_HELP = "the maze's four corners in a photo, in any order, in pixels from its top left"
_COLOUR_HELP = "what a colour in the picture means, such as yellow=key; give it once for each"
_IMPORT = (
    _flag("file", "FILE", "a level, or a maze as text or as a picture", type=Path),
    _flag("--corridor", "N", "LEDs between thin walls; default: 2", type=_corridor),
    _flag("--start", "X,Y", _END_HELP.format("start"), type=_cell),
    _flag("--goal", "X,Y", _END_HELP.format("goal"), type=_cell),
    _flag("--fit", "WxH", "make the level this size", type=_level_size),
    _flag("--colour", "NAME=TILE", _COLOUR_HELP, type=_colour, action="append", default=[]),
    _flag("--corners", "X,Y,X,Y,X,Y,X,Y", _CORNERS_HELP, type=_corners, default=()),
    _flag("--preview", "FILE", "draw the level over the picture, as a PNG file", type=Path),
)
_ROOT_HELP = "change only files under DIR, and run no command"
_SERVICE = (
    _switch("--yes", "do not ask first"),
    _switch("--dry-run", "print the plan and change nothing"),
    _flag("--root", "DIR", _ROOT_HELP, type=_folder, default="/"),
)

COMMANDS = {
    "run": Subcommand(
        "run.run",
        "play on the toy's own sensor and LEDs",
        *_PLAY,
        _flag("--level", "L", "a level's name or file, in play at once"),
    ),
    "sim": Subcommand(
        "sim.run",
        "play on a PC: in a window, in the terminal, or headless",
        _flag("--level", "L", "a level's name, or a file, which is reloaded on each save"),
        _flag("--size", "WxH", "the panel's size, in place of the config's", type=_panel_size),
        _flag("--difficulty", None, "default: the player's", type=str.lower, choices=DIFFICULTIES),
        *_PLAY,
        _one_of(
            _switch("--terminal", "play in the terminal, even with a display"),
            _switch("--headless", "run unseen and fast, to the first win or loss"),
        ),
        _one_of(
            _flag("--tilt", "RIGHT,DOWN", "hold the toy at this tilt, in degrees", type=_tilt),
            _switch("--autopilot", "let the autopilot play"),
            _flag("--trace", "FILE", "move the toy as in this sensor log", type=Path),
        ),
        _switch("--turn-over", "play a --trace that lies face down face up"),
        _flag("--seconds", "N", "stop after this long", type=seconds),
        _flag("--gif", "FILE", "record the panel as an animated GIF", type=Path),
        _time_limit,
        _JSON,
    ),
    "web": Subcommand(
        "web.run",
        "serve the workshop page, to draw levels and watch the toy",
        _switch("--sim", "with a simulated toy, which is played in the page"),
        _flag("--port", "N", "0 takes any free one", type=_port, default=DEFAULT_PORT),
        _flag("--listen", "ADDRESS", f"in place of {LOOPBACK}", type=_address),
        _switch("--revoke", "shut out every paired browser, and serve nothing"),
        _CONFIG,
        _STATE_DIR,
    ),
    "level list": Subcommand(
        "levels.list_levels",
        "list the shipped levels, your own, or those in the bin",
        _switch("--own", "list your own levels instead"),
        _switch("--removed", "list the levels in the bin instead"),
        _JSON,
        _STATE_DIR,
    ),
    "level show": Subcommand(
        "levels.show",
        "draw a level in the terminal or to a PNG",
        _LEVEL,
        _STATE_DIR,
        _flag("--png", "FILE", "save a picture instead", type=Path),
    ),
    "level check": Subcommand(
        "authoring.check_level",
        "prove that a level can be won, and find its par",
        _LEVEL,
        _STATE_DIR,
        _time_limit,
        _hand,
        _flag("--difficulty", None, "for --hand; default: normal", choices=DIFFICULTIES),
        _JSON,
    ),
    "level add": Subcommand(
        "authoring.add",
        "check a level and put it in the toy's own pack",
        *_IMPORT,
        _flag("--name", "NAME", "in place of the name in the file"),
        _switch("--replace", "take the place of your level of the same name"),
        _switch("--unproven", "add it even if no win is found in time"),
        _time_limit,
        _STATE_DIR,
    ),
    "level remove": Subcommand(
        "levels.remove",
        "move one of your own levels to the bin",
        _flag("name", "NAME", "your level's name, or its file's name"),
        _STATE_DIR,
    ),
    "level restore": Subcommand(
        "levels.restore",
        "bring a removed or replaced level back from the bin",
        _flag("name", "NAME", "the level's name, or its file's in the bin"),
        _STATE_DIR,
    ),
    "level import": Subcommand(
        "authoring.print_imported", "print a maze from a text file or an image as a level", *_IMPORT
    ),
    "level curve": Subcommand(
        "authoring.print_curve",
        "show how hard the campaigns are for modelled players",
        _SIZE,
        _flag("--pack", None, "only this one", choices=PACKS),
        _flag("--attempts", "N", "at each level; default: 20", type=int, default=20),
    ),
    "level generate": Subcommand(
        "levels.print_generated",
        "print a seeded maze",
        _SIZE,
        _flag("--seed", "N", "default: a new one, in the name", type=int),
        _flag("--stage", "N", "harder as it grows; default: 0", type=int, default=0),
    ),
    "app add": Subcommand(
        "apps.add",
        "try a game of your own, and put it on the toy's list",
        _flag("path", "PATH", "its Python file, or its folder", type=Path),
        _CONFIG,
    ),
    "app list": Subcommand("apps.list_apps", "list the games", _JSON, _CONFIG),
    "app remove": Subcommand(
        "apps.remove",
        "take a game of your own off the toy's list",
        _flag("name", "NAME", "the game's name"),
        _CONFIG,
    ),
    "scores": Subcommand(
        "players.scores",
        "show the best times, stars and scores",
        _switch("--games", "only the games besides the maze; --json lists them only with this"),
        _JSON,
        *_FAMILY,
    ),
    "player list": Subcommand(
        "players.list_players", "list the players and their colours", _JSON, *_FAMILY
    ),
    "player add": Subcommand("players.add", "add a player", *_PLAYER),
    "player rename": Subcommand(
        "players.rename",
        "give a player another name",
        *_PLAYER,
        _flag("new_name", "NEW", "the new name"),
    ),
    "player reset": Subcommand("players.reset", "let a player start afresh", *_PLAYER, _YES),
    "player remove": Subcommand(
        "players.remove", "remove a player and their records", *_PLAYER, _YES
    ),
    "backup": Subcommand(
        "backup.back_up",
        "save players, scores, own levels and config in a zip file",
        _flag("file", "FILE", "a new file, or - for the output", type=Path),
        _CONFIG,
        _STATE_DIR,
    ),
    "restore": Subcommand(
        "backup.put_back",
        "put a backup back",
        _flag("file", "FILE", "a backup, or - for the input", type=Path),
        _switch("--keep-config", "for a toy with another panel or other wiring"),
        _YES,
        _CONFIG,
        _STATE_DIR,
    ),
    "setup": Subcommand(
        "tools.setup", "find the panel's wiring and the sensor's mounting", _CONFIG, _STATE_DIR
    ),
    "calibrate": Subcommand(
        "tools.calibrate", "find the sensor's mounting and offsets", _CONFIG, _STATE_DIR
    ),
    "doctor": Subcommand(
        "system.run_doctor",
        "check the board, devices and config, and name the cures",
        _CONFIG,
        _JSON,
    ),
    "record": Subcommand(
        "tools.record_trace",
        "save the sensor's readings as CSV",
        _flag("file", "FILE", "a new CSV file", type=Path),
        _flag("--seconds", None, "how long (default: until Ctrl-C, an hour at most)", type=seconds),
        _CONFIG,
        _STATE_DIR,
    ),
    "bench": Subcommand(
        "tools.bench",
        "time each stage of a frame",
        _CONFIG,
        _flag("--level", "L", "a level's name or file (default: the first)"),
        _flag("--seconds", "N", "how long (default 5)", type=seconds, default=5.0),
        _JSON,
    ),
    "service install": Subcommand(
        "system.install_service",
        "install the systemd service and prepare the board",
        *_SERVICE,
        _one_of(
            _flag("--app", "FILE", "run a copy of this, not the game", type=Path),
            _switch("--no-app", "go back to the game"),
        ),
        _one_of(
            _switch("--web", "turn the workshop page on", default=None),
            _switch("--no-web", "turn it off again", "store_false", dest="web"),
        ),
    ),
    "service uninstall": Subcommand(
        "system.uninstall_service",
        "undo that",
        *_SERVICE,
        _switch("--purge", "remove the config, scores and own levels too"),
    ),
    "service blank": Subcommand(
        "run.blank", "turn the LEDs dark, as the service does after a crash", _CONFIG
    ),
}
