"""Making the toy from a config."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import physics
from pimaze.app.tilt import TiltMeter
from pimaze.config import Config
from pimaze.levels.level import Level
from pimaze.toy.catalogue import Catalogue, levels_for
from pimaze.toy.journey import Journey
from pimaze.toy.progress import Progress
from pimaze.toy.toy import Toy

log = logging.getLogger(__name__)


def make_toy(
    config: Config,
    size: tuple[int, int],
    progress: Progress,
    meter: TiltMeter,
    level: Level | None = None,
    own_levels: Callable[[], Sequence[Level]] = tuple,
    after_crashes: bool = False,
) -> Toy:
    """With `level`, that is in play at once; else the toy resumes where it was left."""
    if not physics.COMPILED:
        log.warning(
            "The solver is not compiled, so it runs interpreted: fine on a PC, too slow on a "
            "small Pi. To compile it, install a C compiler and Python's headers, then reinstall."
        )
    catalogue = Catalogue(size, levels_for(size), own_levels)
    if after_crashes:
        log.warning(
            "The toy keeps stopping in %s, so it starts from the first level.", progress.place.level
        )
        progress.place = replace(progress.place, pack="", level="")
    return Toy(
        Journey(catalogue, progress, size, config.physics.solver, level),
        size,
        meter,
        auto_off=config.power.auto_off and config.sensor.mounting is not None,
        at_once=level is not None,
    )
