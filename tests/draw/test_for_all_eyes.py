"""Any two tiles can be told apart by a player with red-green colour blindness."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pytest

from pimaze.draw import palette
from pimaze.levels.level import Level, Tile, Trait, WallColour
from pimaze.maze.picture import looks
from pimaze.maze.picture.looks import Paint, Shade
from pimaze.maze.picture.scene import Scene
from pimaze.maze.rules.game import Game
from tests.draw.support import paints_at
from tests.game.support import roll

# Machado, Oliveira and Fernandes (2009), at full severity. They apply to linear RGB.
EYES = {
    "normal": np.eye(3),
    "protanopia": np.array(
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
    ),
    "deuteranopia": np.array(
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]
    ),
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
CLEAR_COLOUR = 25  # CIE76 colour difference; about 2 can just be seen
CLEAR_TEMPO = 1.6  # times as quick
CLEAR_CHANGE = 8  # colour difference within one tile, over time or from LED to LED
SECONDS, FPS = 4, 30


class Impression(NamedTuple):
    colour: np.ndarray  # CIELAB, at its brightest
    tempo: float  # Hz; 0 if it is steady
    is_patterned: bool  # LEDs side by side differ


def lab(light, eye):
    xyz = np.clip(light @ EYES[eye].T, 0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def film(tile, walls=WallColour.BLUE):
    """Some seconds of a tile and the one beside it, as the scene draws them."""
    lower = "." if tile.traits & Trait.PORTAL else tile
    rows = (f".{tile}{tile}K", f".{lower}{lower}.", "....", "S..G")
    game = Game(Level("", rows, walls=walls))
    scene = Scene(game, (4, 4))
    return np.array(
        [scene.draw(roll(game, 0, 0, 1 / FPS).seconds)[0, 1:3].copy() for _ in range(SECONDS * FPS)]
    )


def film_of_paint(paint):
    return np.array([paints_at(n / FPS)[[paint, paint]] for n in range(SECONDS * FPS)])


def impression(frames, eye):
    seen = lab(frames, eye)
    first = seen[:, 0]
    varies = np.linalg.norm(first - first[first[:, 0].argmax()], axis=1).max() > CLEAR_CHANGE
    tempo = (abs(np.fft.rfft(first[:, 0]))[1:].argmax() + 1) / SECONDS if varies else 0
    is_patterned = np.linalg.norm(seen[:, 0] - seen[:, 1], axis=1).max() > CLEAR_CHANGE
    every = seen.reshape(-1, 3)
    return Impression(every[every[:, 0].argmax()], tempo, is_patterned)


def differ(one, other):
    slow, quick = sorted((one.tempo, other.tempo))
    return (
        np.linalg.norm(one.colour - other.colour) >= CLEAR_COLOUR
        or quick > CLEAR_TEMPO * slow
        or one.is_patterned != other.is_patterned
    )


@cache
def films():
    """One of each kind. Moving walls are left out, because they are the only things that travel."""
    kinds = {
        tile.name if tile.traits & Trait.PORTAL else tile.label: tile
        for tile in reversed(Tile)
        if not tile.traits & (Trait.BALL | Trait.WALL | Trait.MOVES)
    }
    states = Paint.POCKET, Paint.FILLED, Paint.GIVING_WAY
    return (
        {name: film(tile) for name, tile in kinds.items()}
        | {f"{walls} walls": film(Tile.WALL, walls) for walls in WallColour}
        | {paint.name: film_of_paint(paint) for paint in states}
    )


def can_meet(one, other):
    never = {"Pocket", "POCKET"}, {"Goal", "Pocket"}, {"Goal", "POCKET"}, {"Goal", "FILLED"}
    return {one, other} not in never and not (one.endswith("walls") and other.endswith("walls"))


@pytest.mark.parametrize("eye", EYES)
def test_every_pair_differs_in_colour_motion_or_pattern(eye):
    seen = {name: impression(frames, eye) for name, frames in films().items()}
    pairs = (pair for pair in combinations(seen, 2) if can_meet(*pair))
    assert [(one, other) for one, other in pairs if not differ(seen[one], seen[other])] == []


def test_a_door_that_pulsed_like_a_trap_would_be_caught(monkeypatch):
    monkeypatch.setitem(looks._SHADES, Paint.DOOR, Shade(palette.led(12, 7, 0), 6, 0.5))
    monkeypatch.setattr(looks, "cycle", cache(looks.cycle.__wrapped__))
    door, trap = film(Tile.DOOR), film(Tile.TRAP)
    assert differ(impression(door, "normal"), impression(trap, "normal"))
    assert not differ(impression(door, "deuteranopia"), impression(trap, "deuteranopia"))


@pytest.mark.parametrize("tile", [tile for tile in Tile if tile is not Tile.FLOOR])
def test_every_tile_has_a_look(tile):
    assert any(looks.colour_of(tile))
