"""The pause and its menus. Down always goes deeper, and up always leads back towards play."""

from collections.abc import Callable
from functools import partial

from hardware.protocols import Light
from pimaze.app.caption import Awaits
from pimaze.commands import Command, Verb
from pimaze.draw import glyphs, menu, palette
from pimaze.draw.canvas import picture_of
from pimaze.draw.menu import Side
from pimaze.game.feel import Difficulty, ticks
from pimaze.toy.catalogue import Pack, PackName
from pimaze.toy.pointer import VERBS, Pointer
from pimaze.toy.posture import LEVEL_DEGREES
from pimaze.toy.screens.carousel import HOLD_TICKS, Carousel, Item
from pimaze.toy.screens.screen import Context, Screen

BRIGHTNESS_STEPS = (0.25, 0.5, 1.0, 1.5, 2.0)  # times the config's
POWER_OFF_TICKS = ticks(3)

_PACKS = {
    PackName.LABYRINTH: ("Labyrinth", glyphs.LABYRINTH),
    PackName.POCKETS: ("Pockets", glyphs.POCKETS),
    PackName.ENDLESS: ("Endless", glyphs.ENDLESS),
    PackName.SANDBOX: ("Sandbox", glyphs.SANDBOX),
    PackName.OWN: ("Your own", glyphs.OWN_LEVELS),
}
_DIFFICULTY_ICONS = {
    Difficulty.EASY: glyphs.EASY,
    Difficulty.NORMAL: glyphs.NORMAL,
    Difficulty.EXPERT: glyphs.EXPERT,
}

Back = Callable[[], Screen]


class Paused(Screen):
    name = "paused"
    awaits = Awaits.LEVEL

    def tick(self) -> Screen:
        return MainMenu(self.context) if self.context.posture.degrees < LEVEL_DEGREES else self

    def respond(self, verb: str) -> Screen:
        return MainMenu(self.context).respond(verb)

    def draw(self, between: float) -> Light:
        return picture_of(glyphs.PAUSE, self.context.size)


class MainMenu(Screen):
    name = "menu"
    awaits = Awaits.CHOICE

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._pointer = Pointer(context.posture)
        self._items = {
            Side.UP: Item("Play on", glyphs.PLAY, Command(Verb.RESUME)),
            Side.RIGHT: Item("Next level", glyphs.NEXT, Command(Verb.NEXT)),
            Side.DOWN: Item("More", glyphs.MORE, opens=partial(_more, context, 0)),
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


def _more(context: Context, index: int) -> Screen:
    def back() -> Screen:
        return _more(context, carousel.index)

    items = [
        *(
            Item(*_PACKS[pack.name], opens=partial(_levels, context, pack, back))
            for pack in context.journey.catalogue.packs()
        ),
        Item("Difficulty", glyphs.DIFFICULTY, opens=partial(_difficulties, context, back)),
        Item("Brightness", glyphs.BRIGHTNESS, opens=partial(BrightnessMenu, context, back)),
        Item("Levelling", glyphs.LEVELLING, Command(Verb.LEVELLING)),
        Item("Sleep", glyphs.SLEEP, Command(Verb.SLEEP)),
        Item("Power off", glyphs.POWER, Command(Verb.POWER_OFF), hold_ticks=POWER_OFF_TICKS),
    ]
    leave, length = partial(MainMenu, context), len(items)
    carousel = Carousel(context, items.__getitem__, length, leave, index % length, goes_round=True)
    return carousel


def _levels(context: Context, pack: Pack, back: Back) -> Screen:
    journey = context.journey

    def item_at(index: int) -> Item:
        number = glyphs.text(str(index + 1), _PACKS[pack.name][1].colour)
        command = Command(Verb.CHOOSE_LEVEL, f"{pack.name}/{index}")
        return Item(pack.level(index).name, number, command, stars=journey.stars_of(pack, index))

    return Carousel(context, item_at, pack.length, back, journey.suggested_index(pack))


def _difficulties(context: Context, back: Back) -> Screen:
    items = [
        Item(each.title(), icon, Command(Verb.DIFFICULTY, each))
        for each, icon in _DIFFICULTY_ICONS.items()
    ]
    index = list(_DIFFICULTY_ICONS).index(context.journey.difficulty)
    return Carousel(context, items.__getitem__, len(items), back, index)


class BrightnessMenu(Carousel):
    """The panel shows each step as it is browsed; only a chosen one is kept."""

    def __init__(self, context: Context, back: Back) -> None:
        def step_at(index: int) -> Item:
            number = glyphs.text(str(index + 1), palette.GOLD)
            command = Command(Verb.BRIGHTNESS, BRIGHTNESS_STEPS[index])
            return Item(f"Brightness {index + 1}", number, command, partial(MainMenu, context))

        now = context.journey.progress.place.brightness or 1.0
        index = BRIGHTNESS_STEPS.index(min(BRIGHTNESS_STEPS, key=lambda step: abs(step - now)))
        super().__init__(context, step_at, len(BRIGHTNESS_STEPS), back, index)

    @property
    def brightness(self) -> float:
        return BRIGHTNESS_STEPS[self.index]
