"""The `pimaze level` commands that make and judge a level: import, add, check and curve."""

import io
import json
import logging
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from pimaze.autopilot.check import Verdict, check_with_progress
from pimaze.autopilot.hand import PROFILES, trial
from pimaze.cli.common import (
    command_line,
    disk_faults_explained,
    file_error,
    misses_the_service,
    own_folder,
)
from pimaze.cli.flags import PACKS
from pimaze.cli.levels import bring_back
from pimaze.errors import Exit, InputError, Location, PimazeError
from pimaze.files import paths
from pimaze.files.text import name_key, printable, quoted
from pimaze.importing.convert import import_and_log, preview
from pimaze.importing.loading import load_level
from pimaze.importing.sketch import Findings, ImportOptions
from pimaze.levels.adding import add_level, changing, removed_levels, replace_level
from pimaze.levels.level import Level, Mode
from pimaze.levels.library import OwnLevels, find_shipped, named, shipped_levels, shipped_packs
from pimaze.levels.maze_format import format_maze, level_name
from pimaze.maze.rules.feel import Difficulty

log = logging.getLogger(__name__)

_HEADINGS = f"{'child':>7}{'adult':>7}{'wobble':>8}{'child min':>11}{'adult min':>11}"


def print_imported(arguments: Namespace) -> None:
    level, header = _imported(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the format's, whatever the locale's
    print(format_maze(level, [printable(line.expandtabs()) for line in header]), end="")


def add(arguments: Namespace) -> None:
    level, header = _imported(arguments)
    if arguments.name is not None:
        level = replace(level, name=level_name(arguments.name))
    state_dir = paths.device_state(arguments.state_dir)
    own = OwnLevels(paths.own_levels(state_dir))
    if _is_new(level, own, arguments):
        binned = arguments.file.name
        is_here = own.folder.is_dir() and own.folder.samefile(arguments.file.parent)
        is_binned = is_here and any(each.file == binned for each in removed_levels(own))
        if is_binned and arguments.name is None and not arguments.replace:
            bring_back(binned, own)
        else:
            level = _checked(level, arguments)  # this takes long, so it holds no lock
            with disk_faults_explained(state_dir), changing(own):
                if _is_new(level, own, arguments):
                    _store(level, header, own, arguments)
    if misses_the_service(arguments, state_dir):
        log.warning("The service keeps its own levels. To add it there, run this with sudo.")


def check_level(arguments: Namespace) -> int:
    if arguments.difficulty and not arguments.hand:
        raise InputError("--difficulty is for the hand model.", "Add --hand child or --hand adult.")
    level = load_level(arguments.level, own_folder(arguments))
    difficulty, hand = Difficulty(arguments.difficulty or Difficulty.NORMAL), None
    if arguments.hand and level.mode is not Mode.SANDBOX:
        hand = trial.trial(level, PROFILES[arguments.hand], difficulty)
    check = check_with_progress(level, arguments.time_limit)
    if arguments.json:
        report: dict[str, object] = {
            "name": level.name,
            "winnable": check.winnable,
            "par": check.par,
            "verdict": check.verdict,
            "message": check.summary,
        }
        if arguments.hand:
            report["hand"] = hand and {"win_rate": hand.win_rate, "seconds": hand.seconds}
        print(json.dumps(report))
    else:
        print(f"{level.name}: {check.summary}")
        if hand:
            wins = f"{round(hand.win_rate * trial.ATTEMPTS)} of {trial.ATTEMPTS} attempts"
            time = f", in about {hand.seconds:.1f} s" if hand.seconds else ""
            print(f"The {arguments.hand} model wins {wins} on {difficulty}{time}.")
    return Exit.OK if check.winnable else Exit.FAILED


def print_curve(arguments: Namespace) -> None:
    size, attempts = arguments.size, arguments.attempts
    if attempts < 1:
        raise InputError(f"--attempts is {attempts}.", "Give 1 or more.")
    if size not in shipped_packs():
        sizes = ", ".join(f"{width}x{height}" for width, height in shipped_packs())
        raise InputError(f"no campaign is made for {size[0]}x{size[1]}.", f"Choose one of {sizes}.")
    print("Wins per attempt of two uncalibrated models: a child on easy, and an adult on normal.")
    for pack in [arguments.pack] if arguments.pack else PACKS:
        if pack == "endless":
            print(f"\n{'Endless':<22}{'child':>7}{'adult':>7}")
            for stages in trial.ENDLESS_BANDS:
                child, adult = trial.endless_rates(size, stages, attempts)
                name = f"Stages {stages[0] + 1} to {stages[-1] + 1}"
                print(f"{name:<22}{child:>7.0%}{adult:>7.0%}", flush=True)
            continue
        levels, rows = [level for level in shipped_levels(size) if level.mode == pack], []
        print(f"\n{pack.capitalize():<22}{_HEADINGS}")
        for level in levels:
            rows.append(trial.level_row(level, attempts))
            _print_row(rows[-1])
        print()
        for row in trial.summary(levels, rows):
            _print_row(row)


def _imported(arguments: Namespace) -> tuple[Level, Sequence[str]]:
    """The level, and the lines of the file's header if it has one."""
    ends, colours = (arguments.start, arguments.goal), dict(arguments.colour)
    options = ImportOptions(arguments.corridor, *ends, arguments.fit, colours, arguments.corners)
    try:
        imported = import_and_log(arguments.file, options, findings := Findings())
    except InputError:
        _save_preview(findings, arguments)
        raise
    _save_preview(findings, arguments)
    return imported.level, imported.header


def _save_preview(findings: Findings, arguments: Namespace) -> None:
    if (path := arguments.preview) is None:
        return
    if findings.pixels is None:
        log.warning("--preview draws nothing, since no picture was read.")
        return
    try:
        if path.exists() and path.samefile(arguments.file):
            cause, cure = "the preview would replace the picture.", "Choose another name."
            raise InputError(cause, cure, Location(str(path)))
        preview(findings).save(path, "PNG")
    except OSError as error:
        raise file_error(path, error, "Check the path and its rights.") from error


def _checked(level: Level, arguments: Namespace) -> Level:
    """The level, checked, with the autopilot's time as par unless its writer has set one."""
    check = check_with_progress(level, arguments.time_limit)
    cause, place = f"not added: {check.finding}", Location(str(arguments.file))
    if check.verdict is Verdict.UNREACHABLE:
        raise PimazeError(cause, check.cure, place)
    if check.verdict is Verdict.NO_WIN_FOUND and not arguments.unproven:
        cure = f"{check.cure}\nIf you have won it yourself, add it with --unproven."
        raise PimazeError(cause, cure, place)
    if level.par and check.par and level.par != check.par:
        log.info("Kept the file's par of %g s; the autopilot took %g s.", level.par, check.par)
    return replace(level, par=level.par or check.par)


def _is_new(level: Level, own: OwnLevels, arguments: Namespace) -> bool:
    """Whether it is to be stored. If its tiles are there already, this says so."""
    twin = next((other for other in own.levels if other.rows == level.rows), None)
    if twin is None or arguments.replace:
        return True
    path = own.folder / twin.file
    print(printable(f"{level.name} is there already, as {twin.name} in {path}."))
    return False


def _store(level: Level, header: Sequence[str], own: OwnLevels, arguments: Namespace) -> None:
    namesakes = [other for other in named(level.name, own.levels) if other.file != level.name]
    if arguments.replace and len(namesakes) > 1:
        files = " and ".join(quoted(other.file, 200) for other in namesakes)
        raise InputError(
            f"several of your levels are named {quoted(level.name)}.",
            f"Keep only one of {files}, with `pimaze level remove`.",
        )
    if arguments.replace and namesakes:
        saved = replace_level(namesakes[0].file, namesakes[0].revision, level, own, header)
    else:
        saved = add_level(level, own, header)
    name, file = saved.level.name, saved.level.file
    if name != level.name:
        log.info("You have a level named %s already; --replace takes its place.", level.name)
    if (shipped := find_shipped(name)) and name_key(shipped.name) == name_key(name):
        log.info("A shipped level has that name too. To play yours, give %s.", file)
    if saved.displaced:
        undo = command_line(arguments, "level", "restore", saved.displaced)
        log.info("The level that it replaces is in the bin. To get it back, run: %s", undo)
    par = f"par {level.par:g} s" if level.par else "no par"
    print(printable(f"Added {name} ({level.mode}, {par}) as {own.folder / file}."))


def _print_row(row: trial.Row) -> None:
    rates = f"{row.child:>7.0%}{row.adult:>7.0%}{row.wobble:>8.0%}"
    minutes = f"{row.child_seconds / 60:>11.1f}{row.adult_seconds / 60:>11.1f}"
    print(f"{row.name:<22}{rates}{minutes}", flush=True)
