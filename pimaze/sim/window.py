"""The window and its input: an LED panel above a bar with the tilt, the status and the keys."""

import contextlib
import math
import os

import pygame

from hardware.errors import HardwareError
from pimaze.feedback import Cue
from pimaze.sim.hand import (
    DIRECTIONS,
    FULL_TILT,
    GENTLE_TILT,
    KEY_HELP,
    KEY_TILT,
    KEYS,
    QUIT_KEY,
    Hand,
    Mouse,
)
from pimaze.sim.picture import PanelPainter
from pimaze.sim.speaker import Speaker
from pimaze.sim.view import Briefing, View, ViewStatus

BACKGROUND, RIM, KEY_CAP = (22, 24, 29), (66, 70, 82), (46, 50, 60)
TEXT, QUIET, FAULT, STEEP = (232, 234, 238), (150, 156, 170), (255, 130, 110), (255, 190, 70)

# All in pixels.
MARGIN = 14
BAR_HEIGHT = 184
LINE = 20
LEGEND_LINE = 16  # two lines of tiles fit above the keys
KEYS_HEIGHT = 70
DIAL_RADIUS = 38
FIRST_SIZE = (960, 660)  # the most that the panel takes when the window opens
MIN_SIZE = (640, 380)
MAX_PITCH = 120

UNSEEN_DRIVERS = ("dummy", "offscreen")  # SDL falls back on these when it finds no screen

# By place, not by letter, so that the four keys form a cross on every keyboard.
CROSS = {pygame.KSCAN_W: "w", pygame.KSCAN_A: "a", pygame.KSCAN_S: "s", pygame.KSCAN_D: "d"}
SHIFTS = {"left shift", "right shift"}
MUTE_KEY = "m"
OTHER_NAMES = {"return": "enter", "escape": "esc"}
PAD_BUTTONS = {0: "space", 1: "x", 2: "f", 3: "u", 4: "esc", 5: "enter"}
STICK_DEAD_ZONE = 0.15  # of its travel: a worn stick never quite comes back


def find_screen() -> None:
    """Start the display, before opening a window. Raises HardwareError if none would be seen."""
    try:
        pygame.display.init()
    except pygame.error as error:
        raise HardwareError(str(error)) from error
    if pygame.display.get_driver() in UNSEEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
        pygame.quit()
        raise HardwareError("the display does not answer")


