"""The screen of play, and those that follow a loss, or offer to skip a level."""

import logging
import math
from typing import TYPE_CHECKING

from hardware.protocols import Light
from pimaze.app import Awaits, Phase
from pimaze.commands import Verb
from pimaze.draw import glyphs, menu, palette
from pimaze.draw.glyphs import picture_of
from pimaze.draw.menu import Side
from pimaze.events import Kind
from pimaze.maze.catalogue import LIVES
from pimaze.maze.coach import Help
from pimaze.maze.picture import scores
from pimaze.maze.results import RunOver, Won
from pimaze.maze.rules.game import Outcome
from pimaze.maze.screens import Interlude, MazeScreen, Waiting
from pimaze.posture import FREEZE_DEGREES, Pointer, blend
from pimaze.units import TICK, pull_at, ticks

if TYPE_CHECKING:
    from pimaze.maze.maze import Maze

log = logging.getLogger(__name__)

FIRST_TILT_G = pull_at(1.5)  # a change of tilt by this much starts the clock
# How long a mode that the player did not choose is tried for. It is less than the play before it.
SANDBOX_TASTE_TICKS, TASTE_TICKS = ticks(12), ticks(30)
FAILURES_BEFORE_SKIP = 5  # in a row, without getting further
# A level is too heavy once it has fallen this far behind a fifth of its speed. That takes four
# frames at least, so one stall of the whole machine is not held against it.
SLOWEST_PACE, MAX_LAG_TICKS = 1 / 5, ticks(0.15)
_FIRST_TILT_BLEND = TICK / 0.06  # evens out the chip's noise, with no lag that can be felt
_WINK_SECONDS = 0.25


class Playing(MazeScreen):
    """The balls roll. The clock starts at the first tilt."""

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        run, host = self.playthrough.run, maze.host
        self.phase = Phase("playing", Awaits.POURING if run.is_sandbox else Awaits.STEERING)
        self._awaits_first_tilt = host.is_interactive and run.game.ticks == 0 and not run.is_sandbox
        self._first_hold = self._hold = host.posture.gravity
        self._lag_ticks = 0.0

    def tick(self) -> MazeScreen:
        maze, run, tilt = self.maze, self.playthrough.run, self.maze.tilt
        self._lag_ticks = max(self._lag_ticks + SLOWEST_PACE - (not maze.is_late), 0)
        if run.game.is_too_heavy or self._lag_ticks > MAX_LAG_TICKS:
            return TooHeavy(maze)
        if maze.is_late or tilt is None:
            return self
        if self._awaits_first_tilt:
            self._hold = blend(self._hold, tilt.reading.accel, _FIRST_TILT_BLEND)
            self._awaits_first_tilt = math.dist(self._hold[:2], self._first_hold[:2]) < FIRST_TILT_G
            return self
        for event in run.step(-tilt.right, tilt.down):
            maze.emit(*event)
        maze.flow.played_ticks += not self.playthrough.on_detour
        if run.game.outcome is Outcome.PLAYING:
            return self._help()
        return Won(maze, self.playthrough.note_win()) if run.is_won else Lost(maze)

    def on_posture(self) -> MazeScreen:
        # While the toy is stood up, the next level would take that for a pause.
        is_held = self.maze.host.posture.degrees < FREEZE_DEGREES
        return self.maze.flow.go_on() if self._is_time_up and is_held else self

    def draw(self, between: float) -> Light:
        # The ball winks while it waits, so that the eye finds it.
        winks = self._awaits_first_tilt and self.seconds % 1 > 1 - _WINK_SECONDS
        return self.playthrough.run.draw(self.seconds, between, with_balls=not winks)

    def _help(self) -> MazeScreen:
        run = self.playthrough.run
        due = run.coach.tick(run.failures) if run.coach else None
        if due is Help.HINT:
            self.maze.emit(Kind.HINT)
        return SkipOffer(self.maze) if due is Help.OFFER else self

    @property
    def _is_time_up(self) -> bool:
        """Whether a turn of a match, or a taste of a mode, has had its time."""
        playthrough, run = self.playthrough, self.playthrough.run
        if playthrough.match:
            return run.played_ticks >= playthrough.match.turn_ticks
        most = SANDBOX_TASTE_TICKS if run.is_sandbox else TASTE_TICKS
        return playthrough.on_detour and run.played_ticks >= most


