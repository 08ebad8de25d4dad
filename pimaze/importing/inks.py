"""A picture's colours: sorting them into wall, floor and marks, and what the marks mean."""

import colorsys
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pimaze.importing.pixels import strips
from pimaze.importing.shapes import (
    Field,
    Mask,
    Picture,
    outline,
    reachable,
    regions,
    run_lengths,
    spread,
    trimmed,
)
from pimaze.importing.sketch import MIN_FLOOR, Mark, Patch, Role, Sketch, Unreadable
from pimaze.levels.level import BALLS, MAX_SIDE, PORTALS, Tile

FLOOR, WALL, GREY = range(3)  # the first inks
WORKING_SIDE = 1000  # pixels: enough to find shapes in
LUMA = np.array([0.3, 0.59, 0.11])
_LEVELS = 16  # a channel; coarse enough to merge the speckle of a scan
PALETTE = np.indices((_LEVELS,) * 3, np.float64).reshape(3, -1).T * 255 / (_LEVELS - 1)
_DISTINCT = 60  # of 255: colours this far apart in some channel are different inks
_ALIKE = 24  # and colours this close are the same
_FEW_COLOURS = 8
_FEW = 0.03  # of the pixels: fewer are lettering, and not walls
_HUES = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "magenta", "red")
_HUE_LIMITS = (16, 44, 70, 165, 190, 255, 285, 335)  # degrees

# Each tile much as a screen shows it. People have painted with these, so none may ever change.
_GAME_COLOURS = {
    "#": "00317e", ".": "000000", "S": "ffffff", "H": "ff84a2", "G": "00d7e5",
    "X": "e54300", "U": "00a276", "*": "6e00ff", "K": "ffcf00", "D": "9d8400",
    "~": "5c5c00", "1": "e500cf", "2": "00f25c", "3": "00a2ff", "4": "7ef9ac",
    "T": "5c0000", "%": "7e5000", "I": "435c84", "<": "508b00",
}  # fmt: skip
_EXACT, _LIKE = 24, 110  # distances between colours, whose channels go up to 255
_MAX_COLOURS = 64

# A mark in a drawing makes one of these, however large it is drawn.
SINGLE = BALLS + PORTALS + Tile.KEY + Tile.POCKET + Tile.BUMPER
FIERY = {"red", "orange"}  # several such marks are traps
_STREAK = 3  # pixels: half of the white that a crayon may leave within one mark
_BLOT = 4  # pixels: grey that reaches this far on all sides of a point is a mark
_BLUR = 2  # pixels: a colour that keeps this close to another is only that one's blurred edge


class Inks(NamedTuple):
    picture: Picture  # for each pixel, an index into `names`
    names: list[str]
    wall_name: str
    crisp: bool = False  # few colours, as in pixel art
    tiles: dict[str, str] = {}  # noqa: RUF012 (by name, if these are the game's own colours)


def sort_inks(data: bytes, given: Mapping[str, str]) -> Inks:
    """Sort each pixel into an ink. `given` holds the tiles that the user has given to colours."""
    counts = np.zeros(len(PALETTE), np.intp)
    for strip in strips(data):
        counts += np.bincount(colour_numbers(strip).ravel(), minlength=len(PALETTE))
    used = np.flatnonzero(counts)

    def sorted_as(names: list[str], wall_name: str) -> Inks:
        table, inks = ink_table(names, given)
        picture = np.vstack([table[colour_numbers(strip)] for strip in strips(data)])
        return Inks(picture, inks, wall_name, crisp)

    if tiles := game_tiles(PALETTE[used], counts[used]):
        crisp, names, found = True, [str(Tile.FLOOR)] * len(PALETTE), dict[str, str]()
        for number, tile in zip(used, tiles, strict=True):
            code = "#" + PALETTE[number].astype(np.uint8).tobytes().hex()
            names[number] = tile if tile in (Tile.FLOOR, Tile.WALL) else code
            found |= {code: tile} if tile else {}
        return sorted_as(names, "")._replace(tiles=found)
    marks = np.array([given.get(name, Tile.WALL) != Tile.WALL for name in _given_names(given)])
    dark, light = _two_main(counts * ~marks)
    blend, tint = blend_of(dark, light)
    shares, vivid = counts / counts.sum(), tint > _DISTINCT
    murky = shares[(blend > 0.3) & (blend < 0.8) & ~vivid].sum()
    # Vivid colours are marks and trails, which may run through a whole rainbow.
    plain = np.sort(shares[~vivid])[-6:].sum() + min(shares[vivid].sum(), 0.5)
    crisp = bool((murky < 0.02 and plain >= 0.97) or len(used) <= _FEW_COLOURS)
    inks = sorted_as(_names(dark, light, crisp), "dark")
    if not _walls_are_light(inks.picture, crisp):
        return inks
    del inks  # it may be large
    return sorted_as(_names(light, dark, crisp), "light")


