"""The sensor's part: its offsets from lying flat, and its mounting from two tilts."""

import contextlib

from hardware.errors import HardwareError
from hardware.protocols import Vector
from hardware.sensor.calibration import MOVING, NOT_FLAT, Leveller, LevellingRefused, Offsets
from hardware.sensor.driver import Driver
from hardware.sensor.mounting import MOUNTINGS, Mounting, find_mounting
from hardware.sensor.rest import POLL_SECONDS, measure_rest, next_reading
from pimaze.errors import ConfigError, PimazeError
from pimaze.tools.wizard import pictures
from pimaze.tools.wizard.lights import Lights, OutOfReach
from pimaze.tools.wizard.session import Session

TRIES = 3
TILT_SECONDS = 0.3  # to average out a hand's tremble
EDGES = {"right": "right edge", "down": "bottom edge (the one nearest you)"}
REFUSALS = {
    MOVING: "The toy kept moving, or the table shakes.",
    NOT_FLAT: "The toy is not level, or the sensor is fixed at a slant.",
}


class Unclear(Exception):
    """What the builder did showed nothing; they may try again."""


def set_up_sensor(session: Session) -> None:
    config = session.files.load()
    with contextlib.ExitStack() as stack:
        sensor = stack.enter_context(contextlib.closing(session.open_sensor(config.sensor)))
        sensor.log.muted = True  # its faults come as errors
        next_reading(sensor, session.clock)
        lights = None
        try:
            lights = Lights(session.open_probe, config.display)
            stack.callback(lights.close)
        except (HardwareError, ConfigError) as error:
            session.console.say(f"There will be no arrows, so go by the words: {error}")
        mounting, offsets = _Tilting(session, sensor, lights).measure()
    # Offsets first: they hold for any mounting, so nothing is amiss if the second save fails.
    session.files.save_offsets(offsets)
    session.files.change("sensor", {"mounting": mounting})
    session.console.say(
        f'The sensor is saved: mounting "{mounting}" in {session.files.config}, '
        f"and its offsets in {session.files.state}."
    )


class _Tilting:
    def __init__(self, session: Session, sensor: Driver, lights: Lights | None) -> None:
        self._console, self._clock = session.console, session.clock
        self._sensor, self._lights = sensor, lights

    def measure(self) -> tuple[str, Offsets]:
        for tries_left in reversed(range(TRIES)):
            try:
                flat, offsets = self._lie_flat()
                return self._mounting(flat), offsets
            except Unclear as reason:
                self._console.say(f"{reason}{' Once more.' if tries_left else ''}")
        raise PimazeError(
            f"the sensor is not set up after {TRIES} tries. Check that it is fixed firmly and "
            "square to the panel; `pimaze doctor` tests it."
        )

    def _lie_flat(self) -> tuple[Vector, Offsets]:
        if self._lights:
            self._lights.wire_bytes([])
        self._console.wait("Lay the toy on a level table with the LEDs up, and let go.")
        self._console.say("Measuring: do not touch it.")
        flat = measure_rest(self._sensor, self._clock, TILT_SECONDS).accel
        # The offsets depend only on which of the chip's faces is up.
        leveller = Leveller(max(MOUNTINGS, key=lambda name: Mounting(name).to_panel(flat)[2]))
        try:
            while not (offsets := leveller.add(next_reading(self._sensor, self._clock))):
                self._clock.sleep(POLL_SECONDS)
        except LevellingRefused as refusal:
            raise Unclear(REFUSALS.get(refusal.obstacle, f"It was {refusal}")) from refusal
        return measure_rest(self._sensor, self._clock, TILT_SECONDS).accel, offsets

    def _mounting(self, flat: Vector) -> str:
        mounting = find_mounting(flat, self._tilted("right"))
        if mounting is None:
            raise Unclear("That tilt was too slight, or towards a corner.")
        # Taken for the right edge, the bottom edge gives a mounting whose right is our bottom.
        check = find_mounting(flat, self._tilted("down"))
        bottom = Mounting(mounting).to_chip((0, -1, 0))
        if check is None or Mounting(check).to_chip((1, 0, 0)) != bottom:
            raise Unclear("The two tilts do not agree. Lower the edge that is named, and only it.")
        return mounting

    def _tilted(self, direction: str) -> Vector:
        towards = " towards the arrow" if self._show_arrow(direction) else ""
        self._console.wait(
            f"Tilt the toy{towards} by about 30 degrees: hold its {EDGES[direction]} low, "
            "so that a ball would roll there, and keep it so."
        )
        return measure_rest(self._sensor, self._clock, TILT_SECONDS).accel

    def _show_arrow(self, direction: str) -> bool:
        if self._lights:
            with contextlib.suppress(OutOfReach):  # the words are enough
                self._lights.picture(pictures.arrow(self._lights.size, direction))
                return True
        return False
