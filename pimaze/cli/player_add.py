"""`pimaze player add`: one more member of the family."""

import argparse

from pimaze.cli import player

add_arguments = player.add_name


def run(arguments: argparse.Namespace) -> int:
    name = arguments.name
    return player.change_family(arguments, lambda family: family.added(name), f"Added {name}.")
