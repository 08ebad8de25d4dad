"""A log's values into seconds, g and degrees a second. Each guess is noted for the user."""

import math
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardware.sensor.chips import mpu6050
from pimaze.sim.traces.log import GYRO, RawLog, UnreadableLog

DEFAULT_HZ = 100
SECONDS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "min": 60.0, "days": 86400.0}
MAX_DAYS_STEP = 2e-5  # as seconds, no sensor is that fast: a spreadsheet has turned dates into days
MIN_MILLISECONDS = 250  # a shorter log of whole steps counts seconds
FAR_OFF = 100  # usual steps: a stamp that far from its neighbours has lost or gained digits

PER_G = {"g": 1.0, "m/s²": 9.80665, "mg": 1000.0}
PER_G |= {f"counts, {per_g} to a g": per_g for per_g in (2048, 4096, 8192, 16384)}
STATED_TOLERANCE, GUESS_TOLERANCE = 4.0, 1.6  # factors by which gravity may be off
WORD = 65536

COUNTS_PER_DPS = mpu6050.counts_per_dps(0)  # at the range that the chip starts in
PER_DPS = {"°/s": 1.0, "m°/s": 1000.0, "rad/s": math.radians(1), "counts": COUNTS_PER_DPS}
MAX_RADIANS = math.radians(2000)  # a second: the widest range
MAX_USUAL_RADIANS = 0.6  # a second; in degrees, the bias alone is mostly more

Values: TypeAlias = NDArray[np.float64]

# For finding gravity, by which the unit of acceleration is judged.
STEADY = 0.2  # of the usual length: a toy that is not shaken stays within it
CALM = 0.1  # the same, for one that is only turned
MIN_STEADY_SHARE = 0.5  # of a log that is not shaken
MIN_TUMBLING_SHARE = 0.8  # steady samples, in a log that has only its length to show for gravity
MEAN_SECONDS, MIN_MEAN = 6.0, 0.5  # a swing's mean over so long is a smaller share of gravity
NO_MEAN = 0.15  # less than gravity leaves, even by a gyroscope with a large bias
FALL_SECONDS, WEIGHTLESS = 2.0, 0.25  # nothing that is logged falls for so long
PACE_SECONDS, MIN_EVEN_SHARE = 0.25, 0.8  # of such stretches, in which an orbit keeps its pace
FLAT_ORBIT = 0.1  # the spread of directions out of one plane, in radians, for a swing in a circle
MIN_BOB = 0.8  # of the square out of that plane adds to the length's: 1 in a swing, 0 in gravity
MAX_TURN_RATE, JUMP = 1000.0, 60.0  # no hand turns so many °/s, through so many degrees
MAX_PULL_SECONDS = 1.5  # an arm that pulls one way for longer runs out of reach
STEP_SECONDS = 0.02  # for following the gyroscope


def stray_stamps(times: Values) -> NDArray[np.bool_]:
    """Mark the timestamps that were cut short or ran into the next, but not pauses or restarts."""
    stray, known = np.zeros(len(times), np.bool_), np.flatnonzero(~np.isnan(times))
    stamps = times[known]
    steps = np.diff(stamps)
    if len(stamps) > 5 and (steps > 0).any():
        middles = np.median(np.lib.stride_tricks.sliding_window_view(stamps, 5), axis=1)
        limits = np.full(len(stamps), FAR_OFF * np.median(steps[steps > 0]))
        limits[[0, 1, -2, -1]] += np.ptp(middles)  # at either end, it could be a pause
        stray[known] = np.abs(stamps - np.pad(middles, 2, "edge")) > limits
    return stray


