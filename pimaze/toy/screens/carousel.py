"""A list that shows one item at a time: left and right browse, down chooses, up goes back."""

from collections.abc import Callable
from typing import NamedTuple

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Command, Verb
from pimaze.draw import glyphs, menu, palette
from pimaze.draw.glyphs import Glyph
from pimaze.draw.menu import Side
from pimaze.events import Kind
from pimaze.game.feel import TICK, ticks
from pimaze.toy.pointer import VERBS, Pointer
from pimaze.toy.screens.bubble import bubble_if_astray
from pimaze.toy.screens.screen import Context, Screen

HOLD_TICKS = ticks(0.7)
DWELL_SECONDS = 1.5  # on one item, before its name slides past
_FIRST_STEP_TICKS, _NEXT_STEP_TICKS = ticks(0.15), ticks(0.8)  # holding on keeps browsing
_HURRY_AFTER_STEPS, _HURRIED_STEP_TICKS = 4, ticks(0.3)
_MARKS = {
    Side.LEFT: palette.CYAN,
    Side.RIGHT: palette.CYAN,
    Side.DOWN: palette.GREEN,
    Side.UP: palette.RED,
}


class Item(NamedTuple):
    """Choosing it gives its command, or opens its screen, or both."""

    name: str
    glyph: Glyph
    command: Command | None = None
    opens: Callable[[], Screen] | None = None
    hold_ticks: int = HOLD_TICKS
    stars: int = 0

    def choose(self, screen: Screen) -> Screen:
        if self.command:
            screen.context.ask(*self.command)
        else:
            screen.context.emit(Kind.MENU_STEP)
        return self.opens() if self.opens else screen


class Carousel(Screen):
    name = "menu"
    awaits = Awaits.LIST

    def __init__(
        self,
        context: Context,
        item_at: Callable[[int], Item],
        length: int,
        back: Callable[[], Screen],
        index: int = 0,
        goes_round: bool = False,
    ) -> None:
        super().__init__(context)
        self.index, self._item = index, item_at(index)
        self._item_at, self.length, self._back = item_at, length, back
        self._goes_round = goes_round
        self._pointer = Pointer(context.posture)
        self._steps, self._next_step_at = 0, _FIRST_STEP_TICKS
        self._dwelt_ticks = 0

    @property
    def item(self) -> str:
        return self._item.name

    def go_to(self, index: int) -> None:
        self.index, self._item, self._dwelt_ticks = index, self._item_at(index), 0

    def tick(self) -> Screen:
        pointer = self._pointer
        pointer.update()
        self._dwelt_ticks = 0 if pointer.side else self._dwelt_ticks + 1
        if pointer.held_ticks == 0:
            self._steps, self._next_step_at = 0, _FIRST_STEP_TICKS
        if pointer.side and pointer.held_ticks >= self._ticks_to_act(pointer.side):
            self._steps += 1
            hurried = self._steps >= _HURRY_AFTER_STEPS and not self._goes_round
            self._next_step_at += _HURRIED_STEP_TICKS if hurried else _NEXT_STEP_TICKS
            self.context.ask(VERBS[pointer.side])
        return bubble_if_astray(self, pointer)

    def respond(self, verb: str) -> Screen:
        self._pointer.astray_ticks = 0  # a joystick works at any angle
        if verb in (Verb.DOWN, Verb.PRESS):
            self._pointer = Pointer(self.context.posture)  # so that one lean chooses once
            return self._item.choose(self)
        if verb in (Verb.UP, Verb.BACK):
            self.context.emit(Kind.MENU_STEP)
            return self._back()
        if verb in (Verb.LEFT, Verb.RIGHT):
            self._browse(1 if verb == Verb.RIGHT else -1)
        return self

    def draw(self, between: float) -> Light:
        side, item = self._pointer.side, self._item
        marks = {side: colour for side, colour in _MARKS.items() if self._can_step(side.value[0])}
        light = menu.carousel(self.context.size, marks, item.stars)
        name = glyphs.text(item.name, item.glyph.colour)
        menu.icon_and_name(light, item.glyph, name, self._dwelt_ticks * TICK, DWELL_SECONDS)
        if side in (Side.UP, Side.DOWN):
            menu.bar(light, side, self._pointer.held_ticks / self._ticks_to_act(side), _MARKS[side])
        elif side in marks:
            menu.bar(light, side, 0.5, _MARKS[side])
        return light

    def _ticks_to_act(self, side: Side) -> int:
        return {Side.DOWN: self._item.hold_ticks, Side.UP: HOLD_TICKS}.get(side, self._next_step_at)

    def _can_step(self, step: int) -> bool:
        return self._goes_round or 0 <= self.index + step < self.length

    def _browse(self, step: int) -> None:
        if self._can_step(step):
            self.go_to((self.index + step) % self.length)
            self.context.emit(Kind.MENU_STEP)
