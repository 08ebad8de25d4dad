"""The search for a win: a beam search over snapshots, in one style after another."""

import math
import random
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count, product
from typing import NamedTuple

from pimaze.autopilot.budget import OutOfTime, SearchBudget
from pimaze.autopilot.heuristic import USUAL, Evaluation, Heuristic, SearchStyle, styles
from pimaze.autopilot.reach import obstacle
from pimaze.autopilot.routes import RouteCache, RouteMap
from pimaze.levels.level import Level, Tile
from pimaze.maze.rules.feel import Feel
from pimaze.maze.rules.game import Game, Outcome, SavedGame
from pimaze.maze.rules.plan import FLAT, MAX_DEGREES, MOVE_TICKS, Aim, TiltPlan, can_move, readings
from pimaze.units import TICKS_PER_SECOND, pull_at

MAX_NODE_BYTES = 24_000_000
MIN_NODES = 2  # that are kept however large they are
# Rough sizes, in bytes. The solver's index of the fixtures grows quickly, but only up to a limit.
_NODE, _BALL, _PLAYFIELD, _FIXTURE = 4_000, 600, 130_000, 450
_INDEX_PER_FIXTURE, _MAX_INDEX = 3_000, 2_000_000

FIRST_WIDTH, MAX_WIDTH = 3, 192  # nodes kept after each move
POLISH_TICKS = 150_000  # played in all, after which any win will do: a second or so on a PC

BRANCHING = 6  # tilts tried from each node
MAX_STALLED_MOVES = 10  # moves without headway before it backs up
HEADWAY = 0.25  # LEDs
BREAKTHROUGH = 3.0  # LEDs past its record: what stops it now is a new obstacle
VISIT_COST = 0.5  # LEDs; a place grows dearer with each visit, which drives the beam out of a rut
MANY_BALLS = 50  # with more, a move can be so slow that the clock is read in each tick

_SPEEDS = (40.0, 16.0, 10.0, 6.0, 3.0)  # LEDs/s
_STEERING_SECONDS = 0.3  # in which the ball should reach the speed
_PULL_PER_DEGREE = pull_at(MAX_DEGREES) / MAX_DEGREES
_SAFE_SHARE = 0.8  # of a pocket's hold: a seated ball swings past its new rest
# The tilts to choose from, in one eighth of the compass. They lie closest together near level.
_OCTANT = (
    *((2, 0), (2, 2), (4, 0), (4, 2), (7, 0), (6, 3), (5, 5), (11, 0), (10, 4), (8, 8)),
    *((14, 0), (13, 5), (10, 10), (20, 0), (19, 5), (17, 10), (14, 14)),
)
_QUADRANT = {*_OCTANT, *((b, a) for a, b in _OCTANT), FLAT}
_AIMS = sorted({(x * a, y * b) for a, b in _QUADRANT for x in (-1, 1) for y in (-1, 1)})


@dataclass(frozen=True, slots=True, eq=False)
class MoveChain:
    """The moves that lead to a node. They are small, and enough to make that node again."""

    aim: Aim
    style: SearchStyle  # in which the node is evaluated
    before: "MoveChain | None"

    def plan(self) -> TiltPlan:
        aims, moves = [], self
        while moves.before:
            aims.append(moves.aim)
            moves = moves.before
        return TiltPlan(tuple(reversed(aims)))


class Node(NamedTuple):
    """A state of the game, and how good it is."""

    snapshot: SavedGame
    evaluation: Evaluation


class NodeCache:
    """Keeps the nodes that were used last, up to MAX_NODE_BYTES.

    Most nodes share their playfield. In a vast level a node may have one of its own, of megabytes.
    """

    def __init__(self) -> None:
        self._nodes: OrderedDict[MoveChain, Node] = OrderedDict()
        self._sharers: Counter[int] = Counter()  # the number of nodes, by their playfield's id
        self._bytes = 0

    def get(self, moves: MoveChain) -> Node | None:
        if node := self._nodes.get(moves):
            self._nodes.move_to_end(moves)
        return node

    def add(self, moves: MoveChain, node: Node, is_wanted: bool) -> None:
        """A node that is not yet known to be wanted goes first: it must not push its parent out."""
        self._nodes[moves] = node
        self._nodes.move_to_end(moves, last=is_wanted)
        self._bytes += self._own_bytes(node)
        self._sharers[id(node.snapshot.state.playfield)] += 1
        while self._bytes > MAX_NODE_BYTES and len(self._nodes) > MIN_NODES:
            self.discard(next(iter(self._nodes)))

    def discard(self, moves: MoveChain) -> None:
        if node := self._nodes.pop(moves, None):
            self._sharers -= Counter([id(node.snapshot.state.playfield)])
            self._bytes -= self._own_bytes(node)

    def _own_bytes(self, node: Node) -> int:
        """What a node takes that none of those counted in `_sharers` does."""
        state = node.snapshot.state
        size = _NODE + _BALL * len(state.positions)
        if (playfield := state.playfield) is None or self._sharers[id(playfield)]:
            return size
        index = min(_INDEX_PER_FIXTURE * playfield.fixtures, _MAX_INDEX)
        return size + _PLAYFIELD + _FIXTURE * playfield.fixtures + index


