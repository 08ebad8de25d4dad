"""Putting a simulation together as asked, and running it on screen or headless."""

import logging
import os
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from hardware.clock import RealClock
from pimaze.autopilot.check import Check
from pimaze.autopilot.meter import check_aloud
from pimaze.config import Config
from pimaze.devices.display import panel_size
from pimaze.errors import InputError
from pimaze.files import paths
from pimaze.game.game import Game
from pimaze.levels.library import OwnLevels, load_level
from pimaze.runtime.stop import stop_signals
from pimaze.sim.choose_view import INSTALL_EXTRA, choose_view
from pimaze.sim.hand import Hand
from pimaze.sim.headless import result_of, run_headless
from pimaze.sim.level_file import LevelFile
from pimaze.sim.saves import Saves
from pimaze.sim.scripts import Autopilot, Replay, Script, SteadyTilt
from pimaze.sim.session import Files, Session
from pimaze.sim.simulation import Simulation
from pimaze.sim.traces.read import read_trace
from pimaze.sim.view import Messages
from pimaze.toy.progress import Progress

log = logging.getLogger(__name__)

STEADY_SECONDS = 60.0  # of a headless run that nothing else would end


@dataclass(frozen=True)
class Request:
    """The command's flags."""

    level: str | None
    size: tuple[int, int] | None
    state_dir: Path | None
    difficulty: str | None
    terminal: bool
    headless: bool
    seconds: float | None
    tilt: tuple[float, float] | None
    trace: Path | None
    autopilot: bool
    time_limit: float
    gif: Path | None

    @property
    def scripted(self) -> bool:
        return self.headless or self.autopilot or bool(self.tilt or self.trace)


class Ending(NamedTuple):
    level: str
    result: dict[str, Any]
    powered_off: bool
    was_seen: bool  # in a window or a terminal


def simulate(config: Config, request: Request) -> Ending:
    with ExitStack() as stack:
        messages = Messages(RealClock())
        logging.getLogger().addHandler(messages)
        stack.callback(logging.getLogger().removeHandler, messages)
        open_view = None if request.headless else choose_view(try_window=not request.terminal)
        if open_view is None and not request.scripted:
            log.info("No display and no terminal, so the autopilot plays.")
            request = replace(request, autopilot=True)
        script = _script(request)
        simulation, files = _assemble(config, request, stack)
        if request.gif:
            _record(simulation, request.gif, stack)
        toy = simulation.toy
        if open_view is None:
            result = _run_unseen(simulation, script, request)
        else:
            clock, hand = RealClock(), Hand(simulation.chip, simulation.clock)
            stop = stack.enter_context(stop_signals())
            view = stack.enter_context(
                closing(open_view(simulation.size, simulation.brightness, hand))
            )
            session = Session(simulation, hand, view, files, clock, messages, stop)
            if request.autopilot:
                script = Autopilot(session.search, request.time_limit)
            session.run(script, request.seconds)
            result = result_of(toy)
        return Ending(toy.game.level.name, result, toy.powered_off, open_view is not None)


def _script(request: Request) -> Script | None:
    if request.trace:
        return Replay(read_trace(request.trace))
    return SteadyTilt(*request.tilt) if request.tilt else None


def _assemble(config: Config, request: Request, stack: ExitStack) -> tuple[Simulation, Files]:
    files, level = Files(), None
    if request.level is not None and os.path.isfile(request.level):  # noqa: PTH113
        files.level = LevelFile(Path(request.level), RealClock())
        level = files.level.level
    elif request.level is not None:
        level = load_level(request.level)
    # A script keeps out of the player's own folder, so that its runs repeat and set no records.
    if request.state_dir or not request.scripted:
        saves = Saves(paths.simulator_state(request.state_dir), background=not request.headless)
        files.saves = stack.enter_context(closing(saves))
        files.own_levels = OwnLevels(paths.own_levels(paths.device_state(request.state_dir)))
    progress = files.saves.progress if files.saves else Progress()
    if request.difficulty:
        progress.place = replace(progress.place, difficulty=request.difficulty)
    size, own = request.size or panel_size(config.display), files.own_levels
    simulation = Simulation(config, size, progress, level, lambda: own.levels if own else ())
    if request.scripted:
        simulation.toy.play(simulation.toy.game.level)  # with no title first
    return simulation, files


def _record(simulation: Simulation, path: Path, stack: ExitStack) -> None:
    try:
        from pimaze.sim.gif import GifWriter
    except ImportError as error:
        raise InputError(f"--gif needs Pillow. {INSTALL_EXTRA}") from error
    writer = GifWriter(path, simulation.size, simulation.brightness)
    simulation.recorder = stack.enter_context(closing(writer)).add


def _run_unseen(simulation: Simulation, script: Script | None, request: Request) -> dict[str, Any]:
    def search(game: Game, time_limit: float) -> Check:
        return check_aloud(game.level, time_limit, game.difficulty, simulation.solver)

    if request.autopilot:
        return run_headless(simulation, Autopilot(search, request.time_limit), request.seconds)
    seconds = request.seconds or (None if request.trace else STEADY_SECONDS)
    return run_headless(simulation, script or SteadyTilt(0, 0), seconds)
