"""Seeded mazes that fill a panel, and grow harder with the stage."""

import random
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import TypeAlias, TypeVar

from pimaze.errors import InputError
from pimaze.levels.level import CLEAR_WALLS, MAX_SIDE, Level, Tile

MIN_SIDE = 8
BORDERED_SIDE = 13  # a smaller panel has no LEDs to spare, and its edge is the wall

# The stage that brings each hardship.
DEAD_END_TRAPS = 2
CORNER_TRAPS = 4
STICKY_FLOOR = 5
LOCKED_GOAL = 6
NARROW_CORRIDORS = 8
TAKING_TURNS = 10  # from here, narrow mazes with ever more keys alternate with wide, holed ones
SLALOM = 13
STAGES_A_KEY, MAX_KEYS = 10, 4

Room: TypeAlias = tuple[int, int]  # a node of the maze: its lane across, and its lane down
Tree: TypeAlias = dict[Room, Room]  # each room's neighbour towards the start; parents come first
T = TypeVar("T")

_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))

# Endless's own pace.
STAGES_A_COLOUR = 5
KEY_FROM, ENDLESS_STAGES_A_KEY, ENDLESS_MAX_KEYS = 4, 12, 3
# The stage that brings each kind of floor to the straights, and its share of their rooms.
FLOORS = (6, Tile.STICKY), (10, Tile.ICE), (15, Tile.CONVEYOR_UP), (20, Tile.TRAPDOOR)
FLOOR_SHARE = 0.3
TRAPS_FROM, EVERY_ROOM_AT = 2, 60  # stages; between them the share of rooms with a trap grows

_CONVEYORS = {
    (1, 0): Tile.CONVEYOR_LEFT,
    (-1, 0): Tile.CONVEYOR_RIGHT,
    (0, 1): Tile.CONVEYOR_UP,
    (0, -1): Tile.CONVEYOR_DOWN,
}


def generate(size: tuple[int, int], seed: int, stage: int = 0) -> Level:
    """A maze of this size. The same values give the same maze in every version."""
    check_size(size)
    width, height = size
    rng = SeededRandom(f"{width}x{height} {seed} {stage}")
    grid = RoomGrid(size, corridor=1 if _is_narrow(stage) else 2)
    tree, route = winding_maze(grid, rng, stage)
    keys = 1 + (stage - LOCKED_GOAL) // STAGES_A_KEY if stage % 2 == 0 else 0
    needed = add_keys(grid, tree, route, min(keys, MAX_KEYS))
    _trap_dead_ends(grid, tree, needed, rng, stage)
    _harden_route(grid, tree, route, rng, stage)
    grid.put(grid.far_corner(route[0], route[1:2]), Tile.START)
    grid.fill(route[-1], Tile.GOAL)
    return Level(f"Endless {seed}-{stage}", grid.rows())


def check_size(size: tuple[int, int]) -> None:
    if not MIN_SIDE <= min(size) <= max(size) <= MAX_SIDE:
        raise InputError(
            f"cannot generate {size[0]}x{size[1]}.", f"Choose sides from {MIN_SIDE} to {MAX_SIDE}."
        )


def _is_narrow(stage: int) -> bool:
    return stage >= NARROW_CORRIDORS and (stage < TAKING_TURNS or stage % 2 == 0)


class SeededRandom:
    """Random choices. They use only `random()`, whose sequence is the same in every Python."""

    def __init__(self, seed: str) -> None:
        self._next = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def below(self, count: int) -> int:
        return int(self._next() * count)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]


