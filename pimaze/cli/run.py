"""`pimaze run`: the daemon."""

import argparse

from pimaze.cli import options
from pimaze.files import paths
from pimaze.runtime.stop import stop_signals


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_player(parser)
    options.add_app(parser)
    options.add_config(parser)
    options.add_state_dir(parser)
    parser.add_argument("--level", metavar="L", help="a level's name or file, in play at once")


def run(arguments: argparse.Namespace) -> int:
    with stop_signals() as stop, options.app_mistakes_shown(arguments):
        from pimaze.config import load_config
        from pimaze.levels.library import load_level
        from pimaze.runtime.assemble import Opening
        from pimaze.runtime.daemon import run_app, run_toy

        config = load_config(arguments.config)
        state_dir = paths.device_state(arguments.state_dir)
        if arguments.app:
            from pimaze.runtime.maker import load_app

            return run_app(load_app(arguments.app), config, state_dir, stop)
        own = options.own_folder(arguments)
        level = load_level(arguments.level, own) if arguments.level is not None else None
        return run_toy(config, state_dir, Opening(level, arguments.player), stop)
