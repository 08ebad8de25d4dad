from pimaze.levels.level import WallColour
from pimaze.maze.picture import looks


def paints_at(seconds, walls=WallColour.BLUE):
    """The colour of each Paint at this moment."""
    return looks.cycle(walls)[looks.step_at(seconds)]
