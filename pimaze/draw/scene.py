"""A game as the panel shows it."""

import math
from collections.abc import Sequence

import numpy as np

from hardware.protocols import Light
from pimaze.draw import looks, palette
from pimaze.draw.afterglow import Afterglow
from pimaze.draw.backdrop import Backdrop
from pimaze.draw.balls import draw_balls, draw_heap
from pimaze.draw.camera import Camera
from pimaze.draw.sparks import Stage
from pimaze.game.feel import TICK
from pimaze.game.game import Game, Outcome
from pimaze.game.shapes import Point, centre
from pimaze.levels.level import BALLS, Cell, Level, Mode, Tile

FEW_BALLS = 12  # past this, drawing them all at once is quicker
RAINBOW_FROM = 5  # balls in a sandbox; fewer are a pinball table's, and stay white
POINTER_LIGHT = 0.6  # of the colour of what it points to


class Scene:
    def __init__(self, game: Game, size: tuple[int, int]) -> None:
        self._game, self._size = game, size
        self._margin = max(size)
        self._backdrop = Backdrop(game.level, self._margin)
        self._camera = Camera(game.level, size)
        self._colours = _ball_colours(game.level)
        self._colour_table = np.asfortranarray(np.reshape(self._colours, (-1, 3)))
        self._goals = _landmarks(game.level.cells(Tile.GOAL))
        self._pockets = game.level.cells(Tile.POCKET)
        self.afterglow = Afterglow(Stage(game.level, self._nearest_seen))

    def draw(
        self,
        seconds: float = 0.0,
        between: float = 1.0,
        ghosts: Sequence[tuple[Point, palette.Colour]] = (),
        with_balls: bool = True,
    ) -> Light:
        """`seconds` moves the tiles; `between` runs from the last tick (0) to this one (1)."""
        game, camera = self._game, self._camera
        seated = game.seated
        loose = game.rolling
        if seated:
            loose = tuple(sorted(set(loose).difference(seated.values())))
        if camera.scrolls and loose:
            camera.follow(self._focus(loose))

        left, top = camera.left + self._margin, camera.top + self._margin
        paints = self._backdrop.paints(game, seated)
        view = paints[top : top + self._size[1], left : left + self._size[0]]
        light: Light = looks.paints_at(seconds, game.level.walls).take(view, axis=0)
        if game.movers:
            self._draw_movers(light, game.ticks - 1 + between if game.ticks else 0)
        if camera.scrolls and loose:
            self._point_the_way(light, loose, seated)
        # The game's clock stops with the attempt, but its last sparks go on.
        is_over = game.outcome is not Outcome.PLAYING
        dots = self.afterglow.sparks(game.seconds + (seconds if is_over else (between - 1) * TICK))
        if len(loose) <= FEW_BALLS and not is_over:
            dots += self.afterglow.trails(loose, self._colours)
        if ghosts:
            dots += [(x, y, colour) for (x, y), colour in ghosts]
        if dots:
            draw_balls(light, [(x - camera.left, y - camera.top, colour) for x, y, colour in dots])
        if with_balls:
            self._draw_balls(light, loose, between)
        return light

    def on_panel(self, point: Point) -> Point:
        return point[0] - self._camera.left, point[1] - self._camera.top

    def _nearest_seen(self, cell: Cell) -> Cell:
        """Only a cell just beyond the panel's edge is moved: one farther off is out of sight."""
        (column, row), left, top = cell, self._camera.left, self._camera.top
        width, height = self._size
        return (
            column + (column == left - 1) - (column == left + width),
            row + (row == top - 1) - (row == top + height),
        )

    def _focus(self, loose: tuple[int, ...]) -> Point:
        """The first ball that still needs steering, or the middle of a heap."""
        positions = self._game.positions
        heap = self._game.level.mode is Mode.SANDBOX
        x, y = (positions.mean(axis=0) if heap else positions[loose[0]]).tolist()
        return x, y

    def _draw_movers(self, light: Light, tick: float) -> None:
        colour = looks.mover_colour(self._game.level.walls)
        points = (point for mover in self._game.movers for point in mover.points(tick))
        draw_balls(light, [(*self.on_panel(point), colour) for point in points])

    def _draw_balls(self, light: Light, loose: tuple[int, ...], between: float) -> None:
        previous, positions = self._game.previous, self._game.positions
        left, top = self._camera.left, self._camera.top
        if len(positions) > FEW_BALLS:
            points, colours = previous + (positions - previous) * between, self._colour_table
            if left or top:
                points -= left, top
            if len(loose) < len(positions):
                points, colours = points[list(loose)], colours[list(loose)]
            draw_heap(light, points, colours)
            return
        starts, ends, balls = previous.tolist(), positions.tolist(), []
        for ball in loose:
            (old_x, old_y), (x, y) = starts[ball], ends[ball]
            x, y = old_x + (x - old_x) * between, old_y + (y - old_y) * between
            balls.append((x - left, y - top, self._colours[ball]))
        draw_balls(light, balls)

    def _point_the_way(self, light: Light, loose: tuple[int, ...], seated: dict[Cell, int]) -> None:
        """A dot on the rim towards the nearest key, goal or empty pocket, if it is out of view."""
        if self._game.keys:
            cells, colour = list(self._game.keys), palette.GOLD
        elif self._pockets:
            cells, colour = [cell for cell in self._pockets if cell not in seated], palette.GREEN
        else:
            cells, colour = self._goals, palette.CYAN
        ball = self._focus(loose)
        nearest = min(cells, key=lambda cell: math.dist(cell, ball), default=None)
        if nearest is not None and not self._camera.sees(centre(nearest)):
            column, row = self._camera.rim_towards(centre(nearest))
            light[row, column] = palette.dimmed(colour, POINTER_LIGHT)


def _landmarks(cells: list[Cell], most: int = 16) -> list[Cell]:
    """An even sample, so that a level paved with goals costs a frame no more than another."""
    return cells[:: len(cells) // most + 1]


def _ball_colours(level: Level) -> list[palette.Colour]:
    starts = level.cells(BALLS)
    if level.mode is Mode.SANDBOX and len(starts) >= RAINBOW_FROM:
        # In bands, from red to green-blue and on to pink: plain blue is the walls'.
        hues = np.linspace(0, 0.72, len(starts))
        hues[hues > 0.55] += 0.2
        return [tuple(colour) for colour in palette.rainbow(hues).tolist()]
    return [
        palette.HEAVY_BALL if level.at(*cell) == Tile.HEAVY else palette.BALL for cell in starts
    ]
