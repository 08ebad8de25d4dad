"""What a level is: the table of tiles, a grid of them, and the rules that it must keep."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from functools import cached_property
from itertools import islice
from typing import Self, TypeAlias

from pimaze.errors import InputError, Location, Remedy

Cell: TypeAlias = tuple[int, int]  # column, row; its centre is at (column + 0.5, row + 0.5)

MAX_SIDE = 512  # tiles
MAX_BALLS = 4096
MAX_MOVING_TILES = 256  # each is drawn in every frame

TOO_WIDE = f"a level is at most {MAX_SIDE} tiles wide.", "Trim it."
TOO_HIGH = f"a level is at most {MAX_SIDE} tiles high.", "Trim it."


class Trait(Flag):
    """What the rest of the program needs to know about a tile."""

    NONE = 0
    BALL = auto()  # a ball starts here
    BARE = auto()  # a pocket's ring may be drawn over it
    WALL = auto()  # it is drawn in the walls' colour
    BLOCKS = auto()  # no route leads across it
    ACTS = auto()  # it has a rule for a ball that rolls onto it
    PORTAL = auto()
    MOVES = auto()  # it marks a moving wall, which the solver carries and the scene draws
    GIVES_WAY = auto()  # it is a hole at some times and floor at others


_PORTAL = "They come in pairs. A ball that rolls onto one leaves from the other."
_CONVEYOR = Trait.ACTS | Trait.BARE
_HUB = Trait.MOVES | Trait.BLOCKS
_WEAK = Trait.ACTS | Trait.GIVES_WAY


class Tile(StrEnum):
    """The table of tiles. A new one is a row here, a rule and a look in `pimaze.maze`.

    A member is its own character in a level file, so it can stand wherever a string can.
    """

    label: str
    description: str
    traits: Trait

    def __new__(
        cls, character: str, label: str = "", description: str = "", traits: Trait = Trait.NONE
    ) -> Self:
        tile = str.__new__(cls, character)
        tile._value_ = character
        tile.label, tile.description, tile.traits = label, description, traits
        return tile

    WALL = "#", "Wall", "Stops a ball. The level's edge is one too.", Trait.WALL | Trait.BLOCKS
    FLOOR = ".", "Floor", "A ball rolls freely here.", Trait.BARE
    START = "S", "Ball", "A ball starts here.", Trait.BALL | Trait.BARE
    HEAVY = "H", "Heavy ball", "A ball of five times the mass starts here.", Trait.BALL | Trait.BARE
    GOAL = "G", "Goal", "Bring every ball here to win.", Trait.ACTS
    TRAP = "X", "Trap", "A ball that rolls onto it is lost.", Trait.ACTS | Trait.BLOCKS
    POCKET = "U", "Pocket", "Holds one ball. Seat every ball to win."
    BUMPER = "*", "Bumper", "Kicks a ball away.", Trait.BLOCKS
    SLASH = "/", "Diagonal", "A thin wall from bottom left to top right.", Trait.WALL
    BACKSLASH = "\\", "Diagonal", "A thin wall from top left to bottom right.", Trait.WALL
    KEY = "K", "Key", "Collect every key to open the doors.", Trait.ACTS
    DOOR = "D", "Door", "A wall until every key has been collected."
    STICKY = "~", "Sticky floor", "Slows a ball to a crawl.", Trait.ACTS | Trait.BARE
    PORTAL_1 = "1", "Portal", _PORTAL, Trait.ACTS | Trait.PORTAL
    PORTAL_2 = "2", "Portal", _PORTAL, Trait.ACTS | Trait.PORTAL
    PORTAL_3 = "3", "Portal", _PORTAL, Trait.ACTS | Trait.PORTAL
    PORTAL_4 = "4", "Portal", _PORTAL, Trait.ACTS | Trait.PORTAL
    WINDMILL = "W", "Windmill", "Two sails turn clockwise, and sweep a ball along.", _HUB
    BACK_WINDMILL = "M", "Windmill", "Two sails turn anticlockwise, and sweep a ball along.", _HUB
    GATE = "=", "Sliding gate", "Slides left and right, as far as it has room.", Trait.MOVES
    UPRIGHT_GATE = "|", "Sliding gate", "Slides up and down, as far as it has room.", Trait.MOVES
    TRAPDOOR = "T", "Trapdoor", "Opens and shuts. It flickers before it opens.", _WEAK
    LATE_TRAPDOOR = "Y", "Trapdoor", "Opens and shuts, by turns with the other kind.", _WEAK
    CRUMBLING = "%", "Crumbling floor", "Falls away soon after a ball has touched it.", _WEAK
    ICE = "I", "Ice", "A ball slides on, and is hard to steer.", Trait.ACTS | Trait.BARE
    CONVEYOR_LEFT = "<", "Conveyor", "Carries a ball to the left.", _CONVEYOR
    CONVEYOR_RIGHT = ">", "Conveyor", "Carries a ball to the right.", _CONVEYOR
    CONVEYOR_UP = "^", "Conveyor", "Carries a ball up.", _CONVEYOR
    CONVEYOR_DOWN = "V", "Conveyor", "Carries a ball down.", _CONVEYOR


def tiles_with(traits: Trait) -> str:
    """The characters of the tiles that have any of these traits."""
    return "".join(tile for tile in Tile if tile.traits & traits)


BALLS = tiles_with(Trait.BALL)
PORTALS = tiles_with(Trait.PORTAL)
_MOVING = tiles_with(Trait.MOVES)
_OBVIOUS = Tile.WALL + Tile.FLOOR + Tile.START


class Mode(StrEnum):
    LABYRINTH = "labyrinth"
    POCKETS = "pockets"
    SANDBOX = "sandbox"


class WallColour(StrEnum):
    BLUE = "blue"
    SKY = "sky"
    PLUM = "plum"
    INDIGO = "indigo"
    ROSE = "rose"
    PURPLE = "purple"
    PINK = "pink"
    VIOLET = "violet"
    TEAL = "teal"
    GREEN = "green"
    MOSS = "moss"
    BROWN = "brown"


# The toy's own levels keep to these. Each of the rest has the hue of a floor or of the goal.
CLEAR_WALLS = tuple(WallColour)[: tuple(WallColour).index(WallColour.TEAL)]


@dataclass(frozen=True)
class Level:
    """A grid of tiles, and what its header says."""

    name: str
    rows: tuple[str, ...]  # equally long, of Tile characters
    par: float | None = None  # s, the autopilot's time at normal difficulty
    file: str = field(default="", compare=False)  # its name in the folder of own levels, if any
    world: str = ""  # the group of levels that it belongs to
    idea: str = ""  # one line that says what it is about
    walls: WallColour = WallColour.BLUE
    bonus: bool = False  # its campaign's cup does not require it

    @property
    def identity(self) -> str:
        """What tells it from the rest of its pack, even from a copy of its file."""
        return self.file or self.name

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def mode(self) -> Mode:
        if self.has(Tile.POCKET):
            return Mode.POCKETS
        return Mode.LABYRINTH if self.has(Tile.GOAL) else Mode.SANDBOX

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the tiles alone, so that a record outlives a new name but not a new maze."""
        return _hash("\n".join(self.rows))

    @cached_property
    def revision(self) -> str:
        """A hash of its name, tiles and walls, by which an editor says what it started from.

        The autopilot may find a par meanwhile, and that is no change.
        """
        return _hash("\n".join((self.name, self.walls, *self.rows)))

    def has(self, tiles: str) -> bool:
        return any(tile in self._tiles for tile in tiles)

    def count(self, tiles: str) -> int:
        return sum(map(self._tiles.count, tiles))

    @cached_property
    def _tiles(self) -> str:
        """The rows end to end."""
        return "".join(self.rows)

    def legend(self) -> list[Tile]:
        """The tiles that a player should be told about in this level, one for each label."""
        special = [tile for tile in Tile if tile not in _OBVIOUS and self.has(tile)]
        return list({tile.label: tile for tile in reversed(special)}.values())[::-1]

    def at(self, column: int, row: int) -> str:
        """The tile there; beyond the edge, a wall."""
        rows = self.rows
        inside = 0 <= row < len(rows) and 0 <= column < len(rows[0])
        return rows[row][column] if inside else Tile.WALL

    def column(self, column: int) -> str:
        """Its tiles, from the top down."""
        return self._tiles[column :: self.width]

    def cells(self, tiles: str, most: int | None = None) -> list[Cell]:
        """Where any of these tiles stand, in reading order. A vast level may have 262,144."""
        present, width = "".join(filter(self.has, tiles)), self.width
        found = re.finditer(f"[{re.escape(present)}]", self._tiles) if present else ()
        return [divmod(tile.start(), width)[::-1] for tile in islice(found, most)]

    def rows_with(self, cells: Iterable[Cell], tile: Tile) -> tuple[str, ...]:
        """Its rows, with this tile in these places."""
        rows = list(self.rows)
        for column, row in cells:
            rows[row] = rows[row][:column] + tile + rows[row][column + 1 :]
        return tuple(rows)

    def portals(self) -> dict[Cell, Cell]:
        """Each portal's other end."""
        return self._portals

    @cached_property
    def _portals(self) -> dict[Cell, Cell]:
        pairs = [ends for digit in PORTALS if (ends := self.cells(digit))]
        return {a: b for first, second in pairs for a, b in ((first, second), (second, first))}


