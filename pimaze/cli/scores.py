"""`pimaze scores`: the best time and the stars of each level that has been won."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from pimaze.cli import options
from pimaze.errors import Exit, PimazeError
from pimaze.files import paths
from pimaze.files.text import printable

if TYPE_CHECKING:
    from pimaze.toy.progress import Key, Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)
    options.add_state_dir(parser)
    parser.add_argument("--sim", action="store_true", help="the simulator's, not the toy's")


def run(arguments: argparse.Namespace) -> int:
    find_state = paths.simulator_state if arguments.sim else paths.device_state
    state_dir = find_state(arguments.state_dir)
    records = _read(state_dir)
    if arguments.json:
        print(json.dumps([_as_json(key, record) for key, record in records], indent=2))
    elif records:
        print(_table(records))
    else:
        print(printable(f"No level has been won yet (looked in {state_dir})."))
        if not arguments.sim and arguments.state_dir is None:
            print("For the simulator's scores, add --sim.")
            if state_dir != paths.SERVICE_STATE and paths.SERVICE_STATE.is_dir():
                print("For the service's, run `sudo pimaze scores`.")
    return Exit.OK


def _read(state_dir: Path) -> list[tuple["Key", "Record"]]:
    """Pack by pack, levels in the order first won. Changes nothing: the toy may be running."""
    from pimaze.storage.folder import StateFolder

    folder = StateFolder(state_dir)
    try:
        scores = folder.scores.load(repair=False)
    except OSError as error:
        raise PimazeError(folder.explain(error)) from error
    records = list(scores.records.items()) if scores else []
    levels = [key.fingerprint for key, _ in records]
    return sorted(records, key=lambda entry: (entry[1].pack, levels.index(entry[0].fingerprint)))


def _as_json(key: "Key", record: "Record") -> dict[str, object]:
    return {
        "level": record.name,
        "pack": record.pack,
        "fingerprint": key.fingerprint,
        "difficulty": key.difficulty,
        "seconds": round(record.seconds, 3),
        "stars": record.stars,
    }


def _table(records: list[tuple["Key", "Record"]]) -> str:
    # The name goes last: no width is right for every script.
    pack_width = max(len("Pack"), *(len(record.pack) for _, record in records))
    lines = [f"Stars  {'Best':>9}  Difficulty  {'Pack':<{pack_width}}  Level"]
    lines += [
        f"{'*' * record.stars:<5}  {record.seconds:7.2f} s  {key.difficulty:<10}  "
        f"{record.pack:<{pack_width}}  {record.name}"
        for key, record in records
    ]
    return "\n".join(map(printable, lines))
