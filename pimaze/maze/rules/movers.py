"""Windmills and sliding gates. No ball can slow one, so where it is depends on the tick alone."""

import math
import re
from typing import NamedTuple, TypeAlias

from pimaze.levels.level import Cell, Level, Tile, Trait, tiles_with
from pimaze.maze.rules.shapes import BESIDE, Point, centre, distance_to_segment
from pimaze.units import TICKS_PER_SECOND, ticks

TURN_TICKS = ticks(6.0)  # for a whole turn of a windmill
MAX_SAIL = 3  # tiles from the hub
SAIL_RADIUS = 0.3  # LEDs; enough to keep a ball's centre off the hub's tile
GATE_RADIUS = 0.5
TICKS_A_TILE = ticks(1 / 3)  # a gate's pace
REST_TICKS = ticks(1.0)  # at each end of its track

_IN_THE_WAY = tiles_with(Trait.WALL | Trait.MOVES) + Tile.BUMPER + Tile.DOOR
_OBSTACLE = re.compile(f"[{re.escape(_IN_THE_WAY)}]")


class Windmill(NamedTuple):
    hub: Point
    sail: int  # tiles that each of its two sails reaches
    sense: int  # 1 is clockwise, and -1 the other way

    @property
    def radius(self) -> float:
        return SAIL_RADIUS

    def points(self, tick: float) -> list[Point]:
        """Its centre line, one LED apart, from end to end."""
        angle = self.sense * math.tau * tick / TURN_TICKS
        (x, y), right, down = self.hub, math.cos(angle), math.sin(angle)
        return [(x + step * right, y + step * down) for step in range(-self.sail, self.sail + 1)]

    def velocity(self, tick: int) -> tuple[float, float, float]:
        """Its velocity in the next tick: LEDs/s right and down, and radians a second."""
        return 0.0, 0.0, self.sense * math.tau * TICKS_PER_SECOND / TURN_TICKS

    def distance_to_sweep(self, x: float, y: float) -> float:
        """The distance from a point to the area that its centre line sweeps."""
        return max(math.dist((x, y), self.hub) - self.sail, 0.0)


class Gate(NamedTuple):
    """A bar that slides to and fro along a straight track."""

    home: Point  # the centre of the first tile of its track
    along: Cell  # one step to the right, or one down
    length: int  # tiles
    travel: int  # tiles
    drawn_at: int  # tiles from home

    @property
    def radius(self) -> float:
        return GATE_RADIUS

    def points(self, tick: float) -> list[Point]:
        (x, y), (right, down), offset = self.home, self.along, self._offset(tick) / TICKS_A_TILE
        return [(x + (offset + n) * right, y + (offset + n) * down) for n in range(self.length)]

    def velocity(self, tick: int) -> tuple[float, float, float]:
        phase, slide = self._phase(tick)
        way = (phase < slide) - (REST_TICKS <= phase - slide < slide + REST_TICKS)
        speed = way * TICKS_PER_SECOND / TICKS_A_TILE
        return speed * self.along[0], speed * self.along[1], 0.0

    @property
    def far_end(self) -> Point:
        """The centre of the last tile of its track."""
        (left, top), last = self.home, self.travel + self.length - 1
        return left + last * self.along[0], top + last * self.along[1]

    def distance_to_sweep(self, x: float, y: float) -> float:
        return distance_to_segment((x, y), self.home, self.far_end)

    def arrives(self, tick: int) -> bool:
        """Whether it comes to an end of its track in this tick."""
        phase, slide = self._phase(tick)
        return slide > 0 and phase in (slide, 2 * slide + REST_TICKS)

    def _offset(self, tick: float) -> float:
        """How far it is from home, in ticks of sliding."""
        phase, slide = self._phase(tick)
        return max(min(phase, slide, 2 * slide + REST_TICKS - phase), 0)

    def _phase(self, tick: float) -> tuple[float, int]:
        """Ticks into its round, and ticks for one way. It slides out, rests, returns and rests."""
        slide = self.travel * TICKS_A_TILE
        return (tick + self.drawn_at * TICKS_A_TILE) % (2 * (slide + REST_TICKS)), slide


Mover: TypeAlias = Windmill | Gate


def movers(level: Level) -> list[Mover]:
    found: list[Mover] = []
    for hub in level.cells(Tile.WINDMILL + Tile.BACK_WINDMILL):
        sail = min(MAX_SAIL, *(_free_tiles(level, hub, step) for step in BESIDE))
        found.append(Windmill(centre(hub), sail, 1 if level.at(*hub) == Tile.WINDMILL else -1))
    for tile, (right, down) in (Tile.GATE, (1, 0)), (Tile.UPRIGHT_GATE, (0, 1)):
        for column, row in level.cells(tile):
            if level.at(column - right, row - down) != tile:
                found.append(_gate(level, (column, row), (right, down)))
    return found


def _gate(level: Level, first: Cell, along: Cell) -> Gate:
    (column, row), (right, down), length = first, along, 1
    while level.at(column + length * right, row + length * down) == level.at(*first):
        length += 1
    last = column + (length - 1) * right, row + (length - 1) * down
    behind, ahead = _free_tiles(level, first, (-right, -down)), _free_tiles(level, last, along)
    home = centre((column - behind * right, row - behind * down))
    return Gate(home, along, length, behind + ahead, behind)


def _free_tiles(level: Level, start: Cell, step: Cell) -> int:
    """How many free tiles lie in a row beyond `start`, in one of the four directions."""
    (column, row), (right, down) = start, step
    line, place = (level.rows[row], column) if right else (level.column(column), row)
    ahead = line[place + 1 :] if right + down > 0 else line[:place][::-1]
    return obstacle.start() if (obstacle := _OBSTACLE.search(ahead)) else len(ahead)
