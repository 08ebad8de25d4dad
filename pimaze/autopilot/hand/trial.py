"""Attempts at levels by the hand model, or by a hand that only wobbles. They repeat exactly."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

from pimaze.autopilot.hand import PROFILES, Profile
from pimaze.autopilot.hand.model import HandModel
from pimaze.errors import InputError
from pimaze.levels.generate import endless_maze
from pimaze.levels.level import Level
from pimaze.maze.rules.feel import Difficulty
from pimaze.maze.rules.game import Game, Outcome
from pimaze.units import pull_at, ticks

ATTEMPTS = 20
MAX_SECONDS = 120.0  # after this an attempt counts as lost
MAX_TILES = 128 * 128  # nobody crosses a larger level in that time

WOBBLE_SECONDS = 60.0
WOBBLE_PULL = pull_at(12)  # g; the standard deviation on each axis
WOBBLE_MEMORY = 0.7  # s for which a wobble keeps its direction
WOBBLE_STEP = 0.05  # s

PLAYERS = (PROFILES["child"], Difficulty.EASY), (PROFILES["adult"], Difficulty.NORMAL)
ENDLESS_BANDS = [range(first, first + 5) for first in range(0, 40, 5)]  # stages


class Trial(NamedTuple):
    win_rate: float
    seconds: float | None  # the median time of its wins
    seconds_played: float  # in the mean attempt, won or lost


def attempt(level: Level, profile: Profile, difficulty: Difficulty, seed: int) -> Game:
    """Play a level once: to a win, a loss or MAX_SECONDS."""
    game = Game(level, difficulty)
    hand = HandModel(game, profile, random.Random(seed))
    while game.outcome is Outcome.PLAYING and game.seconds < MAX_SECONDS:
        ax, ay, _ = hand.reading()
        game.step(ax, ay)
    return game


def trial(
    level: Level, profile: Profile, difficulty: Difficulty, attempts: int = ATTEMPTS
) -> Trial:
    if level.width * level.height > MAX_TILES:
        raise InputError(
            f"{level.name} is too large for the hand model, which plays at most {MAX_TILES} tiles.",
            "Trim it, or check it without the model.",
        )
    games = [attempt(level, profile, difficulty, seed) for seed in range(attempts)]
    times = [game.seconds for game in games if game.outcome is Outcome.WON]
    played = math.fsum(game.seconds for game in games) / attempts
    return Trial(len(times) / attempts, round(median(times), 1) if times else None, played)


def wobble_wins(level: Level, difficulty: Difficulty, seed: int) -> bool:
    """Whether a minute of aimless tilting wins. A lost level starts again, as on the toy."""
    game, rng = Game(level, difficulty), random.Random(seed)
    start, right, down = game.snapshot(), 0.0, 0.0
    kept = math.exp(-WOBBLE_STEP / WOBBLE_MEMORY)
    spread = WOBBLE_PULL * math.sqrt(1 - kept * kept)
    for _ in range(round(WOBBLE_SECONDS / WOBBLE_STEP)):
        right, down = kept * right + rng.gauss(0, spread), kept * down + rng.gauss(0, spread)
        for _ in range(ticks(WOBBLE_STEP)):
            game.step(-right, down)
        if game.outcome is Outcome.WON:
            return True
        if game.outcome is Outcome.LOST:
            game.restore(start)
    return False


class Row(NamedTuple):
    """How hard a level, or a group of levels, is for the two models."""

    name: str
    child: float  # wins per attempt, on easy
    adult: float  # on normal
    wobble: float  # the share of minutes of wobbling that win, on easy
    child_seconds: float  # of play until it is won, lost attempts included
    adult_seconds: float


def level_row(level: Level, attempts: int) -> Row:
    child, adult = (trial(level, *player, attempts) for player in PLAYERS)
    wobble = fmean(wobble_wins(level, Difficulty.EASY, seed) for seed in range(attempts))

    def seconds_to_win(result: Trial) -> float:
        """The play that one win takes. With no win it is all the play, and so too short."""
        return result.seconds_played / max(result.win_rate, 1 / attempts)

    seconds = seconds_to_win(child), seconds_to_win(adult)
    return Row(level.name, child.win_rate, adult.win_rate, wobble, *seconds)


def summary(levels: Sequence[Level], rows: Sequence[Row]) -> Iterator[Row]:
    """A row for each world, each third and the whole. Rates are means, and times are sums."""
    for world, pairs in groupby(zip(levels, rows, strict=True), lambda pair: pair[0].world):
        yield _together(world, [row for _, row in pairs])
    for third, name in enumerate(("First third", "Second third", "Last third")):
        yield _together(name, rows[len(rows) * third // 3 : len(rows) * (third + 1) // 3])
    yield _together("All", rows)


def endless_rates(size: tuple[int, int], stages: range, attempts: int) -> list[float]:
    """Each model's wins per attempt, with that many fresh mazes at each of these stages."""
    seeds = range(attempts * len(stages))
    mazes = ((endless_maze(size, seed, stages[seed % len(stages)]), seed) for seed in seeds)
    wins = [
        [attempt(maze, *player, seed).outcome is Outcome.WON for player in PLAYERS]
        for maze, seed in mazes
    ]
    return [fmean(column) for column in zip(*wins, strict=True)]


def _together(name: str, rows: Sequence[Row]) -> Row:
    _, child, adult, wobble, child_seconds, adult_seconds = zip(*rows, strict=True)
    rates = fmean(child), fmean(adult), fmean(wobble)
    return Row(name, *rates, sum(child_seconds), sum(adult_seconds))
