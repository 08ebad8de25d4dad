"""Tiles for a drawing that has no grid of thin walls: its coloured-in squares, or a fitted grid."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pimaze.errors import FileNote
from pimaze.importing.inks import FIERY, WALL, Inks, find_patches
from pimaze.importing.scan import NO_DRAWING
from pimaze.importing.shapes import Field, Mask, bounds, spread, tiles_of, topology
from pimaze.importing.sketch import ImportOptions, Sketch, Unreadable, tile_edges
from pimaze.importing.strokes import (
    ALL_ROUND,
    fits_of_grids,
    inset,
    measure,
    middles,
    mostly_in,
    space_count,
)
from pimaze.levels.level import Cell

_SIDES = np.unique(np.geomspace(5, 256, 120).round().astype(int))  # tiles, along the longer side
_ROOM = 0.75  # of a corridor's width: the least radius of a room
_FITTED = (
    "it has no even grid, so it was fitted to {}x{} with its walls closed and its gaps open; "
    "lines that all but meet were joined"
)


def read_squares(inks: Inks) -> Sketch | None:
    """The even grid that the ink's edges lie on, if each square is plainly filled or blank."""
    ink, drawn = inks.picture == WALL, inks.picture > 0  # a mark may be the last square
    columns, rows = _squares_along(drawn), _squares_along(drawn.T)
    box = bounds(drawn)
    inked = _shares(ink[box], columns[box[1]], rows[box[0]])
    if abs(inked - 0.5).min() < 0.15:
        return None
    patches = find_patches(inks, columns, rows, inked > 0.5)
    return Sketch(inked > 0.5, "coloured-in squares", patches=patches, pixel_tiles=(columns, rows))


def _squares_along(ink: Mask) -> NDArray[np.intp]:
    """The square of each column of pixels, at the pitch that most upright edges keep to."""
    side = bounds(ink)[1]
    places = (np.arange(ink.shape[1]) + 0.5 - side.start) / (side.stop - side.start)
    edges = (ink != np.roll(ink, 1, axis=1)).sum(axis=0)
    counts, fits = fits_of_grids(edges, side.start - 0.5, side.stop - 0.5)
    count = counts[np.argmax(fits > 0.85 * fits.max())]  # twice as many would fit too
    return np.asarray((places * count).astype(np.intp).clip(0, count - 1))


