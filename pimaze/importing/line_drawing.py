"""Images of mazes whose walls are straight lines on an even grid."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pimaze.importing.inks import GREY, WALL, Inks, find_patches, pooled
from pimaze.importing.shapes import (
    Mask,
    regions,
    run_lengths,
    runs,
    spread,
    tiles_of,
    topology,
)
from pimaze.importing.sketch import Sketch, check_size, has_border, thin_walls, without_trail
from pimaze.levels.level import Cell

Lines: TypeAlias = dict[float, int]  # pixels: where a line stands, and the length of its walls
Grid: TypeAlias = tuple[list[int], list[int]]  # pixels: every upright line, and every level one

_MAX_MARKS = 4  # short lines off the grid, in each direction: two for each end
_UNEVEN = 0.2  # of a cell: how far a line may lie off the grid
_OBLONG = 2.5  # at most, a cell's length over its width
_WALLED = 0.65  # of one direction's lines hold a wall; with fewer, a stray stroke set the grid
_MAX_LINES_BY_HAND = 24  # grid lines in one direction; a maze with more was drawn by a program
_MIN_CELL_BY_HAND = 16  # pixels a cell; a maze with smaller cells was drawn by a program
_UNCLEAR = 0.02  # the share of walls that may be half drawn, as under a mark or a trail


def read_line_drawing(inks: Inks, wobble: int = 0) -> Sketch | None:
    """Read thin walls on an even grid. Lines may stray by `wobble` pixels from straight."""
    ink = spread(inks.picture == WALL, wobble) if wobble else inks.picture == WALL
    columns, rows = _wall_lines(ink), _wall_lines(ink.T)
    if min(len(columns), len(rows)) < 2:
        return None
    for xs, ys in chain(_grid_without_marks(columns, rows), _grids([*columns], [*rows])):
        if sketch := _read(inks, ink, xs, ys):
            return sketch
    return None


def _grid_without_marks(columns: Lines, rows: Lines) -> Iterator[Grid]:
    """The grids that leave out short lines, as of an arrow or a letter in the walls' ink."""
    cell = float(np.median([*np.diff([*columns]), *np.diff([*rows])]))
    xs, ys = _without_strays(columns, cell), _without_strays(rows, cell)
    few = max(len(columns) - len(xs), len(rows) - len(ys)) <= _MAX_MARKS
    if few and min(len(xs), len(ys)) > 4 and min(*np.diff(xs), *np.diff(ys)) > (1 - _UNEVEN) * cell:
        yield from _grids(xs, ys)


def _without_strays(lines: Lines, cell: float) -> list[float]:
    """The long lines, and those that stand a whole number of cells from the nearest long one."""
    long = np.array([at for at, length in lines.items() if length > 2 * cell])
    away = {at: np.abs(long - at).min() / cell for at in lines if len(long)}
    return [at for at, cells in away.items() if abs(cells - round(cells)) < _UNEVEN]


def _grids(columns: list[float], rows: list[float]) -> Iterator[Grid]:
    across, down = _least_span(columns), _least_span(rows)
    square = min(across, down)  # where few lines hold a wall, the other direction shows the cells
    for width, height in (across, down), (square, square):
        xs, ys = _grid_lines(columns, width), _grid_lines(rows, height)
        if min(len(xs), len(ys)) > 2 and max(width, height) <= _OBLONG * square:
            yield xs, ys


def _read(inks: Inks, ink: Mask, xs: list[int], ys: list[int]) -> Sketch | None:
    if _overshoots(ink, xs, ys) or _overshoots(ink.T, ys, xs):
        return None
    across, down = _coverage(ink, ys, xs), _coverage(ink.T, xs, ys).T
    shares = np.concatenate([across.ravel(), down.ravel()])
    if ((shares > 0.25) & (shares < 0.75)).mean() > _UNCLEAR:
        return None
    edges = across > 0.5, down > 0.5
    if plain := without_trail(*edges):
        edges, xs, ys = plain, xs[::2], ys[::2]
    if max(edges[0].any(axis=1).mean(), edges[1].any(axis=0).mean()) < _WALLED:
        return None
    check_size(2 * len(xs) - 1, 2 * len(ys) - 1)
    walls = thin_walls(*edges)
    is_ruled = min(edges[0][1:-1].mean(), edges[1][:, 1:-1].mean()) > 0.7  # as squared paper is
    filled = ink[np.ix_(_middles(ys), _middles(xs))].mean()
    if not has_border(walls) or (not plain and filled > 0.1) or is_ruled:
        return None
    columns, rows = _tiles_along(xs, ink.shape[1]), _tiles_along(ys, ink.shape[0])
    stray, is_true = _compare(inks, walls, columns, rows, xs[1] - xs[0])
    if (
        not is_true
        and max(len(xs), len(ys)) <= _MAX_LINES_BY_HAND
        and xs[1] - xs[0] >= _MIN_CELL_BY_HAND
    ):
        return None
    cells = [np.minimum(tiles | 1, tiles[-1] - 1 | 1) for tiles in (columns, rows)]
    sketch = Sketch(walls, "a line drawing", thin=True, is_drawn=True, written=stray)
    sketch.patches = find_patches(inks, cells[0], cells[1], walls)
    sketch.pixel_tiles = columns, rows
    posts = 2 * np.argwhere(~walls[2:-1:2, 2:-1:2]) + 2  # those that no wall meets
    if len(posts) and (abs(posts / walls.shape - 0.5) < 0.2).all():
        sketch.room = int(posts[:, 1].mean()) | 1, int(posts[:, 0].mean()) | 1
    return sketch


