"""Checks whether a level can be won, and how quickly."""

import sys
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from hardware.clock import Clock, RealClock
from pimaze.autopilot import DEFAULT_TIME_LIMIT
from pimaze.autopilot.budget import OutOfTime, SearchBudget, SearchReport
from pimaze.autopilot.reach import in_words, obstacle
from pimaze.autopilot.search import search
from pimaze.levels.level import Cell, Level, Mode
from pimaze.maze.rules.feel import Difficulty
from pimaze.maze.rules.game import Game
from pimaze.maze.rules.plan import TiltPlan
from pimaze.units import TICKS_PER_SECOND

LOG_SECONDS = 2.0  # between lines, where they cannot be written over
_ERASE_LINE = "\r\x1b[K"


class Verdict(StrEnum):
    WON = "won"
    UNREACHABLE = "unreachable"
    NO_WIN_FOUND = "no-win-found"
    SANDBOX = "sandbox"


class Check(NamedTuple):
    """The result of checking a level, with the winning plan if one was found."""

    verdict: Verdict
    finding: str  # for the user: the time, or the cause
    cure: str = ""
    plan: TiltPlan | None = None
    par: float | None = None
    cell: Cell | None = None  # the one that the summary names

    @property
    def summary(self) -> str:
        return f"{self.finding} {self.cure}".rstrip()

    @property
    def winnable(self) -> bool:
        return self.verdict is Verdict.WON


def check_level(
    level: Level,
    clock: Clock,
    time_limit: float = DEFAULT_TIME_LIMIT,
    progress: Callable[[SearchReport], None] | None = None,
    difficulty: Difficulty = Difficulty.NORMAL,
    solver: str = "impulse",
    polish: bool = True,
) -> Check:
    """Search for a win, and prove it by playing it from the start in a new game.

    Without `polish` it stops at the first win, whose time is a poorer par.
    """
    if level.mode is Mode.SANDBOX:
        return Check(
            Verdict.SANDBOX,
            "a sandbox: with no goal and no pocket it is free play, and has no win.",
            "Add a G or a U to give it one.",
        )
    budget = SearchBudget(clock, time_limit, progress)
    if (game := Game(level, difficulty, solver)).is_too_heavy:
        return Check(
            Verdict.NO_WIN_FOUND,
            "too heavy for the toy: its balls are spread among too many walls, bumpers and "
            "pockets.",
            "Remove some balls, or start them close together.",
        )
    with suppress(OutOfTime):
        if found := obstacle(level, budget):
            return Check(Verdict.UNREACHABLE, found.cause, found.cure, cell=found.place.cell)
        win = search(game, budget, polish)
        if win and (check := _replayed(win.plan, Game(level, difficulty, solver))):
            return check
    where = (
        f" near {in_words(budget.stuck_at)}, where the best try ended" if budget.stuck_at else ""
    )
    return Check(
        Verdict.NO_WIN_FOUND,
        f"no win found in the time allowed ({time_limit:g} s); it may still have one.",
        f"Raise --time-limit, or make more room{where}.",
        cell=budget.stuck_at,
    )


def par_of(game: Game) -> float:
    """The par that a won game sets: its seconds, rounded up to a tenth."""
    return -(-10 * game.ticks // TICKS_PER_SECOND) / 10


def check_with_progress(
    level: Level,
    time_limit: float = DEFAULT_TIME_LIMIT,
    difficulty: Difficulty = Difficulty.NORMAL,
    solver: str = "impulse",
) -> Check:
    """Check a level by the real clock, with the search's progress on stderr."""
    is_terminal, next_line = sys.stderr.isatty(), 0.0

    def show(progress: SearchReport) -> None:
        nonlocal next_line
        found = f"{progress.done:.0%} of the way"
        if progress.best is not None:
            found = f"won in {progress.best:.1f} s, trying for better"
        line = f"searching, {progress.seconds:.0f} of {time_limit:g} s: {found}"
        if is_terminal:
            print(_ERASE_LINE + line, end="", file=sys.stderr, flush=True)
        elif progress.seconds >= next_line:
            next_line = progress.seconds + LOG_SECONDS
            print(line, file=sys.stderr, flush=True)

    try:
        return check_level(level, RealClock(), time_limit, show, difficulty, solver)
    finally:
        if is_terminal:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)


def _replayed(plan: TiltPlan, game: Game) -> Check | None:
    if not plan.is_humanly_possible() or not plan.wins(game):
        return None
    par = par_of(game)
    return Check(Verdict.WON, f"can be won. Par is {par:.1f} s.", plan=plan, par=par)
