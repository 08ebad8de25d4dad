"""Judges a state of a game: how far from a win, and which ball to steer where."""

import heapq
import math
import random
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from pimaze.autopilot.routes import FlowField, RouteMap
from pimaze.levels.level import Cell, Level, Mode, Tile, Trait, tiles_with
from pimaze.maze.rules.floor import Spot
from pimaze.maze.rules.game import Game, GameState
from pimaze.maze.rules.plan import MAX_DEGREES
from pimaze.maze.rules.shapes import cells_entered
from pimaze.maze.rules.terrain import WIN_TICKS
from pimaze.units import pull_at, ticks

# Costs are in LEDs of route. They are added by fsum: `sum` rounds differently from Python 3.12 on.
TASK_COST = 1e7  # a key to fetch or a ball to sink: done for good, so worth any route
CATCH_SPEED = 9.0  # LEDs/s; a faster ball may be only passing through a pocket
REACTION_SECONDS = 0.15  # before the hand's braking takes hold
MAX_BALLS_IN_PLACE = 3


class SearchStyle(NamedTuple):
    """A way of playing. None suits every level, so a search changes it wherever it sticks."""

    haste: float  # s: speed along the route counts as the way that it covers in this time
    others: float  # the weight of each ball but the one in focus
    seat: float  # LEDs of route that a seated ball is worth: at times one must make way
    matched: bool  # each ball heads for a pocket of its own, not just for the nearest
    focus: float = 0.0  # 0 to 1: which ball comes first; 0 is whichever is nearest to its end
    caution: float = 6.0  # LEDs of route that it would give to have no trap just ahead
    # A penalty, in LEDs of route, for each better node in the same place. It keeps the beam
    # diverse, because similar states fail together.
    variety: float = 0.7


USUAL = (
    SearchStyle(0.2, 0.5, 12, False),
    SearchStyle(0.1, 0.05, 1000, True),
    SearchStyle(0.3, 1.0, 12, True),
)


def styles(first: int, rng: random.Random) -> Iterator[SearchStyle]:
    """The usual styles from the `first` on, and then random ones without end."""
    yield from USUAL[first:]
    while True:
        yield SearchStyle(
            haste=0.3 * rng.random(),
            others=rng.random() * rng.random() * rng.random(),
            seat=(2, 12, 1000)[int(3 * rng.random())],
            matched=rng.random() < 0.7,
            focus=max(0.0, 2 * rng.random() - 1),
            caution=6 * rng.random() * rng.random(),
            variety=0.5 + 3 * rng.random(),
        )


class Trip(NamedTuple):
    """The way that one ball has yet to go: where it is, its route, and the cost."""

    cost: float
    ball: int
    spot: Spot
    route: FlowField


class Evaluation(NamedTuple):
    """How far one state of the game is from a win."""

    cost: float  # infinite if the game can no longer be won
    tasks: int  # keys to fetch, and balls to sink or seat
    left: float  # a cost that is the same in every style
    place: Hashable  # nodes with the same place differ only in detail
    trips: list[Trip]  # the one in focus first, then the nearest to its end
    gentle: bool  # a steep tilt would spill a ball


class Heuristic:
    """Evaluates the states of one level, for a play that first fetches `keys` in that order."""

    def __init__(self, level: Level, shut: RouteMap, opened: RouteMap, keys: list[Cell]) -> None:
        self._level, self._shut, self._opened, self._keys = level, shut, opened, keys
        self._has_traps = level.has(Tile.TRAP + tiles_with(Trait.GIVES_WAY))

    def evaluate(self, game: Game, style: SearchStyle) -> Evaluation:
        state = game.state
        points, velocities = state.positions.tolist(), game.velocities.tolist()
        route_map = self._shut if state.keys else self._opened
        if state.cracks.touched:  # a cracked tile is as good as gone, once the ball has left it
            route_map = route_map.without(
                frozenset(state.cracks.touched) - {(int(x), int(y)) for x, y in points}
            )
        spots = {ball: route_map.floor.spot_at(*points[ball]) for ball in state.rolling}
        keys = [key for key in self._keys if key in state.keys]
        seated: dict[Cell, int] = {}
        if keys:
            routes = _to_key(route_map, keys, spots, len(points))
            cost = TASK_COST * (len(keys) + len(points))
        elif self._level.mode is Mode.LABYRINTH:
            routes = dict.fromkeys(spots, route_map.to_goal)
            cost = TASK_COST * len(routes)
        else:
            seated = _seated(state, velocities)
            is_matched = style.matched and route_map.has_route_per_pocket
            routes = (_match if is_matched else _to_nearest)(route_map, spots, seated)
            cost = style.seat * len(routes) + (0 if routes else _wait(state))

        trips = sorted(
            Trip(
                _way(route, spots[ball], points[ball], velocities[ball], style),
                ball,
                spots[ball],
                route,
            )
            for ball, route in routes.items()
        )
        if keys:
            trips = trips[:1]
            cost += trips[0].cost if trips else math.inf
        elif trips:
            if style.focus:
                trips.insert(0, trips.pop(_in_focus(trips, style.focus * len(points))))
            cost += trips[0].cost + style.others * math.fsum(trip.cost for trip in trips[1:])
        if self._has_traps:
            braking = game.feel.gain * pull_at(MAX_DEGREES)
            cost += style.caution * math.fsum(
                _danger(game, points[ball], velocities[ball], braking) for ball in spots
            )
        tasks = len(keys) + (len(points) if keys else len(routes))
        watched = [trip.spot for trip in trips[:1]]
        if len(spots) - len(seated) <= MAX_BALLS_IN_PLACE:
            watched = list(spots.values())
        left = TASK_COST * tasks + min((trip.route.cost(trip.spot) for trip in trips), default=0)
        return Evaluation(
            cost, tasks, left, (tasks, frozenset(seated), *watched), trips, bool(seated)
        )


