"""`pimaze level check`: the autopilot plays a level, to prove that it can be won."""

import argparse
import json

from pimaze.autopilot import DEFAULT_TIME_LIMIT
from pimaze.cli import options
from pimaze.errors import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", metavar="L", help="a level's name, or a file")
    options.add_state_dir(parser)
    add_time_limit(parser)
    options.add_json(parser)


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit",
        type=options.seconds,
        default=DEFAULT_TIME_LIMIT,
        metavar="SECONDS",
        help="how long to search for a win (default: %(default)g)",
    )


def run(arguments: argparse.Namespace) -> int:
    from pimaze.autopilot.meter import check_aloud
    from pimaze.levels.library import load_level

    level = load_level(arguments.level, options.own_folder(arguments))
    check = check_aloud(level, arguments.time_limit)
    if arguments.json:
        report = {
            "name": level.name,
            "winnable": check.winnable,
            "par": check.par,
            "verdict": check.verdict,
            "message": check.summary,
        }
        print(json.dumps(report))
    else:
        print(f"{level.name}: {check.summary}")
    return Exit.OK if check.winnable else Exit.FAILED
