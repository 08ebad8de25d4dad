"""From a sketch to a level's rows: its ends, its other tiles, its size, and what was left out."""

import shlex
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pimaze.errors import FileNote, Remedy
from pimaze.files.text import quoted
from pimaze.importing.inks import SINGLE
from pimaze.importing.shapes import Field, beside, outline, reachable, tiles_of
from pimaze.importing.sketch import (
    ImportOptions,
    Mark,
    Point,
    Role,
    Sketch,
    Unreadable,
    check_size,
    has_border,
)
from pimaze.levels.level import BALLS, PORTALS, Cell, Tile, Trait, tiles_with

DEFAULT_CORRIDOR = 2  # LEDs
MICROMOUSE_SIZES = ((16, 16), (32, 32))

_MAX_NOTES = 12
_CLOSED = 0.85  # an outline with less wall than this, and many gaps, is no border at all
_ONE_PLACE = 3  # tiles: marks this close together are one mark, drawn large


def settled_rows(sketch: Sketch, options: ImportOptions) -> tuple[str, ...]:
    """The level's rows. What was guessed or left out is added to the sketch's notes."""
    overruled = (
        BALLS * bool(options.start) + Tile.GOAL * bool(options.goal) + Tile.FLOOR + Tile.WALL
    )
    tiles = {at: tile for at, tile in sketch.painted.items() if tile not in overruled}
    sketch.settled = tiles
    _note_options(sketch, options, tiles.values())
    balls = [at for at, tile in tiles.items() if tile in BALLS]
    goals = [at for at, tile in tiles.items() if tile == Tile.GOAL]
    if (
        balls
        and not (goals or options.goal)
        and (sketch.game_tiles or Tile.POCKET in tiles.values())
    ):
        _note_left_out(sketch, ())  # pockets or a sandbox, which need no goal
        return level_rows(sketch, tiles, options)
    sketch.marks += [Mark(Role.START, at, "its colour", -1) for at in balls[:1]]
    sketch.marks += [Mark(Role.GOAL, at, "its colour", -1) for at in goals]
    start, goal = _find_ends(sketch, options.start, options.goal)
    tiles |= dict.fromkeys(goal.tiles, Tile.GOAL)
    tiles[start.middle] = tiles.get(start.middle, Tile.START) if balls else Tile.START
    _check_strange(sketch, start, goal)
    route = "start at {}, goal at {}".format(
        *(f"{sketch.unit} {sketch.place(end.middle)} (from {end.reason})" for end in (start, goal))
    )
    traps = {at: Tile.TRAP for at in sketch.traps if at not in tiles}
    if traps and not _is_trail(sketch, traps, start, goal):
        if _has_way(level_rows(sketch, traps | tiles, options)):
            tiles |= traps
            sketch.notes.append(
                FileNote(f"took {' and '.join(sorted({*sketch.traps.values()}))} for traps")
            )
        else:
            sketch.notes.append(
                FileNote("its red or orange marks would block the way, so they are no traps")
            )
    ends = {*start.tiles, *goal.tiles}
    used = {mark.tile for mark in sketch.marks if _in_cells(sketch, [mark.tile])[0] in ends}
    if start.is_lone or goal.is_lone:
        used |= ends & sketch.lone.keys()
    _note_left_out(sketch, used | {at for at in sketch.traps if at in tiles})
    if not _has_way(rows := level_rows(sketch, tiles, options)):
        raise Unreadable(
            f"no way through: {route}.",
            "Open a wall, or choose with --start X,Y and --goal X,Y.",
            remedy=Remedy.OPEN_WALL,
        )
    sketch.notes.append(FileNote(route))
    return rows


