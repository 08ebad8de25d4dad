"""Telling a trail, the line of someone who has solved the maze, from the walls that it touches."""

from collections.abc import Iterator
from itertools import chain, product

import numpy as np
from scipy import ndimage

from pimaze.importing.inks import FLOOR, WALL
from pimaze.importing.shapes import (
    Field,
    Mask,
    Picture,
    outline,
    runs,
    spread,
    topology,
    trimmed,
)
from pimaze.importing.sketch import thin_walls
from pimaze.importing.strokes import (
    fits_of_grids,
    inset,
    largest,
    longer,
    measure,
    middles,
    mostly_in,
    pieces,
)

_BAND = 0.16  # of a cell: how far a wall may stray from its line of the grid
_OTHER_PEN = 30  # of 255, in some channel
_MID_CORRIDOR = 0.7  # of a corridor: a trail keeps half of one from the walls, a wall a whole one


def find_trail(picture: Picture, colours: Picture, area: Mask) -> tuple[Mask, bool]:
    """The likeliest trail in a flat picture of inks, if any, and whether it is surely one."""
    marks = picture > WALL
    stroke, corridor = measure(picture > FLOOR)
    dots = marks & spread(inset(marks, stroke + 2), 2 * stroke + 3)
    lines, rim = (picture > FLOOR) & ~dots, area & ~inset(area, 2 * stroke)
    likeliest = np.zeros_like(area)
    if 3 * stroke < corridor:
        apart = lines & ~mostly_in(spread(lines, 2), rim, 0.1)
        for trail, is_sure in chain(
            _off_the_grid(lines, apart, stroke),
            _in_another_pen(lines, colours, dots, rim),
            _from_dot_to_dot(lines, apart, dots, stroke),
        ):
            if is_sure:
                return trail, True
            likeliest = likeliest if likeliest.any() else trail
    return likeliest & (picture == WALL), False


def _off_the_grid(lines: Mask, apart: Mask, stroke: int) -> Iterator[tuple[Mask, bool]]:
    """One line through the cells of an even grid, whose walls are all the rest.

    It is sure if it touches none, or if they leave just one way between any two cells: that would
    be spoilt by any wall too many or too few.
    """
    for xs, ys in product(_grids(lines, stroke), _grids(lines.T, stroke)):
        cell, long = sorted((xs[1] - xs[0], ys[1] - ys[0]))
        if long > 1.5 * cell or cell < 6 * stroke or len(xs) + len(ys) < 9:
            continue
        reach = int(_BAND * cell + stroke / 2)
        inked = _inked(lines, ys, xs, reach), _inked(lines.T, xs, ys, reach).T
        walls = thin_walls(inked[0] > 0.8, inked[1] > 0.8)
        unclear = np.mean([0.5 < share <= 0.8 for each in inked for share in each.flat])
        if unclear > 0.08 or walls[::2, ::2].mean() < 0.85:
            continue
        columns, rows = (
            np.searchsorted(np.sort([*(at - reach), *(at + reach)]), np.arange(length))
            for at, length in zip((xs, ys), lines.shape[::-1], strict=True)
        )
        off = longer(lines & ~np.pad(walls, 1)[np.ix_(rows, columns)], cell / 4)
        trail = off & largest(spread(off, int(cell / 4)))
        walls[[0, -1]] = walls[:, [0, -1]] = walls[::2, ::2] = True
        islands, spaces = topology(walls)
        is_alone = trail.sum() > 0.9 * (longer(off, cell / 2) | trail).sum()
        if is_alone and _winds(trail, cell, stroke) and spaces == 1:
            is_sure = islands == 1 or (not unclear and apart[trail].mean() > 0.9)
            if is_sure or not unclear:
                yield trail, bool(is_sure)


def _winds(line: Mask, corridor: float, stroke: int) -> bool:
    """Whether it turns, and passes through three cells or more."""
    is_long = (line & ~inset(line, 1)).sum() > 2 * 2.5 * corridor  # by its two edges
    return bool(is_long and min(trimmed(line).shape) > 0.6 * corridor + stroke)


