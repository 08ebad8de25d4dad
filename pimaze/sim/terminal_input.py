"""A terminal's keys and mouse, as orders to the hand.

A terminal never says that a key was let go. So a press tilts the toy for a moment: a tap is a
nudge, and a held key, which repeats, keeps the tilt.
"""

import math
import re

from hardware.clock import Clock
from pimaze.sim.hand import GENTLE_TILT, KEY_TILT, Hand
from pimaze.sim.keys import DIRECTIONS, KEYS, QUIT_KEY, Mouse

PRESS_SECONDS = 0.2  # outlasts the gap between repeats, also over a jittery link
REPEAT_SECONDS = 0.7  # outlasts the wait for the first repeat
ESCAPE_SECONDS = 0.15  # an arrow key starts with the same byte, and the rest follows by then

NAMES = {" ": "space", "\r": "enter", "\n": "enter", "\x1b": "esc"}
ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
SHIFTED_ARROW = "1;2"
KEY = re.compile(
    r"\x1b\[<(?P<button>\d{1,3});(?P<column>\d{1,4});(?P<line>\d{1,4})(?P<press>[Mm])"
    r"|\x1b[\[O](?P<modifier>[0-?]*)(?P<final>[@-~])"
    r"|(?P<unfinished>\x1b(?:[\[O][0-?]{0,20})?\Z)"
    r"|(?P<character>.)",
    re.DOTALL,
)
LEFT_BUTTON, LEFT_DRAG = 0, 32


class TerminalInput:
    def __init__(self, hand: Hand, clock: Clock) -> None:
        self._hand = hand
        self._clock = clock
        self._unfinished = ""  # a link may split a key's escape sequence
        self._presses = [(0, -math.inf), (0, -math.inf)]  # each axis: which way, and when
        self._most = KEY_TILT
        self._mouse = Mouse(hand)
        self._typed_at = -math.inf
        self._last_key = ("", -math.inf)
        self._wants_to_quit = False

    def feed(self, typed: bytes, panel: tuple[int, int, int, int]) -> bool:
        """False once the player wants to quit. `panel` is its column, line, width and height."""
        if typed:
            self._typed_at = self._clock.now()
        elif self._unfinished == "\x1b" and self._clock.now() - self._typed_at > ESCAPE_SECONDS:
            self._unfinished = ""
            self._key("esc", shifted=False)
        text, self._unfinished = self._unfinished + typed.decode("latin-1"), ""
        for match in KEY.finditer(text):
            if match["unfinished"]:
                self._unfinished = match[0]
            elif match["button"]:
                self._point(match, panel)
            elif match["final"]:
                self._key(ARROWS.get(match["final"], ""), match["modifier"] == SHIFTED_ARROW)
            else:
                self._key(NAMES.get(match[0], match[0].lower()), match[0].isupper())
        self._steer()
        return not self._wants_to_quit

    def _point(self, match: re.Match[str], panel: tuple[int, int, int, int]) -> None:
        column, line, width, height = panel
        reach = max(width / 2, height)  # in columns; a line is two of them high
        across = int(match["column"]) - 0.5 - (column + width / 2)
        down = 2 * (int(match["line"]) - 0.5 - (line + height / 2))
        button, point = int(match["button"]), (across / reach, down / reach)
        if button == LEFT_DRAG:
            self._mouse.move(point)
        elif button == LEFT_BUTTON and match["press"] == "M":
            self._mouse.press(point)
        elif button == LEFT_BUTTON:
            self._mouse.release(width / max(2 * height, 1))

    def _key(self, key: str, shifted: bool) -> None:
        now = self._clock.now()
        since = now - self._last_key[1] if key == self._last_key[0] else math.inf
        self._last_key = (key, now)
        self._wants_to_quit |= key == QUIT_KEY
        if key in KEYS:
            # A held key must not flip the toy to and fro, or race through the levels.
            if since > (REPEAT_SECONDS if KEYS[key].toggles else PRESS_SECONDS):
                KEYS[key].act(self._hand)
        elif key in DIRECTIONS:
            self._most = GENTLE_TILT if shifted else KEY_TILT
            for axis, way in enumerate(DIRECTIONS[key]):
                if way:
                    self._presses[axis] = (way, now)

    def _steer(self) -> None:
        if self._mouse.drag:
            self._hand.steer(*self._mouse.drag)
        else:
            now = self._clock.now()
            across, down = (way * (now - when < PRESS_SECONDS) for way, when in self._presses)
            self._hand.steer(across, down, self._most)
