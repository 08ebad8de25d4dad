"""Finding a photo's sheet, the ink and the coloured marks on it, and which of them are the maze.

Lengths are in pixels of a photo that is 1000 long. Darkness is the share of light taken away.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from pimaze.errors import Remedy
from pimaze.importing.inks import (
    FLOOR,
    GREY,
    LUMA,
    PALETTE,
    WALL,
    Inks,
    colour_numbers,
    ink_table,
    name_of,
)
from pimaze.importing.shapes import Box, Field, Mask, Picture, bounds, run_lengths, spread
from pimaze.importing.sketch import BORDER_SHARE, Unreadable
from pimaze.importing.strokes import (
    inset,
    largest,
    longer,
    measure,
    middles,
    mostly_in,
    pieces,
    space_count,
)

NO_DRAWING = "found no maze in the image.", "Draw dark walls on plain paper, or paint pixel art."

_BROADEST = 125  # of any ink or mark; what is broader is shade, or the desk
_LINE = 21  # the broadest stroke of a pen
_LONG = 50  # a pale stroke that is shorter, and touches no wall, is a smudge
_SPECK = 40  # in area
_DESK = 0.4  # of the paper's light; a shadow is lighter
_PALEST = 0.12  # the darkness of the palest wall
_TINT = 0.2  # the least saturation of a mark
_WHITE = 250  # of 255: the camera has seen nothing in what is brighter
_RULED = 12  # spaces: pale lines that cut off so many are the paper's own

END_COLOURS = "green", "red", "blue"

_MAX_STROKES = 40  # more separate ones, with no border or all short, are writing or a pattern
_LETTER = 0.7  # of a corridor: a stroke that is shorter, and touches no wall, is no wall
_MAX_LETTER = 60  # pixels
_SHEET_EDGE = 15  # pixels: a line that keeps so close to the sheet's edge is that edge
_CLOSED = 0.85  # of an outline: with so much ink, it is a border however many gaps it has
_MIN_CELLS = 12  # squares of a corridor's width: less floor is only the space between shapes
NO_BORDER = "found no border round a maze.", "If it has none, mark its ends in green and red."


class Scan(NamedTuple):
    inks: Inks
    colours: Picture  # [RGB, row, column], on white paper
    sheet: Mask
    pale: Mask  # walls that are much paler than the pen
    faint: Mask  # lines that are just too pale to be walls
    glare: Mask
    covered: Mask  # what is off the sheet, or reaches onto it as a thumb does


def scan(photo: Picture, within: Mask, given: Mapping[str, str]) -> Scan:
    """Sort the pixels `within` a part of the photo. `given` holds the user's tiles for colours."""
    rgb = ndimage.gaussian_filter(np.moveaxis(photo, 2, 0), (0, 0.7, 0.7), output=np.float32) + 1
    middle = inset(within, min(within.shape) // 4) if within.all() else within
    glare = inset(rgb.min(axis=0) > _WHITE, 5) & (np.median(rgb[1][middle]) < _WHITE - 15)
    if _has_light_walls(rgb[1], middle):
        rgb += 257 - rgb.max(axis=0) - rgb.min(axis=0)  # chalk: dark for light, in the same hue
        glare[:] = False  # white is the walls' own colour
    sheet = _sheet(rgb[:, ::2, ::2], within[::2, ::2], middle[::2, ::2]).repeat(2, 0).repeat(2, 1)
    sheet = spread(sheet[: len(within), : within.shape[1]] & within, 4, np.minimum)
    ink, pale, faint = _strokes(np.einsum("c,cyx->yx", LUMA.astype("f"), rgb), sheet)
    for channel in rgb:  # make the paper white
        channel /= ndimage.grey_closing(channel, _BROADEST)
    table, names = ink_table(["grey"] * len(PALETTE), given)
    picture = ink.astype(np.uint8)
    coloured = (np.ptp(rgb, axis=0) > np.maximum(_TINT * rgb.max(axis=0), 0.1)) & sheet
    covered = mostly_in(ndimage.grey_opening(coloured, _LINE), ~inset(sheet, 3), 0) | ~sheet
    most: dict[str, float] = {}
    for amount, box, mark in sorted(_marks(rgb, coloured, ink, sheet), key=lambda it: -it[0]):
        name = _mark_name(rgb[:, *box][:, mark].mean(axis=1))
        names += [name] * (name not in names)
        is_smear = 8 * amount < most.setdefault(name, amount)
        picture[box][mark] = FLOOR if is_smear else names.index(name)
    colours = (255 * rgb).astype(np.uint8)
    chosen = table[colour_numbers(np.moveaxis(colours, 0, 2))]
    picture = np.where((chosen != GREY) & (picture > FLOOR), chosen, picture)
    faint &= ~spread(picture > WALL, 9)
    return Scan(Inks(picture, names, ""), colours, sheet, pale, faint, glare, covered)


def _has_light_walls(light: Field, middle: Mask) -> bool:
    """Whether what is light is much narrower than what is dark, or else has the better border."""
    lit = light > np.percentile(light[middle], [1, 99]).mean()
    inner = lit[bounds(middle)]
    wall, floor = (np.median([*run_lengths(it), *run_lengths(it.T), 1]) for it in (inner, ~inner))
    if (inner.mean() < 0.4 and wall < 0.4 * floor) or wall > 2 * floor:
        return bool(wall < floor)
    walls = mostly_in(inset(lit, int(wall / 8)), middle, 0)
    hull = _hull(walls, int(floor))
    ways = hull & inset(~lit, int(floor / 8))
    ways &= ~spread(~hull, int(wall / 2)) | largest(ways)
    # A wall that meets the border cuts a notch in the outline of the corridors.
    gaps, notches = (
        len(middles(longer(outer & ~inset(outer, 1) & ~spread(part, int(width / 4)), 3), 2))
        for outer, part, width in ((hull, walls, floor), (_hull(ways, int(floor)), ways, wall))
    )
    is_network = largest(ways).sum() > 0.9 * ways.sum()
    has_border = gaps == 2 or gaps < 2 < notches
    return bool(has_border and is_network and not inset(walls, int(0.8 * wall)).any())


def _sheet(rgb: Field, within: Mask, middle: Mask) -> Mask:
    """At half size, the largest area of the middle's paper, with all that is on it."""
    line, broad = _LINE // 2, _BROADEST // 2
    paper = ndimage.grey_closing(rgb, (1, line, line))
    paper /= np.percentile(paper[:, middle], 80, axis=1)[:, None, None]
    like = (paper.min(axis=0) > np.maximum(_DESK, 0.7 * paper.max(axis=0))) & within
    sheet = largest(ndimage.grey_opening(ndimage.binary_fill_holes(like), line))
    sheet = ndimage.grey_closing(np.pad(sheet, broad), broad)  # thick walls cut into its edge
    return np.asarray(sheet[broad:-broad, broad:-broad])


def _strokes(light: Field, sheet: Mask) -> tuple[Mask, Mask, Mask]:
    """All the ink, the pale part of it, and the lines that are too faint to count."""
    broad = (1 - light / ndimage.grey_closing(light, _BROADEST)) * sheet
    stroke = measure(broad > max(0.6 * np.percentile(broad[::3, ::3], 99), _PALEST))[0]
    window = min(max(3 * stroke, 15), _BROADEST)  # a narrow one sees past creases and shadows
    dark = (1 - light / ndimage.grey_closing(light, window)) * sheet
    grain = float(np.percentile(dark[sheet][::9], 30)) if sheet.any() else 1
    if not ((dark := dark - grain) > _PALEST).any():
        raise Unreadable(*NO_DRAWING)
    pen = float(np.percentile(dark[dark > _PALEST], 85))
    dark = np.where(broad > max(pen, 0.6), broad, dark)
    lines = dark > 0.5 * spread(dark, 3)  # without their blur
    bold, least = lines & (dark > 0.55 * pen), max(_PALEST, 0.2 * pen, 3 * grain)
    faint = lines & (dark > 0.6 * least)
    if space_count(spread(faint, 2), _SPECK) > space_count(spread(bold, 2), _SPECK) + _RULED:
        rulings = np.percentile(np.pad(dark[faint & ~spread(bold, 3)], 1), 90)
        least, faint = max(least, min((rulings + pen) / 2, 0.7 * pen)), bold & False
    labels, lengths = pieces(lines & (dark > least), 1)
    kept = lengths > _LONG
    kept[labels[bold]] = True
    ink = kept[labels] & (labels > 0)
    faint &= ~spread(ndimage.grey_opening(faint & ~ink, _LINE // 2), 5)  # a blotch is no line
    # Rulings that barely show break up into very many dashes.
    faint &= np.count_nonzero(pieces(faint & ~spread(ink, 2))[1] > _LINE / 2) < _RULED**2 / 2
    dashes = longer(spread(faint & ~spread(ink, 2), 4), _LONG)  # where a pale wall fades out
    ink |= faint & mostly_in(dashes, ink & ~spread(bold, 2), 0)
    return ink, ink & ~spread(bold, 2), faint & ~spread(ink, 2)


def _marks(rgb: Field, coloured: Mask, ink: Mask, sheet: Mask) -> Iterator[tuple[float, Box, Mask]]:
    """The coloured areas that are not walls: how much colour each has, its box and its mask."""
    most, chroma = rgb.max(axis=0), np.ptp(rgb, axis=0)
    labels, lengths = pieces(ink)
    on_line, stroke, rim = lengths.astype(np.int16)[labels], measure(ink)[0], ~inset(sheet, 3)
    main, hues, like_pen = on_line >= lengths.max() / 2, rgb[:, coloured], np.zeros_like(ink)
    border = main & (main.cumsum(axis=1, dtype=np.int16) <= stroke)  # as seen from the left
    for walls in main, border:  # a bold trail that touches the walls may outweigh them
        pen = np.median(rgb[:, walls], axis=1)
        tint, strength = pen - pen.mean(), np.ptp(pen)
        is_alike = (tint @ hues > 2.1 * tint.std() * hues.std(axis=0)) & (strength > 0.05)
        # A lamp tints black ink, but only a little.
        like_pen[coloured] |= is_alike & (chroma[coloured] < 4 * strength)
    blobs = ndimage.grey_opening(coloured, min(2 * stroke, _LINE) + 3)
    # A dot at the end of a long line is a mark of its own, and in the pen's colour only a dot is.
    others = coloured & ~like_pen
    dots = blobs & longer(others, _BROADEST, 2) & ~mostly_in(others, blobs, 0.5)
    for mask in others & ~spread(dots, 5), dots, blobs & like_pen & (stroke < _LINE / 2):
        labels, lengths = pieces(mask, 2)
        for n, box in enumerate(ndimage.find_objects(labels), 1):
            mark, is_short = labels[box] == n, lengths[n] < _BROADEST
            is_bold = blobs[box][mark].mean() > 0.3 or (is_short and chroma[box][mark].mean() > 0.3)
            is_joined = on_line[box][mark].max() > max(2 * lengths[n], _LONG)
            is_wall = is_joined or (not is_short and most[box][mark].mean() < 0.55)
            if mark.sum() > _SPECK and (is_bold or not is_wall) and not rim[box][mark].any():
                yield chroma[box][mark].sum(), box, mark


def _mark_name(colour: Field) -> str:
    """The name of its hue, however pale or dark it is. Teal counts as green."""
    name = name_of((255 * (colour - colour.min()) / (np.ptp(colour) + 1e-6)).tolist())
    return name if name != "cyan" else "green" if colour[1] > colour[2] else "blue"


class Maze(NamedTuple):
    inks: Inks  # only its own walls and marks
    area: Mask
    is_bordered: bool  # or else the sheet's edge is its border


def find_maze(page: Scan, ends_given: int) -> Maze:
    """The maze on a scanned page. `ends_given` counts the ends that the user has placed."""
    inks, sheet = page.inks, page.sheet
    drawn = mostly_in(inks.picture == WALL, inset(sheet, _SHEET_EDGE), 0.1)
    stroke, corridor = _widths(drawn)
    solid = ndimage.grey_closing(drawn, min(corridor // 4, 12) + 1)  # a crayon leaves streaks
    if 2 * (widths := _widths(solid))[0] > widths[1]:
        # Beside coloured-in walls, a hairline only guided the pen.
        (stroke, corridor), drawn = widths, ndimage.grey_opening(solid, widths[0] // 4 + 1)
    letter, slip = min(_LETTER * corridor, _MAX_LETTER), min(2 * stroke, corridor // 16)
    runs_off = mostly_in(drawn, ~inset(sheet, 3), 0)
    ink = longer(drawn, letter, slip) | runs_off
    if not ink.any():
        raise Unreadable(*NO_DRAWING)
    hull = _outer_walls(ink, reach := min(stroke, corridor // 8), corridor)
    foreign = runs_off | mostly_in(ink, inset(ink, stroke), 0.1)
    if foreign.any() and (apart := ink & ~foreign).any():
        # What is at the sheet's edge may be the desk, and what is very broad a pen that lies there.
        # It is, if the rest has a better border without it.
        inner = _outer_walls(apart, reach, corridor)
        least = max(_border_of(hull, ink, corridor)[0], BORDER_SHARE)
        if _border_of(inner, apart, corridor)[0] > least and 2 * inner.sum() > hull.sum():
            hull = inner
    words = _letters(drawn, letter, stroke) & inset(hull & sheet, 2 * _SHEET_EDGE)
    ink = longer(drawn & ~mostly_in(drawn, words, 0.5), letter, slip) | runs_off
    ends = [inks.picture == n for n, name in enumerate(inks.names) if name in END_COLOURS]
    ends = [mark for mark in ends if len(middles(mark, 5)) == 1]
    outside = [mark for mark in ends if not (mark & hull).any()]
    floor = largest(hull & ~spread(ink, reach))
    share, openings = _border_of(hull, ink, corridor)
    gaps = middles(openings & floor, corridor // 4)
    is_loose = len(ends) > 1 and (runs_off.any() or (outside and len(gaps) > 2))
    is_open = share < (_CLOSED if is_loose else BORDER_SHARE)
    # With one gap there is no way round, so an end may lie anywhere outside.
    is_beside = len(outside) == len(gaps) == 1 < len(ends)
    is_between = len(outside) > 1 and floor.sum() < _MIN_CELLS * corridor**2
    marks = inks.picture * (inks.picture > WALL)
    is_bare, lengths = is_open or is_beside or is_between, pieces(ink)[1]
    if len(lengths) > _MAX_STROKES and (is_bare or 9 * lengths.max() ** 2 < hull.sum()):
        raise Unreadable(*NO_DRAWING)
    if is_bare:
        if len(ends) + ends_given < 2:
            raise Unreadable(*NO_BORDER, remedy=Remedy.MARK_ENDS)
        # A line along the sheet's edge, such as a board's frame, cuts off a strip that is no floor.
        spaces = sheet & ~spread(ink | page.faint, 3)
        strips = spaces & ~mostly_in(spaces, inset(sheet, 2 * _SHEET_EDGE), 0.02)
        sheet = largest(sheet & ~spread(mostly_in(strips, ~inset(sheet, 2), 0), 7))
        return Maze(inks._replace(picture=np.maximum(marks, ink) * sheet), sheet, is_bordered=False)
    marks *= mostly_in(marks > 0, hull, 0.2) & hull
    for mark in outside if gaps else ():  # one that stands before a gap moves into it
        middle = middles(mark, 5)[0]
        gap = min(gaps, key=lambda gap: math.dist(gap, middle))
        places = np.argwhere(inset(floor, corridor // 6))
        if len(places) and math.dist(gap, middle) < 2 * corridor + pieces(mark, 5)[1][1]:
            y, x = places[np.hypot(*(places - gap).T).argmin()]
            marks[y - 3 : y + 4, x - 3 : x + 4] = inks.picture[mark][0]
    ink = mostly_in(ink, hull, 0.5) & spread(hull, 2)
    return Maze(inks._replace(picture=np.maximum(marks, ink)), hull, is_bordered=True)


def _widths(ink: Mask) -> tuple[int, int]:
    """The stroke and the corridor, by the largest pieces alone."""
    labels = pieces(ink)[0]
    sizes = np.bincount(labels[ink], minlength=1)
    return measure((sizes > sizes.max() / 10)[labels])


def _letters(ink: Mask, size: float, stroke: int) -> Mask:
    """The pieces, alone or run into a word, that wind more than a wall or a corner of that size."""
    labels = pieces(ink)[0]
    boxes = [sorted(side.stop - side.start for side in box) for box in ndimage.find_objects(labels)]
    low, long = np.array([(0, 0), *boxes]).T
    outline = np.bincount(labels[ink & ~inset(ink, 1)], minlength=len(low))
    is_small = (2 * stroke < low) & (low < 0.7 * size) & (long < 2 * size)
    return np.asarray((is_small & (outline > 2.2 * (low + long)))[labels])


def _outer_walls(ink: Mask, reach: int, corridor: int) -> Mask:
    """The area that the longest strokes span, leaving out a frame round a bordered maze."""
    labels, lengths = pieces(ink, reach)
    sizes = np.bincount(labels[ink & ~inset(ink, 1)], minlength=len(lengths))  # of their edges
    main, outer = (sizes > sizes.max() / 5)[labels], labels == lengths.argmax()
    hull, rest = _hull(main, corridor), main & ~outer
    if rest.sum() > outer.sum() / 2:
        inner = largest(_hull(rest, corridor))
        is_apart = (spread(inner, 3 * corridor // 2) & outer).sum() < outer.sum() / 2
        is_frame = is_apart or not _border_of(hull, ink, corridor)[1].any()
        is_bordered = _border_of(inner, rest, corridor)[0] > _CLOSED
        if is_frame and is_bordered and not (inner & outer).any():
            return inner
    near = mostly_in(longer(ink, max(corridor, _MAX_LETTER)), spread(hull, corridor), 0.3)
    hull = _hull(main | near, corridor) if (near & ~hull).any() else hull
    first = largest(hull)
    if 2 * largest(hull & ~first).sum() > first.sum() > 4 * _MIN_CELLS * corridor**2:
        raise Unreadable("found two mazes.", "Give --corners.", remedy=Remedy.MOVE_CORNERS)
    return first


def _border_of(hull: Mask, ink: Mask, corridor: int) -> tuple[float, Mask]:
    """The share of the hull's outline that runs along ink, and the part that does not."""
    rim = hull & ~inset(hull, 1)
    openings = rim & ~spread(ink, np.clip(corridor // 5, 5, 25))
    return 1 - int(openings.sum()) / max(int(rim.sum()), 1), openings


def _hull(ink: Mask, corridor: int) -> Mask:
    """All that a disc, too large for any gap, cannot touch as it rolls round the ink."""
    step = 4
    reach = min(4 * corridor, 1000) // step + 1
    coarse = np.pad(spread(ink, step // 2)[::step, ::step], reach + 2)
    kept_off = ndimage.binary_fill_holes(ndimage.distance_transform_edt(~coarse) <= reach)
    hull = (ndimage.distance_transform_edt(kept_off) > reach)[reach + 2 :, reach + 2 :]
    return np.asarray(hull.repeat(step, 0).repeat(step, 1)[2:, 2:][: len(ink), : ink.shape[1]])
