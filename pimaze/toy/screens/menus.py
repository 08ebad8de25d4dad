"""The pause and its menu. Down always goes deeper, and up always leads back towards play."""

from collections.abc import Callable
from functools import partial

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Command, Verb
from pimaze.draw import glyphs, menu
from pimaze.draw.menu import Side
from pimaze.toy.pointer import VERBS, Pointer
from pimaze.toy.screens.bubble import Bubble, bubble_if_astray
from pimaze.toy.screens.carousel import HOLD_TICKS, Item
from pimaze.toy.screens.lists import Players, main_list
from pimaze.toy.screens.screen import Context, Screen


class Paused(Bubble):
    def __init__(self, context: Context) -> None:
        super().__init__(context, then=MainMenu)


def greeting(context: Context, then: Callable[[Context], Screen]) -> Screen:
    """For whoever has just picked the toy up. With several players, it asks which they are."""
    if context.patient and context.asks_who and len(context.journey.progress.family.players) > 1:
        return Bubble(context, lambda _: Players(context, partial(then, context), can_add=False))
    return then(context)


class MainMenu(Screen):
    name = "menu"
    awaits = Awaits.CHOICE
    shows_charge = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pointer = Pointer(context.posture)
        self._items = {
            Side.UP: Item("Play on", glyphs.PLAY, Command(Verb.RESUME)),
            Side.RIGHT: Item("Next level", glyphs.NEXT, Command(Verb.NEXT)),
            Side.DOWN: Item(
                "More", glyphs.MORE, opens=partial(main_list, context, partial(MainMenu, context))
            ),
            Side.LEFT: Item("Start again", glyphs.RESTART, Command(Verb.RESTART)),
        }

    @property
    def item(self) -> str:
        return self._items[self._pointer.side].name if self._pointer.side else ""

    def tick(self) -> Screen:
        self._pointer.update()
        if self._pointer.side and self._pointer.held_ticks >= HOLD_TICKS:
            self.context.ask(VERBS[self._pointer.side])
        return bubble_if_astray(self, self._pointer)

    def respond(self, verb: str) -> Screen:
        if verb in (Verb.PRESS, Verb.BACK):  # a button chooses what the toy leans towards
            side = self._pointer.side if verb == Verb.PRESS else None
            verb = VERBS[side or Side.UP]
        chosen = [item for side, item in self._items.items() if VERBS[side] == verb]
        return chosen[0].choose(self) if chosen else self

    def draw(self, between: float) -> Light:
        side = self._pointer.side
        icons = {side: item.glyph for side, item in self._items.items()}
        light = menu.compass(self.context.size, icons, side, self.seconds)
        if side:
            menu.bar(light, side, self._pointer.held_ticks / HOLD_TICKS)
        return light
