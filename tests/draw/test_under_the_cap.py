"""At the default cap, every tile is visible and told apart on the wire, on a panel of any size."""

from itertools import combinations

import numpy as np
import pytest

from hardware.leds.dimmer import Dimmer
from hardware.leds.plan import light_budget
from pimaze.draw.signs import spirit_level
from pimaze.importing.loading import load_level
from pimaze.levels.generate import endless_maze
from pimaze.levels.level import CLEAR_WALLS, Level, Tile
from pimaze.maze.catalogue import levels_for
from pimaze.maze.picture.camera import PictureOptions
from pimaze.maze.picture.scene import Scene
from pimaze.maze.rules.game import Game
from tests.draw.test_still_frame import MIN_DEGREES, degrees_between
from tests.game.support import roll
from tests.toy.support import Player, config_with

SIZES = [(16, 16), (32, 32), (48, 48), (64, 32), (64, 64)]
UNDERFOOT = "XGTY%~I<>^V"
EVERY_TILE = (
    "################",
    "#S.H.#K..D..X..#",
    "#....#...D.XXX.#",
    "#GG..../.D..X..#",
    "#GG.../..#.1.2.#",
    "#..../...#.3.4.#",
    "#**.*..W.#.....#",
    "#**......#.1234#",
    "#.~~~.III..%%%.#",
    "#.~~~.III..%%%.#",
    "#..............#",
    "#TT.>>>>V.==...#",
    "#YY.^...V......#",
    "#\\..^<<<<...../#",
    "##\\........../##",
    "################",
)


class Panel:
    """A level on a WS2812 panel with the default cap."""

    def __init__(self, level, size, scale=None):
        self.game, self.dimmer = Game(level), Dimmer(size[0] * size[1], 0.15)
        self.scene = Scene(self.game, size, PictureOptions(scale, self.dimmer.max_light))

    def tiles(self, seconds=0.0):
        """The values of each kind of tile that is in view, by tile, row, column and colour."""
        frame, found = self.dimmer.frame(self.scene.draw(seconds)).astype(int), {}
        assert frame.sum() <= light_budget(frame.size // 3, None)
        scale, (left, top) = self.scene.scale, self.scene.on_panel((0, 0))
        for row, line in enumerate(self.game.level.rows):
            for column, tile in enumerate(line):
                x, y = left + column * scale, top + row * scale
                if 0 <= x <= frame.shape[1] - scale and 0 <= y <= frame.shape[0] - scale:
                    found.setdefault(tile, []).append(frame[y : y + scale, x : x + scale])
        return {tile: np.array(patches) for tile, patches in found.items()}


def check_tiles(panel, seconds=0.0):
    """Every tile is lit, the ball most of all, and no wall has the hue of what is underfoot."""
    level, tiles = panel.game.level, panel.tiles(seconds)
    for tile, patches in tiles.items():
        if tile not in ".UG" or (tile == "G" and not level.has("U") and level.count("G") < 9):
            assert patches.any(axis=(1, 2, 3)).all(), (level.name, tile)
    if level.count("SH") <= 4 and "S" in tiles:
        others = [patches.sum(axis=3).max() for tile, patches in tiles.items() if tile != "S"]
        assert tiles["S"].sum(axis=3).max() >= max(others), level.name
    # A ball's edge, a sail or a pocket's ring may lie over another tile.
    if not level.has("U=|WM/\\") and level.count("SH") == 1 and "#" in tiles:
        for tile in set(tiles) & set(UNDERFOOT):
            assert degrees_between(tiles["#"], tiles[tile]) > MIN_DEGREES, (level.name, tile)


def look_different(one, other):
    """By hue, by shape, or by one having twice the light."""
    dim, bright = sorted((one.max(), other.max()))
    shapes = [{patch.any(axis=2).tobytes() for patch in patches} for patches in (one, other)]
    return degrees_between(one, other) > 10 or bright >= 2 * dim or not set.intersection(*shapes)


@pytest.mark.parametrize("size", SIZES[1:], ids=str)
@pytest.mark.parametrize("walls", CLEAR_WALLS)
def test_every_tile_is_seen_and_no_floor_has_a_walls_hue(size, walls):
    still = tuple(row.translate(str.maketrans("=WH/\\", ".....")) for row in EVERY_TILE)
    panel = Panel(Level("Every tile", still, walls=walls), size)
    for _ in range(12):  # through a trapdoor's whole round
        check_tiles(panel, roll(panel.game, 0, 0, 0.43).seconds)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_any_two_kinds_of_tile_are_told_apart(size):
    kinds = [Tile(tile) for tile in "#SHGX*KD~1234T%I>"]
    tiles = Panel(Level("Every tile", EVERY_TILE), size).tiles()
    alike = [pair for pair in combinations(kinds, 2) if not look_different(*map(tiles.get, pair))]
    assert alike == []


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES, ids=str)
def test_every_shipped_level_fits_the_cap_with_all_its_tiles_seen(size):
    for level in levels_for(size):
        check_tiles(panel := Panel(level, size))
        if level.count("SH") <= 12:
            assert panel.scene.draw().sum() <= panel.dimmer.max_light, level.name


@pytest.mark.parametrize(("side", "scale"), [(16, 4), (32, 2), (64, 1)])
def test_the_hardest_of_endless_fits_the_largest_panel(side, scale):
    for stage in 40, 45:
        check_tiles(Panel(endless_maze((side, side), 1, stage), (64, 64), scale), 0.3)


def test_walls_hold_steady_through_play_and_stay_under_the_bubble():
    player, seen = Player(load_level("snail"), (64, 64), fps=30), set()
    for turn in range(12):
        seen.add(tuple(player.hold(*[(15, 0), (0, 15), (-15, 0)][turn % 3], 0.25).leds[63, 30]))
    assert len(seen) == 1
    assert max(*seen) >= 3
    light = player.canvas.light
    paused = Dimmer(64 * 64, 0.15).frame(spirit_level(light.copy(), (0.1, 0.1)))
    assert np.array_equal(paused[:16].any(axis=2), light[:16].max(axis=2) > 0.02)


def test_a_larger_supply_gives_a_brighter_picture_and_a_higher_brightness_no_thinner_one():
    def leds(**display):
        player = Player(load_level("snowflake"), (64, 64), config_with(display=display), fps=30)
        return player.wait(0.1).leds

    usual = leds()
    assert leds(max_milliamps=9000).sum() > 3 * usual.sum()
    assert (leds(brightness=0.6).any(axis=2) >= usual.any(axis=2)).all()
