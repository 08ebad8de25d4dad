"""Where the player is among the levels, and what a win is worth."""

import logging
from dataclasses import replace
from typing import NamedTuple

from pimaze.game.feel import Difficulty
from pimaze.game.game import Game, Outcome
from pimaze.game.scoring import stars
from pimaze.levels.level import Level
from pimaze.toy.catalogue import Catalogue, Pack, PackName, find
from pimaze.toy.progress import Progress
from pimaze.toy.run import Run

log = logging.getLogger(__name__)


class Result(NamedTuple):
    seconds: float
    stars: int
    best_seconds: float  # the same as `seconds` for a new best


class Journey:
    """Starts at `level` if one is given, else where the player left off."""

    def __init__(
        self,
        catalogue: Catalogue,
        progress: Progress,
        size: tuple[int, int],
        solver: str = "impulse",
        level: Level | None = None,
    ) -> None:
        self.catalogue, self.progress = catalogue, progress
        self._size, self._solver = size, solver
        if level is None:
            self.go_to(*self._left_off())
        else:
            self.visit(level)

    @property
    def difficulty(self) -> Difficulty:
        stored = self.progress.place.difficulty
        return Difficulty(stored) if stored in tuple(Difficulty) else Difficulty.NORMAL

    def choose_difficulty(self, difficulty: Difficulty) -> None:
        if difficulty is not self.difficulty:
            self.progress.place = replace(self.progress.place, difficulty=difficulty.value)
            self.go_to(self.pack, self.index)

    def go_to(self, pack: Pack, index: int) -> None:
        self.pack, self.index = pack, index
        level, difficulty = pack.level(index), self.difficulty
        if pack.name is not PackName.GUEST:
            place = replace(self.progress.place, pack=pack.name.value, level=level.name)
            self.progress.place = replace(place, stage=index) if _is_endless(pack) else place
        game = Game(level, difficulty, self._solver)
        self.run = Run(game, self._size, self.progress.ghost(level, difficulty))

    def visit(self, level: Level) -> None:
        """Play this level: in its pack if it has one, else by itself, again and again."""
        for pack in self.catalogue.packs():
            index = None if _is_endless(pack) else find(pack, level.name)
            if index is not None and pack.name is not PackName.OWN and pack.level(index) == level:
                self.go_to(pack, index)
                return
        self.go_to(Pack.of(PackName.GUEST, [level]), 0)

    def play_again(self) -> None:
        if self.run.game.outcome is Outcome.WON:
            self.go_to(self.pack, self.index)  # which fetches the ghost of that win
        else:
            self.run.restart()

    def go_on(self) -> None:
        pack, index = self.catalogue.after(self.pack, self.index)
        self.go_to(pack, self.suggested_index(pack) if pack.name is not self.pack.name else index)

    def suggested_index(self, pack: Pack) -> int:
        """The level in play, else the stage reached, else the first that has not been won."""
        if _is_endless(pack):
            return min(max(self.progress.place.stage, 0), pack.length - 1)
        if pack.name is self.pack.name:
            return min(self.index, pack.length - 1)
        return next((index for index in range(pack.length) if not self.stars_of(pack, index)), 0)

    def stars_of(self, pack: Pack, index: int) -> int:
        record = self.progress.best(pack.level(index), self.difficulty)
        return record.stars if record else 0

    def note_win(self) -> Result:
        game = self.run.game
        earned = stars(game.seconds, game.level, game.difficulty)
        before = self.progress.best(game.level, game.difficulty)
        self.progress.add_win(
            game.level,
            game.difficulty,
            game.seconds,
            earned,
            self.run.as_ghost(),
            self.pack.name.value,
        )
        log.info("Won %s in %.1f s: %d of 3 stars.", game.level.name, game.seconds, earned)
        return Result(
            game.seconds, earned, min(before.seconds, game.seconds) if before else game.seconds
        )

    def _left_off(self) -> tuple[Pack, int]:
        place = self.progress.place
        pack = self.catalogue.pack(place.pack) or self.catalogue.packs()[0]
        if _is_endless(pack):
            return pack, self.suggested_index(pack)
        return pack, find(pack, place.level) or 0


def _is_endless(pack: Pack) -> bool:
    return pack.name is PackName.ENDLESS