class RoomGrid:
    """The tiles, divided into rooms by walls one tile thick."""

    def __init__(self, size: tuple[int, int], corridor: int) -> None:
        border = int(min(size) >= BORDERED_SIDE)
        self.across, self.down = (_lanes(side, corridor, border) for side in size)
        self._tiles: list[list[str]] = [[Tile.WALL] * size[0] for _ in range(size[1])]

    def rows(self) -> tuple[str, ...]:
        return tuple("".join(row) for row in self._tiles)

    def put(self, cell: tuple[int, int], tile: Tile) -> None:
        self._tiles[cell[1]][cell[0]] = tile

    def fill(self, room: Room, tile: Tile) -> None:
        for cell in product(self.across[room[0]], self.down[room[1]]):
            self.put(cell, tile)

    def fill_between(self, room: Room, neighbour: Room, tile: Tile) -> None:
        x, y = min(room, neighbour)
        columns, rows = self.across[x], self.down[y]
        if room[0] != neighbour[0]:
            columns = range(columns.stop, columns.stop + 1)
        elif room[1] != neighbour[1]:
            rows = range(rows.stop, rows.stop + 1)
        for cell in product(columns, rows):
            self.put(cell, tile)

    def far_corner(self, room: Room, neighbours: Iterable[Room]) -> tuple[int, int]:
        """The room's tile that is furthest from these neighbours."""
        steps = [(x - room[0], y - room[1]) for x, y in neighbours]
        return (
            self.across[room[0]][-1 if (-1, 0) in steps else 0],
            self.down[room[1]][-1 if (0, -1) in steps else 0],
        )


