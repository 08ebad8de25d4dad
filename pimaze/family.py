"""The players and what each has achieved, as plain data that is replaced and never changed."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from pimaze.errors import InputError
from pimaze.files.text import is_blank, name_key, printable, quoted

COLOURS = ("violet", "orange", "cyan", "yellow", "green", "red")  # no two players share one
MAX_NAME = 24  # characters
MAX_RECORDS = 1500  # a player; about twice the shipped levels at every difficulty
MAX_GAME_RECORDS = 48  # a player; with all that each may save, they fit in the file
DEFAULT_VOLUME = 0.5
ID_LENGTH = 32  # characters: more than any name has, so that neither is taken for the other

Unknown: TypeAlias = Mapping[str, Any]  # keys in the file that mean nothing here, and are kept


class PlayerError(InputError):
    """An operation on the family cannot be done, for the player or the name that it was given."""


class RecordKey(NamedTuple):
    """What a record is for: a level's tiles, at one difficulty."""

    fingerprint: str
    difficulty: str


@dataclass(frozen=True)
class Record:
    """A player's best time and most stars."""

    seconds: float
    stars: int
    name: str = ""  # the level's, when the record was set
    pack: str = ""
    unknown: Unknown = field(default_factory=dict, hash=False)


Records: TypeAlias = Mapping[RecordKey, Record]  # oldest first


@dataclass(frozen=True)
class GameRecord:
    """A player's best score in a game besides the maze, and what that game has saved for them."""

    name: str  # the game's
    best: float = 0
    saved: str = "{}"  # JSON
    unknown: Unknown = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Place:
    """Where a player has left off."""

    pack: str = ""
    level: str = ""
    difficulty: str = ""  # until one is chosen
    stage: int = 0  # the furthest reached in Endless
    unknown: Unknown = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Player:
    """One member of the family."""

    id: str  # never given to another player, as a name or a colour may be
    name: str
    colour: str
    place: Place = field(default_factory=Place)
    records: Records = field(default_factory=dict)
    high_score: int = 0  # in Endless
    runs: int = 0  # of Endless; each gets other mazes
    lessons: tuple[str, ...] = ()  # that the toy need not give again
    cups: tuple[str, ...] = ()  # each campaign's is the fingerprint of its last level
    prizes: tuple[str, ...] = ()  # those that are switched on
    generation: str = ""  # a reset or a restore begins a new one, which ends the game in hand
    games: tuple[GameRecord, ...] = ()  # the last to have changed comes last
    unknown: Unknown = field(default_factory=dict, hash=False)

    @property
    def has_played(self) -> bool:
        return bool(self.records or self.high_score or self.games)

    def game(self, name: str) -> GameRecord:
        found = (each for each in self.games if name_key(each.name) == name_key(name))
        return next(found, GameRecord(name))

    def with_game(self, new: GameRecord) -> "Player":
        if (old := self.game(new.name)) == new:
            return self
        others = [each for each in self.games if each is not old]
        return replace(self, games=(*others, new)[-MAX_GAME_RECORDS:])

    def continues(self, earlier: "Player") -> bool:
        """Whether this is that player, and has not been reset or restored since."""
        return (self.id, self.generation) == (earlier.id, earlier.generation)


