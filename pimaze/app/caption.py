"""An app in words, for whatever has room for them: the simulator, the page and systemd."""

from enum import StrEnum
from typing import NamedTuple

from pimaze.game.feel import Difficulty
from pimaze.levels.level import Level


class Awaits(StrEnum):
    """What the app needs from its player now. A view turns this into a hint about its own keys."""

    NOTHING = "nothing"
    STEERING = "steering"
    POURING = "pouring"  # a sandbox, which is turned and shaken
    LEVEL = "level"  # that the toy be held level
    CHOICE = "choice"  # a lean towards one of the icons round the panel
    LIST = "list"  # browsing a list, and choosing from it
    SKIP = "skip"  # a lean to the right, to give up on a level
    SCORE = "score"  # a lean to the left to play again, or to the right to go on
    SHOW = "show"  # nothing, but a lean or a press cuts it short
    TIPPING = "tipping"  # the pause gesture
    TABLE = "table"  # that the toy be laid flat and let go
    SENSOR = "sensor"
    WAKING = "waking"


class Caption(NamedTuple):
    """Names may be a user's own text, so they are not safe to print as they are."""

    title: str  # the level, or the app
    state: str = "playing"  # to be shown; a program decides by `awaits`
    awaits: Awaits = Awaits.STEERING
    seconds: float | None = None  # on the level's clock
    item: str = ""  # the menu item in view
    player: str = ""
    difficulty: Difficulty | None = None
    level: Level | None = None
    lives: int | None = None  # in Endless
    volume: float = 0.5  # from 0 to 1
