"""One frame is enough to tell a wall from a floor, a trap or the goal, in any world."""

import numpy as np
import pytest

from pimaze.config import Config
from pimaze.devices.fitted import display_of
from pimaze.levels.generate import endless_maze
from pimaze.levels.level import CLEAR_WALLS, Level, Tile, WallColour
from pimaze.levels.library import shipped_levels, shipped_packs
from pimaze.levels.maze_format import parse_maze
from pimaze.maze.picture import looks
from pimaze.maze.picture.looks import Paint
from pimaze.maze.picture.scene import Scene
from pimaze.maze.rules.game import Game
from tests.draw.support import paints_at
from tests.toy.support import config_with

MIN_DEGREES = 15
MOMENTS = np.arange(0, looks.CYCLE_SECONDS, 1 / 64)  # twice in each step of the animation
DISPLAYS = {"ws2812": Config(), "sense-hat": config_with(display={"kind": "sense-hat"})}
UNDERFOOT = [
    paint
    for paint in Paint
    if paint.name.startswith(
        ("TRAP", "GIVING", "GOAL", "POCKET", "DIMPLE", "STICKY", "CRUMBLING", "ICE", "CONVEYOR")
    )
]


def degrees_between(colours, others):
    """The least angle between any lit colour of one lot and any of the other."""
    units = []
    for values in colours, others:
        values = np.unique(np.reshape(values, (-1, 3)), axis=0).astype(float)
        values = values[values.any(axis=1)]
        units.append(values / np.linalg.norm(values, axis=1, keepdims=True))
    return np.degrees(np.arccos(min((units[0] @ units[1].T).max(), 1)))


def on_the_wire(light, display="ws2812"):
    return display_of(DISPLAYS[display]).dimmer().frame(np.asarray(light, np.float32)).astype(int)


def near_walls(walls, display):
    """The paints that come within MIN_DEGREES of these walls, or of their windmills and gates."""
    film = np.array([on_the_wire([paints_at(at, walls)], display)[0] for at in MOMENTS])
    solid = on_the_wire([[looks.WALLS[walls], looks.mover_colour(walls)]], display)
    return {paint for paint in UNDERFOOT if degrees_between(solid, film[:, paint]) <= MIN_DEGREES}


def test_shipped_levels_and_endless_keep_to_the_clear_colours():
    levels = [level for size in shipped_packs() for level in shipped_levels(size)]
    levels += [endless_maze((8, 8), 1, stage) for stage in range(0, 70, 5)]
    assert {level.walls for level in levels} == set(CLEAR_WALLS)


@pytest.mark.parametrize("display", DISPLAYS)
@pytest.mark.parametrize("walls", CLEAR_WALLS)
def test_no_clear_wall_comes_near_a_floor_a_trap_or_the_goal(walls, display):
    assert near_walls(walls, display) == set()


@pytest.mark.parametrize(
    ("walls", "paint"),
    [("moss", Paint.CONVEYOR_1), ("teal", Paint.GOAL), ("brown", Paint.CRUMBLING_1)],
)
def test_the_other_walls_would_be_caught(walls, paint):
    assert paint in near_walls(WallColour(walls), "ws2812")


@pytest.mark.parametrize("tile", "~I%<>^VTY")
def test_a_floor_is_dimmer_than_any_wall_or_broken_in_every_frame(tile):
    scene = Scene(Game(Level("", (*[tile * 8] * 7, "S......G"))), (8, 8))
    dimmest_wall = min(on_the_wire([[looks.WALLS[walls]]]).sum() for walls in CLEAR_WALLS)
    for at in MOMENTS:
        patch = on_the_wire(scene.draw(at))[:3, :3].sum(axis=2)
        assert patch.max() < dimmest_wall or patch.max() >= 2 * patch.min()


@pytest.mark.parametrize("portal", [tile for tile in Tile if tile.label == "Portal"])
def test_a_portal_never_fades_into_a_wall_of_its_hue(portal):
    (paint,) = looks.LOOKS[portal].paints
    film = np.array([on_the_wire([paints_at(at)])[0, paint] for at in MOMENTS])
    for walls in CLEAR_WALLS:
        wall = on_the_wire([[looks.WALLS[walls]]])
        assert degrees_between(wall, film) > MIN_DEGREES or film.sum(axis=1).min() >= 2 * wall.sum()


@pytest.mark.parametrize(
    "walls", ["blue", "sky", "teal", "green", "moss", "brown", "plum", "purple"]
)
def test_a_released_colour_loads_and_is_no_part_of_a_fingerprint(walls):
    level = parse_maze(f"walls: {walls}\n---\nS#.G\n....\n", "a level")
    assert (level.walls, level.fingerprint) == (walls, Level("", level.rows).fingerprint)
