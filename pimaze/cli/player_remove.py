"""`pimaze player remove`: the player goes, with their records and ghosts."""

import argparse

from pimaze.cli import player

add_arguments = player.add_name_and_consent


def run(arguments: argparse.Namespace) -> int:
    name = arguments.name
    return player.change_family(arguments, lambda family: family.removed(name), f"Removed {name}.")
