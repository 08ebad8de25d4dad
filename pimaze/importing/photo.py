"""A photo or a freehand drawing: where its maze is, how to read it, and whether that is right."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from pimaze.errors import FileNote, Remedy
from pimaze.importing.fitting import fit_drawing, read_squares
from pimaze.importing.flatten import flat_places
from pimaze.importing.inks import FIERY, FLOOR, WALL, WORKING_SIDE, Inks
from pimaze.importing.line_drawing import read_line_drawing
from pimaze.importing.scan import END_COLOURS, NO_BORDER, NO_DRAWING, Scan, find_maze, scan
from pimaze.importing.shapes import Field, Mask, Picture, Value, spread
from pimaze.importing.sketch import Findings, ImportOptions, Point, Sketch, Unreadable, tile_edges
from pimaze.importing.strokes import (
    ALL_ROUND,
    inset,
    largest,
    longer,
    measure,
    middles,
    mostly_in,
    pieces,
)
from pimaze.importing.trail import find_trail

_MIN_SIDE = 64  # pixels: a smaller picture has no room for strokes
_CORNER_SLACK = 25  # pixels that a maze may reach beyond the corners that were given
_MAX_SLIP = 35  # pixels, or about 7 mm on a sheet of A4
_CROSSINGS = 100  # so many specks are where the rulings of squared paper cross
_TRAIL = 5  # corridors: a coloured line that is longer shows the way
_ROOM = 5  # squares of its own width: a smaller space is no network of corridors
_INTRICATE = 50  # squares of a corridor's width: a maze of more has no closed rooms


class _FlatView:
    """A page's maze, as it would look from straight above."""

    def __init__(self, page: Scan, ends_given: int, corners: Field | None) -> None:
        self.maze = maze = find_maze(page, ends_given)
        walls = maze.inks.picture == WALL
        lines = walls | (~inset(maze.area, 1) & (not maze.is_bordered))
        self.places = flat_places(lines, maze.area, corners)
        limits = np.array(walls.shape, np.int16)[:, None, None] + 1
        self._nearest = (self.places + 1.5).astype(np.int16).clip(0, limits)
        self.area, marks = self.of(maze.area), self.of(maze.inks.picture)
        ink = ndimage.map_coordinates(walls, self.places, np.float32, order=1) > 0.4
        self.inks = maze.inks._replace(picture=np.where(marks > WALL, marks, ink).astype(np.uint8))

    def of(self, picture: NDArray[Value]) -> NDArray[Value]:
        return np.asarray(np.pad(picture, 1)[*self._nearest])

    def rub_out(self, line: Mask, page: Scan) -> None:
        """Take a line of this view off the page. Where its colour hid a wall, that comes back."""
        picture, rubbed = page.inks.picture, np.pad(np.zeros_like(page.sheet), 1)
        rubbed[*self._nearest[:, line]] = True
        rubbed = spread(rubbed, 2)[1:-1, 1:-1]
        left = (picture > WALL) & ~rubbed
        dots = mostly_in(left, inset(left, measure(picture > FLOOR)[0]), 0)
        picture[mostly_in(left & ~dots, spread(rubbed, 1), 0)] = WALL
        picture[rubbed] = FLOOR
        page.faint[spread(rubbed, 4)] = page.pale[rubbed] = False