class WinningPlan(NamedTuple):
    ticks: int
    plan: TiltPlan


def search(game: Game, budget: SearchBudget, polish: bool) -> WinningPlan | None:
    """A win from where the game stands: the first found, or with `polish` the quickest."""
    start, rng = game.snapshot(), random.Random(0)
    best = None
    with suppress(OutOfTime):
        heuristics = _heuristics(game.level, budget)
        for round_ in count():
            for first, heuristic in product(range(len(USUAL)), heuristics):
                if best and (not polish or budget.ticks > POLISH_TICKS):
                    return best
                game.restore(start)
                beam = Beam(game, heuristic, styles(first, rng), budget, rng)
                beat = best.ticks if best else math.inf
                width, retries = min(FIRST_WIDTH * 2**round_, MAX_WIDTH), 2 if best else 4 + round_
                if win := beam.run(width, retries, beat):
                    best, budget.best = win, win.ticks / TICKS_PER_SECOND
    return best


class Child(NamedTuple):
    """A node that may enter the beam. Its evaluation holds only the ball in focus."""

    moves: MoveChain
    evaluation: Evaluation


class Beam:
    """One try, from where a game stands: a beam search that backs up and widens where it fails."""

    def __init__(
        self,
        game: Game,
        heuristic: Heuristic,
        styles: Iterator[SearchStyle],
        budget: SearchBudget,
        rng: random.Random,
    ) -> None:
        self._game, self._heuristic, self._styles = game, heuristic, styles
        self._style = next(styles)
        self._budget, self._rng = budget, rng
        self._layers = [[MoveChain(FLAT, self._style, None)]]  # by moves made
        self._root = Node(game.snapshot(), heuristic.evaluate(game, self._style))
        self._nodes = NodeCache()
        self._record = self._root.evaluation
        self._record_depth = 0
        self._win: WinningPlan | None = None

    def run(self, width: int, retries: int, beat: float = math.inf) -> WinningPlan | None:
        """A win in under `beat` ticks, unless one obstacle stops it more than `retries` times."""
        failures = 0
        while failures <= retries:
            record = self._record.left
            self._advance(width * (1 + failures), MAX_STALLED_MOVES * (1 + failures), beat)
            if self._win or len(self._layers) * MOVE_TICKS >= beat:
                break
            failures = 1 if self._record.left < record - BREAKTHROUGH else failures + 1
            del self._layers[max(1, self._record_depth - 2**failures) :]
            self._record_depth = len(self._layers) - 1
            self._style = next(self._styles)
        return self._win if self._win and self._win.ticks < beat else None

    def _advance(self, width: int, max_stalled_moves: int, beat: float) -> None:
        visits: Counter[Hashable] = Counter()
        least, stalled = math.inf, 0
        while stalled < max_stalled_moves and (len(self._layers) - 1) * MOVE_TICKS < beat:
            children = [child for moves in self._layers[-1] for child in self._children(moves)]
            if self._win or not children:
                return
            layer = _choose(children, width, visits, self._style.variety)
            visits.update({child.evaluation.place for child in layer})
            self._layers.append([child.moves for child in layer])
            for moves in {child.moves for child in children}.difference(self._layers[-1]):
                self._nodes.discard(moves)
            best = min(layer, key=lambda child: child.evaluation.cost)
            stalled += 1
            if best.evaluation.cost < least - HEADWAY:
                least, stalled = best.evaluation.cost, 0
                self._record_depth = len(self._layers) - 1
            if best.evaluation.left < self._record.left:
                self._note_record(best)

    def _children(self, before: MoveChain) -> list[Child]:
        game, held, parent, children = self._game, before.aim, self._node(before), []
        game.restore(parent.snapshot)
        for aim in _next_aims(game, parent.evaluation, held, self._rng):
            game.restore(parent.snapshot)
            self._budget.spend(MOVE_TICKS)
            self._play(held, aim)
            moves = MoveChain(aim, self._style, before)
            if game.outcome is Outcome.PLAYING:
                evaluation = self._keep(moves, is_wanted=False).evaluation
                children.append(Child(moves, evaluation._replace(trips=evaluation.trips[:1])))
            elif game.outcome is Outcome.WON and (not self._win or game.ticks < self._win.ticks):
                self._win = WinningPlan(game.ticks, moves.plan())
        return [child for child in children if child.evaluation.cost < math.inf]

    def _play(self, held: Aim, aim: Aim) -> None:
        step, is_slow = self._game.step, len(self._game.state.rolling) > MANY_BALLS
        for ax, ay in readings(held, aim):
            step(ax, ay)
            if is_slow:
                self._budget.spend()

    def _note_record(self, child: Child) -> None:
        evaluation = self._record = child.evaluation
        done = _share_done(self._root.evaluation, evaluation)
        if done >= self._budget.done and evaluation.trips:
            positions = self._node(child.moves).snapshot.state.positions
            x, y = positions[evaluation.trips[0].ball].tolist()
            self._budget.done, self._budget.stuck_at = done, (int(x), int(y))

    def _node(self, moves: MoveChain) -> Node:
        """The node after these moves. If the cache has dropped it, they are played again.

        Those ticks are not counted, so the cache's size changes no plan.
        """
        replays = []
        while not (node := self._nodes.get(moves)) and moves.before:
            replays.append((moves.before.aim, moves))
            moves = moves.before
        node = node or self._root
        for held, moves in reversed(replays):
            self._budget.spend()
            self._game.restore(node.snapshot)
            self._play(held, moves.aim)
            node = self._keep(moves, is_wanted=True)
        return node

    def _keep(self, moves: MoveChain, is_wanted: bool) -> Node:
        """Cache the game as it stands, which is after these moves."""
        node = Node(self._game.snapshot(), self._heuristic.evaluate(self._game, moves.style))
        self._nodes.add(moves, node, is_wanted)
        return node