def name_of(colour: Sequence[float]) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    if saturation * value < _ALIKE:
        return "black" if value < _DISTINCT else "white" if value > 255 - _ALIKE else "grey"
    name = _HUES[bisect(_HUE_LIMITS, 360 * hue)]
    if name == "red" and saturation < 0.45:
        return "pink"
    return {"orange": "brown", "magenta": "purple"}.get(name, name) if value < 190 else name


def ink_table(names: list[str], given: Mapping[str, str]) -> tuple[Picture, list[str]]:
    """The ink of each colour of the palette, and the inks' names. The user's word comes first."""
    names = [chosen or name for chosen, name in zip(_given_names(given), names, strict=True)]
    plain = {name: str(tile) for name, tile in given.items() if tile in Tile.FLOOR + Tile.WALL}
    names = [plain.get(name, name) for name in names]
    inks = list(dict.fromkeys([Tile.FLOOR, Tile.WALL, "grey", *names]))
    return np.array([inks.index(name) for name in names], np.uint8), inks


@cache
def palette_names() -> list[str]:
    return [name_of(colour) for colour in PALETTE.tolist()]


def colour_numbers(pixels: Picture) -> NDArray[np.uint16]:
    """Each pixel's place in the palette."""
    red, green, blue = np.moveaxis(pixels // (256 // _LEVELS), -1, 0).astype(np.uint16)
    return np.asarray((red * _LEVELS + green) * _LEVELS + blue)


def pooled(picture: Picture) -> tuple[Picture, int]:
    """The picture at the working size, with no thin line lost, and by how much it shrank."""
    step = -(-max(picture.shape) // WORKING_SIDE)
    for axis, side in enumerate(picture.shape):
        picture = np.maximum.reduceat(picture, np.arange(0, side, step), axis)
    return picture, step


def blend_of(wall: Field, floor: Field) -> tuple[Field, Field]:
    """How far each colour is from the floor's to the wall's, and how far off that line."""
    axis = wall - floor
    blend = ((PALETTE - floor) * axis).sum(axis=1) / (axis * axis).sum()
    return blend, np.abs(PALETTE - floor - blend[:, None] * axis).max(axis=1)


def game_palette() -> dict[Tile, tuple[int, ...]]:
    """The colour that stands for each tile in pixel art."""
    return {Tile(tile): tuple(bytes.fromhex(code)) for tile, code in _GAME_COLOURS.items()}


def game_tiles(colours: Field, counts: NDArray[np.intp]) -> list[str] | None:
    """The tile for each colour, or "" where none is like it; None for any other picture."""
    palette = game_palette()
    distances = np.linalg.norm(colours[:, None] - np.array([*palette.values()]), axis=2)
    errors = distances.min(axis=1)
    tiles = np.where(errors < _LIKE, np.array([*palette])[distances.argmin(axis=1)], "")
    floor, walls, balls, goals = (
        counts[tiles == tile].sum() for tile in (Tile.FLOOR, Tile.WALL, Tile.START, Tile.GOAL)
    )
    exact = errors.max() < _EXACT and floor + walls + balls < counts.sum()
    is_game = balls + goals > 0 and floor > balls and (walls > 4 * balls or exact)
    return tiles.tolist() if is_game and len(colours) <= _MAX_COLOURS else None


def _given_names(given: Mapping[str, str]) -> list[str]:
    """For each colour of the palette, the name by which the user has given it a tile, if any."""
    names = [name if name in given else "" for name in palette_names()]
    for code in filter(lambda name: name.startswith("#"), given):
        near = np.abs(PALETTE - [*bytes.fromhex(code[1:])]).max(axis=1) <= _ALIKE
        names = np.where(near, code, names).tolist()
    return names


def _two_main(counts: NDArray[np.intp]) -> list[Field]:
    """The colours of the walls and the floor, the darker first."""
    first = PALETTE[counts.argmax()]
    others = counts * (np.abs(PALETTE - first).max(axis=1) >= _DISTINCT)
    if not others.any():
        raise Unreadable("the image is all one colour.", "Is it the right file?")
    grey = np.ptp(PALETTE, axis=1) < _DISTINCT  # a bold trail may outweigh thin grey walls
    second = PALETTE[(others * np.where(grey, 8, 1)).argmax()]
    # Pale shading, as of the cells that a solver has seen, may outweigh dark lines too.
    luma, (pale, paper) = PALETTE @ LUMA, sorted((first, second), key=LUMA.dot)
    lines = counts * (luma < pale @ LUMA - 2 * _DISTINCT) * grey
    return [PALETTE[lines.argmax()] if lines.sum() > _FEW * counts.sum() else pale, paper]


def _names(wall: Field, floor: Field, crisp: bool) -> list[str]:
    """Each colour's name. A blend of wall and floor is wall if nearer to that, else grey."""
    blend, tint = blend_of(wall, floor)
    inked = (blend > 0.5) & (tint <= _DISTINCT * blend.clip(0, 1))  # a faint edge has little tint
    bare = np.abs(PALETTE - floor).max(axis=1) <= _ALIKE
    grey = tint <= (_ALIKE if crisp else _DISTINCT)
    names = np.select([inked, bare, grey], ["#", ".", "grey"], palette_names())
    return [str(name) for name in names]


def _walls_are_light(picture: Picture, crisp: bool) -> bool:
    """Whether the light colour is wall: thin lines, or a border around dark passages."""
    dark = picture == WALL
    if min(dark.shape) < 3:
        return False
    ring = outline(dark)
    gaps = np.count_nonzero(ring & ~np.roll(ring, 1))
    light_border = gaps == 2 and ring.mean() < 0.12 and dark.mean() > MIN_FLOOR
    dark_border = gaps == 2 and ring.mean() > 0.7
    thin_lines = (min(dark.shape) > 64 or ring.mean() < 0.12) and _is_thin(trimmed(~dark))
    dark |= picture > GREY  # marks and trails lie in the passages
    passages = crisp and _has_dark_passages(dark)  # in a photo, the light border is the paper
    return bool(light_border or (thin_lines and not dark_border) or passages)


def _is_thin(ink: Mask) -> bool:
    """Whether it is sparse, with the long sides of a border, and narrower than its gaps."""
    if not 0 < ink.mean() < 0.32 or min(ink.mean(axis=axis).max() for axis in (0, 1)) < 0.6:
        return False
    strokes, gaps = run_lengths(ink), run_lengths(~ink)
    return bool(len(strokes) and len(gaps) and np.percentile(strokes, 25) < np.percentile(gaps, 25))


def _has_dark_passages(dark: Mask) -> bool:
    """Whether a closed light border holds one dark network, which has no border of its own."""
    dark = ~trimmed(~dark)
    if dark.size == 0 or outline(dark).any() or not dark.any():
        return False
    inner = trimmed(dark)
    for _ in range(2):  # one pixel a tile
        inner = inner[np.append(True, (inner[1:] != inner[:-1]).any(axis=1))].T
    ring = outline(inner)
    gaps = np.count_nonzero(ring & ~np.roll(ring, 1))
    if not 5 <= min(inner.shape) <= max(inner.shape) <= MAX_SIDE or gaps <= 2:
        return False
    joined = reachable(inner, [(int(inner[0].argmax()), 0)])
    return bool(trimmed(dark).mean() > 0.45 and (joined == inner).all())


def find_patches(
    inks: Inks, columns: NDArray[np.intp], rows: NDArray[np.intp], walls: Mask, is_art: bool = False
) -> list[Patch]:
    """The coloured areas. `columns` and `rows` give each pixel's tile.

    In a drawing, thin grey is only a line's edge.
    """
    picture, step = pooled(inks.picture if is_art else inks.picture * (inks.picture != GREY))
    blots = spread(spread(inks.picture[::step, ::step] == GREY, _BLOT, np.minimum), _BLOT)
    picture[blots & (picture == FLOOR)] = GREY
    places = rows[::step, None] * walls.shape[1] + columns[::step]
    solid = picture * (spread(picture, 1) == spread(picture, 1, np.minimum))
    patches = []
    for ink in np.unique(picture[picture > WALL]):
        labels = regions(spread(picture == ink, 0 if is_art else _STREAK), True) * (picture == ink)
        fringe = spread((picture == WALL) | ((solid > WALL) & (solid != ink)), _BLUR)
        order = np.argsort(labels[labels > 0], kind="stable")
        starts = np.flatnonzero(np.diff(labels[labels > 0][order])) + 1
        for pixels in np.split(np.argwhere(labels)[order], starts):
            if not is_art and fringe[tuple(pixels.T)].all():
                continue
            tiles, counts = np.unique(places[tuple(pixels.T)], return_counts=True)
            shares = counts / (1 + len(pixels) * walls.flat[tiles])  # floor comes first
            tiles, side = tiles[2 * shares >= shares.max()], np.ptp(pixels, axis=0).max() + 1
            is_spot = len(tiles) <= 4 or side <= min(
                min(picture.shape) / 4, (2 * len(pixels)) ** 0.5
            )
            cells = [divmod(tile, walls.shape[1])[::-1] for tile in tiles.tolist()]
            patches.append(Patch(inks.names[ink], cells, bool(is_spot)))
    return patches


def paint(sketch: Sketch, given: Mapping[str, str]) -> None:
    """Turn coloured patches into tiles, starts and goals.

    A patch with no meaning goes into `sketch.written`, so that the import's notes can name it.
    """
    meanings = sketch.game_tiles | dict(given)
    free = [patch for patch in sketch.patches if patch.name not in meanings]
    counts = Counter(patch.name for patch in free)
    spots = {patch.name: patch for patch in free if patch.is_spot and counts[patch.name] == 1}
    roles = {"green": Role.START, "red": Role.GOAL, "blue": Role.START}
    if sum(counts[name] for name in FIERY) > 1:
        if "green" in spots and "blue" in spots:
            roles = {"blue": Role.START, "green": Role.GOAL}
        traps = FIERY - (roles.keys() & spots.keys())
        sketch.traps = {t: patch.name for patch in free if patch.name in traps for t in patch.tiles}
    for patch in sketch.patches:
        middle = [patch.tiles[(len(patch.tiles) - 1) // 2]]
        if tile := meanings.get(patch.name):
            single = sketch.is_drawn and tile in SINGLE
            sketch.painted |= dict.fromkeys(middle if single else patch.tiles, tile)
        elif patch.name in spots and (role := roles.get(patch.name)):
            places, rank = middle if role is Role.START else patch.tiles, [*roles].index(patch.name)
            sketch.marks += [Mark(role, at, f"the {patch.name} mark", rank) for at in places]
            sketch.written |= dict.fromkeys(places, patch.name)
        else:
            sketch.written |= dict.fromkeys(patch.tiles, patch.name)
