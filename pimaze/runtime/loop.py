"""The one loop: readings and commands go into an app, and frames and events come out."""

import logging
import math
from collections.abc import Sequence

from hardware.clock import Clock
from hardware.leds.dimmer import Dimmer
from hardware.leds.flashes import FlashLimiter
from hardware.protocols import Display, Frame, Reading, Sensor
from pimaze.app import App, Awaits, Canvas, Caption, attach, caption_of
from pimaze.commands import Command, Controls, Notice, Verb
from pimaze.errors import CommandRefused
from pimaze.events import Event, Kind, Listener, StoreRequest
from pimaze.feedback import CueScheduler, Output
from pimaze.posture import Tilt, TiltMeter
from pimaze.units import TICK, ticks

log = logging.getLogger(__name__)

MAX_CATCH_UP = 0.25  # s; after a longer stall the game loses time rather than leap ahead
MAX_WORK = 0.2  # s of ticks between two frames, so that a heavy level cannot starve the watchdog
ASLEEP_FRAME_SECONDS = 0.2
MAX_READING_GAP = 0.04  # s; with rarer readings a shake can pass for a tipping
GRACE_TICKS = ticks(0.1)  # the last tilt stands in for missing readings this long
START_TICKS = ticks(1.5)  # for the first reading; a healthy chip needs a quarter of a second
_MIN_BRIGHTNESS = 1e-6  # the dimmer takes no zero
_ROUNDING = 1e-6  # of a tick, so that a simulated clock's frames are whole ticks


