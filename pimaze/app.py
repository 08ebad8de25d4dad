"""What the loop runs, and what it draws on. The shell is one App, and it hosts others."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from hardware.protocols import Light
from pimaze.commands import Charge, Command, Verb
from pimaze.draw import glyphs, palette
from pimaze.draw.balls import draw_balls, draw_heap
from pimaze.draw.glyphs import Glyph, blank, stamp, stamp_centred
from pimaze.draw.palette import Colour
from pimaze.draw.shapes import Sprite, draw_capsule, draw_sprite, draw_stairs
from pimaze.events import Event, Kind
from pimaze.family import DEFAULT_VOLUME
from pimaze.feedback import Roll, tune_cue
from pimaze.memory import MAX_SCORE, Memory, Remembered
from pimaze.posture import Posture, Tilt
from pimaze.progress import Progress

Entry = TypeVar("Entry")

WHITE = (1.0, 1.0, 1.0)
MAX_LIKELY_LIGHT = 8  # a colour with more than this in it was meant to be from 0 to 255
_DARK, _FULL = np.array(0, np.float32), np.array(1, np.float32)  # numpy is slow to convert a float
_DRAWING_MODULES = r"(pimaze\.app|pimaze\.draw\.\w+|hardware\.leds\.dimmer)$"


class Canvas:
    """One frame. x runs right and y down, in LEDs, and the first LED's centre is (0.5, 0.5).

    A colour is red, green and blue in linear light, where 1 is full at the set brightness. What
    falls off the panel is left out.
    """

    def __init__(self, size: tuple[int, int], seconds: float = 0.0, between: float = 1.0) -> None:
        self.width, self.height = size
        self.seconds = seconds  # since the app started
        self.between = between  # how far the clock has gone towards the next tick, from 0 to 1
        self.brightness = 1.0  # a multiple of the config's; the current cap holds regardless
        self.byte_colour: Colour | None = None  # one that was given as 0 to 255, for a hint

    @cached_property
    def light(self) -> Light:
        """The picture as an array, by row, column and colour. An app may assign its own."""
        return blank((self.width, self.height))

    def fill(self, colour: Colour) -> None:
        self.light[:] = self._noted(colour)

    def pixel(self, x: float, y: float, colour: Colour = WHITE) -> None:
        """The one LED that holds this point."""
        self.rect(x, y, 1, 1, colour)

    def rect(self, x: float, y: float, width: float, height: float, colour: Colour = WHITE) -> None:
        """Filled, from the LED that holds its top left corner."""
        left, top = math.floor(x), math.floor(y)
        rows = slice(max(top, 0), max(top + round(height), 0))
        self.light[rows, max(left, 0) : max(left + round(width), 0)] = self._noted(colour)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, colour: Colour = WHITE, width: float = 1
    ) -> None:
        """From one point to another, with smooth edges and round ends."""
        draw_capsule(self.light, (x1, y1), (x2, y2), width / 2, self._noted(colour))

    def stairs(
        self, x1: float, y1: float, x2: float, y2: float, colour: Colour = WHITE, width: float = 1
    ) -> None:
        """A line of whole LEDs, which stays sharp on a small panel."""
        draw_stairs(self.light, (x1, y1), (x2, y2), round(width), self._noted(colour))

    def circle(self, x: float, y: float, radius: float, colour: Colour = WHITE) -> None:
        """Filled, with a smooth edge."""
        draw_capsule(self.light, (x, y), (x, y), radius, self._noted(colour))

    def sprite(self, sprite: Sprite, x: float, y: float, scale: int = 1) -> None:
        """From the LED that holds its top left corner, with `scale` LEDs a side for each dot."""
        draw_sprite(self.light, sprite, math.floor(x), math.floor(y), max(int(scale), 1))
        self._noted_among(sprite.light)

    def ball(self, x: float, y: float, colour: Colour = WHITE, radius: float = 0.5) -> None:
        """A point of light that glides between LEDs, added to what is there; or a larger disc."""
        if radius > 0.5:
            self.circle(x, y, radius, colour)
        else:
            draw_balls(self.light, [(x, y, self._noted(colour))])

    def balls(self, points: ArrayLike, colours: Colour | Sequence[Colour] = WHITE) -> None:
        """Many at once, such as a World's `positions`; in one colour, or one each."""
        places = np.asarray(points, np.float64).reshape(-1, 2)
        each = np.asarray(colours, np.float32)
        draw_heap(self.light, places, np.broadcast_to(each, (len(places), 3)))
        self._noted_among(each)

    def text(
        self, words: object, colour: Colour = WHITE, at: tuple[float, float] | None = None
    ) -> None:
        """Words or a number, five LEDs high, with their top left corner `at` a point.

        With no point they are centred, as large as fits, and slide past if they are too wide.
        """
        glyph = Glyph(glyphs.rows_of(str(words)), self._noted(colour))
        if at is None:
            stamp_centred(self.light, glyph, self.seconds)
        else:
            stamp(self.light, glyph, math.floor(at[0]), math.floor(at[1]))

    def _noted(self, colour: Colour) -> Colour:
        if isinstance(colour, str):
            raise ValueError(
                f"{colour!r} is no colour. Give red, green and blue, as in (1, 0.5, 0)"
            )
        if isinstance(colour, tuple | list) and MAX_LIKELY_LIGHT < max(colour) < math.inf:
            self.byte_colour = colour
        return colour

    def _noted_among(self, colours: Light) -> None:
        if colours.size >= 3 and MAX_LIKELY_LIGHT < colours.max() < math.inf:
            red, green, blue = max(colours.reshape(-1, 3).tolist(), key=max)
            self.byte_colour = red, green, blue