def _heuristics(level: Level, budget: SearchBudget) -> list[Heuristic]:
    """The heuristics that could win: one leaves the keys lying, and one fetches them."""
    cache = RouteCache(budget)
    shut = RouteMap(level, False, cache)
    if not level.has(Tile.DOOR):
        return [Heuristic(level, shut, shut, [])]
    opened = RouteMap(level, True, cache)
    fetching = Heuristic(level, shut, opened, shut.key_order())
    if obstacle(level, budget, use_doors=False):
        return [fetching]
    return [Heuristic(level, shut, opened, []), fetching]


def _choose(
    nodes: list[Child], width: int, visits: Counter[Hashable], variety: float
) -> list[Child]:
    crowd: Counter[Hashable] = Counter()
    ranked: list[tuple[float, int, Child]] = []
    for node in sorted(nodes, key=lambda node: node.evaluation.cost):
        place = node.evaluation.place
        cost = node.evaluation.cost + VISIT_COST * visits[place] + variety * crowd[place]
        ranked.append((cost, len(ranked), node))
        crowd[place] += 1
    return [node for _, _, node in sorted(ranked)[:width]]


def _share_done(start: Evaluation, now: Evaluation) -> float:
    way = now.trips[0].cost / max(start.trips[0].cost, 1.0) if now.trips else 0.0
    return max(0.0, 1 - (now.tasks - 1 + min(way, 1.0)) / start.tasks) if now.tasks else 1.0


def _next_aims(game: Game, evaluation: Evaluation, held: Aim, rng: random.Random) -> list[Aim]:
    """The tilts to try next. They steer a ball along its route, with growing randomness."""
    aims: dict[Aim, None] = {}
    if not evaluation.trips:
        aims[FLAT] = None
    for attempt in range(2 * BRANCHING):
        if len(aims) == BRANCHING:
            break
        right, down = _steer(game, evaluation, attempt, rng) if evaluation.trips else (0.0, 0.0)
        limit = MAX_DEGREES
        if evaluation.gentle and (attempt == 0 or rng.random() < 0.7):
            limit = _safe_degrees(game.feel)
        right, down = _within(right, down, limit)
        spread = 2 * limit * min(attempt / BRANCHING, 1.5) * rng.random()
        right += spread * (2 * rng.random() - 1)
        down += spread * (2 * rng.random() - 1)
        right, down = _within(right, down, limit)
        aims[_nearest(held, round(right), round(down))] = None
    return list(aims)


def _steer(
    game: Game, evaluation: Evaluation, attempt: int, rng: random.Random
) -> tuple[float, float]:
    luck = rng.random() if attempt else 0.0
    trip = evaluation.trips[int(luck * luck * luck * len(evaluation.trips))]
    (x, y), (vx, vy) = game.positions[trip.ball].tolist(), game.velocities[trip.ball].tolist()
    ahead = 1 + int((1 + (abs(vx) + abs(vy)) * 0.4) * rng.random())
    to_x, to_y = trip.route.point_ahead(trip.spot, ahead)
    right, down = to_x - x, to_y - y
    scale = _SPEEDS[attempt % len(_SPEEDS)] / (math.sqrt(right * right + down * down) or 1.0)
    per_degree = game.feel.gain * _PULL_PER_DEGREE * _STEERING_SECONDS
    return (right * scale - vx) / per_degree, (down * scale - vy) / per_degree


def _safe_degrees(feel: Feel) -> int:
    return min(round(_SAFE_SHARE * feel.pocket_hold / _PULL_PER_DEGREE), MAX_DEGREES)


def _within(right: float, down: float, limit: float) -> tuple[float, float]:
    size = math.sqrt(right * right + down * down)
    return (right * limit / size, down * limit / size) if size > limit else (right, down)


@cache
def _nearest(held: Aim, right: int, down: int) -> Aim:
    return next(aim for aim in _by_nearness(right, down) if can_move(held, aim))


@cache
def _by_nearness(right: int, down: int) -> list[Aim]:
    return sorted(_AIMS, key=lambda aim: (aim[0] - right) ** 2 + (aim[1] - down) ** 2)