def _grids(lines: Mask, stroke: int) -> Iterator[Field]:
    """The columns of the even grids that the upright strokes between the borders fit best."""
    upright = ndimage.minimum_filter1d(spread(lines, 2), 4 * stroke + 5, axis=0).sum(axis=0)
    load = ndimage.uniform_filter1d(upright.astype(float), 3 * stroke)
    first, last = np.flatnonzero(load >= 0.4 * load.max())[[0, -1]] + (stroke, -stroke)
    if last > first:
        counts, fits = fits_of_grids(upright, first, last)
        best = counts[fits.argsort()[-3:]]  # a long trail makes twice too many cells fit best
        yield from (np.linspace(first, last, n + 1) for n in np.union1d(best, best // 2) if n > 2)


def _inked(lines: Mask, ys: Field, xs: Field, reach: int) -> Field:
    """For each level line of a grid, the share of each cell's side that has ink within reach."""
    bands = np.array([lines[max(y - reach, 0) : y + reach].any(axis=0) for y in ys.astype(int)])
    return np.asarray(np.add.reduceat(bands, xs.astype(int), axis=1)[:, :-1] / (xs[1] - xs[0]))


def _in_another_pen(
    lines: Mask, colours: Picture, dots: Mask, rim: Mask
) -> Iterator[tuple[Mask, bool]]:
    """A long line, paler than the border or of another colour, down the middles of corridors.

    It is sure if it leads from a dot or a gap to another, and no wall is in a pen like it.
    """
    border = lines & rim if (lines & rim).any() else lines
    unlike = np.zeros_like(lines)
    for channel in colours:
        core = spread(np.where(lines, channel, 255), 2, np.minimum)  # a stroke's edge is paler
        low, pen, high = np.percentile(core[border], [25, 50, 75])
        unlike |= abs(core - np.float32(pen)) > max(_OTHER_PEN, 2 * (high - low))
    walls = longer(lines & ~unlike, 12)
    stroke, corridor = measure(walls)
    others = longer(lines & ~walls, corridor / 4)
    trail = others & largest(spread(others, corridor // 5))
    if not _winds(trail, corridor, stroke) or 5 * walls[~spread(rim, stroke)].sum() < trail.sum():
        return  # pale walls in a bold border
    least, usual = np.percentile(ndimage.distance_transform_edt(~walls)[trail], [20, 50]) / corridor
    ends = dots | longer(rim & ~spread(walls, 3 * stroke), corridor / 3)
    leads = len(middles(mostly_in(ends, spread(trail, corridor), 0), stroke)) > 1
    if usual < _MID_CORRIDOR and (least > _BAND or leads):
        trail &= ~spread(walls, 2 * stroke + 4)  # it may hide a wall where it touches one
        kept = longer(lines & ~trail, corridor / 4)
        is_cut = pieces(kept, 2)[0].max() > pieces(walls, corridor // 3)[0].max()
        is_alone = not longer(others & ~spread(trail, 2 * stroke + 4), 0.7 * corridor).any()
        yield trail, leads and least > _BAND and is_alone and not is_cut


def _from_dot_to_dot(
    lines: Mask, apart: Mask, dots: Mask, stroke: int
) -> Iterator[tuple[Mask, bool]]:
    """Strokes that end at two dots. A dot is nearest to a wall's side, and to a trail's tip."""
    tips, places, reach = np.zeros_like(lines), np.argwhere(longer(lines, 8 * stroke)), 3 * stroke
    for dot in middles(dots, stroke) if len(places) else ():
        y, x = places[np.hypot(*(places - dot).T).argmin()]
        near = np.pad(lines, 2 * reach)[y + reach :, x + reach :][: 2 * reach + 1, : 2 * reach + 1]
        tips[y, x] = len(runs(outline(near))) == 1
    labels = pieces(lines, 2)[0]
    for label in np.flatnonzero(np.bincount(labels[tips]) > 1):
        is_sure = bool(apart[labels == label].all() and apart.sum() < lines.sum())
        yield (labels == label) & (is_sure or spread(tips, reach)), is_sure