@dataclass(frozen=True)
class End:
    """The start or the goal, and why it is there."""

    tiles: list[Cell]  # the ball starts on the middle one; every one is a goal
    reason: str  # for the user
    is_lone: bool = False  # it was taken from a character that stands just once

    @property
    def middle(self) -> Cell:
        return self.tiles[(len(self.tiles) - 1) // 2]


def _find_ends(sketch: Sketch, start_at: Cell | None, goal_at: Cell | None) -> tuple[End, End]:
    """The start and the goal: as given, else by marks, gaps, the micromouse rule, or corners."""
    start = (
        _marked(sketch, Role.START) if start_at is None else _given(sketch, Role.START, start_at)
    )
    goal = _marked(sketch, Role.GOAL) if goal_at is None else _given(sketch, Role.GOAL, goal_at)
    if not (start and goal):
        marked = start or goal
        start, goal = _from_gaps(sketch, start, goal)
        if marked and (other := _lone(sketch, marked)):
            start, goal = start or other, goal or other
    if sketch.thin and sketch.size in MICROMOUSE_SIZES:
        side = sketch.size[0]
        centre = [(x, y) for y in (side - 1, side + 1) for x in (side - 1, side + 1)]
        start = start or End([(1, 2 * side - 1)], "the micromouse rule")
        goal = goal or End(centre, "the micromouse rule")
    if sketch.room and len(_gaps(sketch)) < 2 and not (start and sketch.room in start.tiles):
        goal = goal or End([sketch.room], "the room in the middle")
    start = start or _far_corner(sketch, goal.middle if goal else None)
    goal = goal or _far_corner(sketch, start.middle)
    if start.middle in goal.tiles:
        raise Unreadable(
            f"the start and the goal are both at {sketch.place(start.middle)}.",
            "Part them with --start X,Y and --goal X,Y.",
            remedy=Remedy.MARK_ENDS,
        )
    return start, goal


def _in_cells(sketch: Sketch, tiles: list[Cell]) -> list[Cell]:
    """The tiles, each moved off a thin wall's line into the cell beside it."""
    if sketch.thin:
        height, width = sketch.walls.shape
        tiles = [(min(x | 1, width - 2), min(y | 1, height - 2)) for x, y in tiles]
    return list(dict.fromkeys(tiles))


def _note_options(sketch: Sketch, options: ImportOptions, tiles: Collection[str]) -> None:
    if options.corridor and not (sketch.thin or sketch.is_drawn):
        sketch.notes.append(FileNote("--corridor is ignored, since only thin walls leave a choice"))
    names = {patch.name for patch in sketch.patches}
    for name, tile in options.colours.items():
        if name not in names and tile not in (Tile.FLOOR, Tile.WALL, *tiles):
            sketch.notes.append(FileNote(f"found nothing of the colour {quoted(name)}"))
    if counts := Counter(Tile(tile).label.lower() for tile in tiles):
        listed = ", ".join(f"{label} ({count})" for label, count in counts.items())
        sketch.notes.append(FileNote(f"its colours give: {listed}"))


def _note_left_out(sketch: Sketch, used: Collection[Cell]) -> None:
    places: dict[str, list[Cell]] = {}
    for at, label in sketch.written.items():
        if at not in used:
            places.setdefault(label, []).append(at)
    colours = {patch.name for patch in sketch.patches}
    for label, tiles in list(places.items())[:_MAX_NOTES]:
        more = f" and {len(tiles) - 1} more" if len(tiles) > 1 else ""
        advice = f"To use it, add --colour {shlex.quote(label + '=TILE')}" * (label in colours)
        where = sketch.place(_in_cells(sketch, tiles[:1])[0])
        sketch.notes.append(FileNote(f"left out {label} at {sketch.unit} {where}{more}", advice))
    if len(places) > _MAX_NOTES:
        sketch.notes.append(FileNote(f"left out {len(places) - _MAX_NOTES} more kinds of mark"))


def _is_trail(sketch: Sketch, marks: Collection[Cell], start: End, goal: End) -> bool:
    """Whether these all lie along one way from the start to the goal."""
    drawn = np.zeros_like(sketch.walls)
    for x, y in (*marks, *start.tiles, *goal.tiles):
        drawn[y, x] = True
    along = reachable((drawn | beside(drawn)) & ~sketch.walls, [start.middle])
    return any(along[y, x] for x, y in goal.tiles) and all(along[y, x] for x, y in marks)


def _check_strange(sketch: Sketch, start: End, goal: End) -> None:
    """Refuse unknown characters, unless they are a trail from the start to the goal."""
    ends = {*start.tiles, *goal.tiles}
    strange = {tile: c for tile, c in sketch.strange.items() if tile not in ends}
    terrain = len(set(strange.values())) > 1 and len(strange) > 0.8 * (~sketch.walls).sum()
    if strange and (len(strange) == 1 or terrain or not _is_trail(sketch, strange, start, goal)):
        tile, character = next(iter(strange.items()))
        raise Unreadable(
            f"{quoted(character)} at tile {sketch.place(tile)} could be wall, floor or a hazard.",
            "Replace it, or name the file *.maze if it is a pimaze level.",
        )


def _has_way(rows: tuple[str, ...]) -> bool:
    grid = np.array(rows).view("U1").reshape(len(rows), -1)
    starts = tiles_of(np.isin(grid, [*BALLS, *PORTALS]))
    reached = reachable(~np.isin(grid, [*tiles_with(Trait.BLOCKS)]), starts)
    return bool(reached[grid == Tile.GOAL].any())


def level_rows(sketch: Sketch, tiles: dict[Cell, str], options: ImportOptions) -> tuple[str, ...]:
    """The rows, with the corridors between thin walls widened, or all stretched to `fit`."""
    corridor = options.corridor or DEFAULT_CORRIDOR
    least = sketch.walls.shape[::-1]
    wide = [side * (corridor + 1) + 1 for side in sketch.size] if sketch.thin else least
    width, height = size = options.fit or wide
    check_size(width, height, "Use a smaller --corridor or a smaller maze.")
    if width < least[0] or height < least[1]:
        raise Unreadable(
            "it cannot shrink and keep its gaps.", "Give --fit {}x{} or more.".format(*least)
        )
    columns, rows = (_spans(*sides, sketch.thin) for sides in zip(least, size, strict=True))
    grid = np.where(sketch.walls, Tile.WALL, Tile.FLOOR).repeat(rows, 0).repeat(columns, 1)
    lefts, tops = columns.cumsum() - columns, rows.cumsum() - rows
    for (x, y), tile in tiles.items():
        if tile in SINGLE or (sketch.thin and tile == Tile.TRAP):  # a cell keeps a way past
            grid[tops[y] + (rows[y] - 1) // 2, lefts[x] + (columns[x] - 1) // 2] = tile
        else:
            grid[tops[y] : tops[y] + rows[y], lefts[x] : lefts[x] + columns[x]] = tile
    return tuple(map("".join, grid.tolist()))


def _spans(count: int, length: int, thin: bool) -> NDArray[np.intp]:
    """How many LEDs each of so many tiles takes, to fill that length. Thin walls take one."""
    spans = np.ones(count, np.intp)
    growing = spans[1::2] if thin else spans
    growing += np.diff(np.arange(len(growing) + 1) * (length - count) // len(growing))
    return spans


def _given(sketch: Sketch, role: Role, place: Cell) -> End:
    width, height = sketch.size
    x, y = (2 * place[0] + 1, 2 * place[1] + 1) if sketch.thin else place
    flag = f"--{role} {place[0]},{place[1]}"
    if not (0 <= place[0] < width and 0 <= place[1] < height):
        raise Unreadable(
            f"{flag} is outside.", f"Give a {sketch.unit} from 0,0 to {width - 1},{height - 1}."
        )
    if sketch.walls[y, x]:
        raise Unreadable(f"{flag} is a wall.", "Give a floor tile; 0,0 is the top left.")
    return End([(x, y)], f"--{role}")


def tapped(sketch: Sketch, mesh: Field, point: Point) -> Cell:
    """The floor nearest to a point of the picture, as --start and --goal would name it."""
    away = np.linalg.norm((mesh[1:, 1:] + mesh[:-1, :-1]) / 2 - point, axis=2)
    step = 1 + sketch.thin
    away = np.where(sketch.walls, np.inf, away)[step - 1 :: step, step - 1 :: step]
    y, x = divmod(int(away.argmin()), away.shape[1])
    return x, y


def _marked(sketch: Sketch, role: Role) -> End | None:
    marks = sorted((mark for mark in sketch.marks if mark.role is role), key=lambda m: m.rank)
    for _, group in groupby(marks, key=lambda mark: mark.rank):
        alike = list(group)
        tiles = _in_cells(sketch, [mark.tile for mark in alike])
        scattered = np.ptp(tiles, axis=0).max() >= _ONE_PLACE
        if alike[0].weak and scattered:
            continue
        if role is Role.START and scattered:
            raise Unreadable(
                f"{alike[0].label} marks a start at {sketch.place(tiles[0])} and at "
                f"{sketch.place(tiles[-1])}.",
                "Keep one, or choose with --start X,Y.",
                remedy=Remedy.KEEP_ONE_START,
            )
        return End(tiles, alike[0].label)
    return None


def _lone(sketch: Sketch, marked: End) -> End | None:
    """The end opposite a marked one, if just one other character stands once."""
    taken = {*marked.tiles, *(mark.tile for mark in sketch.marks)}
    lone = [(tile, c) for tile, c in sketch.lone.items() if tile not in taken]
    if len(lone) != 1 or sketch.walls[lone[0][0][::-1]]:
        return None
    return End([lone[0][0]], f"the lone {quoted(lone[0][1])}", is_lone=True)


def _from_gaps(
    sketch: Sketch, start: End | None, goal: End | None
) -> tuple[End | None, End | None]:
    taken = {tile for end in (start, goal) if end for tile in end.tiles}
    near = {(x + dx, y + dy) for x, y in taken for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    gaps = [End(tiles, "a gap in the border") for tiles in _gaps(sketch) if near.isdisjoint(tiles)]
    missing = (start is None) + (goal is None)
    if len(gaps) <= missing:
        found = iter(gaps)
        return start or next(found, None), goal or next(found, None)
    if outline(sketch.walls).mean() < _CLOSED:
        return start, goal
    places = " and ".join(sketch.place(gap.middle) for gap in gaps[:4])
    flags = " and ".join(
        f"--{role} X,Y" for role, end in zip(Role, (start, goal), strict=True) if not end
    )
    more = " and more" if len(gaps) > 4 else ""
    cause = f"the border has gaps at {places}{more}."
    raise Unreadable(cause, f"Choose with {flags}.", remedy=Remedy.MARK_ENDS)


def _gaps(sketch: Sketch) -> list[list[Cell]]:
    """Each run of floor in the border, those of the top and the left side first."""
    if sketch.gaps is not None or not has_border(sketch.walls):
        return sketch.gaps or []
    height, width = sketch.walls.shape
    ys, xs = (outline(axis).tolist() for axis in np.indices((height, width)))
    traps = {at for at, tile in sketch.painted.items() if tile == Tile.TRAP}
    ring = [(x, y, sketch.walls[y, x] or (x, y) in traps) for x, y in zip(xs, ys, strict=True)]
    first_wall = next(index for index, tile in enumerate(ring) if tile[2])
    ring = ring[first_wall:] + ring[:first_wall]
    runs = [[(x, y) for x, y, _ in run] for wall, run in groupby(ring, lambda t: t[2]) if not wall]
    corners = {(x, y) for x in (0, width - 1) for y in (0, height - 1)}
    gaps = [sorted(run) for run in runs if not corners.issuperset(run)]
    gaps.sort(key=lambda gap: (not any(0 in tile for tile in gap), sum(gap[0])))
    return [_in_cells(sketch, gap) for gap in gaps]


def _far_corner(sketch: Sketch, other: Cell | None) -> End:
    """The floor nearest the corner opposite `other`, or else the top left one."""
    height, width = sketch.walls.shape
    x, y = other or (width, height)
    corner = (0 if 2 * x >= width else width - 1), (0 if 2 * y >= height else height - 1)
    floor = [at for at in tiles_of(~sketch.walls) if sketch.painted.get(at) != Tile.TRAP]
    if has_border(sketch.walls):
        floor = [(x, y) for x, y in floor if 0 < x < width - 1 and 0 < y < height - 1]
    if not floor:
        raise Unreadable("it is all wall.", "Is it the right file?")
    nearest = min(floor, key=lambda tile: abs(tile[0] - corner[0]) + abs(tile[1] - corner[1]))
    return End(_in_cells(sketch, [nearest]), "opposite corners")