class LevelFault(InputError):
    """A rule that a level breaks. Its place is the cell to look at."""

    def __init__(self, cause: str, cure: str, cell: Cell, remedy: Remedy | None = None) -> None:
        super().__init__(cause, cure, Location(cell=cell), remedy)
        self.cell = cell


def validate(level: Level) -> None:
    """Raise the level's gravest fault, if it has one."""
    for fault in faults(level):
        raise fault


def faults(level: Level) -> Iterator[LevelFault]:
    """All that is wrong with a level, the gravest first."""
    if level.width > MAX_SIDE:
        row = next((n for n, row in enumerate(level.rows) if row[MAX_SIDE:].strip(Tile.FLOOR)), 0)
        yield LevelFault(*TOO_WIDE, (MAX_SIDE, row))
    if level.height > MAX_SIDE:
        yield LevelFault(*TOO_HIGH, (0, MAX_SIDE))
    yield from _ball_faults(level)
    for digit in PORTALS:
        if (ends := level.count(digit)) not in (0, 2):
            count = "one end" if ends == 1 else f"{ends} ends"
            cell = level.cells(digit, most=3)[-1]
            yield LevelFault(
                f"portal {digit} has {count}.", "Write its digit twice.", cell, Remedy.PAIR_PORTAL
            )
    if level.has(Tile.DOOR) and not level.has(Tile.KEY):
        door = level.cells(Tile.DOOR, most=1)[0]
        yield LevelFault("this door has no key.", "Add a K.", door, Remedy.ADD_KEY)
    if level.count(_MOVING) > MAX_MOVING_TILES:
        yield LevelFault(
            f"a level has at most {MAX_MOVING_TILES} tiles of gates and windmills.",
            "Remove some.",
            level.cells(_MOVING, most=MAX_MOVING_TILES + 1)[-1],
        )


def _ball_faults(level: Level) -> Iterator[LevelFault]:
    balls = level.count(BALLS)
    if not balls:
        yield LevelFault(
            "the level has no ball.", "Put an S where it starts.", (0, 0), Remedy.ADD_BALL
        )
    if balls > MAX_BALLS:
        extra = level.cells(BALLS, most=MAX_BALLS + 1)[-1]
        yield LevelFault(f"a level has at most {MAX_BALLS} balls.", "Remove some.", extra)
    pockets = level.count(Tile.POCKET)
    if 0 < pockets < balls:
        yield LevelFault(
            f"more balls ({balls}) than pockets ({pockets}).",
            "Add a U or remove a ball.",
            level.cells(BALLS, most=min(pockets, MAX_BALLS) + 1)[-1],
            Remedy.ADD_POCKET,
        )


def _hash(text: str) -> str:
    """Sixteen hex digits. hashlib would load OpenSSL: megabytes, and slow on a Pi Zero."""
    data = text.encode()
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"