def _tiles_along(lines: list[int], length: int) -> NDArray[np.intp]:
    """The tile of each pixel. A wall takes a quarter of the cell on either side of its line."""
    place = np.interp(np.arange(length), lines, 2 * np.arange(len(lines)))
    return np.asarray(place.round().astype(np.intp))


def _compare(
    inks: Inks, walls: Mask, columns: NDArray[np.intp], rows: NDArray[np.intp], cell: int
) -> tuple[dict[Cell, str], bool]:
    """Where ink lies off the walls, and whether those join and part just as the drawn ones do."""
    ink, step = pooled((inks.picture == WALL).view(np.uint8))
    places = np.ix_(rows[::step], columns[::step])
    near, strokes = walls[places], regions(ink > 0, corners=True)
    on_walls = 2 * np.bincount(strokes.ravel(), near.ravel()) > np.bincount(strokes.ravel())
    drawn = on_walls[strokes] & (ink > 0)  # without letters, dots, arrows and trails
    gaps = ~walls
    gaps[1:-1, 1:-1] = False
    drawn &= near | ~spread(gaps, 2)[places]  # an arrow through a gap may touch a wall
    off = np.zeros((2, *walls.shape))
    for count, mask in zip(off, (ink > 0, drawn), strict=True):
        np.add.at(count, places, mask & ~near)
    a_wall = np.count_nonzero(drawn) / np.count_nonzero(walls)  # pixels: half a cell's length
    covered = near & (inks.picture[::step, ::step] > GREY)  # a mark may hide a piece of wall
    reach = min(cell // step // 8, round(3 * a_wall * step / cell))  # three strokes close a slip
    same = (
        topology(spread(each, reach), (2 * reach) ** 2) == topology(walls)
        for each in (drawn, drawn | covered)
    )
    stray = dict.fromkeys(tiles_of(off[0] > a_wall / 4), "some ink")
    return stray, bool(off[1].max() < 0.7 * a_wall and any(same))


def _wall_lines(ink: Mask) -> Lines:
    """The columns that upright walls stand on."""
    corridors = run_lengths(~ink.T)
    if len(corridors) == 0 or len(strokes := run_lengths(ink.T)) == 0:
        return {}
    # Only an upright wall has ink for longer than a level one is thick.
    corridor = np.percentile(corridors, 25)
    half = int(np.percentile(strokes, 30) + corridor / 2) // 2 + 1
    lengths = (ink[: -2 * half] & ink[half:-half] & ink[2 * half :]).sum(axis=0)
    lines = runs(lengths > half / 2)
    return {(a + b - 1) / 2: int(lengths[a:b].max()) for a, b in lines.tolist()}


def _least_span(lines: list[float]) -> float:
    spans = np.diff(lines)
    return float(np.median(spans[spans < 1.5 * spans.min()]))


def _grid_lines(found: list[float], cell: float) -> list[int]:
    """Every line of the grid, those with no wall too; nothing if the found ones are uneven."""
    spans = np.diff(found)
    cells = np.maximum(np.round(spans / cell), 1)
    pitch = spans.sum() / cells.sum()
    if np.abs(spans - cells * pitch).max() > _UNEVEN * pitch:
        return []
    steps = np.concatenate([[0], np.cumsum(cells)])
    return [round(x) for x in np.interp(np.arange(steps[-1] + 1), steps, found).tolist()]


def _overshoots(ink: Mask, xs: list[int], ys: list[int]) -> bool:
    """Whether walls run on past the outer lines, which are then not the maze's border."""
    reach = (xs[1] - xs[0]) * 2 // 3
    beyond = [x for x in (xs[0] - reach, xs[-1] + reach) if 0 <= x < ink.shape[1]]
    return any(ink[ys[1:-1], x].mean() > 0.25 or ink[[ys[0], ys[-1]], x].all() for x in beyond)


def _middles(lines: list[int]) -> list[int]:
    return [(a + b + 1) // 2 for a, b in pairwise(lines)]


def _coverage(ink: Mask, lines: list[int], posts: list[int]) -> NDArray[np.float64]:
    """For each line, how much of the middle between each two posts is inked."""
    reach = (lines[1] - lines[0]) // 8
    bands = np.array([ink[max(y - reach, 0) : y + reach + 1].any(axis=0) for y in lines])
    half = (posts[1] - posts[0]) // 6
    middles = np.array(_middles(posts))
    shares = np.array([bands[:, x - half : x + half + 1].mean(axis=1) for x in middles]).T
    for side in 0, -1:  # an arrow through a gap fills its middle only
        shares[side] *= bands[side, middles - 2 * half] & bands[side, middles + 2 * half]
    # A letter may stand where a wall could, but unlike the walls it reaches neither post.
    reaches = [
        bands[:, a:x].all(axis=1) | bands[:, x:b].all(axis=1)
        for (a, b), x in zip(pairwise(posts), middles, strict=True)
    ]
    letters = (shares > 0) & ~np.transpose(reaches)
    return np.asarray(shares * ~letters if letters.sum() < 0.1 * shares.sum() else shares)
