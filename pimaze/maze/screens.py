"""What every screen of the maze is, and those that lead into a level."""

from typing import TYPE_CHECKING

from hardware.protocols import Light
from pimaze.app import Awaits, Phase
from pimaze.commands import Verb
from pimaze.draw import glyphs, menu, palette
from pimaze.draw.glyphs import Glyph, blank, picture_of
from pimaze.draw.menu import Side
from pimaze.draw.numbers import Number
from pimaze.draw.signs import FILM_SECONDS, tipping_film
from pimaze.events import Kind
from pimaze.levels.level import Level
from pimaze.maze.catalogue import LIVES, PackName
from pimaze.maze.lessons import Demo
from pimaze.maze.match import Match
from pimaze.maze.picture import emblems, scores
from pimaze.maze.rules.game import Game, Outcome
from pimaze.maze.run import Run
from pimaze.posture import FREEZE_DEGREES, PAUSE_TICKS, VERBS, Pointer
from pimaze.units import TICK, pull_at, ticks

if TYPE_CHECKING:
    from pimaze.maze.maze import Maze


class MazeScreen:
    """One state of the maze."""

    phase: Phase
    item = ""  # words for the caption
    fanfare: Kind | None = None  # the event of its first tick
    match: Match | None = None  # one that it tells of, which may be over

    def __init__(self, maze: "Maze") -> None:
        self.maze, self.playthrough = maze, maze.playthrough
        self.ticks = 0  # counted by the maze

    @property
    def seconds(self) -> float:
        return self.ticks * TICK

    def tick(self) -> "MazeScreen":
        """Take one fixed step. Returns the screen for the next: this one, or another."""
        return self

    def draw(self, between: float) -> Light:
        """The picture, `between` this tick and the next, from 0 to 1."""
        return self.playthrough.run.draw(0.0)

    def respond(self, verb: str) -> "MazeScreen":
        """Respond to a press, to back, or to a direction."""
        if verb in (Verb.PRESS, Verb.BACK):
            self.maze.host.ask(Verb.PAUSE)
        return self

    def on_posture(self) -> "MazeScreen":
        return self


class Waiting(MazeScreen):
    """The level, until the shell has seen the toy held level."""

    phase = Phase("ready", Awaits.LEVEL)


class Interlude(MazeScreen):
    """A screen that ends after `length` seconds, or sooner at a press or a new lean."""

    length: float
    LEAN_TICKS = ticks(0.4)

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        # The tilt that ended the screen before must be over first.
        self._pointer = Pointer(maze.host.posture)

    def tick(self) -> MazeScreen:
        pointer = self._pointer
        pointer.update()
        if pointer.side and pointer.held_ticks >= self._ticks_to_act(pointer.side):
            return self.respond(VERBS[pointer.side])
        is_leaning = pointer.side and self.maze.tilt
        return self._leave() if self.seconds >= self.length and not is_leaning else self

    def respond(self, verb: str) -> MazeScreen:
        if verb == Verb.BACK and self.phase.can_pause:
            return super().respond(verb)
        return self._leave()

    def _ticks_to_act(self, side: Side) -> int:
        return self.LEAN_TICKS

    def _leave(self) -> MazeScreen:
        return self.maze.flow.next_screen()


class Title(MazeScreen):
    """The level's number. An icon may come first: a mode's, or the gem of a bonus level."""

    phase = Phase("title", Awaits.NOTHING)
    SECONDS, ICON_SECONDS = 0.45, 0.9

    def __init__(self, maze: "Maze", icon: Glyph | None = None) -> None:
        super().__init__(maze)
        self._icon, self._icon_seconds = icon, self.ICON_SECONDS if icon else 0.0
        self._number = Number(str(self.playthrough.index + 1), palette.CYAN)
        self._length = self._icon_seconds + self._number.reading_seconds(maze.width, self.SECONDS)

    def tick(self) -> MazeScreen:
        is_guest = self.playthrough.pack.name is PackName.GUEST
        return self.maze.flow.next_screen() if is_guest or self.seconds >= self._length else self

    def respond(self, verb: str) -> MazeScreen:
        return super().respond(verb) if verb == Verb.BACK else self.maze.flow.next_screen()

    def draw(self, between: float) -> Light:
        if self._icon and self.seconds < self._icon_seconds:
            return picture_of(self._icon, self.maze.size)
        light = blank(self.maze.size)
        self._number.draw(light, self.seconds - self._icon_seconds)
        if self.playthrough.lives is not None:
            scores.lives(light, self.playthrough.lives, LIVES)
        return light


