"""A level being played: its game, picture and sound, its ghosts, and the moments to go back to."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from hardware.protocols import Light
from pimaze.draw.palette import Colour
from pimaze.events import Event
from pimaze.feedback import Roll, Surface
from pimaze.levels.level import Mode, Tile, Trait, tiles_with
from pimaze.maze.coach import Coach
from pimaze.maze.ghost import SAMPLES_PER_SECOND, Ghost, Rival
from pimaze.maze.picture import cards, effects, overlays
from pimaze.maze.picture.camera import UNSCALED, PictureOptions
from pimaze.maze.picture.scene import Scene
from pimaze.maze.prizes import Prize
from pimaze.maze.rules.game import Game, Outcome, SavedGame
from pimaze.maze.rules.shapes import Points, centre
from pimaze.maze.rules.terrain import CONVEYORS
from pimaze.rewind import MOMENT_TICKS, Rewinder
from pimaze.units import TICK, TICKS_PER_SECOND

_TRAIL_TICKS = TICKS_PER_SECOND // SAMPLES_PER_SECOND
_MAX_TRAIL_POINTS = 30_000  # 25 minutes of one ball; a ghost of a longer run stops early
_MAX_GHOSTS = 6  # balls; more would only be a haze

_SURFACES: dict[str, Surface] = {
    Tile.STICKY: Surface.STICKY,
    Tile.ICE: Surface.ICE,
    **dict.fromkeys(CONVEYORS, Surface.BELT),
    **dict.fromkeys(tiles_with(Trait.GIVES_WAY), Surface.HOLLOW),
}


class Moment(NamedTuple):
    """A point in a run that play can be taken back to."""

    game: SavedGame
    trail: list[Points]  # only ever appended to, so its length then is enough
    trail_length: int
    failures: int
    seated: int

    @property
    def worth(self) -> tuple[int, int]:
        """A rank that is greater for a moment that the player would rather have."""
        return -self.failures, self.seated


class Run:
    """All the attempts at one level, until the player leaves it."""

    def __init__(
        self,
        game: Game,
        size: tuple[int, int],
        rivals: Sequence[Rival] = (),
        picture: PictureOptions = UNSCALED,
        prizes: Set[Prize] = frozenset(),
    ) -> None:
        self.game = game
        self.scene = Scene(game, size, picture)
        self.rewinder = Rewinder[Moment]()
        self.failures = 0
        self.played_ticks = 0  # in all its attempts
        self.is_sandbox = game.level.mode is Mode.SANDBOX
        self.prizes = frozenset() if self.is_sandbox else prizes
        self.coach: Coach | None = None  # a script has none
        self.badge: Colour | None = None  # in a corner, to say whose turn of a match it is
        self._rivals = rivals if len(game.positions) <= _MAX_GHOSTS else ()
        self._start = game.snapshot()
        self._trail = [game.positions]
        balls = len(game.positions)
        has_ghost = 0 < balls <= _MAX_GHOSTS and not self.is_sandbox
        self._most_samples = _MAX_TRAIL_POINTS // balls if has_ghost else 0

    @property
    def is_won(self) -> bool:
        return self.game.outcome is Outcome.WON

    @property
    def vain_failures(self) -> int:
        """The attempts lost since the player last got further."""
        return self.failures - (self.coach.failures_at_progress if self.coach else 0)

    def step(self, ax: float, ay: float) -> list[Event]:
        game = self.game
        if game.ticks % MOMENT_TICKS == 0 and not self.is_sandbox:  # it has nothing to lose
            self.rewinder.remember(self._moment())
        game.step(-ax if Prize.MIRROR in self.prizes else ax, ay)
        self.played_ticks += 1
        events = game.events
        self.scene.afterglow.follow(game.seconds, game.positions, events)
        if game.ticks % _TRAIL_TICKS == 0 and len(self._trail) < self._most_samples:
            self._trail.append(game.positions)
        if game.outcome is Outcome.LOST:
            self.failures += 1
            self.rewinder.start_over()
        return events

    def _moment(self) -> Moment:
        game, trail = self.game, self._trail
        return Moment(game.snapshot(), trail, len(trail), self.failures, len(game.seated))

    def restart(self) -> None:
        self.game.restore(self._start)
        self.scene.afterglow.clear()
        self._trail = [self.game.positions]

    def go_back_to(self, moment: Moment | None) -> None:
        """Take play back. With no moment to go to, a game that has ended starts again."""
        if moment is not None:
            self.game.restore(moment.game)
            self._trail, self.failures = moment.trail[: moment.trail_length], moment.failures
        elif self.game.outcome is not Outcome.PLAYING:
            self.restart()
        self.rewinder.forget()
        self.scene.afterglow.clear()

    def roll(self) -> Roll:
        """How the fastest ball is rolling. Its sound drowns out the others."""
        state = self.game.state
        steps = np.abs((state.positions - state.previous).view(np.complex128))
        ball = steps.argmax()
        x, y = state.positions[ball].tolist()
        surface = _SURFACES.get(self.game.level.at(int(x), int(y)), Surface.WOOD)
        return Roll(steps.item(ball) * TICKS_PER_SECOND, surface)

    def as_ghost(self) -> Ghost | None:
        return Ghost.from_samples(self._trail) if self._most_samples else None

    def draw(self, seconds: float, between: float = 1.0, with_balls: bool = True) -> Light:
        game, ghosts = self.game, []
        if self._rivals and game.ticks:
            now = game.seconds + (between - 1) * TICK
            for ghost, colour, pace in self._rivals:
                ghosts += [(point, colour) for point in ghost.at(now * pace)]
        light = self.scene.draw(seconds, between, ghosts, with_balls)
        if self.coach and (way := self.coach.way()):
            overlays.draw_way(light, self.scene, way, seconds)
        elif Prize.NIGHT in self.prizes and game.outcome is Outcome.PLAYING:
            overlays.darken(light, self.scene, game)
        if self.badge:
            cards.mark_corner(light, self.badge)
        return light[:, ::-1].copy() if Prize.MIRROR in self.prizes else light

    def draw_ending(self, seconds: float, progress: float) -> Light:
        """The picture with the ripple of its win or the swirl of its loss, from 0 to 1."""
        level, fall = self.game.level, self.game.state.last_fall
        light = self.scene.draw(seconds)
        origin = self.scene.on_panel(centre(fall) if fall else (level.width / 2, level.height / 2))
        effect = effects.win_ripple if self.is_won else effects.loss_swirl
        light = effect(light, origin, progress)
        return light[:, ::-1].copy() if Prize.MIRROR in self.prizes else light
