"""The packs of levels that a toy offers on its panel, Endless among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import groupby
from typing import NamedTuple

from pimaze.levels.generate import endless_maze
from pimaze.levels.level import Level, Mode, Tile
from pimaze.levels.library import shipped_levels, shipped_sizes
from pimaze.maze.picture.camera import UNSCALED, PictureOptions
from pimaze.maze.rules.plan import shipped_plans

ENOUGH_LEVELS = 30  # a shorter campaign goes on with the levels of a smaller panel
ENDLESS_STAGES = 100_000
LIVES = 3
STEP_BACK = 3  # stages; the next run starts with mazes that the player has just shown they can win
_MAZES_A_RUN = 1_000_003  # keeps the seeds of two runs apart


@dataclass
class EndlessRun:
    """One run of Endless: fresh mazes, each harder than the last, until three balls are lost."""

    number: int  # no two runs on one toy have the same
    score: int = 0  # each maze that is won scores its stage's number
    lost_earlier: int = 0  # balls, in the mazes before this one
    is_record: bool = False  # it has beaten the family's high score
    _mazes: int = 0

    def next_maze(self, size: tuple[int, int], stage: int) -> Level:
        self._mazes += 1
        maze = endless_maze(size, seed=self.number * _MAZES_A_RUN + self._mazes, stage=stage)
        return replace(maze, name=stage_name(stage))


def stage_name(stage: int) -> str:
    """A stage's name, by the number that the panel shows."""
    return f"Endless {stage + 1}"


class PackName(StrEnum):
    LABYRINTH = "labyrinth"
    POCKETS = "pockets"
    ENDLESS = "endless"
    SANDBOX = "sandbox"
    OWN = "own"
    GUEST = "guest"  # one level, asked for by name or file


CAMPAIGNS = PackName.LABYRINTH, PackName.POCKETS


class CampaignWorld(NamedTuple):
    """Levels of a campaign that follow each other, and name the same world."""

    name: str
    places: range


class Pack(NamedTuple):
    """A sequence of levels, each made or found on demand."""

    name: PackName
    length: int
    level: Callable[[int], Level]
    worlds: tuple[CampaignWorld, ...] = ()

    @classmethod
    def of(cls, name: PackName, levels: Sequence[Level]) -> "Pack":
        worlds = []
        for world, group in groupby(range(len(levels)), lambda index: levels[index].world):
            if world and name in CAMPAIGNS:
                places = list(group)
                worlds.append(CampaignWorld(world, range(places[0], places[-1] + 1)))
        return cls(name, len(levels), levels.__getitem__, tuple(worlds))

    def world_at(self, index: int) -> CampaignWorld | None:
        return next((world for world in self.worlds if index in world.places), None)


class Catalogue:
    """The packs for one panel size, with the user's own levels as the last."""

    def __init__(
        self,
        size: tuple[int, int],
        shipped: Sequence[Level],
        own_levels: Sequence[Level] = (),
        picture: PictureOptions = UNSCALED,
    ) -> None:
        self.size, self.own_levels, self.picture = size, own_levels, picture
        self.board = board = picture.board(size)  # tiles of a level that is made for the panel
        self.plans = shipped_plans()
        by_mode = {mode: [level for level in shipped if level.mode is mode] for mode in Mode}
        sandboxes = by_mode[Mode.SANDBOX]
        if not any((level.width, level.height) == size for level in sandboxes):
            sandboxes.insert(0, heap(board))
        self._packs = [
            Pack.of(PackName.LABYRINTH, by_mode[Mode.LABYRINTH]),
            Pack.of(PackName.POCKETS, by_mode[Mode.POCKETS]),
            Pack(PackName.ENDLESS, ENDLESS_STAGES, partial(EndlessRun(0).next_maze, board)),
            Pack.of(PackName.SANDBOX, sandboxes),
        ]

    def packs(self) -> list[Pack]:
        """The packs that have levels, in the order of play."""
        own = Pack.of(PackName.OWN, self.own_levels)
        return [pack for pack in (*self._packs, own) if pack.length]

    def pack(self, name: str) -> Pack | None:
        return next((pack for pack in self.packs() if pack.name == name), None)

    def after(self, pack: Pack, index: int) -> tuple[Pack, int]:
        """The level that follows. The campaigns lead on to Endless; other packs go round."""
        if pack.name is PackName.OWN and (now := self.pack(pack.name)):
            played = find(now, pack.level(index).identity)
            return now, (index if played is None else played + 1) % now.length
        if index + 1 == pack.length and pack.name in CAMPAIGNS:
            packs = self.packs()
            return packs[packs.index(pack) + 1], 0
        return pack, (index + 1) % pack.length


def find(pack: Pack, identity: str) -> int | None:
    """Where this level is. Not for Endless, whose levels are made on demand.

    A place that version 1.0 saved has an own level's name, and not its file.
    """
    levels = [pack.level(index) for index in range(pack.length)]
    for known_as in [level.identity for level in levels], [level.name for level in levels]:
        if identity in known_as:
            return known_as.index(identity)
    return None


def levels_for(size: tuple[int, int]) -> list[Level]:
    """The shipped levels that suit a panel: those made for the largest sizes that fit it.

    Those that can be drawn largest come first, so that a beginner has the largest ball.
    """
    fitting = [made for made in shipped_sizes() if made[0] <= size[0] and made[1] <= size[1]]
    scales: dict[Level, int] = {}
    for made in sorted(fitting, key=lambda made: (made[0] * made[1], min(made)), reverse=True):
        if len(scales) < ENOUGH_LEVELS:
            more = [
                each for each in shipped_levels(made) if not scales or each.mode is not Mode.SANDBOX
            ]
            scales |= dict.fromkeys(more, min(size[0] // made[0], size[1] // made[1]))
    return sorted(scales, key=scales.__getitem__, reverse=True)


def heap(size: tuple[int, int]) -> Level:
    """A third of the panel in balls, for a panel size that has no sandbox made for it."""
    width, height = size
    tiles = (Tile.START * (width * height // 3)).rjust(width * height, Tile.FLOOR)
    return Level("Heap", tuple(tiles[at : at + width] for at in range(0, len(tiles), width)))