class Loop:
    """Runs an app: ticks it at a fixed rate, and draws as many frames as the display takes.

    A slow frame is followed by more ticks, so the game keeps its speed. The loop heeds three
    of the app's events itself: sleep, wake and power-off.
    """

    def __init__(
        self,
        app: App,
        size: tuple[int, int],
        sensor: Sensor,
        meter: TiltMeter,
        display: Display | None,
        dimmer: Dimmer,
        clock: Clock,
        max_fps: float = 1 / TICK,
        controls: Sequence[Controls] = (),
        listeners: Sequence[Listener] = (),
        reading_gap: float = MAX_READING_GAP,
    ) -> None:
        self.app, self.size, self.display = app, size, display
        self.controls, self.listeners = list(controls), list(listeners)
        self.store: Listener | None = None  # it alone hears the requests among the events
        self.volume = lambda: self.caption().volume  # the player's, from 0 to 1
        self.asleep = self.powered_off = False
        self.tilt: Tilt | None = None  # None until the first reading, and during a fault
        self.white = dimmer.white  # the LED value of full light, at the config's brightness
        self.shown: Frame | None = None  # the last that the display was given
        self._sensor, self._meter, self._dimmer, self._clock = sensor, meter, dimmer, clock
        self._flash_limiter = FlashLimiter(size, dimmer.panel_white)
        self._min_period, self._reading_gap = 1 / max_fps, reading_gap
        self._set_brightness, self._app_brightness = dimmer.brightness, 1.0
        self._grace_ticks = START_TICKS  # ticks that may still pass without a reading
        self._dark = self._has_hinted = False
        self._due_at = self._ticked_at = self._started_at = clock.now()
        self._owed_ticks = 0.0
        self._events: list[Event] = []
        self._events += app._emitted  # from before it was started
        attach(app, size, self._events)
        app.start()

    @property
    def period(self) -> float:
        """Seconds from one frame to the next."""
        period = ASLEEP_FRAME_SECONDS if self.asleep else self._min_period
        return max(period, self.display.frame_seconds) if self.display else period

    def step(self) -> None:
        """Wait for the next reading, play on to it, and show a frame if one is due."""
        frame_is_due = self._wait()
        if frame_is_due:
            for control in self.controls:
                for command in control.poll():
                    self.give(command)
        self._advance(self._sensor.read())
        if frame_is_due:
            events = self._take_events() if self._events else ()
            self.show()
            for listener in self.listeners:
                listener.hear(events)

    def show(self) -> None:
        """Show a frame now, unless the toy is asleep and dark already."""
        if self.display and not (self._dark and self.asleep):
            self.shown = self.frame()
            self.display.show(self.shown)
            self._dark = self.asleep and not self.shown.any()

    def give(self, command: Command) -> CommandRefused | None:
        """Have the app obey a command. The answer is None if it has, and else its refusal."""
        self._dark = False  # it may have something to show while it sleeps
        if command.verb == Verb.POWER_OFF:  # the button must work whatever an app makes of it
            self.powered_off = True
        elif command.verb is Notice.OFFSETS:
            self._meter.offsets = command.value
        try:
            self.app.obey(command)
        except CommandRefused as refusal:
            log.warning("Ignored the command %s: %s", command.verb, refusal)
            return refusal
        return None

    def pass_requests(self) -> None:
        """Take the app's requests out of its events, and hand them to the store."""
        if requests := [event for event in self._events if isinstance(event.kind, StoreRequest)]:
            self._events[:] = (
                event for event in self._events if not isinstance(event.kind, StoreRequest)
            )
            for request in requests:
                if request.kind is StoreRequest.SAVE_OFFSETS:
                    self._meter.offsets = request.value
            if self.store:
                self.store.hear(requests)

    def frame(self) -> Frame:
        """The values that the LEDs get for the app as it is now."""
        canvas = Canvas(self.size, self._ticked_at - self._started_at, max(self._owed_ticks, 0.0))
        if self._grace_ticks < 0:
            self.app.draw_without_sensor(canvas)
        else:
            self.app.draw(canvas)
        if canvas.byte_colour and not self._has_hinted:
            self._has_hinted = True
            log.warning(
                "Colours are from 0 to 1, not from 0 to 255. For (%s), write (%s).",
                ", ".join(f"{part:g}" for part in canvas.byte_colour),
                ", ".join(f"{min(part / 255, 1):.2g}" for part in canvas.byte_colour),
            )
        if canvas.brightness != self._app_brightness:
            self._app_brightness = canvas.brightness
            share = self._set_brightness * canvas.brightness
            self._dimmer.brightness = min(max(share, _MIN_BRIGHTNESS), 1.0)
        light, dimmer = canvas.light, self._dimmer
        frame = dimmer.frame(light)
        return self._flash_limiter.frame(frame, light, dimmer.panel_white, self._clock.now())

    def caption(self) -> Caption:
        caption = caption_of(self.app)
        if self._grace_ticks < 0 and not self.asleep:
            return caption._replace(state="no-sensor", awaits=Awaits.SENSOR)
        return caption

    def sound_on(self, outputs: Sequence[Output]) -> None:
        """Have these outputs play the app's cues and its rolling, at the player's volume."""
        self.listeners.append(
            CueScheduler(outputs, self._clock, self.volume, self.app.current_roll)
        )

    def _wait(self) -> bool:
        """Wait for the next frame, or part of the way on a slow wire. Is the frame due now?"""
        now = self._clock.now()
        due_at = max(self._due_at + self.period, now)  # a late frame is not made up for
        left = due_at - now
        readings = math.ceil(left / self._reading_gap - _ROUNDING)
        if readings > 1 and not self.asleep:
            self._clock.sleep(left / readings)
            return False
        self._due_at = due_at
        self._clock.sleep(left)
        return True

    def _advance(self, reading: Reading | None) -> None:
        now, app = self._clock.now(), self.app
        self._owed_ticks += min(now - self._ticked_at, MAX_CATCH_UP) / TICK
        self._ticked_at = now
        due = int(self._owed_ticks + _ROUNDING)
        self._owed_ticks -= due
        if reading:
            self.tilt, self._grace_ticks = self._meter.tilt(reading), GRACE_TICKS
        for done in range(due):
            if not reading:
                self._grace_ticks -= 1
            if self._grace_ticks < 0:
                self.tilt = None
                app.tick_without_sensor()
            elif self.tilt is None:
                continue  # the chip is still starting
            elif done and self._clock.now() - now > MAX_WORK:
                app.tick_late(self.tilt)
            else:
                app.tick(self.tilt)

    def _take_events(self) -> list[Event]:
        self.pass_requests()
        events = self._events.copy()
        self._events.clear()
        for event in events:
            if event.kind in (Kind.SLEEP, Kind.WAKE):
                self.asleep = event.kind == Kind.SLEEP
            elif event.kind == Kind.POWER_OFF:
                self.powered_off = True
        return events