def read_photo(pixels: Picture, size: Point, options: ImportOptions, findings: Findings) -> Sketch:
    """Read a picture of that size in its own pixels. Places in doubt are added to the findings."""
    if min(pixels.shape[:2]) < max(_MIN_SIDE, max(pixels.shape) / 10):
        raise Unreadable(*NO_DRAWING)
    photo = ImageOps.contain(Image.fromarray(pixels), (WORKING_SIDE,) * 2, Image.Resampling.LANCZOS)
    scale, within = photo.width / size[0], Image.new("1", photo.size, not options.corners)
    corners = _clockwise(options.corners, size) * scale if options.corners else None
    if corners is not None:
        ImageDraw.Draw(within).polygon(corners.ravel().tolist(), 1)
    page = scan(np.asarray(photo), spread(np.array(within), _CORNER_SLACK), options.colours)
    ends = sum(map(bool, (options.start, options.goal, *options.taps)))
    view = _FlatView(page, ends, corners)
    flat_colours = np.array([*map(view.of, page.colours)])
    trail, is_solved = find_trail(view.inks.picture, flat_colours, view.area)
    if is_solved:  # without it, the border and the perspective are plainer
        view.rub_out(trail, page)
        view = _FlatView(page, ends, corners)
    maze, flat, area, inks = view.maze, view.of, view.area, view.inks
    ink, slips = _joined(inks.picture == WALL, area)
    inks.picture[ink & (inks.picture == FLOOR)] = WALL
    stroke, corridor = measure(ink)
    for sketch in _readings(inks, area, maze.is_bordered, options):
        misfits = _misfits(sketch, ink, stroke, corridor)
        if not misfits.any() or min(sketch.walls.shape) * corridor > 8 * min(ink.shape):
            break  # it is right, or so fine that a finer grid would not mend it
    columns, rows = sketch.pixel_tiles
    points = view.places[::-1] / scale  # x and y, in the picture's own pixels
    findings.mesh = np.dstack([at[np.ix_(tile_edges(rows), tile_edges(columns))] for at in points])
    left_out = flat((page.inks.picture == WALL) & (maze.inks.picture == FLOOR) & maze.area)
    if len(pieces(left_out)[1]) > _CROSSINGS:
        left_out = longer(left_out, 3 * stroke)
    sketch.written |= {(columns[x], rows[y]): "some ink" for y, x in middles(left_out, stroke)}
    sketch.notes += [FileNote("left out a line that shows the way")] * is_solved
    if ((page.inks.picture == WALL) & ~spread(maze.area, stroke)).any():
        sketch.notes.append(FileNote("left out ink around the maze"))
    names = [patch.name for patch in sketch.patches]
    marked = sum(names.count(name) == 1 for name in END_COLOURS)
    ends += marked if FIERY & {*names} else min(marked, 1)  # green and blue are both starts
    if ends < 2 and not maze.is_bordered:
        raise Unreadable(*NO_BORDER, remedy=Remedy.MARK_ENDS)
    floor, glare = ~sketch.walls[np.ix_(rows, columns)], flat(page.glare) & area
    covered = flat(inset(page.covered, stroke + 3)) & area & maze.is_bordered
    doubts = {
        "something covers the maze": covered & spread(floor, corridor // 3),
        "glare may hide a wall": mostly_in(glare, flat(spread(page.pale | page.faint, 20)), 0),
        "the level does not match the lines": misfits,
        "a gap may be a way or a slip of the pen": slips & maze.is_bordered,
        "a broken line may be a wall": _dashed(left_out, area, stroke, corridor),
        "a line may be a wall or show the way": area & False if is_solved else trail,
        **_doubts(sketch, inks.picture, area, flat(page.faint), flat(page.pale), ends > 1),
    }
    for cause, mask in doubts.items():
        spots = middles(mask, corridor // 3) if mask.any() else []
        findings.doubts += [(cause, tuple(points[:, y, x].tolist())) for y, x in spots]
    return sketch


def _clockwise(corners: Sequence[Point], size: Point) -> Field:
    """The corners from the top left, whatever order they were given in."""
    points = np.array(corners, float)
    points = points[np.angle((points - points.mean(axis=0)) @ [1, 1j]).argsort()]
    sides = (np.roll(points, -1, axis=0) - points) @ [1, 1j]
    turns = (np.roll(sides, -1) * sides.conj()).imag  # twice the area of each corner's triangle
    if not (points >= 0).all() or (points > size).any() or turns.min() < size[0] * size[1] / 400:
        cure = "Give the maze's four corners, in pixels from 0,0 to {},{}.".format(*size)
        raise Unreadable("the corners enclose no maze.", cure, remedy=Remedy.MOVE_CORNERS)
    return np.asarray(points)


def _joined(ink: Mask, area: Mask) -> tuple[Mask, Mask]:
    """The ink with the pen's slips drawn in, and the gaps that may be slips or ways.

    A narrow gap between separate walls is a slip, since closing it cuts nothing off.
    """
    stroke, corridor = measure(ink)
    widest = min(7 * stroke, 0.4 * corridor, _MAX_SLIP)
    walls = ndimage.label(ink | ~area, ALL_ROUND)[0]
    nearest = ndimage.distance_transform_edt(
        walls == 0, return_distances=False, return_indices=True
    )
    owner = walls[tuple(nearest)]
    links = []
    for a, b in (np.s_[1:, :], np.s_[:-1, :]), (np.s_[:, 1:], np.s_[:, :-1]):
        meet = owner[a] != owner[b]
        links.append(np.array([each[side][meet] for side in (a, b) for each in nearest[::-1]]).T)
    ends = np.vstack(links)
    widths = np.hypot(*(ends[:, :2] - ends[:, 2:]).T)
    joined, unsure = Image.fromarray(ink), Image.fromarray(np.zeros_like(ink))
    group = np.arange(walls.max() + 1)
    for n in np.argsort(widths)[: np.count_nonzero(widths < 1.25 * widest)]:  # Kruskal's order
        x0, y0, x1, y1 = line = ends[n].tolist()
        if (one := group[walls[y0, x0]]) != (other := group[walls[y1, x1]]):
            group[group == one] = other
            if widths[n] < widest or (ink[y0, x0] and ink[y1, x1]):
                ImageDraw.Draw(joined if widths[n] < widest else unsure).line(line, 1, 3)
    return np.array(joined), np.array(unsure)


def _on_grid(sketch: Sketch) -> Mask:
    """The pixels along an even grid's lines. A trail crosses them, and a wall keeps to them."""
    return np.asarray(np.logical_or.outer(*(tiles % 2 == 0 for tiles in sketch.pixel_tiles[::-1])))


def _readings(
    inks: Inks, area: Mask, is_bordered: bool, options: ImportOptions
) -> Iterator[Sketch]:
    """Ways to read the flat picture, the neatest first."""
    stroke, corridor = measure(inks.picture == WALL)
    if is_bordered:
        if 2 * stroke > corridor and (squares := read_squares(inks)):
            yield squares
        for wobble in corridor // 24, corridor // 10, corridor // 6:
            if drawing := read_line_drawing(inks, wobble):
                yield drawing
    yield from fit_drawing(inks, area, is_bordered, options)


def _misfits(sketch: Sketch, ink: Mask, stroke: int, corridor: int) -> Mask:
    """Where a long stroke is no wall, or a wall of an even grid has no ink under it."""
    columns, rows = sketch.pixel_tiles
    walls = sketch.walls[np.ix_(rows, columns)]
    wrong = longer(ink & ~spread(walls, max(corridor // 6, stroke // 2)), 0.4 * corridor)
    if sketch.thin:
        box = tuple(slice(*tile_edges(tiles)[[1, -2]]) for tiles in (rows, columns))
        wrong[box] |= (walls & ~spread(ink, int(0.45 * corridor)))[box]
    return wrong


def _dashed(left_out: Mask, area: Mask, stroke: int, corridor: int) -> Mask:
    """The rows of dashes that are as long as a wall, and have too little ink to be words."""
    inner = inset(area, corridor // 4) & (2 * stroke < corridor)
    dots = spread(inset(left_out, 2 * stroke // 3 + 1), 2 * stroke)
    labels, lengths = pieces(left_out & inner & ~dots, corridor // 6)
    is_sparse = np.bincount(labels.ravel()) < 1.5 * stroke * lengths
    return np.asarray((is_sparse & (lengths > 0.7 * corridor))[labels])


def _doubts(
    sketch: Sketch, picture: Picture, area: Mask, faint: Mask, pale: Mask, has_ends: bool
) -> dict[str, Mask]:
    """Where the flat picture itself could be read in two ways, by cause."""
    ink, marks = picture == WALL, picture > WALL
    stroke, corridor = measure(ink)
    inner, is_intricate = inset(area, corridor // 3), area.sum() > _INTRICATE * corridor**2
    doubts = {}
    if 2 * stroke < corridor:
        faint = longer(faint & inner & ~spread(ink, 4), 0.5 * corridor, 2)
        floor = ~sketch.walls[np.ix_(*sketch.pixel_tiles[::-1])]
        doubts["a faint line may be a wall"] = mostly_in(faint, spread(ink, 9), 0) & floor
        streaks = marks & ~spread(inset(marks, stroke + 1), stroke + 3)
        if sketch.thin:
            streaks = longer(mostly_in(streaks, _on_grid(sketch), 0.9) & floor, 0.4 * corridor)
        else:
            streaks = longer(streaks, corridor) & ~longer(streaks, _TRAIL * corridor)
            streaks = mostly_in(streaks, spread(ink, 2), 0)
        doubts["a coloured line may be a wall"] = streaks
    if is_intricate:  # its own walls seldom cut off a part of it
        spaces, reach = ndimage.label(area & ~ink)[0], stroke + 2
        spaces *= (np.bincount(spaces.ravel()) > corridor**2)[spaces]
        lowest = spread(np.where(spaces, spaces, spaces.max()), reach, np.minimum)
        cuts = pale & inner & (spread(spaces, reach) > lowest)
        doubts["a pale line may be a wall or a crease"] = longer(cuts, 0.4 * corridor)
    if not (has_ends or sketch.gaps is None) and (is_intricate or len(sketch.gaps) != 2):
        floor = inset(area & ~ink, min(corridor // 8, 2 * stroke))
        parts = longer(inset(floor & ~(main := largest(floor)), corridor // 8), corridor)
        is_room = main.sum() < _ROOM * (2 * ndimage.distance_transform_edt(main).max()) ** 2
        if parts.any() and is_room and not is_intricate:
            raise Unreadable("found closed shapes, but no maze's corridors.", NO_DRAWING[1])
        doubts["walls close off a part of the maze"] = parts
    return doubts
