"""Mazes in images: exact pixel art and line drawings first, and else a drawing on paper."""

import math

import numpy as np
from numpy.typing import NDArray

from pimaze.importing.inks import FLOOR, WALL, WORKING_SIDE, Inks, find_patches, sort_inks
from pimaze.importing.line_drawing import read_line_drawing
from pimaze.importing.pixels import is_photo, shrunk
from pimaze.importing.shapes import Box, Mask, Picture, grain, outline, run_lengths, runs
from pimaze.importing.sketch import (
    BORDER_SHARE,
    Findings,
    ImportOptions,
    Sketch,
    Unreadable,
    check_size,
    has_border,
    tile_edges,
)

_MAX_ART_CELL = 3  # tiles: a wall and a corridor. Wider cells are a drawing with thin walls.
_GET_SCIPY = "On the toy, run `sudo make install`. On a PC, run `pip install scipy`."

PANEL = 64  # tiles: art up to this size may be as open as it likes


def read_image(data: bytes, options: ImportOptions, findings: Findings) -> Sketch:
    pixels, findings.size = shrunk(data, WORKING_SIDE)
    findings.pixels = pixels
    is_clean = not (options.corners or is_photo(data, pixels))
    sketch = _read_exactly(sort_inks(data, options.colours), findings) if is_clean else None
    if sketch is None:
        try:
            from pimaze.importing.photo import read_photo  # scipy is slow to load, and large
        except ImportError as error:
            raise Unreadable("reading photos needs scipy.", _GET_SCIPY) from error
        sketch = read_photo(pixels, findings.size, options, findings)
    if not sketch.walls[1:-1, 1:-1].any() and not sketch.patches:
        raise Unreadable("found no walls inside the picture.", "Is it the right file?")
    return sketch


def _cropped(picture: Picture) -> tuple[Picture, Box]:
    """The picture without margins, captions and a frame, if that leaves a border; and its box."""
    walls = picture == WALL
    fine = max(walls.shape) // _scale_of(walls) > PANEL  # coarse art has no room for lettering
    box = _main_block(picture, np.s_[0:, 0:], fine)
    if fine and (inner := _inside_frame(picture, box)):
        return picture[inner], inner
    if 2 * np.count_nonzero(walls[box]) > np.count_nonzero(walls) and _bordered(walls[box]):
        return picture[box], box
    return _mended(picture) if fine else picture, np.s_[0:, 0:]


def _scale_of(walls: Mask | Picture) -> int:
    """The pixels to a tile: every edge of a wall lies on a multiple of it."""
    return math.gcd(grain(walls), grain(walls.T))


def _tiles_between_lines(picture: Picture) -> Picture | None:
    """The picture at one pixel a tile, if lines in the walls' ink run between all tiles."""
    floor = picture != WALL
    rows, columns = (_tile_middles(floor.any(axis=axis)) for axis in (1, 0))
    return picture[np.ix_(rows, columns)] if rows and columns else None


def _read_exactly(inks: Inks, findings: Findings) -> Sketch | None:
    """Read a picture that a program drew, if it is pixel art or has straight, even lines."""
    scale = np.divide(findings.size, inks.picture.shape[::-1])  # a JPEG is decoded small
    # In the game's colours, black is floor and not a margin.
    picture, box = (inks.picture, np.s_[0:, 0:]) if inks.tiles else _cropped(inks.picture)
    if sketch := _read_cropped(inks._replace(picture=picture)):
        sketch.kind += " in the game's colours" if inks.tiles else f" with {inks.wall_name} walls"
        sketch.game_tiles = inks.tiles
        axes = zip(box[::-1], sketch.pixel_tiles, picture.shape[::-1], strict=True)
        xs, ys = (side.start + tile_edges(tiles) * n / len(tiles) for side, tiles, n in axes)
        findings.mesh = np.dstack(np.meshgrid(xs, ys)) * scale
    return sketch


def _read_cropped(inks: Inks) -> Sketch | None:
    if inks.tiles:
        return _pixel_art(inks, _scale_of(inks.picture))
    if (tiles := _tiles_between_lines(inks.picture)) is not None:
        if not (tiles == WALL).any():  # the lines are a sheet's rulings
            return None
        inks = inks._replace(picture=tiles)
    walls = inks.picture == WALL
    scale = _scale_of(walls)
    drawing = None if _is_tight_art(walls[::scale, ::scale]) else read_line_drawing(inks)
    if drawing and walls.shape[1] // scale > _MAX_ART_CELL * drawing.size[0] + 1:
        return drawing
    return _pixel_art(inks, scale)