def fit_drawing(
    inks: Inks, area: Mask, is_bordered: bool, options: ImportOptions
) -> Iterator[Sketch]:
    """The grids that have all of the drawing's walls, gaps and dead ends, the smallest first."""
    ink = inks.picture == WALL
    stroke, corridor = measure(ink)
    slip = max(min(corridor // 8, 2 * stroke, 15), 1)  # strokes twice as close were meant to meet
    clearance = ndimage.distance_transform_edt(area & ~ink).astype(np.float32)
    core = clearance > slip
    if (marked := mostly_in(core, inks.picture > WALL, 0, corners=False)).any():
        core = marked
    else:  # all of it is the maze, but for the dents in its border's outside
        edges = core & ~inset(core, 1)
        dents = mostly_in(edges, spread(~area, slip + 2), 0.3)
        core &= ~mostly_in(core, dents, 0)
        core = mostly_in(core, clearance > corridor / 3, 0, corners=False)
    if not core.any():
        raise Unreadable(*NO_DRAWING)
    floor = ndimage.binary_dilation(core, iterations=slip, mask=clearance > 0)
    drawn, roomy = topology(~np.pad(core, 1)), core & (clearance > corridor / 4)
    traps = np.isin(inks.picture, [n for n, name in enumerate(inks.names) if name in FIERY])
    ways_past = space_count(~core | traps, (corridor / 3) ** 2)
    is_thick = 2 * stroke > corridor
    box = bounds(spread(floor, stroke // 2))
    shape = np.array(floor[box].shape[::-1])
    sizes = [tuple((n * shape / shape.max()).round().clip(3).astype(int).tolist()) for n in _SIDES]
    loads = [np.convolve(ink.sum(n), np.ones(stroke | 1), "same") * (not is_thick) for n in (0, 1)]
    for size in [options.fit, *sizes] if options.fit else sizes:
        columns, rows = map(_tiles_along, loads, box[::-1], size)
        # Any ink makes a tile wall, so that none can open. A thick wall need only fill half.
        walls = _shares(~floor, columns, rows) > (0.5 if is_thick else 0)
        labels = ndimage.label(np.pad(~walls[1:-1, 1:-1], 1))[0]
        walls = ~np.isin(labels, 1 + np.argsort(-np.bincount(labels.ravel())[1:])[: drawn[1]])
        if topology(ndimage.maximum_filter(walls, options.corridor or 1)) != drawn:
            continue
        # Walk from the open tiles through the drawing: no dead end may have been filled in.
        steps, reached = int(1.2 * shape.max() / max(size)), ~walls[np.ix_(rows, columns)] & floor
        if (roomy & ~ndimage.binary_dilation(reached, ALL_ROUND, steps, floor)).any():
            continue
        patches, blocked = find_patches(inks, columns, rows, walls), walls.copy()
        spots = [(patch.name, y, x) for patch in patches if patch.is_spot for x, y in patch.tiles]
        for name, y, x in spots:
            blocked[y, x] |= name in FIERY
        crowded = any(walls[y, x] for _, y, x in spots) or space_count(blocked) > ways_past
        if crowded and max(size) < 6 * shape.max() / corridor:
            continue
        if options.fit and size != options.fit:
            cause = "at {}x{} a corridor would close.".format(*options.fit)
            raise Unreadable(cause, "Give --fit {}x{}.".format(*size))
        sketch = Sketch(walls, "a drawing", patches=patches, pixel_tiles=(columns, rows))
        sketch.is_drawn, advice = True, "For more room, give --corridor 2 or --fit WxH"
        is_sized = options.fit or (options.corridor or 1) > 1
        sketch.notes.append(FileNote(_FITTED.format(*size), "" if is_sized else advice))
        if is_bordered:
            gaps = middles(core & spread(~area, slip + 2) & ~spread(ink, slip + 3), corridor // 3)
            sketch.gaps = [[_floor_near(sketch, *gap)] for gap in sorted(gaps, key=sum)]
            y, x = ndimage.maximum_position(clearance * core)
            off_middle = np.subtract((x, y), (box[1].start, box[0].start)) / shape - 0.5
            if clearance[y, x] > _ROOM * corridor and abs(off_middle).max() < 0.2:
                sketch.room = _floor_near(sketch, y, x)
        yield sketch
    cause = f"its lines are too close to fit in {_SIDES[-1]} tiles."
    raise Unreadable(cause, "Draw wider corridors.")


def _shares(mask: Mask, columns: NDArray[np.intp], rows: NDArray[np.intp]) -> Field:
    """The share of each tile that the mask covers."""
    sums: Field = mask
    for tiles in rows, columns:
        sums = np.add.reduceat(sums, tile_edges(tiles)[:-1], dtype=np.int32).T
    return np.asarray(sums / np.outer(np.bincount(rows), np.bincount(columns)).clip(1))


def _floor_near(sketch: Sketch, y: int, x: int) -> Cell:
    """The floor tile that is nearest to a pixel."""
    tile = sketch.pixel_tiles[0][x], sketch.pixel_tiles[1][y]
    return min(tiles_of(~sketch.walls), key=lambda floor: math.dist(floor, tile))


def _tiles_along(load: NDArray[np.float64], side: slice, count: int) -> NDArray[np.intp]:
    """The tile of each column of pixels. The cuts move aside where they would split much ink."""
    pitch = (side.stop - side.start) / (count - 1)
    aside = np.arange(-int(0.45 * pitch), int(0.45 * pitch) + 1)
    even = side.start + pitch * (np.arange(count - 1) + 0.5)
    choices = (even.round().astype(int)[:, None] + aside).clip(0, len(load) - 1)
    best = (load[choices] + (load.mean() + 1) * np.abs(aside) / pitch).argmin(axis=1)
    return np.searchsorted(choices[np.arange(count - 1), best], np.arange(len(load)), "right")
