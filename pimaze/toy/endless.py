"""One run of Endless: fresh mazes, each harder than the last, until three balls are lost."""

from dataclasses import dataclass, replace

from pimaze.levels.endless import endless_maze
from pimaze.levels.level import Level

LIVES = 3
STEP_BACK = 3  # stages; the next run starts with mazes that the player has just shown they can win
_MAZES_A_RUN = 1_000_003  # keeps the seeds of two runs apart


@dataclass
class EndlessRun:
    number: int  # no two runs on one toy have the same
    score: int = 0  # each maze that is won scores its stage's number
    lost_earlier: int = 0  # balls, in the mazes before this one
    is_record: bool = False  # it has beaten the family's high score
    _mazes: int = 0

    def next_maze(self, size: tuple[int, int], stage: int) -> Level:
        self._mazes += 1
        maze = endless_maze(size, seed=self.number * _MAZES_A_RUN + self._mazes, stage=stage)
        return replace(maze, name=stage_name(stage))


def stage_name(stage: int) -> str:
    """By the number that the panel shows."""
    return f"Endless {stage + 1}"
