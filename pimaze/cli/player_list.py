"""`pimaze player list`: the family, with their colours."""

import argparse
import json

from pimaze.cli import options, player
from pimaze.errors import Exit
from pimaze.files.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)
    player.add_folder(parser)


def run(arguments: argparse.Namespace) -> int:
    rows = [
        {
            "name": each.name,
            "colour": each.colour,
            "difficulty": each.place.difficulty or "easy",
            "stars": sum(record.stars for record in each.records.values()),
            "high_score": each.high_score,
        }
        for each in player.read_family(arguments).players
    ]
    if arguments.json:
        print(json.dumps(rows, indent=2))
        return Exit.OK
    print("Colour  Difficulty  Stars  Endless  Name")
    for row in rows:
        print(
            printable(
                "{colour:<6}  {difficulty:<10}  {stars:>5}  {high_score:>7}  {name}".format(**row)
            )
        )
    return Exit.OK
