"""Print the solver's figures beside its peers', as Markdown tables."""

import argparse
import math
import sys
import time
import timeit
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import physics
from benchmarks.physics import measures, scenes
from benchmarks.physics.engines import OURS, PEERS, Finer, Ours
from benchmarks.physics.paddles import MovingPaddle, ReplacedPaddle

ENGINES = OURS | PEERS


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(columns)
    row("---" for _ in columns)


def row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def speed(rounds: int) -> None:
    columns = "µs a tick", "Times the fastest peer's speed", "Mean overlap", "Worst overlap"
    heading("Speed", "Scene", "Engine", *columns)
    for title, make in scenes.SCENES.items():
        scene = make()
        cost = measures.microseconds({name: (ENGINES[name], scene) for name in ENGINES}, rounds)
        to_beat = min(cost[name] for name in PEERS)
        for name, engine in ENGINES.items():
            mean, worst = measures.overlap(engine, scene)
            ratio = to_beat / cost[name]
            row([title, name, f"{cost[name]:.1f}", f"{ratio:.1f}", f"{mean:.2%}", f"{worst:.0%}"])


def matched(rounds: int) -> None:
    """In Water the peers overlap far more. Here each takes the steps that it needs not to."""
    columns = "Steps a tick", "Mean overlap", "µs a tick", "Times the cost of `impulse`"
    heading("Water, at equal overlap", "Scene", "Peer", *columns)
    for title in "water", "water-32x32":
        scene = scenes.SCENES[title]()
        ours = measures.overlap(Ours, scene)[0]
        for name, peer in PEERS.items():
            for steps in range(1, 17):
                finer = partial(Finer, peer, steps)
                if (mean := measures.overlap(finer, scene)[0]) <= ours:
                    break
            cost = measures.microseconds({"": (Ours, scene), name: (finer, scene)}, rounds)
            ratio = cost[name] / cost[""]
            row([title, name, steps, f"{mean:.2%}", f"{cost[name]:.0f}", f"{ratio:.1f}"])


def scaling(rounds: int) -> None:
    heading("Scaling", "Solver", "From", "To", "µs a tick", "Ratio")
    for small, large in [
        (("2,000 balls", scenes.sand(1, ticks=120)), ("20,000", scenes.sand(10, ticks=120))),
        (("a 16x16 maze", scenes.maze(16)), ("256x256", scenes.maze(256))),
    ]:
        for name, engine in OURS.items():
            entries = {title: (engine, scene) for title, scene in (small, large)}
            less, more = measures.microseconds(entries, rounds).values()
            row([name, *entries, f"{less:.1f} to {more:.1f}", f"{more / less:.2f}"])


def walls(rounds: int) -> None:
    heading("Walls, in a 64x64 maze", "Added to it", "µs a tick", "Times the maze alone")
    maze = scenes.maze(64)
    cost = measures.microseconds(
        {
            "nothing": (Ours, maze),
            "a very long wall": (Ours, replace(maze, walls=[*maze.walls, (-1e6, -1, 1e6, -1)])),
            "a moving wall": (MovingPaddle, maze),
            "a wall replaced at every tick": (ReplacedPaddle, maze),
            "the same, a minute later": (partial(ReplacedPaddle, age=60 * 120), maze),
        },
        rounds,
    )
    for title, microseconds in cost.items():
        row([title, f"{microseconds:.1f}", f"{microseconds / cost['nothing']:.2f}"])


def order(rounds: int) -> None:
    """The most that keeping balls in memory by place could save: here the sorting is free."""
    heading("Order of the balls in memory", "Balls", "Order", "µs a tick", "Times as added")
    for boxes in 1, 10:
        scene = scenes.sand(boxes, ticks=240)
        run = Ours(scene)
        for gravity in scene.pulls():
            run.tick(gravity)
        motion = zip(run.world.positions.tolist(), run.world.velocities.tolist(), strict=True)
        balls = [scenes.Ball(x, y, 0.5, vx, vy) for (x, y), (vx, vy) in motion]
        # This is the order in which the broad phase visits them: strips, then rows of cells.
        by_place = sorted(balls, key=lambda ball: (ball.x // 37, ball.y // 1.15, ball.x))
        later = replace(
            scene, start_angle=math.atan2(-gravity[0], gravity[1]), warm_up=30, ticks=60
        )
        orders = {"as added": balls, "by place": by_place}
        entries = {title: (Ours, replace(later, balls=each)) for title, each in orders.items()}
        cost = measures.microseconds(entries, rounds)
        for title, each in cost.items():
            row([len(balls), title, f"{each:.0f}", f"{each / cost['as added']:.2f}"])


def accuracy(rounds: int) -> None:
    shots = "Through a wall, of 1000", "Through a ball, of 1000"
    heading("Accuracy", "Engine", *shots, "Rebound error", "100:1 sinks", "1000:1 sinks")
    for name, engine in ENGINES.items():
        through = measures.shots_through_a_wall(engine), measures.shots_through_a_ball(engine)
        sunk = (f"{measures.sinking(engine, ratio):.1%}" for ratio in (100.0, 1000.0))
        row([name, *through, f"{measures.rebound_error(engine):.2%}", *sunk])


def calls(rounds: int) -> None:
    heading("Calls, in µs", "Balls", "Tick", "Snapshot", "Restore")
    maze = scenes.maze()
    for scene in replace(maze, balls=maze.balls[:1]), maze, scenes.pile():
        tick = measures.microseconds({"": (Ours, scene)}, rounds)[""]
        run = Ours(scene)
        for gravity in scene.pulls():
            run.tick(gravity)
        restore = partial(run.world.restore, run.world.snapshot())
        save, load = (
            1e3 * min(timeit.repeat(call, timer=time.thread_time, number=1000, repeat=rounds))
            for call in (run.world.snapshot, restore)
        )
        row([len(scene.balls), f"{tick:.2f}", f"{save:.2f}", f"{load:.2f}"])


PARTS = {part.__name__: part for part in (speed, matched, scaling, walls, order, accuracy, calls)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.physics", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="print one table")
    parser.add_argument("--rounds", type=int, default=3, help="count the best of so many runs")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if not all(map(find_spec, ("pymunk", "Box2D", "pyb2d3"))):
        sys.exit("A peer is missing: run `make benchmark-physics`, which installs them.")
    if not physics.COMPILED:
        sys.exit("The solver is not compiled: install a C compiler, then `pip install -e .`.")
    for name, part in PARTS.items():
        if options.only in (None, name):
            part(options.rounds)


if __name__ == "__main__":
    main()