def _to_key(
    route_map: RouteMap, keys: list[Cell], spots: dict[int, Spot], balls: int
) -> dict[int, FlowField]:
    """Each ball's route to the next key. None if a key is out of reach of the balls left."""
    for key in keys if len(spots) < balls else ():
        if all(route_map.to((key,)).cost(spot) == math.inf for spot in spots.values()):
            return {}
    return dict.fromkeys(spots, route_map.to((keys[0],)))


def _danger(game: Game, point: list[float], velocity: list[float], braking: float) -> float:
    """A penalty for a hole that lies straight ahead, within the ball's braking distance."""
    (x, y), (vx, vy) = point, velocity
    speed = math.sqrt(vx * vx + vy * vy)
    seconds = REACTION_SECONDS + speed / (2 * braking)
    for cell in cells_entered((x, y), (x + vx * seconds, y + vy * seconds)):
        to_hole = abs(cell[0] + 0.5 - x) + abs(cell[1] + 0.5 - y) - 0.5
        if game.is_hole(cell, ticks(to_hole / speed)):
            return speed * seconds / max(to_hole, 0.25)
        if game.level.at(*cell) == Tile.WALL:
            break
    return 0.0


def _way(
    route: FlowField, spot: Spot, point: list[float], velocity: list[float], style: SearchStyle
) -> float:
    to_x, to_y, rest = route.leg(spot)
    right, down = to_x - point[0], to_y - point[1]
    length = math.sqrt(right * right + down * down)
    along = (velocity[0] * right + velocity[1] * down) / (length or 1.0)
    return abs(rest + length - style.haste * along)


def _in_focus(trips: list[Trip], ball: float) -> int:
    return min(range(len(trips)), key=lambda index: abs(trips[index].ball + 0.5 - ball))


def _seated(state: GameState, velocities: list[list[float]]) -> dict[Cell, int]:
    return {
        pocket: ball
        for pocket, (ball, _) in state.seats.items()
        if abs(velocities[ball][0]) + abs(velocities[ball][1]) < CATCH_SPEED
    }


def _to_nearest(
    route_map: RouteMap, spots: dict[int, Spot], seated: dict[Cell, int]
) -> dict[int, FlowField]:
    """Each loose ball's route to the nearest empty pocket."""
    settled = set(seated.values())
    if not route_map.has_route_per_pocket:
        shared = route_map.to(route_map.pockets.toggled(seated))
        return {ball: shared for ball in spots if ball not in settled}
    return {
        ball: next(route for pocket, route in route_map.pockets_from(spot) if pocket not in seated)
        for ball, spot in spots.items()
        if ball not in settled
    }


def _match(
    route_map: RouteMap, spots: dict[int, Spot], seated: dict[Cell, int]
) -> dict[int, FlowField]:
    """An empty pocket for each loose ball, the closest pair first.

    Were two to head for one pocket, seating the first would lengthen the other's way.
    """
    settled, taken = set(seated.values()), set(seated)
    routes: dict[int, FlowField] = {}
    bids = [(0.0, ball, 0) for ball in spots if ball not in settled]
    while bids:
        bid, ball, rank = heapq.heappop(bids)
        spot = spots[ball]
        pockets = route_map.pockets_from(spot)
        while pockets[rank][0] in taken:
            rank += 1
        pocket, route = pockets[rank]
        if route.cost(spot) == math.inf:  # behind a one-way portal, another ball must make way
            routes[ball] = pockets[0][1]
        elif route.cost(spot) > bid:
            heapq.heappush(bids, (route.cost(spot), ball, rank))
        else:
            routes[ball] = route
            taken.add(pocket)
    return routes


def _wait(state: GameState) -> float:
    """The share that is left of the time for which all balls must stay seated."""
    return 1 - (state.ticks - max(came for _, came in state.seats.values())) / WIN_TICKS