class Lost(MazeScreen):
    """The ball swirls down the trap."""

    phase = Phase("lost", Awaits.NOTHING)
    SECONDS = 0.5

    @property
    def _progress(self) -> float:
        """The share that is over. In Endless it takes longer, as there are lives to count."""
        return self.seconds / (self.SECONDS * (2 if self.playthrough.endless else 1))

    def tick(self) -> MazeScreen:
        playthrough = self.playthrough
        if self._progress < 1:
            return self
        if playthrough.lives == 0:
            return RunOver(self.maze)
        playthrough.run.restart()
        is_stuck = playthrough.run.vain_failures % FAILURES_BEFORE_SKIP == 0
        return SkipOffer(self.maze) if is_stuck and playthrough.can_skip else Waiting(self.maze)

    def respond(self, verb: str) -> MazeScreen:
        if verb == Verb.BACK:
            return super().respond(verb)
        self.ticks += ticks(2 * self.SECONDS)  # to its end
        return self

    def draw(self, between: float) -> Light:
        playthrough = self.playthrough
        light = playthrough.run.draw_ending(self.seconds, self._progress)
        if playthrough.lives is not None:
            light[-1] = 0
            scores.lives(light, playthrough.lives, LIVES)
        return light


class SkipOffer(MazeScreen):
    """Tilt right to skip the level. It takes a calm, level toy first, so play cannot do it."""

    phase = Phase("skip-offer", Awaits.SKIP)
    SECONDS = 3.5
    HOLD_TICKS = ticks(1.2)

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        self._pointer = Pointer(maze.host.posture, centre_seconds=0.8)

    @property
    def _sign(self) -> glyphs.Glyph:
        return glyphs.NEXT

    def tick(self) -> MazeScreen:
        self._pointer.update()
        if self._pointer.side is Side.RIGHT:
            if self._pointer.held_ticks >= self.HOLD_TICKS:
                return self.respond(Verb.RIGHT)
        elif self.seconds >= self.SECONDS or self._pointer.held_ticks >= Interlude.LEAN_TICKS:
            return Waiting(self.maze)
        return self

    def respond(self, verb: str) -> MazeScreen:
        if verb != Verb.RIGHT:
            return Waiting(self.maze)
        self.maze.emit(Kind.NEXT)
        return self.maze.flow.skip()

    def draw(self, between: float) -> Light:
        light = picture_of(self._sign, self.maze.size)
        menu.bar(light, Side.RIGHT, 0.25, palette.CYAN)
        if self._pointer.side is Side.RIGHT:
            menu.bar(light, Side.RIGHT, self._pointer.held_ticks / self.HOLD_TICKS)
        return light


class TooHeavy(SkipOffer):
    """A weight, by turns with the offer to skip. It stays until the player chooses."""

    phase = Phase("too-heavy", Awaits.SKIP, holds_play=True)
    item = "Too heavy for this toy. Remove some balls, gates or windmills."
    SECONDS = math.inf
    WEIGHT_SECONDS, TURN_SECONDS = 2.0, 3.0

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        run = self.playthrough.run
        log.warning("%s: %s", run.game.level.name, self.item)
        run.restart()
        run.go_back_to(None)

    @property
    def _sign(self) -> glyphs.Glyph:
        is_weight = self.seconds % self.TURN_SECONDS < self.WEIGHT_SECONDS
        return glyphs.WEIGHT if is_weight else glyphs.NEXT
