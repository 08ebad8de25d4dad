"""docs/making/levels.md and docs/making/importing.md tell the truth."""

import re

from pimaze.importing.inks import game_palette
from pimaze.levels.level import Tile
from tests.support import ROOT, pimaze

MANUAL = (ROOT / "docs/making/levels.md").read_text(encoding="utf-8")


def test_its_example_can_be_won(tmp_path):
    (path := tmp_path / "detour.maze").write_text(re.search("```maze\n([^`]*)", MANUAL)[1])
    assert pimaze("level", "check", path, "--time-limit", 300).out.startswith("Detour: can be won")


def test_it_lists_every_tile():
    table = re.search(r"\| Tile \|.*?\n\n", MANUAL, re.DOTALL)[0]
    first_cells = "".join(row.split(" | ")[0] for row in table.strip().splitlines())
    assert sorted(re.findall(r"`\\?(.)`", first_cells)) == sorted(Tile)


def test_the_palette_for_pixel_art_is_the_games():
    page = (ROOT / "docs/making/importing.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"`(.)` \| `#(\w{6})`", page))
    assert shown == {tile: bytes(colour).hex() for tile, colour in game_palette().items()}
