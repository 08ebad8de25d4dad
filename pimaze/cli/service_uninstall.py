"""`pimaze service uninstall`."""

import argparse

from pimaze.cli import service_install
from pimaze.errors import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    service_install.add_shared_arguments(parser)
    parser.add_argument(
        "--purge", action="store_true", help="remove the config, scores and own levels too"
    )


def run(arguments: argparse.Namespace) -> int:
    from pimaze.tools.service.machine import Machine
    from pimaze.tools.service.uninstall import uninstall

    machine = Machine(arguments.root)
    uninstall(machine, ask=not arguments.yes, dry_run=arguments.dry_run, purge=arguments.purge)
    return Exit.OK