class WorldTitle(Interlude):
    """The emblem of the world that begins, and then its name."""

    phase = Phase("world", Awaits.SHOW)
    EMBLEM_SECONDS = 1.2

    def __init__(self, maze: "Maze", name: str) -> None:
        super().__init__(maze)
        self.item, self._emblem = name, emblems.of_world(name, maze.game.level.walls)
        self._name = glyphs.text(name, self._emblem.colour)
        self.length = self.EMBLEM_SECONDS + menu.name_seconds(maze.size, self._name)

    def draw(self, between: float) -> Light:
        light, seconds = blank(self.maze.size), min(self.seconds, self.length - TICK)
        menu.icon_and_name(light, self._emblem, self._name, seconds, self.EMBLEM_SECONDS)
        return light


class TileDemo(Interlude):
    """A tiny level that plays itself, to show what a tile does."""

    phase = Phase("demo", Awaits.SHOW)
    STILL_SECONDS, ENDING_SECONDS = 0.3, 0.45
    SIDE = 8  # tiles, with its rim; it is drawn large, so that it is not taken for a level
    length = 2.9

    def __init__(self, maze: "Maze", demo: Demo) -> None:
        super().__init__(maze)
        self._demo, self.item = demo, f"{demo.tile.label}: {demo.tile.description.rstrip('.')}"
        level = Level(demo.tile.label, tuple(demo.rows.split()), walls=maze.game.level.walls)
        scale = max(min(maze.size) // self.SIDE, 1)
        picture = self.playthrough.catalogue.picture._replace(scale=scale)
        self._run = Run(Game(level), maze.size, picture=picture)

    def tick(self) -> MazeScreen:
        game = self._run.game
        if self.seconds > self.STILL_SECONDS and game.outcome is Outcome.PLAYING:
            for event in self._run.step(-pull_at(self._demo.degrees_at(game.seconds)), 0):
                if event.kind not in (Kind.WON, Kind.LOST):  # these would tell of the player's game
                    self.maze.emit(event.kind, value=event.value)
        return super().tick()

    def draw(self, between: float) -> Light:
        run = self._run
        since_end = self.seconds - self.STILL_SECONDS - run.game.seconds
        if run.game.outcome is Outcome.LOST and since_end < self.ENDING_SECONDS:
            return run.draw_ending(since_end, max(since_end, 0) / self.ENDING_SECONDS)
        return run.draw(self.seconds, between)


class PauseLesson(MazeScreen):
    """Shows the gesture twice. Copying it gets a tick, and no menu to choose from by mistake."""

    phase = Phase("lesson", Awaits.TIPPING, can_pause=False)
    PRAISE_TICKS = ticks(1)

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        self._has_copied, self._level_ticks = False, 0

    def tick(self) -> MazeScreen:
        posture = self.maze.host.posture
        if posture.tipped_ticks >= PAUSE_TICKS and not self._has_copied:
            self._has_copied = True
            self.playthrough.learn_pause()
            self.maze.emit(Kind.STAR, value=3)
        is_tipped = posture.degrees > FREEZE_DEGREES  # the next screen would take that for a pause
        self._level_ticks = 0 if is_tipped else self._level_ticks + 1
        if self._has_copied:
            is_over = self._level_ticks >= self.PRAISE_TICKS
        else:
            is_over = self.seconds >= 2 * FILM_SECONDS and not is_tipped
        is_given_up = self.seconds >= 5 * FILM_SECONDS  # on a toy that is left on its edge
        return self.maze.flow.next_screen() if is_over or is_given_up else self

    def respond(self, verb: str) -> MazeScreen:
        return self.maze.flow.next_screen()

    def draw(self, between: float) -> Light:
        if self._has_copied:
            return picture_of(glyphs.YES if self._level_ticks else glyphs.PAUSE, self.maze.size)
        return tipping_film(self.maze.size, self.seconds)
