"""python -m benchmarks.frame [SCENE...]: one frame's instructions, as callgrind counts them.

The count is the same from run to run, whatever else the machine is doing. The sensor, the display
and the sound output cost nothing, so it is the game's own work: one tick, its events and effects,
the choice of a sound, and the drawing and dimming of one frame.
"""

import itertools
import math
import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack

from hardware.clock import SimulatedClock
from hardware.protocols import Reading
from hardware.sensor.mock import gravity
from pimaze.config import Config
from pimaze.devices.fitted import display_of
from pimaze.games.water import Water
from pimaze.importing.loading import load_level
from pimaze.runtime.assemble import Parts, StartOptions, assemble
from pimaze.units import TICK

# Each is a level, the degrees by which the toy is swung round, and the LEDs along the panel's side.
SCENES = {"snail": ("snail", 15, 16), "heap": ("heap", 70, 16), "snail-64x64": ("snail", 15, 64)}
SCENES["water"] = "", 70, 16  # no level, but the game Water
TURN = 360  # frames in which the tilt goes round once


class Devices:
    frame_seconds = 0.0

    def __init__(self, degrees: float, size: tuple[int, int]) -> None:
        self.size = size
        angles = (math.tau * frame / TURN for frame in range(TURN))
        poses = (gravity(degrees * math.cos(a), -degrees * math.sin(a)) for a in angles)
        self.read = itertools.cycle([Reading(0, pose, (0, 0, 0)) for pose in poses]).__next__

    def show(self, frame: object) -> None:
        pass

    play = show

    def roll(self, roll: object, loudness: float) -> None:
        pass


def play(name: str, frames: int) -> None:
    level, degrees, side = SCENES[name]
    config, clock, devices = Config(), SimulatedClock(), Devices(degrees, size := (side, side))
    parts = Parts(size, devices, display_of(config).dimmer(size), clock, devices)
    options = StartOptions(load_level(level)) if level else StartOptions(app=Water())
    loop, _, maze, _ = assemble(config, parts, options, ExitStack())
    loop.sound_on([devices])
    for _ in range(frames):
        loop.step()
    played = maze.game.seconds / TICK if level else options.app.ticks
    assert played > frames - 2, "every frame must be one of play"


def instructions(name: str, frames: int) -> int:
    environment = os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.NamedTemporaryFile() as profile:
        command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile.name}"]
        command += [sys.executable, "-m", "benchmarks.frame", name, str(frames)]
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return int(re.findall(r"Collected : (\d+)", run.stderr)[-1])


if __name__ == "__main__":
    if sys.argv[-1].isdigit():  # a counted run
        play(sys.argv[1], int(sys.argv[2]))
    else:
        for scene in sys.argv[1:] or SCENES:
            play(scene, TURN)  # so that both counted runs find the same compiled modules
            # The difference of two runs leaves out the start.
            each = (instructions(scene, 5 * TURN) - instructions(scene, TURN)) / (4 * TURN)
            print(f"{scene}: {each / 1e6:.3f} million instructions a frame", flush=True)
