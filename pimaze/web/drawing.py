"""A drawing as the page sends it, its brushes, and what is wrong with it, in a child's words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from hardware.clock import Clock
from hardware.leds.dimmer import GAMMA
from pimaze.autopilot.budget import OutOfTime, SearchBudget
from pimaze.autopilot.reach import Obstacle, obstacle
from pimaze.draw import palette
from pimaze.errors import Location, PimazeError, Remedy
from pimaze.levels.level import MAX_MOVING_TILES, Cell, Level, Mode, Tile, WallColour, faults
from pimaze.levels.maze_format import level_name
from pimaze.maze.picture import looks
from pimaze.maze.rules.movers import Gate, Mover, Windmill, movers
from pimaze.web.limits import MAX_SIDE, HttpError

# The page has brushes where a level file has letters, and it has no flags.
CURES = {
    Remedy.ADD_BALL: "Put a ball where it starts.",
    Remedy.ADD_KEY: "Add a key.",
    Remedy.ADD_POCKET: "Add a pocket or remove a ball.",
    Remedy.PAIR_PORTAL: "It needs two.",
    Remedy.OPEN_WALL: "Open a wall.",
    Remedy.MARK_ENDS: (
        "Mark the start with S and the goal with G, or in a picture with a green dot and a red one."
    ),
    Remedy.KEEP_ONE_START: "Keep one.",
    Remedy.SHRINK_MAZE: "Use a smaller maze.",
    Remedy.MEND: "Look in the rings.",
    Remedy.MOVE_CORNERS: "Drag the four dots to its corners.",
}

REACH_SECONDS = 0.5  # for the look at whether the goal is walled off; the proof looks again
MAX_MISTAKES = 20
MAX_CELLS = 64  # that one mistake marks

_OUT_OF_REACH = {
    Tile.GOAL: "A ball cannot get to the goal. Open a way from the green floor.",
    Tile.POCKET: "A ball cannot get to a free pocket. Open a way from the green floor.",
    Tile.KEY: "The ball cannot get to a key, so the doors stay shut. Open a way to it.",
}


def brushes() -> list[dict[str, object]]:
    return [
        {
            "tile": tile.value,
            "label": tile.label,
            "description": tile.description,
            "traits": [str(trait.name).lower() for trait in tile.traits],
            "colour": screen_colour(looks.colour_of(tile)),
        }
        for tile in Tile
    ]


def wall_colours() -> dict[str, str]:
    return {name: screen_colour(light) for name, light in looks.WALLS.items()}


def screen_colour(light: palette.Colour) -> str:
    return "#" + "".join(f"{round(255 * min(part, 1) ** (1 / GAMMA)):02x}" for part in light)


def level_from(drawing: dict[str, Any]) -> Level:
    """The drawing as a level, which is a grid of known tiles but may have mistakes."""
    rows = drawing.get("rows")
    is_text = isinstance(rows, list) and all(isinstance(row, str) for row in rows)
    if not (rows and is_text and rows[0] and len(set(map(len, rows))) == 1):
        raise HttpError("That is no drawing.", "Start a new one.")
    check_size(len(rows[0]), len(rows))
    if not set("".join(rows)) <= set(Tile):
        raise HttpError("The drawing has a tile that this toy does not know.", "Paint over it.")
    walls = next((each for each in WallColour if each == drawing.get("walls")), WallColour.BLUE)
    return Level(level_name(str(drawing.get("name", ""))), tuple(rows), walls=walls)


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise HttpError(
            f"That is {width} by {height} tiles, and the page draws up to {MAX_SIDE} by "
            f"{MAX_SIDE}.",
            "Choose a smaller one, or use `pimaze level add`.",
        )


def playable_from(drawing: dict[str, Any]) -> Level:
    level = level_from(drawing)
    for fault in faults(level):
        raise HttpError(editor_message(fault))
    return level


def editor_message(error: PimazeError) -> str:
    """Word a fault for the page."""
    cure = CURES[error.remedy] if error.remedy else error.cure
    words = re.sub("`(.*?)`", r"“\1”", f"{error.cause} {cure}".rstrip())  # a terminal's quotes
    return sentence(words, error.place)


def sentence(text: str, place: Location | None = None) -> str:
    """The text with a capital, after its line and column. An upload's path stays on the toy."""
    if place and place.line:
        text = f"{place._replace(file='')}: {text}"
    return text[:1].upper() + text[1:]


class Mistake(NamedTuple):
    text: str
    cells: list[Cell]
    stops: bool = False  # the level cannot even be tried


def review(level: Level, clock: Clock) -> dict[str, object]:
    """Its mistakes (gravest first), its moving walls' sweeps, and a shut-in ball's room."""
    found = [
        Mistake(editor_message(fault), [fault.cell] * (fault.remedy != Remedy.ADD_BALL), True)
        for fault in faults(level)
    ]
    moving, blocked = movers(level)[:MAX_MOVING_TILES], None
    if not found and level.mode is not Mode.SANDBOX:
        with suppress(OutOfTime):
            blocked = obstacle(level, SearchBudget(clock, REACH_SECONDS, None))
    found += _idle_tiles(level, moving)
    reached = blocked.reached() if blocked else set()
    if blocked:
        found.append(_out_of_reach(level, blocked, reached))
    return {
        "mode": level.mode,
        "mistakes": [each._asdict() for each in found[:MAX_MISTAKES]],
        "sweeps": [_sweep(mover) for mover in moving],
        "reached": list(reached),
    }


def _idle_tiles(level: Level, moving: list[Mover]) -> Iterator[Mistake]:
    """The tiles that will not do what their pictures promise."""
    if hubs := [each.hub for each in moving if isinstance(each, Windmill) and not each.sail]:
        text = "This windmill has no room to turn. Clear the four squares next to it."
        yield Mistake(text, [(int(x), int(y)) for x, y in hubs[:MAX_CELLS]])
    if homes := [each.home for each in moving if isinstance(each, Gate) and not each.travel]:
        text = "This gate has no room to slide. Clear a square where its arrows point."
        yield Mistake(text, [(int(x), int(y)) for x, y in homes[:MAX_CELLS]])
    if level.mode is Mode.POCKETS and level.has(Tile.GOAL):
        text = "With a pocket, the goal is not in the game. Rub out the one or the other."
        yield Mistake(text, level.cells(Tile.GOAL, MAX_CELLS))


def _out_of_reach(level: Level, blocked: Obstacle, reached: set[Cell]) -> Mistake:
    missed = [cell for cell in level.cells(blocked.wanted) if cell not in reached]
    return Mistake(_OUT_OF_REACH[blocked.wanted], missed[:MAX_CELLS])


def _sweep(mover: Mover) -> dict[str, object]:
    """The area that it sweeps, as a line with round ends, and how it stands at the start."""
    first, *_, last = mover.points(0) * 2
    start = {"bar": (first, last), "thickness": 2 * mover.radius}
    if isinstance(mover, Windmill):
        return start | {"track": (mover.hub, mover.hub), "width": 2 * (mover.sail + mover.radius)}
    return start | {"track": (mover.home, mover.far_end), "width": 2 * mover.radius}
