"""A three-way merge, for when two programs change one progress file: the toy and a command."""

from dataclasses import fields
from typing import Any

from pimaze.toy.family import Family, Player, merged, new_player


def merge(base: Family, ours: Family, theirs: Family) -> Family:
    """`theirs`, with the changes that led from `base` to `ours`."""
    if theirs == base:
        return ours
    if ours == base:
        return theirs
    players = []
    for colour in dict.fromkeys(player.colour for player in (*theirs.players, *ours.players)):
        was, our, their = (family.by_colour(colour) for family in (base, ours, theirs))
        if our and their:
            players.append(_merge_player(was or new_player(colour), our, their))
        elif not was and (added := our or their):  # else one side has removed the player
            players.append(added)
    values = _changed(base, ours, theirs)
    values["players"] = tuple(players) or ours.players
    return Family(**values)


def _merge_player(base: Player, ours: Player, theirs: Player) -> Player:
    removed = base.records.keys() - ours.records.keys()
    kept = {key: record for key, record in theirs.records.items() if key not in removed}
    won = {key: record for key, record in ours.records.items() if base.records.get(key) != record}
    values = dict(vars(theirs)) if theirs.was_reset_since(base) else _changed(base, ours, theirs)
    values["records"] = merged(kept, won)
    if ours.high_score > base.high_score:
        values["high_score"] = max(ours.high_score, theirs.high_score)
    return Player(**values)


def _changed(base: Any, ours: Any, theirs: Any) -> dict[str, Any]:
    """Each field from our side if we changed it, else from theirs."""
    names = [field.name for field in fields(base)]
    return {
        name: getattr(theirs if getattr(ours, name) == getattr(base, name) else ours, name)
        for name in names
    }