def new_id() -> str:
    return os.urandom(ID_LENGTH // 2).hex()


def first_id(colour: str) -> str:
    """The id of a player whom no file gives one. Every program must arrive at the same."""
    return colour.ljust(ID_LENGTH, "0")


def default_name(colour: str) -> str:
    return colour.title()


@dataclass(frozen=True)
class Family:
    """Everybody who plays, and their shared settings.

    Its methods are the operations on it. They know a player by id, and may raise PlayerError.
    """

    players: tuple[Player, ...] = (
        Player(first_id(COLOURS[0]), default_name(COLOURS[0]), COLOURS[0]),
    )
    playing: str = COLOURS[0]
    brightness: float = 1.0  # a multiple of the config's
    volume: float = DEFAULT_VOLUME  # from 0 to 1
    game: str = ""  # the name of the one in play, unless that is the maze
    unknown: Unknown = field(default_factory=dict, hash=False)

    @property
    def player(self) -> Player:
        return self.by_colour(self.playing) or self.players[0]

    @property
    def free_colour(self) -> str | None:
        return next((colour for colour in COLOURS if not self.by_colour(colour)), None)

    @property
    def champion(self) -> Player:
        """Who holds the high score in Endless."""
        return max(self.players, key=lambda player: player.high_score)

    def best(self, key: RecordKey) -> tuple[Player, Record] | None:
        """The quickest win of all, and whose it is."""
        wins = [(player, player.records[key]) for player in self.players if key in player.records]
        return min(wins, key=lambda win: win[1].seconds, default=None)

    def by_colour(self, colour: str) -> Player | None:
        for player in self.players:
            if player.colour == colour:
                return player
        return None

    def by_id(self, id: str) -> Player | None:
        return next((player for player in self.players if player.id == id), None)

    def by_name(self, name: str) -> Player | None:
        """The player whose name is spelt so or, failing that, nearly so."""
        alike = [player for player in self.players if name_key(player.name) == name_key(name)]
        return min(alike, key=lambda player: player.name != name, default=None)

    def named(self, name: str) -> Player:
        if player := self.by_name(name):
            return player
        names = ", ".join(player.name for player in self.players)
        raise PlayerError(f"no player is named {quoted(name)}.", f"Choose one of: {names}.")

    def identified(self, id: str) -> Player:
        if player := self.by_id(id):
            return player
        raise PlayerError("that player has been removed meanwhile.", "Choose another.")

    def with_player(self, changed: Player) -> "Family":
        players = (changed if each.id == changed.id else each for each in self.players)
        return replace(self, players=tuple(players))

    def added(self, name: str, id: str | None = None) -> "Family":
        """Add a player. The first name given goes to a default player who has not won."""
        if id and self.by_id(id):
            return self
        name, first = self._checked(name), self.players[0]
        is_unused = len(self.players) == 1 and not first.has_played
        if is_unused and first.name.lower() == first.colour and name.lower() not in COLOURS:
            return self.with_player(replace(first, name=name))
        if self.free_colour is None:
            raise PlayerError(f"there are {len(COLOURS)} players already.", "Remove one first.")
        wished = name.lower()
        colour = wished if wished in COLOURS and not self.by_colour(wished) else self.free_colour
        return replace(self, players=(*self.players, Player(id or new_id(), name, colour)))

    def including(self, name: str) -> "Family":
        """Add a player of this name, unless there is one."""
        return self if self.by_name(name) else self.added(name)

    def chosen(self, id: str) -> "Family":
        """Make this the player who is playing."""
        return replace(self, playing=self.identified(id).colour)

    def renamed(self, id: str, name: str) -> "Family":
        player = self.identified(id)
        return self.with_player(replace(player, name=self._checked(name, player)))

    def reset(self, id: str) -> "Family":
        old = self.identified(id)
        afresh = Player(id, old.name, old.colour, generation=new_id(), unknown=old.unknown)
        return self.with_player(afresh)

    def removed(self, id: str) -> "Family":
        """Remove a player. The last one makes way for a new default player."""
        leaving = self.identified(id)
        staying = tuple(player for player in self.players if player is not leaving)
        family = replace(self, players=staying or (replace(Family().player, id=new_id()),))
        return replace(family, playing=family.player.colour)

    def restored(self) -> "Family":
        """Begin a new generation for all, so that a running toy goes on from their places."""
        players = (replace(player, generation=new_id()) for player in self.players)
        return replace(self, players=tuple(players))

    def _checked(self, name: str, owner: Player | None = None) -> str:
        name = name.strip()
        if is_blank(name) or len(name) > MAX_NAME or printable(name) != name:
            raise PlayerError(
                f"a name is one line of 1 to {MAX_NAME} characters.", "Choose another."
            )
        if self.by_name(name) not in (None, owner):
            raise PlayerError(f"a player is named {quoted(name)} already.", "Choose another name.")
        return name


def with_record(records: Records, key: RecordKey, new: Record) -> Records:
    """The best of the old and the new. Past MAX_RECORDS, the fullest pack gives up its oldest."""
    old = records.get(key, new)
    best = new if new.seconds < old.seconds else old
    kept = {**records, key: replace(best, stars=max(old.stars, new.stars), unknown=old.unknown)}
    while len(kept) > MAX_RECORDS:
        [(largest, _)] = Counter(record.pack for record in kept.values()).most_common(1)
        del kept[next(each for each, record in kept.items() if record.pack == largest)]
    return kept