def _is_tight_art(walls: Mask) -> bool:
    """Whether it is small and has gaps of one tile, which the cells of a drawing would lose."""
    inside = ~walls[1:-1, 1:-1]
    if max(walls.shape) > PANEL // 2 or not inside.any():
        return False
    return bool(min(run_lengths(inside).min(), run_lengths(inside.T).min()) == 1)


def _pixel_art(inks: Inks, scale: int) -> Sketch | None:
    tiles = inks.picture[scale // 2 :: scale, scale // 2 :: scale]
    walls = tiles == WALL
    runs = run_lengths(walls), run_lengths(~walls)
    narrow = all(len(run) and np.percentile(run, 25) <= _MAX_ART_CELL for run in runs)
    dense = narrow and 0.2 < walls.mean() < 0.8
    if not (inks.crisp and min(walls.shape) > 2 and (dense or max(walls.shape) <= PANEL)):
        return None
    check_size(walls.shape[1], walls.shape[0])
    shown = inks.picture[:: -(-scale // 8), :: -(-scale // 8)]  # a mark may be smaller than a tile
    rows, columns = (np.arange(n) * -(-scale // 8) // scale for n in shown.shape)
    patches = find_patches(inks._replace(picture=shown), columns, rows, walls, is_art=True)
    fine = [np.arange(side).repeat(16) for side in walls.shape[::-1]]
    return Sketch(walls, f"pixel art at scale {scale}", patches=patches, pixel_tiles=fine)


def _tile_middles(has_floor: Mask) -> list[int]:
    tiles = runs(has_floor)
    if len(tiles) < 4:
        return []
    widths, middles = tiles[:, 1] - tiles[:, 0], tiles.mean(axis=1)
    spans = np.diff(middles)
    steps = np.round(spans / spans.min())  # a row of nothing but walls makes a longer span
    pitch = spans.sum() / steps.sum()
    if np.ptp(widths) > 1 or widths.min() < 0.7 * pitch or np.abs(spans - steps * pitch).max() > 1:
        return []
    first = middles[0] % pitch
    found = np.arange(first, len(has_floor), pitch)
    return [int(x) for x in found if pitch / 3 < x < len(has_floor) - pitch / 3]


def _main_block(picture: Picture, box: Box, fine: bool) -> Box:
    for _ in range(2):
        part = picture[box]
        bands = _maze_bands(part == WALL) if fine else runs(part.max(axis=1) > FLOOR)
        box = box[1], slice(box[0].start + bands[0, 0], box[0].start + bands[-1, 1])
        picture = picture.T
    return box


def _maze_bands(walls: Mask) -> NDArray[np.intp]:
    """The tallest run of inked rows, and those just as wide: a corridor from gap to gap cuts it."""
    bands = runs(walls.max(axis=1))
    extents = np.array([np.flatnonzero(walls[a:b].any(axis=0))[[0, -1]] for a, b in bands])
    alike: Mask = (extents == extents[np.diff(bands).argmax()]).all(axis=1)
    return bands[alike]


def _inside_frame(picture: Picture, box: Box) -> Box | None:
    """What lies within a frame, if no wall touches that and the maze has its own border."""
    walls = picture[box] == WALL
    edge = int(walls.diagonal().argmin()) + 1
    inside = walls[edge:-edge, edge:-edge]
    if not (outline(walls).all() and inside.any()) or outline(inside).any():
        return None
    inner = _main_block(picture, tuple(slice(s.start + edge, s.stop - edge) for s in box), True)
    kept = picture[inner] == WALL
    is_maze = _bordered(kept) and kept.mean() < BORDER_SHARE and 6 * kept.size > walls.size
    return inner if is_maze else None


def _bordered(walls: Mask) -> bool:
    """Whether it has a border, allowing for edges that are a pixel or two ragged."""
    if min(walls.shape) < 32:
        return has_border(walls)
    return any(has_border(walls[n : len(walls) - n, n : walls.shape[1] - n]) for n in range(3))


def _mended(picture: Picture) -> Picture:
    """The picture with the last two hairlines, which some programs draw off the canvas."""
    top, left, bottom, right = (
        (side == WALL).mean() for side in (picture[0], picture[:, 0], picture[-1], picture[:, -1])
    )
    if min(top, left) > BORDER_SHARE and 0 < min(bottom, right) <= max(bottom, right) < 0.2:
        return np.pad(picture, (0, 1), constant_values=WALL)
    return picture
