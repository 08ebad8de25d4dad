"""What a job's process does: read an uploaded maze, or prove a drawing."""

import base64
import io
import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from hardware.clock import RealClock
from pimaze.autopilot.budget import SearchReport
from pimaze.autopilot.check import Check, Verdict, check_level
from pimaze.autopilot.hand import PROFILES
from pimaze.autopilot.hand.trial import trial
from pimaze.errors import InputError, Remedy
from pimaze.importing.convert import import_file, preview
from pimaze.importing.settle import level_rows
from pimaze.importing.sketch import Findings, ImportOptions
from pimaze.levels.level import Cell, Level, WallColour
from pimaze.maze.rules.feel import Difficulty
from pimaze.maze.rules.game import Game, Outcome
from pimaze.maze.rules.plan import TiltPlan, readings
from pimaze.web.drawing import CURES, check_size, editor_message, sentence
from pimaze.web.limits import MAX_SIDE

Report = Callable[[dict[str, object]], None]

SEARCH_SECONDS = 45.0
HAND_SECONDS = 20.0  # for each hand; a slow toy gives it fewer attempts
HAND_ATTEMPTS = 10
MAX_ROUTES = 8  # balls; more lines would only be a tangle
ROUTE_TICKS = 4  # between two points of a route
MAX_HEADER_BYTES = 16 * 1024  # the page sends it back with the drawing
MAX_NOTES = 20
_SEARCH_SHARE = 0.8  # of the progress bar; the hands have the rest


def read_upload(order: dict[str, Any]) -> dict[str, object]:
    """Import a maze. One that is larger than the panel is fitted, if that closes no corridor."""
    path, panel, findings = Path(order["path"]), tuple(order["panel"]), Findings()
    options = ImportOptions(corners=order.get("corners", ()), taps=order.get("taps", ()))
    try:
        level, notes, header, _ = import_file(path, options, findings)
    except InputError as error:
        if findings.pixels is None:
            raise
        return _refused_picture(error, findings, panel)
    sketch = findings.sketch
    is_large = level.width > panel[0] or level.height > panel[1]
    # A photo takes long to read again, so not if it has far too many tiles to fit.
    if sketch and is_large and sketch.walls.size <= 2 * panel[0] * panel[1]:
        with suppress(InputError):
            level, notes, _, _ = import_file(
                path, options._replace(fit=panel), fitted := Findings()
            )
            findings = fitted
    check_size(level.width, level.height)
    if len(json.dumps(header)) > MAX_HEADER_BYTES:
        raise InputError("Its header is too long for the page.", "Use `pimaze level add`.")
    texts = [sentence(note.text, note.place) for note in notes[:MAX_NOTES]]
    is_drawing = sketch and findings.pixels is not None and not sketch.kind.startswith("pixel art")
    return {
        "name": None if level.name == path.stem else level.name,
        "rows": level.rows,
        "walls": level.walls,
        "header": "\n".join(header),
        "notes": [re.sub(r"\(from --(start|goal)\)", "(from your tap)", text) for text in texts],
        "problem": None,
        "overlay": _overlay(findings) if is_drawing else None,
    }


def _refused_picture(error: InputError, findings: Findings, panel: Cell) -> dict[str, object]:
    """The overlay that shows why, and the rows as far as they were read, to be mended."""
    rows: tuple[str, ...] = ()
    if sketch := findings.sketch:
        with suppress(InputError):
            rows = level_rows(sketch, sketch.settled, ImportOptions())
            if len(rows[0]) > panel[0] or len(rows) > panel[1]:
                rows = level_rows(sketch, sketch.settled, ImportOptions(fit=panel))
    problem = editor_message(error)
    if findings.doubts:  # the rings show where, so the pixel is left out
        problem = sentence(f"{findings.doubts[0][0]}. {CURES[Remedy.MEND]}")
    elif error.remedy is Remedy.MARK_ENDS:
        problem = sentence(f"{error.cause} Place the start and the goal.")
    return {
        "name": None,
        "rows": rows if rows and max(len(rows), len(rows[0])) <= MAX_SIDE else (),
        "walls": WallColour.BLUE,
        "header": "",
        "notes": [],
        "problem": problem,
        "overlay": _overlay(findings),
    }


def _overlay(findings: Findings) -> dict[str, object]:
    preview(findings).save(file := io.BytesIO(), "JPEG", quality=85)
    corners = np.array([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)]) * findings.size
    if findings.mesh is not None:
        corners = findings.mesh[[0, 0, -1, -1], [0, -1, -1, 0]].clip(0, findings.size)
    image = base64.b64encode(file.getvalue()).decode()
    return {"image": image, "size": findings.size, "corners": corners.astype(int).tolist()}


def prove(order: dict[str, Any], report: Report) -> dict[str, object]:
    """Search for a win at normal difficulty, which sets par. Then hands try at the player's."""

    def tell(search: SearchReport) -> None:
        stage = "search" if search.best is None else "polish"
        report({"stage": stage, "done": _SEARCH_SHARE * search.done})

    level = Level("Drawing", tuple(order["rows"]))
    check = check_level(level, RealClock(), SEARCH_SECONDS, tell)
    if check.par:  # now, so that it is saved even if nobody waits for the hands
        report({"stage": "hands", "done": _SEARCH_SHARE, "par": check.par})
    return {
        "verdict": check.verdict,
        "summary": _summary(check),
        "stuckAt": check.cell if check.verdict is Verdict.NO_WIN_FOUND else None,
        "routes": _routes(level, check.plan) if check.plan else [],
        "hands": _hands(level, Difficulty(order["difficulty"]), report) if check.plan else [],
    }


def _summary(check: Check) -> str:
    match check.verdict:
        case Verdict.WON:
            return f"The robot won in {check.par:.1f} s. Can you?"
        case Verdict.SANDBOX:
            return "It has no goal, so it is just for fun."
        case Verdict.NO_WIN_FOUND:
            return "The robot found no way to win. Can you?"
    return "A ball is shut in, so nobody can win it."


def _routes(level: Level, plan: TiltPlan) -> list[list[list[float]]]:
    """Each ball's way, as points in tiles."""
    game = Game(level, Difficulty.NORMAL)
    trail = [game.positions[:MAX_ROUTES].tolist()]
    for start, aim in plan.moves():
        for ax, ay in readings(start, aim):
            if game.outcome is Outcome.PLAYING:
                game.step(ax, ay)
                if game.ticks % ROUTE_TICKS == 0:
                    trail.append(game.positions[:MAX_ROUTES].tolist())
    trail.append(game.positions[:MAX_ROUTES].tolist())
    return [[[round(x, 2), round(y, 2)] for x, y in way] for way in zip(*trail, strict=True)]


def _hands(level: Level, difficulty: Difficulty, report: Report) -> list[dict[str, object]]:
    clock = RealClock()
    verdicts: list[dict[str, object]] = []
    for number, (name, profile) in enumerate(PROFILES.items()):
        done = _SEARCH_SHARE + (1 - _SEARCH_SHARE) * number / len(PROFILES)
        report({"stage": "hands", "done": done})
        started_at = clock.now()
        result = trial(level, profile, difficulty, attempts=1)
        tries = min(int(HAND_SECONDS / max(clock.now() - started_at, 1e-3)), HAND_ATTEMPTS)
        if tries > 1:
            result = trial(level, profile, difficulty, tries)
        wins = round(result.win_rate * (tries := max(tries, 1)))
        verdicts.append({"hand": name, "wins": wins, "tries": tries, "seconds": result.seconds})
    return verdicts