def check_canvas(canvas: Canvas) -> None:
    """Raise ValueError if an app has left something on a canvas that cannot be shown.

    Its light is brought within 0 to 1, since a sign could not be blended over NaN or infinity.
    """
    shape = canvas.height, canvas.width, 3
    canvas.light = np.fmin(np.fmax(np.asarray(canvas.light, np.float32), _DARK), _FULL)
    canvas.brightness = float(canvas.brightness)
    if canvas.light.shape != shape:
        raise ValueError(f"canvas.light has the shape {canvas.light.shape}. Give it {shape}")
    if not math.isfinite(canvas.brightness):
        raise ValueError(f"canvas.brightness is {canvas.brightness}. Give it a number")


class Awaits(StrEnum):
    """What the app needs from its player now. A view turns this into a hint about its own keys."""

    NOTHING = "nothing"
    STEERING = "steering"
    POURING = "pouring"  # a sandbox, which is turned and shaken
    LEVEL = "level"  # that the toy be held level
    CHOICE = "choice"  # a lean towards one of the icons round the panel
    LIST = "list"  # browsing a list, and choosing from it
    SKIP = "skip"  # a lean to the right, to give up on a level
    SCORE = "score"  # a lean to the left to play again, or to the right to go on
    SHOW = "show"  # nothing, but a lean or a press cuts it short
    TURN = "turn"  # that the toy be passed on, and leant any way by the next player
    TIPPING = "tipping"  # the pause gesture
    TABLE = "table"  # that the toy be laid flat and let go
    SENSOR = "sensor"
    WAKING = "waking"


# While it awaits one of these, a press or a resume goes on to what is next.
INTERLUDES = Awaits.SCORE, Awaits.SHOW, Awaits.SKIP, Awaits.TURN, Awaits.TIPPING


class Caption(NamedTuple):
    """An app in words, for the simulator, the page and systemd.

    Names may be a user's own text, so they are not safe to print as they are.
    """

    title: str  # the level, or the app
    state: str = "playing"  # to be shown; a program decides by `awaits`
    awaits: Awaits = Awaits.STEERING
    seconds: float | None = None  # on the game's own clock
    item: str = ""  # the menu item in view
    player: str = ""
    volume: float = DEFAULT_VOLUME  # from 0 to 1
    mistake: str = ""  # in a maker's game, with its file and line
    facts: Mapping[str, object] = {}  # more for the page, as JSON values


class Phase(NamedTuple):
    """What a hosted app is doing, as far as the shell must know.

    One that awaits LEVEL is ready to be played. The shell then waits for the hold, and resumes it.
    """

    name: str = "playing"
    awaits: Awaits = Awaits.STEERING
    can_pause: bool = True
    holds_play: bool = False  # a game is waiting; false for play and its animations
    needs_sensor: bool = True  # or else it goes on while the sensor has a fault
    any_way_up: bool = False  # it is played upright too, so a tipping pauses it only when over
    takes_press: bool = False  # while it is steered; or else a press pauses it

    @property
    def steers(self) -> bool:
        return self.awaits in (Awaits.STEERING, Awaits.POURING)


class Menu(NamedTuple, Generic[Entry]):
    """A list to browse. Its entries are made on demand, since there may be thousands."""

    length: int
    entry_at: Callable[[int], Entry]
    first: int = 0  # the index at which it opens
    goes_round: bool = False  # its last entry is beside its first


class MenuEntry(NamedTuple):
    """An app's entry in the toy's list. Choosing it gives its command, or opens its submenu."""

    name: str
    glyph: Glyph
    command: Command | None = None
    submenu: "Callable[[], Menu[MenuEntry]] | None" = None
    stars: int = 0
    picture: Callable[[float], Light] | None = None  # by the seconds; it stands for the glyph


class Host(NamedTuple):
    """What the shell lends to an app that it hosts."""

    posture: Posture  # for reading only
    progress: Progress
    is_interactive: bool  # false for a script, which is neither taught nor waited for
    ask: Callable[[Verb], None]  # gives the shell a command, at the end of this tick