def seconds(times: Values, log: RawLog) -> Values:
    """The times in seconds from 0. A clock that restarts goes on; equal stamps are spread out."""
    known = np.flatnonzero(~np.isnan(times))
    steps = np.diff(times[known])
    if np.count_nonzero(steps < 0) > max(int(np.count_nonzero(steps > 0)), 1):
        raise UnreadableLog("its time runs backwards.", "Sort the lines, oldest first.")
    if not (steps > 0).any():
        log.assumed.append(f"no times: {DEFAULT_HZ} samples a second (assumed)")
        return np.arange(len(times), dtype=np.float64) / DEFAULT_HZ
    usual = float(np.median(steps[steps > 0]))
    if restarts := np.count_nonzero(steps < 0):
        log.assumed.append(f"the clock restarts {restarts} time(s)")
        steps[steps < 0] = usual
    stated = log.units.get("t")
    unit = stated or _time_unit(usual * float(np.mean(steps > 0)), float(steps.sum()))
    _note(log, "time", unit, stated)
    elapsed, firsts = np.unique(np.concatenate(([0.0], steps.cumsum())), return_index=True)
    rows = np.append(known[firsts], len(times))
    spread = np.interp(np.arange(len(times)), rows, np.append(elapsed, elapsed[-1] + usual))
    return np.asarray(spread * SECONDS[unit])


def accel_in_g(accel: Values, times: Values, log: RawLog) -> Values:
    """The accelerations in g. Gravity tells the unit, as a toy mostly feels 1 g."""
    accel = _signed(accel)
    sizes = np.linalg.norm(accel, axis=1)
    if not (sizes > 0).any():
        raise UnreadableLog(
            "its accelerations are all 0 or empty.", "Wake the sensor, and log again."
        )
    gravity = float(np.median(sizes[sizes > 0]))

    stated = None if log.units.get("a") == "raw" else log.units.get("a")
    scales = {unit: per_g for unit, per_g in PER_G.items() if stated in (None, unit)}
    if stated == "counts":
        scales = {f"counts, {2**bits} to a g": 2.0**bits for bits in range(6, 16)}
    errors = {unit: max(gravity / per_g, per_g / gravity) for unit, per_g in scales.items()}
    unit = min(errors, key=errors.__getitem__, default="")
    if errors.get(unit, math.inf) > (STATED_TOLERANCE if stated else GUESS_TOLERANCE):
        require_gravity(accel / gravity, times)
        fault = f"not 1 g in {stated}, the unit it states" if stated else "1 g in no known unit"
        raise UnreadableLog(
            f"its accelerations are mostly {gravity:.4g} long, which is {fault}.",
            "Name their true unit, such as ax_g, and log them with gravity left in.",
        )
    accel = accel / scales[unit]
    _note(log, "acceleration", unit, stated)
    if steady_share(accel) < MIN_STEADY_SHARE:
        log.assumed.append("most samples are far from 1 g, so it was shaken hard or is misread")
    log.units["a"] = unit
    return accel


def gyro_in_dps(gyro: Values, log: RawLog) -> Values:
    """The turn rates in °/s. Call it after `accel_in_g`, as a sketch's two units go together."""
    if np.isnan(gyro).all():
        log.assumed.append("no gyroscope")
        return np.zeros_like(gyro)
    if blanks := np.count_nonzero(np.isnan(gyro).sum(axis=1) > np.isnan(gyro).all(axis=0).sum()):
        log.assumed.append(f"{blanks} sample(s) lack a turn rate")
    log.assumed += [f"no {role}" for axis, role in enumerate(GYRO) if np.isnan(gyro[:, axis]).all()]
    gyro, stated = _signed(np.nan_to_num(gyro)), log.units.get("g")
    unit = "counts" if stated == "raw" else stated or _gyro_unit(gyro, log.units["a"])
    if unit not in PER_DPS:
        raise UnreadableLog(f"it gives turn rates in {unit}.", "Call accelerations ax, ay and az.")
    told = f"counts, {COUNTS_PER_DPS:g} to a °/s" if unit == "counts" else unit
    _note(log, "turn rate", told, stated)
    return gyro / PER_DPS[unit]


