"""The pause and its menu. Down always goes deeper, and up always leads back towards play."""

from collections.abc import Callable
from functools import partial

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Command, Verb
from pimaze.draw import glyphs, menu
from pimaze.draw.bubble import spirit_level
from pimaze.draw.menu import Side
from pimaze.toy.hold import Hold
from pimaze.toy.pointer import VERBS, Pointer
from pimaze.toy.posture import LEVEL_DEGREES, PAUSE_DEGREES
from pimaze.toy.screens.carousel import HOLD_TICKS, Item
from pimaze.toy.screens.lists import main_list, players
from pimaze.toy.screens.screen import Context, Screen


class Paused(Screen):
    """Waits to be held level, or steadily, because the menus are worked by leaning from there."""

    name = "paused"
    awaits = Awaits.LEVEL
    shows_charge = True

    def __init__(self, context: Context, then: Callable[[Context], Screen] | None = None) -> None:
        super().__init__(context)
        self._hold, self._then = Hold(context.posture), then or MainMenu

    def tick(self) -> Screen:
        context = self.context
        if context.patient:
            self._hold.update()
        is_level = (
            self._hold.is_level if context.patient else context.posture.degrees < LEVEL_DEGREES
        )
        return self._then(context) if is_level else self

    def respond(self, verb: str) -> Screen:
        return self._then(self.context).respond(verb)

    def draw(self, between: float) -> Light:
        posture, light = self.context.posture, self.context.journey.run.draw(0.0)
        sign = glyphs.PAUSE if posture.degrees > PAUSE_DEGREES else None
        return spirit_level(light, posture.lean, self._hold.steadiness, sign)


def greeting(context: Context, then: Callable[[Context], Screen]) -> Screen:
    """For whoever has just picked the toy up. With several players, it asks which they are."""
    if context.patient and context.asks_who and len(context.journey.progress.family.players) > 1:
        return Paused(context, lambda _: players(context, partial(then, context), can_add=False))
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
        return self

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
