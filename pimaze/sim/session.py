"""A simulation in real time, with a player in front of it."""

import logging
import math
import threading
from contextlib import suppress
from dataclasses import dataclass, field

from hardware.clock import Clock
from pimaze.autopilot.check import Check, check_level
from pimaze.autopilot.effort import Progress
from pimaze.files.text import printable
from pimaze.game.feel import TICK
from pimaze.game.game import Game
from pimaze.levels.library import OwnLevels
from pimaze.runtime.loop import MOST_CATCH_UP
from pimaze.sim.hand import Hand
from pimaze.sim.level_file import LevelFile
from pimaze.sim.saves import Saves
from pimaze.sim.scripts import Script
from pimaze.sim.simulation import Simulation
from pimaze.sim.view import Messages, Status, View

log = logging.getLogger(__name__)

OWN_LEVELS_SECONDS = 1.0
HINTS = {
    "paused": "Paused. The menu opens when the toy is level again.",
    "menu": (
        "Hold an arrow key towards an icon. "
        "In a list, tap left or right; hold down to choose, up to go back."
    ),
    "skip-offer": "Let go, then hold right to skip this level.",
    "no-sensor": "No sensor. U plugs its wire in or out.",
    "asleep": "Asleep. Space wakes the toy.",
}
FACE_DOWN_HINT = "Face down. F turns the toy back; left like this, it powers off."


class _Quit(Exception):
    """The player has had enough, or a signal has come."""


@dataclass
class Files:
    """What changes on disk while the toy runs."""

    saves: Saves | None = None
    own_levels: OwnLevels | None = None
    level: LevelFile | None = None


@dataclass
class Session:
    simulation: Simulation
    hand: Hand  # on the simulation's clock
    view: View
    files: Files
    clock: Clock  # a real one
    messages: Messages
    stop: threading.Event
    _script: Script | None = field(default=None, init=False)
    _due_at: float = field(default=0.0, init=False)
    _own_levels_due: float = field(default=0.0, init=False)

    def run(self, script: Script | None, seconds: float | None) -> None:
        """`script` has the toy until it is over, or until the player takes hold."""
        self._script, self._due_at = script, self.clock.now()
        reached, end = 0.0, seconds or math.inf
        with suppress(_Quit):
            while reached < end and not self.simulation.toy.powered_off:
                reached = min(reached + self._wait(), end)
                self._listen()
                self._mind_files()
                self._run_until(reached)
                self._draw(self._message())

    def search(self, game: Game, time_limit: float) -> Check:
        """The autopilot's search, with the view kept alive."""

        def keep_alive(progress: Progress) -> None:
            self._listen()
            self._draw((f"The autopilot is looking for a way: {progress.seconds:.0f} s", False))

        solver = self.simulation.solver
        return check_level(game.level, self.clock, time_limit, keep_alive, game.difficulty, solver)

    def _listen(self) -> None:
        self.hand.in_menu = self.simulation.toy.state == "menu"
        if self.stop.is_set() or not self.view.poll():
            raise _Quit
        if self._script and self.hand.has_hold:
            self._hand_over()

    def _hand_over(self) -> None:
        self._script = None
        log.info("The toy is in your hands.")

    def _wait(self) -> float:
        """Until the next frame is due. Returns the time to simulate for it."""
        now, last = self.clock.now(), self._due_at
        self._due_at = max(last + self.view.frame_seconds, now)
        self.clock.sleep(self._due_at - now)
        return min(self._due_at - last, MOST_CATCH_UP)

    def _run_until(self, seconds: float) -> None:
        simulation = self.simulation
        while simulation.clock.now() + TICK / 2 <= seconds:
            if self._script is None:
                self.hand.move()
            elif not self._script.move(simulation):
                self._hand_over()
            simulation.step()

    def _mind_files(self) -> None:
        files = self.files
        if files.saves:
            files.saves.poll()
        if files.level and files.level.reload():
            self.simulation.toy.play(files.level.level)
        if files.own_levels and self._due_at >= self._own_levels_due:
            self._own_levels_due = self._due_at + OWN_LEVELS_SECONDS
            files.own_levels.refresh()

    def _message(self) -> tuple[str, bool]:
        if self.files.level and self.files.level.mistake:
            return self.files.level.mistake, True
        hint = FACE_DOWN_HINT if self.hand.face_down else HINTS.get(self.simulation.toy.state)
        return (hint, False) if hint else self.messages.current()

    def _draw(self, message: tuple[str, bool]) -> None:
        simulation, toy = self.simulation, self.simulation.toy
        name, state = printable(toy.game.level.name), toy.state.replace("-", " ")
        self.view.show(simulation.frame())
        self.view.draw(Status(name, toy.game.seconds, state, simulation.felt_tilt(), *message))
