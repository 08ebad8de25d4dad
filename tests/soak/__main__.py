"""python -m tests.soak simulated [HOURS] | real-time [MINUTES] | neglect [RUNS].

Fails by an AssertionError.
"""

import argparse
import logging
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.daemon.probe import status
from pimaze.errors import Exit
from tests.devices.rig import PARTS
from tests.soak.census import Census
from tests.soak.faulty_apps import add_faulty_apps
from tests.soak.neglect import OFF_WITHIN, PLAYED, UNPLAYED, Trial
from tests.soak.page import open_page
from tests.soak.simulated import CAP_MILLIAMPS, Holdings, SimulatedSoak
from tests.soak.visitor import Visitor
from tests.support import PIMAZE, wait_for
from tests.virtual_pi import VirtualPi
from tests.virtual_pi.parts import PwmPin, add_button
from tests.virtual_pi.sensors import SENSORS

# MB from the first third's peak to the last's. A leak of 8 bytes a frame is 14 in a simulated day.
MAX_GROWTH = 2.0


def own_mb(pid):
    """Its resident memory without mapped files, whose pages the kernel may drop and hide a leak."""
    return status(pid, "RssAnon") * 1024 / 1e6


def simulated(folder, hours, seed):
    logging.disable()
    soak, rows = SimulatedSoak(folder, seed, fps=30, longest_rest=600), []
    print("hour       own MB  blocks  threads  descriptors  records")
    for hour in range(1, hours + 1):
        soak.run_until(hour * 3600)
        blocks, threads, descriptors = Holdings.now()
        rows.append((resident := own_mb(os.getpid()), threads, descriptors))
        records = sum(len(player.records) for player in soak.toy.progress.family.players)
        print(f"{hour:4} {resident:12.1f} {blocks:7} {threads:8} {descriptors:12} {records:8}")
    soak.visitor.power_off()
    assert soak.loop.powered_off
    print("states:", listed(soak.entered))
    judge(rows, soak.census, soak.panel.frames, soak.panel.most_milliamps)


def real_time(folder, minutes, seed):
    """Every errand, then anything for so many minutes, and every errand again."""

    def acts():
        end = time.monotonic() + 60 * minutes
        while time.monotonic() < end:
            yield from [visitor.act] * 4
            yield visitor.go_back_to_play
        yield from visitor.errands

    def measure():
        assert daemon.poll() is None, (folder / "log").read_text()
        pid, descriptors = daemon.pid, least_descriptors(daemon.pid)
        if census.status["game"] not in census.apps:  # which would have a thread
            rows.append((own_mb(pid), status(pid, "Threads"), descriptors))
            print("{:6.1f} {:12.1f} {:8} {:12}".format((time.monotonic() - start) / 60, *rows[-1]))

    config, state = folder / "config.toml", folder / "state"
    census = Census(add_faulty_apps(folder / "apps", can_hang=True))
    config.write_text(f"[display]\nbrightness = 0.5\nmax_milliamps = {CAP_MILLIAMPS}\n{PARTS}")
    with VirtualPi() as pi, (folder / "log").open("w") as log, open_page(state, census) as page:
        button, buzzer, motor = add_button(pi, 17), PwmPin(pi, 22), PwmPin(pi, 27, number=1)
        command = [*PIMAZE, "run", "--config", config, "--state-dir", state]
        daemon = pi.spawn(command, stderr=log)
        wait_for(lambda: census.status)
        visitor = Visitor(pi.chip, time.sleep, partial(button.click, 256), page, seed, 150)
        start, rows = time.monotonic(), []
        print("minute       own MB  threads  descriptors")
        for errand in visitor.errands:  # what they import is no growth
            errand()
        for act in acts():
            act()
            measure()
        visitor.power_off()
        try:
            assert daemon.wait(10) == Exit.POWER_OFF
        except subprocess.TimeoutExpired:
            raise AssertionError("the way to power-off did not lead there") from None
    print(f"{page.frames} frames reached the page; {len(buzzer.history)} changes at the buzzer")
    assert page.frames and len(buzzer.history) > 1 and len(motor.history) > 1
    assert not (pi.violations or buzzer.is_on or motor.is_on)
    assert not any(pi.frames[-1].data)
    census.read_mistakes((folder / "log").read_text())
    judge(rows, census, len(pi.frames), max(frame.milliamps() for frame in pi.frames))


def neglect(_, runs, seed):
    """Each case on each chip, for 20 minutes."""
    logging.disable()
    failures = []
    print(f"{'the worst, in minutes':26}  asleep after    lit  off after")
    for name, case in {**UNPLAYED, **PLAYED}.items():
        trials = {
            (kind, each): Trial(case, kind, each).run(OFF_WITHIN)
            for kind in SENSORS
            for each in range(seed, seed + runs)
        }
        for key, trial in trials.items():
            if not (trial.first_slept_at is None if name in PLAYED else trial.loop.powered_off):
                failures.append((name, *key))
        times = [(t.first_slept_at or 0, t.lit_seconds, t.clock.now()) for t in trials.values()]
        slept, lit, off = (max(column) / 60 for column in zip(*times, strict=True))
        print(f"{name:26} {slept:13.1f} {lit:6.1f} {off:10.1f}" if slept else f"{name:34} never")
    assert not failures, failures


def least_descriptors(pid):
    """Once the sensor is back, and between saves."""
    time.sleep(1.5)
    counts = []
    for _ in range(5):
        counts.append(len(list(Path(f"/proc/{pid}/fd").iterdir())))
        time.sleep(0.05)
    return min(counts)


def listed(counts):
    return ", ".join(f"{name} {count}" for name, count in counts.most_common())


def judge(rows, census, frames, most_milliamps):
    third = max(len(rows) // 3, 1)
    early, late = (map(max, zip(*part, strict=True)) for part in (rows[:third], rows[-third:]))
    memory, threads, descriptors = (b - a for a, b in zip(early, late, strict=True))
    print("met:", listed(census.met))
    print(f"{frames} frames, at most {most_milliamps:.1f} of {CAP_MILLIAMPS} mA")
    print(f"growth: {memory:.1f} MB, {threads} threads, {descriptors} descriptors")
    assert not census.missed(), f"never met: {census.missed()}"
    assert most_milliamps <= CAP_MILLIAMPS
    assert memory < MAX_GROWTH
    assert threads <= 0
    assert descriptors <= 0


SOAKS = {"simulated": (simulated, 24), "real-time": (real_time, 10), "neglect": (neglect, 1)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kind", choices=SOAKS)
parser.add_argument("length", type=int, nargs="?")
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
run, usual_length = SOAKS[arguments.kind]
with tempfile.TemporaryDirectory() as scratch:
    os.environ["PIMAZE_LOCK"] = f"pimaze-soak-{os.getpid()}"
    run(Path(scratch), arguments.length or usual_length, arguments.seed)
