"""The table of tiles. A new tile is one row here, its rule in `game` and its look in `draw`."""

from enum import Flag, StrEnum, auto
from typing import Self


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


_PORTAL = "Each digit stands twice. A ball that rolls onto one leaves from the other."
_CONVEYOR = Trait.ACTS | Trait.BARE
_HUB = Trait.MOVES | Trait.BLOCKS
_WEAK = Trait.ACTS | Trait.GIVES_WAY


class Tile(StrEnum):
    """A member is its own character in a level file, so it can stand wherever a string can."""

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
