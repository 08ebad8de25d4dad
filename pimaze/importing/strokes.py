"""Measuring the strokes of a drawing and the spaces between them, with scipy."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pimaze.importing.shapes import Field, Mask, run_lengths, spread, trimmed

ALL_ROUND = np.ones((3, 3), bool)  # pixels that meet at a corner are joined
_CELLS = np.arange(3, 49)  # along a side of a grid that is drawn by hand
_SIDES = ndimage.generate_binary_structure(2, 1)


def measure(ink: Mask) -> tuple[int, int]:
    """The width of a stroke, and that of a narrow corridor, in pixels."""
    ink = trimmed(ink)
    strokes, gaps = (np.sort([*run_lengths(each), *run_lengths(each.T), 1]) for each in (ink, ~ink))
    return int(np.median(strokes)), int(gaps[np.searchsorted(gaps.cumsum(), 0.15 * gaps.sum())])


def pieces(mask: Mask, reach: int = 0) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Number the pieces, of which those within twice `reach` are one, and give their lengths."""
    labels = ndimage.label(spread(mask, reach), ALL_ROUND)[0] * mask
    boxes = ndimage.find_objects(labels)
    return labels, np.array([0, *(max(side.stop - side.start for side in box) for box in boxes)])


def longer(mask: Mask, least: float, reach: int = 0) -> Mask:
    """The pieces that are at least so long."""
    labels, lengths = pieces(mask, reach)
    return np.asarray((lengths >= least)[labels] & mask)


def mostly_in(mask: Mask, area: Mask, share: float, corners: bool = True) -> Mask:
    """The pieces that have more than that share of themselves in the area."""
    labels, count = ndimage.label(mask, ALL_ROUND * corners | _SIDES)
    inside, whole = (np.bincount(labels[part], minlength=count + 1) for part in (mask & area, mask))
    return np.asarray((inside > share * whole)[labels])


def largest(mask: Mask) -> Mask:
    labels = ndimage.label(mask)[0]
    return np.asarray(mask & (labels == np.bincount(labels[mask], minlength=1).argmax()))


def middles(mask: Mask, reach: int) -> list[tuple[int, int]]:
    """The row and column of the middle of each piece's box."""
    boxes = ndimage.find_objects(pieces(mask, reach)[0])
    return [((ys.start + ys.stop) // 2, (xs.start + xs.stop) // 2) for ys, xs in boxes]


def inset(mask: Mask, pixels: int) -> Mask:
    """The mask without its rim, of which the picture's edge is a part."""
    return spread(np.pad(mask, 1), pixels, np.minimum)[1:-1, 1:-1]


def fits_of_grids(load: Field, first: float, last: float) -> tuple[Field, Field]:
    """Numbers of cells between two columns, and how well the columns' loads keep to each grid."""
    places = (np.arange(len(load)) - first) / (last - first)
    return _CELLS, np.cos(2 * np.pi * np.outer(_CELLS, places)) @ load


def space_count(walls: Mask, least: float = 0) -> int:
    """How many spaces of more than that area lie between the walls."""
    return int((np.bincount(ndimage.label(~walls)[0][~walls]) > least).sum())
