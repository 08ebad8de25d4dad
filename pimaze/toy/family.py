"""The players and what each has achieved, as plain data that is replaced and never changed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from pimaze.files.text import printable, quoted

# A player is known by their colour, which stays when their name changes.
COLOURS = ("violet", "orange", "cyan", "yellow", "green", "red")
MAX_NAME = 24  # characters
MAX_RECORDS = 1500  # a player; about twice the shipped levels at every difficulty
DEFAULT_VOLUME = 0.5


class Key(NamedTuple):
    fingerprint: str
    difficulty: str


@dataclass(frozen=True)
class Record:
    seconds: float
    stars: int
    name: str = ""  # the level's, when the record was set
    pack: str = ""


Records: TypeAlias = Mapping[Key, Record]  # oldest first


@dataclass(frozen=True)
class Place:
    pack: str = ""
    level: str = ""
    difficulty: str = ""  # until one is chosen
    stage: int = 0  # the furthest reached in Endless


@dataclass(frozen=True)
class Player:
    name: str
    colour: str
    place: Place = field(default_factory=Place)
    records: Records = field(default_factory=dict)
    high_score: int = 0  # in Endless
    runs: int = 0  # of Endless; each gets other mazes
    lessons: tuple[str, ...] = ()  # that the toy need not give again

    def was_reset_since(self, earlier: "Player") -> bool:
        """Only a reset leaves a player who has played with no place."""
        return bool(earlier.place.pack) and not self.place.pack


def new_player(colour: str) -> Player:
    return Player(colour.title(), colour)


@dataclass(frozen=True)
class Family:
    """Its methods raise ValueError, with the cause and the cure."""

    players: tuple[Player, ...] = (new_player(COLOURS[0]),)
    playing: str = COLOURS[0]
    brightness: float = 1.0  # a multiple of the config's
    volume: float = DEFAULT_VOLUME  # from 0 to 1

    @property
    def player(self) -> Player:
        return self.by_colour(self.playing) or self.players[0]

    @property
    def free_colour(self) -> str | None:
        return next((colour for colour in COLOURS if not self.by_colour(colour)), None)

    def by_colour(self, colour: str) -> Player | None:
        for player in self.players:
            if player.colour == colour:
                return player
        return None

    def by_name(self, name: str) -> Player | None:
        folded = name.strip().casefold()
        return next((player for player in self.players if player.name.casefold() == folded), None)

    def named(self, name: str) -> Player:
        if player := self.by_name(name):
            return player
        names = ", ".join(player.name for player in self.players)
        raise ValueError(f"no player is named {quoted(name)}. Choose one of: {names}")

    def with_player(self, changed: Player) -> "Family":
        players = (changed if each.colour == changed.colour else each for each in self.players)
        return replace(self, players=tuple(players))

    def added(self, name: str) -> "Family":
        """With one more player. The first name given replaces a default player who has not won."""
        name, first = self._checked(name), self.players[0]
        is_unused = len(self.players) == 1 and not (first.records or first.high_score)
        if is_unused and first.name.lower() == first.colour and name.lower() not in COLOURS:
            return self.with_player(replace(first, name=name))
        if self.free_colour is None:
            raise ValueError(f"there are {len(COLOURS)} players already. Remove one first")
        wished = name.lower()
        colour = wished if wished in COLOURS and not self.by_colour(wished) else self.free_colour
        return replace(self, players=(*self.players, Player(name, colour)))

    def chosen(self, name: str) -> "Family":
        """With this player playing. A new name makes a player."""
        family = self if self.by_name(name) else self.added(name)
        return replace(family, playing=family.named(name).colour)

    def renamed(self, name: str, new_name: str) -> "Family":
        player = self.named(name)
        return self.with_player(replace(player, name=self._checked(new_name, player)))

    def reset(self, name: str) -> "Family":
        player = self.named(name)
        return self.with_player(Player(player.name, player.colour))

    def removed(self, name: str) -> "Family":
        leaving = self.named(name)
        staying = tuple(player for player in self.players if player is not leaving)
        family = replace(self, players=staying or Family().players)
        return replace(family, playing=family.player.colour)

    def best(self, key: Key) -> tuple[Player, Record] | None:
        """The quickest win of all, and whose it is."""
        wins = [(player, player.records[key]) for player in self.players if key in player.records]
        return min(wins, key=lambda win: win[1].seconds, default=None)

    @property
    def champion(self) -> Player:
        """Who holds the high score in Endless."""
        return max(self.players, key=lambda player: player.high_score)

    def _checked(self, name: str, owner: Player | None = None) -> str:
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME or printable(name) != name:
            raise ValueError(f"a name is one line of 1 to {MAX_NAME} characters. Choose another")
        if self.by_name(name) not in (None, owner):
            raise ValueError(f"a player is named {quoted(name)} already. Choose another name")
        return name


def merged(older: Records, newer: Records) -> Records:
    """The best of both, within MAX_RECORDS. The pack with the most gives up its oldest."""
    records = dict(older)
    for key, new in newer.items():
        old = records.get(key, new)
        best = new if new.seconds < old.seconds else old
        records[key] = replace(best, stars=max(old.stars, new.stars))
    while len(records) > MAX_RECORDS:
        [(largest, _)] = Counter(record.pack for record in records.values()).most_common(1)
        del records[next(key for key, record in records.items() if record.pack == largest)]
    return records
