"""Where the player is among the levels, and what a win is worth."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from pimaze.draw import palette
from pimaze.family import COLOURS, Player, Record, RecordKey
from pimaze.levels.level import Level
from pimaze.maze import campaign, prizes
from pimaze.maze.catalogue import (
    CAMPAIGNS,
    LIVES,
    STEP_BACK,
    Catalogue,
    EndlessRun,
    Pack,
    PackName,
    find,
    stage_name,
)
from pimaze.maze.coach import Coach
from pimaze.maze.ghost import BestRun, Ghost, GhostKey, Ghosts, Rival
from pimaze.maze.lessons import Lesson
from pimaze.maze.match import Match, Seat, is_matchable, player_of
from pimaze.maze.prizes import Prize
from pimaze.maze.rules.feel import Difficulty, stars
from pimaze.maze.rules.game import Game
from pimaze.maze.run import Run
from pimaze.progress import Progress

log = logging.getLogger(__name__)


class Win(NamedTuple):
    """What a win has earned, for the screen that shows it."""

    seconds: float
    stars: int
    best_seconds: float  # the family's; the same as `seconds` for a new best
    best_colour: str  # of the player who holds that
    is_record: bool  # it has beaten an earlier time: the player's own, or the family's best
    is_first: bool = False  # of this level, by this player, at any difficulty


class Playthrough:
    """A player's way through the packs. It starts at `level`, or else where they left off."""

    pack: Pack
    index: int
    run: Run
    new_win: Win | None  # of this level, until what it has earned has been shown

    def __init__(
        self,
        catalogue: Catalogue,
        progress: Progress,
        ghosts: Ghosts,
        solver: str,
        level: Level | None,
        is_interactive: bool,
    ) -> None:
        self.catalogue, self.progress, self._ghosts = catalogue, progress, ghosts
        self._size, self._solver, self._is_interactive = catalogue.size, solver, is_interactive
        self.match: Match | None = None
        self.prize_to_try: Prize | None = None  # a new one, which the next level is played with
        self.endless: EndlessRun | None = None
        self.on_detour = False  # a taste of another mode, which leaves the player's place as it is
        self._given_up: set[str] = set()  # the fingerprints of levels skipped since a new win
        if level is None:
            self.resume()
        else:
            self.visit(level)

    @property
    def player(self) -> Player:
        """Who is playing. In a match that is whoever has the turn, and the toy stays its host's."""
        if self.match:
            seated = self.match.seat.player
            return self.progress.family.by_id(seated.id) or seated
        return self.progress.player

    @property
    def difficulty(self) -> Difficulty:
        return self.match.seat.difficulty if self.match else self.difficulty_of(self.player)

    @property
    def lives(self) -> int | None:
        """The lives left in Endless. A pause that takes back a loss gives one back."""
        if self.endless is None:
            return None
        return max(LIVES - self.endless.lost_earlier - self.run.failures, 0)

    @property
    def has_lost_its_player(self) -> bool:
        """Whether the player has changed, or been reset or restored, since this level began."""
        if self.match:
            return not self.match.is_played_by(self.progress.family)
        return not self.progress.player.continues(self._entered_by)

    @property
    def can_skip(self) -> bool:
        """Whether the toy may offer to skip this level. A match's turn ends by itself."""
        return self.pack.name is not PackName.GUEST and not self.match

    @property
    def can_host_match(self) -> bool:
        """Whether a match can begin with the level in play."""
        return not (self.endless or self.on_detour) and is_matchable(self.run.game.level)

    def difficulty_of(self, player: Player) -> Difficulty:
        if player.place.difficulty in tuple(Difficulty):
            return Difficulty(player.place.difficulty)
        return Difficulty.EASY if self._is_interactive else Difficulty.NORMAL

    def start_over(self) -> None:
        """Begin again for whoever is playing now. A level that was asked for by name stays."""
        if self.pack.name is PackName.GUEST:
            self.go_to(self.pack, 0)
        else:
            self.resume()

    def choose_difficulty(self, difficulty: Difficulty) -> None:
        """In a match it is for whoever has the turn, and lasts as long as the match."""
        if self.match and self.run.is_won:
            self.go_on()  # a turn is not taken twice
        before = self.difficulty
        if self.match:
            self.match.set_difficulty(difficulty)
            if difficulty is not before:
                self._enter(self.pack, self.index)
            return
        self.progress.set_difficulty(difficulty.value)
        if difficulty is not before:
            self.go_to(self.pack, self.index, self.on_detour)

    def switch_prize(self, prize: Prize, is_on: bool) -> None:
        """Switch a prize on or off. A level that it changes starts again."""
        self.progress.switch_prize(prize.value, is_on)
        if not (self.match or self.run.is_sandbox) and (prize in self.run.prizes) != is_on:
            self._begin(self.run.game.level)

    def begin_match(self, colours: Sequence[str], counts_win: bool = False) -> None:
        """Begin at this level, whose win may count as the first turn, or else in a campaign."""
        players = [player_of(self.progress.family, colour) for colour in colours]
        seats = [Seat(player, self.difficulty_of(player)) for player in players]
        pack, index = self.pack, self.index
        if not self.can_host_match:
            pack = self.catalogue.packs()[0]
            index = self.suggested_index(pack)
        self.match, self.endless, self.on_detour = Match(seats, pack, index), None, False
        if counts_win:
            self.match.end_turn(self.run.game.seconds, self.run.as_ghost())
        self._enter(pack, index)

    def follow_own_levels(self, levels: Sequence[Level]) -> bool:
        """Take up a change to the user's own levels. Has it ended the game that was in hand?"""
        self.catalogue.own_levels, game = levels, self.run.game
        if not game.level.file or self.match:  # which keeps the levels that it began with
            return False
        own = Pack.of(PackName.OWN, levels)
        index = next((n for n, each in enumerate(levels) if each.file == game.level.file), None)
        if index is None:
            if levels and self.pack.name is PackName.OWN:
                self.go_to(own, self.index % own.length)
            else:
                self.resume()
            return True
        level = levels[index]
        pack, index = (own, index) if self.pack.name is PackName.OWN else (_guest(level), 0)
        if (level.rows, level.walls) != (game.level.rows, game.level.walls):
            self.go_to(pack, index)
            return True
        self.pack, self.index, game.level = pack, index, level
        return False

    def learn(self, *lessons: str) -> None:
        """Note lessons that the player needs no more. A name that is no Lesson is ignored."""
        for lesson in lessons:
            if lesson in tuple(Lesson):
                self.progress.learn(str(lesson))

    def learn_pause(self) -> None:
        """Note that the player has paused, and so needs to be shown no more how to."""
        self.learn(Lesson.PAUSE, Lesson.PAUSE_AGAIN)

    def resume(self) -> None:
        """Go to where the player left off."""
        place = self.progress.place
        pack = self.catalogue.pack(place.pack) or self.catalogue.packs()[0]
        self.go_to(
            pack, self.length_of(pack) - 1 if _is_endless(pack) else find(pack, place.level) or 0
        )

    def go_to(self, pack: Pack, index: int, detour: bool = False) -> None:
        """Enter a level. This ends a match, and in Endless it begins a new run."""
        self.match, self.endless, self.on_detour = None, None, detour
        if _is_endless(pack):
            player = self.progress.player
            self.progress.begin_run()
            self.endless = EndlessRun(player.runs * len(COLOURS) + COLOURS.index(player.colour))
        self._enter(pack, index)

    def visit(self, level: Level) -> None:
        """Play this level: in its pack if it has one, else by itself, again and again."""
        for pack in self.catalogue.packs():
            index = None if _is_endless(pack) else find(pack, level.name)
            if index is not None and pack.name is not PackName.OWN and pack.level(index) == level:
                self.go_to(pack, index)
                return
        self.go_to(_guest(level), 0)

    def interrupt(self) -> None:
        """Interrupt play. A level that has just ended is made ready to be played on from."""
        if self.lives == 0 or self.run.is_won:
            self.go_on()
        self.run.go_back_to(None)

    def play_again(self) -> None:
        if self.run.is_won or self.lives == 0:
            self.go_to(self.pack, self.index, self.on_detour)  # with the ghost of that win
        else:
            self.run.restart()

    def go_on(self) -> None:
        """Go to the next level. In Endless that is another as hard, unless this one was won."""
        if self.match:
            self._pass_on(self.match)
        elif self.on_detour:
            self.resume()
        elif self.lives == 0:
            self.go_to(self.pack, max(self.index - STEP_BACK, 0))
        elif self.endless:
            self.endless.lost_earlier += self.run.failures
            self._enter(self.pack, self.index + self.run.is_won)
        else:
            pack, index = self._next_place()
            self.go_to(pack, index if pack.name is self.pack.name else self.suggested_index(pack))

    def length_of(self, pack: Pack) -> int:
        """How many of its levels can be chosen: in Endless, the stages that have been reached."""
        reached = min(self.progress.place.stage + 1, pack.length)
        return reached if _is_endless(pack) else pack.length

    def name_of(self, pack: Pack, index: int) -> str:
        return stage_name(index) if _is_endless(pack) else pack.level(index).name

    def suggested_index(self, pack: Pack) -> int:
        """The stage reached, else the level in play, else the first that has not been won."""
        if _is_endless(pack):
            return self.length_of(pack) - 1
        if pack.name is self.pack.name:
            return min(self.index, pack.length - 1)
        return next(iter(campaign.still_to_win(pack, self.progress.player)), 0)

    def note_win(self) -> Win:
        self.new_win = self._record_win()
        return self.new_win

    def _record_win(self) -> Win:
        game, progress, player = self.run.game, self.progress, self.player
        level, difficulty, seconds = game.level, game.difficulty, game.seconds
        earned = stars(seconds, level, difficulty)
        log.info("Won %s in %.1f s: %d of 3 stars.", level.name, seconds, earned)
        result = Win(seconds, earned, seconds, player.colour, is_record=False)
        if self.endless:  # its mazes never come again, so they have no records
            return result._replace(is_record=self._score(self.endless))
        key = RecordKey(level.fingerprint, difficulty.value)
        own, best = player.records.get(key), progress.family.best(key)
        result = result._replace(is_first=not campaign.has_won(level, player))
        if player.id:  # a guest in a match keeps no records
            progress.add_win(key, Record(seconds, earned, level.name, self.pack.name.value), player)
            if own is None or seconds < own.seconds:
                ghost = self.run.as_ghost() or Ghost()
                self._ghosts.add(BestRun(GhostKey(key, player.id), seconds, ghost))
        if best and best[1].seconds <= seconds:
            is_record = own is not None and seconds < own.seconds
            return result._replace(
                best_seconds=best[1].seconds, best_colour=best[0].colour, is_record=is_record
            )
        return result._replace(is_record=best is not None and bool(player.id))

    def _next_place(self) -> tuple[Pack, int]:
        pack, index = self.pack, self.index
        if self._is_interactive and pack.name in CAMPAIGNS and self._is_new_level:
            if self.run.is_won:
                self._given_up.clear()
            else:
                self._given_up.add(self.run.game.level.fingerprint)
            place = campaign.after_new_level(pack, index, self.player, self._given_up)
            if place is not None:
                return pack, place
            index = pack.length - 1
        return self.catalogue.after(pack, index)

    def _pass_on(self, match: Match) -> None:
        """End the turn, won or not. After the last, the host is back where they left off."""
        if self.run.is_won:
            match.end_turn(self.run.game.seconds, self.run.as_ghost())
        else:
            match.end_turn()
        if match.is_over:
            self.resume()
        else:
            self._enter(match.pack, match.place)

    def _score(self, endless: EndlessRun) -> bool:
        """Score this maze, and say whether it takes the run past the family's high score."""
        progress, was_record = self.progress, endless.is_record
        endless.score += self.index + 1
        endless.is_record |= endless.score > progress.family.champion.high_score > 0
        progress.add_score(endless.score)
        return endless.is_record and not was_record

    def _enter(self, pack: Pack, index: int) -> None:
        self.pack, self.index = pack, index
        board = self.catalogue.board
        level = self.endless.next_maze(board, index) if self.endless else pack.level(index)
        if pack.name is not PackName.GUEST and not (self.on_detour or self.match):
            self.progress.move(pack.name.value, level.identity)
            if self.endless:
                self.progress.reach_stage(index)
            self.learn(pack.name)  # whoever has found a mode needs no taste of it
        self._entered_by = self.progress.player
        self.new_win = None
        self._is_new_level = not campaign.has_won(level, self.player)
        self._begin(level)

    def _begin(self, level: Level) -> None:
        chosen = prizes.switched_on(self.player) | set(filter(None, [self.prize_to_try]))
        in_use = chosen if self._is_interactive and not self.match else frozenset()
        rivals = (self.match and self.match.rivals()) or self._best_runs(level)
        if Prize.AUTOPILOT in in_use and (plan := self.catalogue.plans.get(level.fingerprint)):
            rivals.append(prizes.autopilot_rival(level, plan, self.difficulty))
        game, self.prize_to_try = Game(level, self.difficulty, self._solver), None
        self.run = Run(game, self._size, rivals, self.catalogue.picture, in_use)
        if self._is_interactive and not self.run.is_sandbox:
            self.run.coach = Coach(game, self.can_skip)
        if self.match:
            self.run.badge = palette.PLAYERS[self.player.colour]

    def _best_runs(self, level: Level) -> list[Rival]:
        """The player's own best run, and the family's."""
        key = RecordKey(level.fingerprint, self.difficulty.value)
        best = self.progress.family.best(key)
        owners = [self.player, best[0]] if best else []
        found = {owner.colour: self._ghosts.of(owner, key) for owner in owners}
        return [Rival(ghost, palette.ghost_of(colour)) for colour, ghost in found.items() if ghost]


def _guest(level: Level) -> Pack:
    return Pack.of(PackName.GUEST, [level])


def _is_endless(pack: Pack) -> bool:
    return pack.name is PackName.ENDLESS
