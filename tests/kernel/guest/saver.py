"""`check` prints the last save that is stored. `save` saves for ever, and prints each number."""

import itertools
import sys

import numpy as np

from hardware.clock import RealClock
from pimaze.app.tilt import TiltMeter
from pimaze.files.paths import SERVICE_STATE
from pimaze.levels.level import Level
from pimaze.storage.folder import StateFolder
from pimaze.storage.formats import parse_ghost
from pimaze.storage.store import Store
from pimaze.toy.ghost import Ghost

FIRST_SECONDS = 100_000  # each save is a record, a second better than the one before

folder = StateFolder(SERVICE_STATE)
family = folder.family.load()
records = family.player.records.values() if family else ()
last = FIRST_SECONDS - int(min((record.seconds for record in records), default=FIRST_SECONDS))
if sys.argv[1] == "check":
    for file in SERVICE_STATE.glob("ghosts/*.ghost"):
        parse_ghost(file.read_bytes())
    print(last)
    sys.exit()
for number in itertools.count(last + 1):
    store = Store(SERVICE_STATE, RealClock(), background=False, meter=TiltMeter())
    level = Level("Cut", ("S" + "." * (number % 10) + "G",))
    ghost = Ghost.from_samples(list(np.random.default_rng(number).uniform(0, 16, (500, 1, 2))))
    store.progress.add_win(level, "normal", FIRST_SECONDS - number, 1, ghost)
    store.close()
    print(number, flush=True)
