"""What the loop runs. The toy is one App, and a maker's program is another."""

from pimaze.app.canvas import Canvas
from pimaze.app.caption import Caption
from pimaze.app.charge import Charge
from pimaze.app.tilt import Tilt
from pimaze.commands import Command
from pimaze.draw import glyphs
from pimaze.draw.canvas import stamp_centred
from pimaze.events import Event


class App:
    """Override what you need. An app touches no device or clock, so it runs the same anywhere.

    Before it calls `start`, the loop sets `width` and `height` to the panel's, in LEDs.
    """

    width: int
    height: int
    charge: Charge | None = None  # kept up to date where the kernel reports a battery
    _emitted: list[Event]  # the loop's, which it empties each frame

    def start(self) -> None:
        """Called once, before all else."""

    def tick(self, tilt: Tilt) -> None:
        """Called every TICK seconds, whatever the frame rate."""

    def draw(self, canvas: Canvas) -> None:
        """Called for each frame, with a black canvas."""

    def obey(self, command: Command) -> None:
        """Called between ticks with what a button, a key or the web page asks for."""

    def emit(self, kind: str, at: tuple[float, float] | None = None, value: float = 0.0) -> None:
        """Tell the listeners, such as the buzzer, that something has happened."""
        self._emitted.append(Event(kind, at, value))

    def caption(self) -> Caption:
        return Caption(type(self).__name__)

    def tick_late(self, tilt: Tilt) -> None:
        """Called in place of `tick` when the CPU cannot keep up. It must be quick."""

    def tick_without_sensor(self) -> None:
        """Called in place of `tick` while the sensor has a fault."""

    def draw_without_sensor(self, canvas: Canvas) -> None:
        """Called in place of `draw` meanwhile."""
        stamp_centred(canvas.light, glyphs.SENSOR)