def _lanes(side: int, corridor: int, border: int) -> list[range]:
    """The corridors along one side. Tiles left over widen some of them, evenly spread."""
    span = side - 2 * border + 1
    count = span // (corridor + 1)
    edges = [border + span * lane // count for lane in range(count + 1)]
    return [range(start, stop - 1) for start, stop in pairwise(edges)]


def winding_maze(grid: RoomGrid, rng: SeededRandom, stage: int) -> tuple[Tree, list[Room]]:
    """Carve a maze whose one route runs in all four directions, so that no steady tilt wins."""
    while True:
        tree = _grow(len(grid.across), len(grid.down), rng, min(0.7 + 0.02 * stage, 0.92))
        depth = _distances(tree, {next(iter(tree))})
        route = _route(tree, max(depth, key=depth.__getitem__))
        if len({(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(route)}) == len(_STEPS):
            for room, parent in tree.items():
                grid.fill(room, Tile.FLOOR)
                grid.fill_between(room, parent, Tile.FLOOR)
            return tree, route


def _grow(columns: int, rows: int, rng: SeededRandom, winding: float) -> Tree:
    """Grow a maze as a tree. The more often it extends the newest room, the longer the route."""
    start = rng.pick((0, columns - 1)), rng.pick((0, rows - 1))
    tree, active = {start: start}, [start]
    while active:
        index = -1 if rng.chance(winding) else rng.below(len(active))
        x, y = active[index]
        around = [(x + dx, y + dy) for dx, dy in _STEPS]
        fresh = [r for r in around if r not in tree and 0 <= r[0] < columns and 0 <= r[1] < rows]
        if fresh:
            active.append(rng.pick(fresh))
            tree[active[-1]] = x, y
        else:
            del active[index]
    return tree


def _route(tree: Tree, end: Room) -> list[Room]:
    route = [end]
    while tree[route[-1]] != route[-1]:
        route.append(tree[route[-1]])
    return route[::-1]


def _distances(tree: Tree, trunk: set[Room]) -> dict[Room, int]:
    """How many rooms each is from the trunk, which holds the start."""
    distance: dict[Room, int] = {}
    for room, parent in tree.items():
        distance[room] = 0 if room in trunk else distance[parent] + 1
    return distance


def add_keys(grid: RoomGrid, tree: Tree, route: list[Room], count: int) -> set[Room]:
    """Put keys at the ends of the longest detours, and return the rooms that must be visited."""
    needed = set(route)
    for _ in range(count):
        detour = _distances(tree, needed)
        key = max(detour, key=detour.__getitem__)
        if detour[key]:
            grid.put(grid.far_corner(key, [tree[key]]), Tile.KEY)
            grid.fill_between(route[-1], route[-2], Tile.DOOR)
            needed.update(_route(tree, key))
    return needed


def _trap_dead_ends(
    grid: RoomGrid, tree: Tree, needed: set[Room], rng: SeededRandom, stage: int
) -> None:
    detour, parents = _distances(tree, needed), set(tree.values())
    share = min(0.3 + 0.05 * stage, 1.0) if stage >= DEAD_END_TRAPS else 0.0
    for room in tree:
        # In a narrow corridor, a ball that overshoots a turning needs a room to brake in.
        if room not in parents and detour[room] > _is_narrow(stage) and rng.chance(share):
            grid.put(grid.far_corner(room, [tree[room]]), Tile.TRAP)


def _harden_route(
    grid: RoomGrid, tree: Tree, route: list[Room], rng: SeededRandom, stage: int
) -> None:
    """Add sticky floor, and in wide corridors traps that each leave a lane clear."""
    forks = {tree[room] for room in tree.keys() - route}
    wide = not _is_narrow(stage)
    corner_share = 0.05 * stage if stage >= CORNER_TRAPS and wide else 0.0
    slalom_share = min(0.015 * stage, 0.75) if stage >= SLALOM and wide else 0.0
    inner = route[1:-1]
    for before, room, after in zip(inner, inner[1:], inner[2:], strict=False):
        turns = before[0] != after[0] and before[1] != after[1]
        if turns:
            if room not in forks and rng.chance(corner_share):
                grid.put(grid.far_corner(room, (before, after)), Tile.TRAP)  # the inside is clear
        elif stage >= STICKY_FLOOR and rng.chance(0.12):
            grid.fill(room, Tile.STICKY)
        elif slalom_share and room not in forks and rng.chance(slalom_share):
            grid.put((rng.pick(grid.across[room[0]]), rng.pick(grid.down[room[1]])), Tile.TRAP)


def endless_maze(size: tuple[int, int], seed: int, stage: int) -> Level:
    """A maze of Endless. Each stage is a little harder than the one before, and never much harder.

    `generate` is fixed for ever, and takes turns between safe, narrow mazes and deadly, wide ones.
    Here the corridors stay wide, and every hardship grows by a small step with each stage.
    """
    check_size(size)
    rng, grid = SeededRandom(f"endless {size} {seed} {stage}"), RoomGrid(size, corridor=2)
    tree, route = winding_maze(grid, rng, stage)
    keys = min((stage - KEY_FROM) // ENDLESS_STAGES_A_KEY + 1, ENDLESS_MAX_KEYS)
    needed = add_keys(grid, tree, route, keys)
    parents = set(tree.values())
    for room in tree:
        if stage >= TRAPS_FROM and room not in parents and room not in needed:
            grid.put(grid.far_corner(room, [tree[room]]), Tile.TRAP)
    _harden_endless_route(grid, tree, route, rng, stage)
    grid.put(grid.far_corner(route[0], route[1:2]), Tile.START)
    grid.fill(route[-1], Tile.GOAL)
    walls = CLEAR_WALLS[stage // STAGES_A_COLOUR % len(CLEAR_WALLS)]
    return Level(f"Endless {seed}-{stage}", grid.rows(), walls=walls)


def _harden_endless_route(
    grid: RoomGrid, tree: Tree, route: list[Room], rng: SeededRandom, stage: int
) -> None:
    """Add a trap or a special floor to some rooms that have just one way in and one way out."""
    forks = {tree[room] for room in tree.keys() - route}
    floors = [tile for first_stage, tile in FLOORS if stage >= first_stage]
    trap_share = min(max(stage - TRAPS_FROM, 0) / (EVERY_ROOM_AT - TRAPS_FROM), 1.0)
    traps_owed = rng.below(100) / 100  # traps are dealt evenly, so that no maze is all luck
    for before, room, after in zip(route, route[1:], route[2:], strict=False):
        if room in forks:
            continue
        is_corner = before[0] != after[0] and before[1] != after[1]
        if (traps_owed := traps_owed + trap_share) >= 1:
            traps_owed -= 1
            anywhere = rng.pick(grid.across[room[0]]), rng.pick(grid.down[room[1]])
            grid.put(grid.far_corner(room, (before, after)) if is_corner else anywhere, Tile.TRAP)
        elif floors and not is_corner and rng.chance(FLOOR_SHARE):
            tile = rng.pick(floors)
            if tile is Tile.CONVEYOR_UP:  # whichever way it runs, it runs against the player
                tile = _CONVEYORS[after[0] - room[0], after[1] - room[1]]
            grid.fill(room, tile)