class Window(View):
    frame_seconds = 1 / 60

    def __init__(self, size: tuple[int, int], brightness: float, hand: Hand) -> None:
        super().__init__(size, brightness)
        self._screen = _open_screen(size)
        speaker = Speaker()
        self._input = WindowInput(hand, speaker)
        self.outputs = speaker, self._input
        self._title = ""
        self._large, self._small = pygame.font.Font(None, 28), pygame.font.Font(None, 20)
        self._lay_out()

    def poll(self) -> bool:
        return self._input.poll(self._panel)

    def draw(self, status: ViewStatus) -> None:
        if self._screen.get_size() != self._backdrop.get_size():
            self._lay_out()
        self._screen.blit(self._backdrop, (0, 0))
        picture = self._painter.paint(self._frame)
        self._screen.blit(
            pygame.image.frombuffer(picture.data, self._panel.size, "RGB"), self._panel
        )
        self._draw_tilt(*status.tilt)
        self._draw_status(status)
        self._draw_briefing(status.briefing)
        if (title := f"pimaze: {status.level} ({status.state})") != self._title:
            pygame.display.set_caption(title)
            self._title = title
        if status.message:
            self._draw_message(status.message, FAULT if status.is_fault else TEXT)
        pygame.display.flip()

    def close(self) -> None:
        pygame.quit()

    def _lay_out(self) -> None:
        """Fit the panel to the window, and paint what stays the same until the next resize."""
        width, height = self._screen.get_size()
        pitch = _pitch(self.size, width - 2 * MARGIN, height - BAR_HEIGHT - MARGIN)
        self._painter = PanelPainter(self.size, self._brightness, pitch)
        self._panel = pygame.Rect(0, 0, (self.size[0] + 1) * pitch, (self.size[1] + 1) * pitch)
        self._panel.center = (width // 2, (height - BAR_HEIGHT + MARGIN) // 2)
        bar_width = max(self._panel.width, MIN_SIZE[0] - 2 * MARGIN)
        left, top = max(MARGIN, (width - bar_width) // 2), height - BAR_HEIGHT + MARGIN
        indent = 2 * DIAL_RADIUS + MARGIN
        self._dial = (left + DIAL_RADIUS, top + DIAL_RADIUS)
        self._words = pygame.Rect(left + indent, top, bar_width - indent, 2 * DIAL_RADIUS)
        self._keys = pygame.Rect(left, height - KEYS_HEIGHT, bar_width, KEYS_HEIGHT)

        self._backdrop = pygame.Surface((width, height))
        self._backdrop.fill(BACKGROUND)
        pygame.draw.rect(self._backdrop, RIM, self._panel.inflate(6, 6), border_radius=5)
        for radius in (DIAL_RADIUS, 10):
            _disc(self._backdrop, RIM, self._dial, radius)
            _disc(self._backdrop, (0, 0, 0), self._dial, radius - 2)
        self._paint_keys()

    def _paint_keys(self) -> None:
        x, y = self._keys.topleft
        for key, meaning in (*KEY_HELP, (MUTE_KEY.title(), "mute")):
            cap = self._small.render(key, True, TEXT)
            label = self._small.render(meaning, True, QUIET)
            width = cap.get_width() + label.get_width() + 16
            if x + width > self._keys.right:
                x, y = self._keys.left, y + 25
            box = pygame.Rect(x, y, cap.get_width() + 10, 20)
            pygame.draw.rect(self._backdrop, KEY_CAP, box, border_radius=4)
            self._backdrop.blits([(cap, (x + 5, y + 4)), (label, (box.right + 6, y + 4))])
            x += width + MARGIN

    def _draw_tilt(self, right: float, down: float) -> None:
        """Draw the tilt as a marble in a dish, which rolls the way that the balls do."""
        angle = math.hypot(right, down)
        scale = (DIAL_RADIUS - 9) / max(angle, FULL_TILT)
        centre = (self._dial[0] + round(right * scale), self._dial[1] + round(down * scale))
        _disc(self._screen, STEEP if angle > FULL_TILT + 1 else TEXT, centre, 6)

    def _draw_status(self, status: ViewStatus) -> None:
        time = self._large.render(f"{status.seconds:.1f} s", True, TEXT)
        state = self._large.render(status.state, True, QUIET)
        name = self._large.render(status.level, True, TEXT)
        right, top = self._words.topright
        state_left = right - max(time.get_width() + MARGIN, 76) - state.get_width()
        room = (0, 0, state_left - MARGIN - self._words.left, name.get_height())
        self._screen.blit(name, self._words, room)
        self._screen.blit(state, (state_left, top))
        self._screen.blit(time, (right - time.get_width(), top))

    def _draw_briefing(self, briefing: Briefing) -> None:
        x, y = self._words.left, self._words.top + 28
        for words, colour in (briefing.facts, QUIET), (briefing.aim, TEXT):
            self._screen.blit(self._small.render(words, True, colour), (x, y))
            y += LINE
        for label, colour in briefing.tiles:
            text = self._small.render(label, True, QUIET)
            if x + 14 + text.get_width() > self._words.right:
                x, y = self._keys.left, y + LEGEND_LINE
            if y + text.get_height() > self._keys.top:
                break
            pygame.draw.circle(self._screen, colour, (x + 5, y + 6), 5)
            x = self._screen.blit(text, (x + 14, y)).right + 12

    def _draw_message(self, message: str, colour: tuple[int, int, int]) -> None:
        """Draw a message in place of the keys. A long one grows upwards."""
        text = self._small.render(message, True, colour, wraplength=self._keys.width)
        box = self._keys.copy()
        box.height = max(text.get_height(), box.height)
        box.bottom = self._screen.get_height()
        self._screen.fill(BACKGROUND, box)
        self._screen.blit(text, box)


def _disc(
    surface: pygame.Surface, colour: tuple[int, int, int], centre: tuple[int, int], radius: int
) -> None:
    """Draw a disc with a smooth edge, by drawing it large and shrinking it."""
    large = pygame.Surface((8 * radius, 8 * radius), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.circle(large, colour, large.get_rect().center, 4 * radius)
    disc = pygame.transform.smoothscale(large, (2 * radius, 2 * radius))
    surface.blit(disc, disc.get_rect(center=centre))


def _pitch(size: tuple[int, int], width: int, height: int) -> int:
    return max(2, min(width // (size[0] + 1), height // (size[1] + 1), MAX_PITCH))


def _open_screen(size: tuple[int, int]) -> pygame.Surface:
    pygame.font.init()
    with contextlib.suppress(pygame.error):  # keys and mouse do without it
        pygame.joystick.init()
    tallest = pygame.display.get_desktop_sizes()[0][1] * 0.85 - BAR_HEIGHT
    pitch = _pitch(size, FIRST_SIZE[0], min(FIRST_SIZE[1], int(tallest)))
    width = max((size[0] + 1) * pitch + 2 * MARGIN, MIN_SIZE[0])
    height = max((size[1] + 1) * pitch + MARGIN + BAR_HEIGHT, MIN_SIZE[1])
    pygame.display.set_caption("pimaze")
    pygame.key.stop_text_input()  # else a held letter opens an accent menu on macOS
    try:
        return pygame.display.set_mode((width, height), pygame.RESIZABLE)
    except pygame.error as error:
        raise HardwareError(f"cannot open a window: {error}.", "Try --terminal.") from error


class WindowInput:
    """Passes the keyboard, the mouse and the gamepads to the hand, and rumbles the gamepads."""

    def __init__(self, hand: Hand, speaker: Speaker) -> None:
        self._hand, self._speaker = hand, speaker
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # pressed since the last frame, even if let go again
        self._mouse = Mouse(hand)
        self._stick = [0.0, 0.0]
        self._hat = (0, 0)
        self._pads: dict[int, pygame.joystick.JoystickType] = {}  # only open ones send events
        self._wants_to_quit = False

    def poll(self, panel: pygame.Rect) -> bool:
        """Act on the input; False means quit. A drag tilts about the middle of `panel`."""
        self._tapped.clear()
        for event in pygame.event.get():
            self._keyboard(event)
            self._point(event, panel)
            self._gamepad(event)
            self._wants_to_quit |= event.type == pygame.QUIT
        self._steer()
        return not self._wants_to_quit

    def play(self, cue: Cue) -> None:
        """Rumble each gamepad that can, with both of its motors."""
        strength, seconds = cue.rumble
        for pad in self._pads.values():
            pad.rumble(strength, strength, round(1000 * seconds))

    def _keyboard(self, event: pygame.event.Event) -> None:
        if event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            key = CROSS.get(event.scancode) or pygame.key.name(event.key)
            if event.type == pygame.KEYUP:
                self._held.discard(key)
            else:
                self._held.add(key)
                self._tapped.add(key)
                self._command(OTHER_NAMES.get(key, key))

    def _point(self, event: pygame.event.Event, panel: pygame.Rect) -> None:
        if event.type not in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION):
            return
        (x, y), reach = event.pos, max(panel.size) / 2
        point = (x - panel.centerx) / reach, (y - panel.centery) / reach
        if event.type == pygame.MOUSEMOTION:
            self._mouse.move(point)
        elif event.button == pygame.BUTTON_LEFT and event.type == pygame.MOUSEBUTTONDOWN:
            self._mouse.press(point)
        elif event.button == pygame.BUTTON_LEFT:
            self._mouse.release(panel.width / panel.height)

    def _gamepad(self, event: pygame.event.Event) -> None:
        if event.type == pygame.JOYDEVICEADDED:
            with contextlib.suppress(pygame.error):  # unplugged again already
                pad = pygame.joystick.Joystick(event.device_index)
                self._pads[pad.get_instance_id()] = pad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._pads.pop(event.instance_id, None)
            self._stick, self._hat = [0.0, 0.0], (0, 0)
        elif event.type == pygame.JOYAXISMOTION and event.axis < len(self._stick):
            self._stick[event.axis] = event.value
        elif event.type == pygame.JOYHATMOTION:
            self._hat = (event.value[0], -event.value[1])
        elif event.type == pygame.JOYBUTTONDOWN and event.button in PAD_BUTTONS:
            self._command(PAD_BUTTONS[event.button])

    def _command(self, key: str) -> None:
        self._wants_to_quit |= key == QUIT_KEY
        if key in KEYS:
            KEYS[key].act(self._hand)
        elif key == MUTE_KEY:
            self._speaker.toggle()

    def _steer(self) -> None:
        ways = {DIRECTIONS[key] for key in self._held | self._tapped if key in DIRECTIONS}
        travel = math.hypot(*self._stick)
        if ways or any(self._hat):
            right, down = map(sum, zip(self._hat, *ways, strict=True))
            self._hand.steer(right, down, GENTLE_TILT if self._held & SHIFTS else KEY_TILT)
        elif self._mouse.drag:
            self._hand.steer(*self._mouse.drag)
        elif travel > STICK_DEAD_ZONE:
            scale = (travel - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE) / travel
            self._hand.steer(self._stick[0] * scale, self._stick[1] * scale)
        else:
            self._hand.steer(0, 0)