def require_gravity(accel: Values, times: Values, gyro: Values | None = None) -> None:
    if not has_gravity(accel, times, gyro):
        raise UnreadableLog(
            "its accelerations average out to nothing, so it leaves gravity out and shows no tilt.",
            "Log the total acceleration, with gravity left in.",
        )


def _signed(values: Values) -> Values:
    """The counts with their signs: a sketch whose int has 32 bits prints -1 as 65535."""
    known = values[~np.isnan(values)]
    unsigned = ((known >= 0) & (known < WORD) & (known == known.round())).all()
    return np.where(values >= WORD // 2, values - WORD, values) if unsigned else values


def _time_unit(step: float, length: float) -> str:
    """Guess the timestamps' unit: the one that gives 1 to 1,000 samples a second."""
    if step < MAX_DAYS_STEP:
        return "days"
    if step < 1 or (step <= 2 and length < MIN_MILLISECONDS):
        return "s"
    return "ms" if step <= 1500 else "µs" if step <= 1_500_000 else "ns"


def _gyro_unit(gyro: Values, accel_unit: str) -> str:
    if accel_unit.startswith("counts") and (gyro == gyro.round()).all():
        return "counts"
    sizes = np.linalg.norm(gyro, axis=1)
    small = sizes.max() < MAX_RADIANS and np.median(sizes) < MAX_USUAL_RADIANS
    return "rad/s" if accel_unit == "m/s²" and small else "°/s"


def _note(log: RawLog, quantity: str, unit: str, stated: str | None) -> None:
    log.assumed.append(f"{quantity} in {unit}{'' if unit == stated else ' (assumed)'}")


def has_gravity(accel: Values, times: Values, gyro: Values | None = None) -> bool:
    """Whether a log has gravity. `accel` is in g, as far as that is known, and `gyro` in °/s.

    A phone's "linear acceleration" has none. A hand cannot keep accelerating one way, so over some
    seconds a swing averages out, and gravity does not. What blurs this is turning: gravity wanders
    through the axes of a sensor that tumbles, and a swing's outward pull stays on one axis of a
    sensor that turns with the arm.
    """
    lengths = np.linalg.norm(accel, axis=1)
    valid = lengths > 0  # neither a dropout nor a sleeping chip
    weight = min(float(np.median(lengths[valid])), 1.0)
    accel, lengths, times = accel[valid] / weight, lengths[valid] / weight, times[valid]
    if _is_ever_weightless(lengths, times):
        return False
    if gyro is None or not gyro.any():
        return _seems_to_have_gravity(accel, times)
    gyro = gyro[valid]
    if np.mean(abs(lengths - np.median(lengths)) < CALM) >= MIN_TUMBLING_SHARE:
        # Such a length is better evidence than a gyroscope whose range is a guess, and whose axes
        # may be left-handed.
        return _seems_to_have_gravity(accel, times) or any(
            _usual_level_mean(accel, sign * gyro, times) >= MIN_MEAN for sign in (1, -1)
        )
    mean = _usual_level_mean(accel, gyro, times)
    return mean >= MIN_MEAN or (mean >= NO_MEAN and _seems_to_have_gravity(accel, times))


def steady_share(vectors: Values) -> float:
    """The share of vectors of about the usual length: high for gravity, and low for turn rates."""
    sizes = np.linalg.norm(vectors, axis=1)
    sizes = sizes[sizes > 0]
    return float(_is_usual(sizes).mean()) if sizes.size else 0.0


def _seems_to_have_gravity(accel: Values, times: Values) -> bool:
    """Whether a log has gravity, judged by the accelerometer alone."""
    is_steady = _is_usual(np.linalg.norm(accel, axis=1))
    if is_steady.mean() < MIN_STEADY_SHARE:
        return _usual_mean(accel, times) >= MIN_MEAN
    accel, times = accel[is_steady], times[is_steady]
    is_swung = _is_orbit(accel, times) or _is_jerked(accel, times)
    may_tumble = bool(is_steady.mean() >= MIN_TUMBLING_SHARE) and not is_swung
    return may_tumble or _usual_mean(accel, times) >= MIN_MEAN


def _is_usual(sizes: Values) -> NDArray[np.bool_]:
    usual = np.median(sizes)
    return np.asarray(abs(sizes - usual) < STEADY * usual)


def _is_ever_weightless(lengths: Values, times: Values) -> bool:
    is_light = np.concatenate(([False], lengths < WEIGHTLESS, [False]))
    starts, ends = np.flatnonzero(np.diff(is_light)).reshape(-1, 2).T
    return bool((times[ends - 1] - times[starts] >= FALL_SECONDS).any())


def _is_orbit(accel: Values, times: Values) -> bool:
    """Whether it goes round at an even pace, as in a swing along a circle.

    A hand that rolls a sensor over does not keep its pace. Gravity keeps its whole length when it
    leaves the circle's plane, but a swing that bobs keeps only the part within that plane.
    """
    spreads, axes = np.linalg.eigh(accel.T @ accel)
    within = _means(accel @ axes[:, 1:], times, PACE_SECONDS)
    paces = np.linalg.norm(np.diff(within, axis=0), axis=1)
    is_flat = spreads[0] < FLAT_ORBIT**2 * spreads.sum()
    # The linear terms take up a sensor's offsets, which also make the length vary.
    terms = np.column_stack(((accel @ axes[:, 0]) ** 2, accel, np.ones(len(accel))))
    bobs = np.linalg.lstsq(terms, (accel**2).sum(axis=1), rcond=None)[0][0] > MIN_BOB
    return bool((is_flat or bobs) and paces.size and _is_usual(paces).mean() >= MIN_EVEN_SHARE)


def _is_jerked(accel: Values, times: Values) -> bool:
    """Whether it keeps jumping to a new direction, which gravity could reach only by turning."""
    ways = accel / np.linalg.norm(accel, axis=1, keepdims=True)
    angles = np.degrees(np.arccos(np.clip((ways[1:] * ways[:-1]).sum(axis=1), -1, 1)))
    jumps = np.count_nonzero(angles > np.maximum(MAX_TURN_RATE * np.diff(times), JUMP))
    return bool(jumps > max((times[-1] - times[0]) / MAX_PULL_SECONDS, 1))


def _usual_mean(accel: Values, times: Values) -> float:
    return float(np.median(np.linalg.norm(_means(accel, times, MEAN_SECONDS), axis=1)))


def _usual_level_mean(accel: Values, gyro: Values, times: Values) -> float:
    """The usual length of the mean acceleration, after undoing the turns that the gyroscope saw."""
    steps = _means(np.column_stack((accel, np.radians(gyro), times)), times, STEP_SECONDS)
    accel, rates, times = steps[:, :3], steps[:, 3:6], steps[:, 6]
    turns = (rates[:-1] + rates[1:]) / 2 * np.diff(times)[:, None]
    # Each step's rotation matrix, by Rodrigues' formula, and then all of them up to each step.
    angle = np.linalg.norm(turns, axis=1)[:, None, None] / np.pi  # as np.sinc takes it
    cross = np.cross(np.eye(3), turns[:, None, :])
    rotations = np.eye(3) + np.sinc(angle) * cross + np.sinc(angle / 2) ** 2 / 2 * cross @ cross
    attitudes = np.array(list(accumulate(rotations, np.matmul, initial=np.eye(3))))
    return _usual_mean(np.einsum("nij,nj->ni", attitudes, accel), times)


def _means(rows: Values, times: Values, seconds: float) -> Values:
    """The mean row of each stretch of about so many seconds; they divide the log evenly."""
    span = float(times[-1] - times[0]) or seconds
    count = max(round(span / seconds), 1)
    stretches = np.minimum((times - times[0]) / span * count // 1, count - 1)
    _, starts, sizes = np.unique(stretches, return_index=True, return_counts=True)
    return np.asarray(np.add.reduceat(rows, starts) / sizes[:, None])