_PLAYING = Phase()


class App:
    """A program for the toy. Override what you need.

    An app touches no device, file or clock, so it runs the same anywhere. Before `start`, it is
    given `width` and `height`, which are the panel's, in LEDs.
    """

    width: int
    height: int
    charge: Charge | None = None  # kept up to date where the kernel reports a battery
    icon: ClassVar[Sprite]  # a game's, on the toy's menu
    any_way_up: ClassVar[bool]  # a game that is played upright too, under true gravity
    rewinds: ClassVar[bool]  # a pause puts its attributes back as they were before the tipping
    best = Remembered()  # this player's highest score so far, or 0
    saved = Remembered()  # a dict of JSON values, which is kept for this player

    @cached_property
    def _pimaze_memory(self) -> Memory:
        """What `best` and `saved` read. The shell puts the player's own here."""
        return Memory()

    @cached_property
    def _emitted(self) -> list[Event]:
        """The events so far. Whoever runs the app puts their own list here, and empties it."""
        return []

    def start(self) -> None:
        """Set the app up. It is called once, before all else."""

    def tick(self, tilt: Tilt) -> None:
        """Take one step. It is called every TICK seconds, whatever the frame rate."""

    def draw(self, canvas: Canvas) -> None:
        """Draw one frame on a black canvas."""

    def obey(self, command: Command) -> None:
        """Carry out what a button, a key or the web page asks for, between two ticks.

        It may raise CommandRefused, whose cause goes to whoever has asked.
        """

    def emit(self, kind: str, at: tuple[float, float] | None = None, value: Any = 0.0) -> None:
        """Tell the listeners, such as the buzzer, that something has happened."""
        self._emitted.append(Event(kind, at, value))
        if kind == Kind.SCORE:
            score = at if isinstance(at, Real) else value  # `emit("score", 7)` can mean no more
            if isinstance(score, Real) and abs(float(score)) <= MAX_SCORE:
                self._pimaze_memory.note_score(float(score))

    def play_tune(self, tune: str, beat: float = 0.08, rumble: float = 0.5) -> None:
        """Play notes such as "C6 F#6 - G6*2", at so many seconds a beat. A rumble is 0 to 1."""
        self._emitted.append(Event(Kind.TUNE, None, tune_cue(tune, beat, rumble)))

    def caption(self) -> Caption | str:
        """Name the app, or say more about it."""
        return type(self).__name__

    def tick_late(self, tilt: Tilt) -> None:
        """Stand in for `tick` when the CPU cannot keep up. It must be quick."""

    def tick_without_sensor(self) -> None:
        """Stand in for `tick` while the sensor has a fault."""

    def draw_without_sensor(self, canvas: Canvas) -> None:
        """Stand in for `draw` meanwhile."""
        stamp_centred(canvas.light, glyphs.SENSOR)

    # Only the shell calls the methods below. Their names keep clear of those that makers give to
    # attributes of their own.

    def on_host(self, host: Host) -> None:
        """Take what the shell lends, before `start`."""

    def current_phase(self) -> Phase:
        """What the app is doing now. Give the same object until that changes."""
        return _PLAYING

    def menu_entries(self) -> tuple[Sequence[MenuEntry], Sequence[MenuEntry]]:
        """Its entries in the toy's list: those before the shell's own, and those after them."""
        title = caption_of(self).title
        return [MenuEntry(title, glyphs.text(title[:1], palette.CYAN), Command(Verb.RESUME))], []

    def on_pause(self) -> None:
        """Stop for a menu or for sleep. No tick comes until the shell leads back to the app."""

    def on_rewind(self, ticks: int | None) -> None:
        """Take back play that was not meant, before the shell interrupts it.

        That is the last so many ticks if the sensor has failed, and with None, the tipping.
        """

    def on_resume(self) -> None:
        """Begin play or go on with it, now that the toy is held level."""

    def on_posture(self) -> None:
        """Act on a new sample of the posture, while the game can be paused."""

    def current_roll(self) -> Roll | None:
        """How its ball is rolling, for the sound. The shell asks only while it is steered."""
        return None

    def draw_still(self, canvas: Canvas, shows_player: bool) -> None:
        """Draw the game as it waits. What the player steers blinks by `shows_player`."""
        self.draw(canvas)


def caption_of(app: App) -> Caption:
    caption = app.caption()
    return caption if isinstance(caption, Caption) else Caption(str(caption))


def attach(app: App, size: tuple[int, int], events: list[Event]) -> None:
    """Give an app its panel and a list for its events, before it is started."""
    app.width, app.height = size
    app._emitted = events
    # Its light may be NaN or infinite, which comes out black or full. Unlike np.errstate, a filter
    # costs a frame nothing, and leaves the warnings about the app's own sums.
    warnings.filterwarnings("ignore", "invalid value|overflow", RuntimeWarning, _DRAWING_MODULES)
