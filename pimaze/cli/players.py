"""`pimaze scores` and the `pimaze player` commands."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from pimaze.cli.common import ask_consent, disk_faults_explained, misses_the_service
from pimaze.family import Family, Player, PlayerError, Record, RecordKey
from pimaze.files import paths
from pimaze.files.text import name_key, printable
from pimaze.storage.folder import StateFolder


def scores(arguments: Namespace) -> None:
    players = _read_family(arguments).players
    bests = _game_bests(players)
    tables = [_table(player) for player in players if not arguments.games]
    if arguments.json:
        rows = [_as_json(player, *entry) for player in players for entry in _in_order(player)]
        print(json.dumps(bests if arguments.games else rows, indent=2))
    elif bests or (tables and any(player.records or player.high_score for player in players)):
        print(*tables, *[_games_table(bests)] * bool(bests), sep="\n\n")
    else:
        folder, nothing = _state_dir(arguments), "No level has been won"
        if arguments.games:
            nothing = "No game has a score"
        print(printable(f"{nothing} yet (looked in {folder})."))
        if not arguments.sim and arguments.state_dir is None:
            print("For the simulator's scores, add --sim.")
            if misses_the_service(arguments, folder):
                print("For the service's, run `sudo pimaze scores`.")


def list_players(arguments: Namespace) -> None:
    rows = [
        {
            "name": each.name,
            "colour": each.colour,
            "difficulty": each.place.difficulty or "easy",
            "stars": sum(record.stars for record in each.records.values()),
            "high_score": each.high_score,
        }
        for each in _read_family(arguments).players
    ]
    if arguments.json:
        print(json.dumps(rows, indent=2))
        return
    print("Colour  Difficulty  Stars  Endless  Name")
    line = "{colour:<6}  {difficulty:<10}  {stars:>5}  {high_score:>7}  {name}"
    for row in rows:
        print(printable(line.format(**row)))


def add(arguments: Namespace) -> None:
    name = arguments.name
    _change_family(arguments, lambda family: family.added(name), f"Added {name}.")


def rename(arguments: Namespace) -> None:
    old, new = arguments.name, arguments.new_name
    done = f"{old} is now {new}."
    _change_family(arguments, lambda family: family.renamed(family.named(old).id, new), done)


def reset(arguments: Namespace) -> None:
    _change_with_consent(arguments, Family.reset, f"{arguments.name} starts afresh.")


def remove(arguments: Namespace) -> None:
    _change_with_consent(arguments, Family.removed, f"Removed {arguments.name}.")


def _state_dir(arguments: Namespace) -> Path:
    return (paths.simulator_state if arguments.sim else paths.device_state)(arguments.state_dir)


def _read_family(arguments: Namespace) -> Family:
    with disk_faults_explained(folder := _state_dir(arguments)):
        return StateFolder(folder).read_family()


def _change_family(arguments: Namespace, change: Callable[[Family], Family], done: str) -> None:
    """Apply the operation to what is stored. A toy that is running follows within two seconds."""
    change(_read_family(arguments))  # so that a refusal makes no folder and needs no rights
    with disk_faults_explained(folder := _state_dir(arguments)):
        StateFolder(folder).change_family(change)
    print(printable(done))


def _change_with_consent(
    arguments: Namespace, change: Callable[[Family, str], Family], done: str
) -> None:
    """Ask first, holding no lock, and then change the very player whom the question named."""
    asked = _read_family(arguments).named(arguments.name)
    records = len(asked.records) + len(asked.games)
    loss = f"{asked.name}'s records ({records}) would be lost for good."
    ask_consent(arguments, loss)

    def change_if_same(family: Family) -> Family:
        if (now := family.by_id(asked.id)) is None or now.name != asked.name:
            raise PlayerError(
                f"{asked.name} has been removed or renamed meanwhile, so nothing was changed.",
                "See `pimaze player list`.",
            )
        return change(family, asked.id)

    _change_family(arguments, change_if_same, done)


def _game_bests(players: Sequence[Player]) -> list[dict[str, Any]]:
    """Each player's best in each game besides the maze, with the family's best first."""
    found = [(game, player) for player in players for game in player.games if game.best]
    found.sort(key=lambda pair: (name_key(pair[0].name), -pair[0].best))
    return [{"game": game.name, "player": who.name, "score": game.best} for game, who in found]


def _games_table(bests: list[dict[str, Any]]) -> str:
    lines = []
    for game, rows in groupby(bests, lambda row: row["game"]):
        lines.append(game)
        for rank, row in enumerate(rows):
            cup = ", the family's best" * (rank == 0)
            lines.append(f"{round(row['score'], 2):>10}  {row['player']}{cup}")
    return "\n".join(map(printable, lines))


def _in_order(player: Player) -> list[tuple[RecordKey, Record]]:
    """The player's records, pack by pack, with levels in the order first won."""
    levels = [key.fingerprint for key in player.records]
    return sorted(
        player.records.items(),
        key=lambda entry: (entry[1].pack, levels.index(entry[0].fingerprint)),
    )


def _as_json(player: Player, key: RecordKey, record: Record) -> dict[str, object]:
    return {
        "player": player.name,
        "level": record.name,
        "pack": record.pack,
        "fingerprint": key.fingerprint,
        "difficulty": key.difficulty,
        "seconds": round(record.seconds, 3),
        "stars": record.stars,
    }


def _table(player: Player) -> str:
    records = _in_order(player)
    endless = f", with {player.high_score} points in Endless" if player.high_score else ""
    lines = [f"{player.name} plays as {player.colour}{endless}"]
    if records:
        # The name goes last: no width is right for every script.
        pack_width = max(len("Pack"), *(len(record.pack) for _, record in records))
        lines.append(f"Stars  {'Best':>9}  Difficulty  {'Pack':<{pack_width}}  Level")
        lines += [
            f"{'*' * record.stars:<5}  {record.seconds:7.2f} s  {key.difficulty:<10}  "
            f"{record.pack:<{pack_width}}  {record.name}"
            for key, record in records
        ]
    return "\n".join(map(printable, lines))
