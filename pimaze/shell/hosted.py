"""A game besides the maze, as the shell hosts it: its title, its scores, and its failures."""

import logging
import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple, Protocol

from hardware.protocols import Light
from pimaze.app import (
    App,
    Awaits,
    Canvas,
    Caption,
    Host,
    MenuEntry,
    Phase,
    attach,
    caption_of,
    check_canvas,
)
from pimaze.commands import KEYS, Charge, Command, Notice, Verb
from pimaze.draw import glyphs, palette
from pimaze.draw.glyphs import Glyph
from pimaze.draw.numbers import Number, page_at
from pimaze.errors import CommandRefused, GameFailed
from pimaze.events import Event, Kind
from pimaze.family import Family
from pimaze.feedback import Cue
from pimaze.memory import MAX_SCORE, Memory, assigns, saved_text
from pimaze.posture import Pointer, Tilt
from pimaze.rewind import AppMoment, Rewinder
from pimaze.units import TICK, pull_at, ticks

log = logging.getLogger(__name__)

CARD_SECONDS = 0.9
KEEP_TICKS = ticks(0.1)  # between looks at what the game has saved
SIGN_TICKS = ticks(2)
DEAF_TICKS = ticks(1.5)  # after a game's end, when the player may still be pressing the button
LEAN_TICKS = ticks(0.4)  # of a lean that cuts the scores short
MAX_EVENTS = 64  # of one call, besides a game's end
_GO_ON_G = pull_at(12)
_SHELLS_OWN = Kind.SLEEP, Kind.WAKE, Kind.POWER_OFF  # a game that gave these could lock the toy

_NO_LEVEL = {"fingerprint": "", "mode": None, "bonus": False, "world": None, "match": None}
_TITLE = Phase("title", Awaits.SHOW)
_READY = Phase("ready", Awaits.LEVEL)
_OVER = Phase("game-over", Awaits.SHOW)
_FAILED = Phase("failed", Awaits.NOTHING, can_pause=False, needs_sensor=False)


def score_cards(family: Family, game: str, score: float | None) -> list[Glyph | Number]:
    """The score, the player's best behind a star, and the family's best behind a cup.

    Each is in its owner's colour. One that would repeat another is left out.
    """
    player = family.player
    champion = max((player, *family.players), key=lambda each: each.game(game).best)
    bests = [(glyphs.STAR, player)] * (champion is not player) + [(glyphs.CUP, champion)]
    cards: list[Glyph | Number] = []
    for sign, owner in bests:
        colour = palette.PLAYERS[owner.colour]
        if best := owner.game(game).best:
            cards += [sign._replace(colour=colour), _number(best, colour)]
    if score is not None and score != player.game(game).best:
        cards.insert(0, _number(score, palette.BALL))
    return cards


def _number(score: float, colour: palette.Colour) -> Number:
    return Number(f"{score:.1f}".removesuffix(".0"), colour)


class Cards:
    """Icons and numbers that take turns on the panel, each for long enough to be read."""

    def __init__(self, cards: Sequence[Glyph | Number], size: tuple[int, int]) -> None:
        self._cards = [(card, _card_seconds(card, size[0])) for card in cards]
        self.seconds = sum(length for _, length in self._cards)  # of one round

    def draw(self, light: Light, seconds: float) -> None:
        card, seconds = page_at(self._cards, seconds % self.seconds)
        if isinstance(card, Number):
            card.draw(light, seconds)
        else:
            glyphs.stamp_centred(light, card)


def _card_seconds(card: Glyph | Number, width: int) -> float:
    return card.reading_seconds(width, CARD_SECONDS) if isinstance(card, Number) else CARD_SECONDS


class Program(Protocol):
    """A game's code, loaded for one round. Each method raises GameFailed for its mistakes."""

    def load(self, prepare: Callable[[App], None]) -> App:
        """Make the game's object, and have `prepare` start it."""

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call something that runs the game's code."""

    def close(self) -> None: ...


class GameSource(NamedTuple):
    """A game on the toy's list. None of a maker's code runs until it is chosen."""

    name: str
    icon: Callable[[], Glyph]
    program: Callable[[], Program]
    revision: Hashable = None  # differs once a maker's files have changed

    @property
    def is_makers(self) -> bool:
        return self.revision is not None


class Round:
    """One object of a game, from `start` to its end. All that it hands over is checked here."""

    def __init__(self, program: Program, size: tuple[int, int], memory: Memory) -> None:
        self.program, self.memory, self.ticks = program, memory, 0
        self._size = size
        self._events: list[Event] = []
        self.app = program.load(self._start)
        kind: Any = type(self.app)
        self.has_caption = kind.caption is not App.caption
        if assigns(kind, "saved"):
            log.warning('A game that assigns self.saved keeps nothing. Write self.saved["a"] = 1.')
        self.rewinder = Rewinder[AppMoment]() if getattr(kind, "rewinds", False) is True else None
        any_way_up = getattr(kind, "any_way_up", False) is True
        self.phase = Phase(
            awaits=Awaits.POURING if any_way_up else Awaits.STEERING,
            any_way_up=any_way_up,
            takes_press=kind.obey is not App.obey,
        )

    def run(self, method: str, argument: object, charge: Charge | None) -> list[Event]:
        """Call one of the game's methods. Returns the events since the last call."""
        if charge:
            self.app.charge = charge
        if self.rewinder and method == "tick" and self.ticks % AppMoment.TICKS == 1:
            self.rewinder.remember(AppMoment(self.app))
        getattr(self.app, method)(argument)
        events = self._events[:MAX_EVENTS]
        events += [event for event in self._events[MAX_EVENTS:] if event.kind == Kind.GAME_OVER][:1]
        self._events.clear()
        return [_checked(event) for event in events if event.kind not in _SHELLS_OWN]

    def draw(self, canvas: Canvas) -> None:
        own = self.program.call(self._draw, Canvas(self._size, self.ticks * TICK, canvas.between))
        canvas.light, canvas.byte_colour = own.light, own.byte_colour
        canvas.brightness *= own.brightness

    def _start(self, app: App) -> None:
        attach(app, self._size, self._events)
        app._pimaze_memory = self.memory
        app.start()

    def _draw(self, canvas: Canvas) -> Canvas:
        self.app.draw(canvas)
        check_canvas(canvas)
        return canvas


def _checked(event: Event) -> Event:
    kind, _, value = event
    is_number = isinstance(value, Real) and abs(float(value)) <= MAX_SCORE
    if kind == Kind.SCORE and not is_number:
        raise ValueError(f"the score was {value!r:.40}. Give a number up to {MAX_SCORE:,}")
    if not isinstance(value, Cue):
        value = float(value) if is_number else 0.0
    _hint_if_misspelt(str(kind))
    return Event(str(kind), None, value)


@lru_cache(64)  # so that it is said once
def _hint_if_misspelt(kind: str) -> None:
    for meant in Kind.GAME_OVER, Kind.SCORE:
        if kind != meant and "".join(filter(str.isalpha, kind.lower())) == meant.replace("-", ""):
            log.warning('The toy does not know the event "%s". Write "%s".', kind, meant)


class HostedGame(App):
    """Shows a game's title and scores, plays it round by round, and outlives its mistakes."""

    def __init__(self, source: GameSource) -> None:
        self.source = source
        self.mistake = ""  # that ended the last round
        self._round: Round | None = None
        self._title = source.name
        self._cards: Cards | None = None
        self._show(_TITLE)

    def on_host(self, host: Host) -> None:
        self._host, self._player = host, host.progress.player
        self._pointer = Pointer(host.posture)

    def menu_entries(self) -> tuple[list[MenuEntry], list[MenuEntry]]:
        name = self.source.name
        return [MenuEntry(name, self.source.icon(), Command(Verb.CHOOSE_GAME, name))], []

    def current_phase(self) -> Phase:
        return self._phase

    def caption(self) -> Caption:
        seconds = self._round.ticks * TICK if self._round else 0.0
        score = self._round.memory.score if self._round else self._score
        facts = {**_NO_LEVEL, "game": self.source.name, "score": score}
        return Caption(self._title, seconds=seconds, facts=facts)

    def tick(self, tilt: Tilt | None) -> None:
        self._ticks += 1
        if self._phase is _FAILED:
            if self._ticks >= SIGN_TICKS:
                self._host.ask(Verb.LEAVE_GAME)
        elif self._round is None:
            self._wait_for_player()
        elif tilt:
            self._round.ticks += 1
            self._guarded(self._run, self._round, "tick", tilt)

    def tick_without_sensor(self) -> None:
        self.tick(None)

    def tick_late(self, tilt: Tilt) -> None:
        if self._round is None:
            self.tick(tilt)

    def draw(self, canvas: Canvas) -> None:
        if self._round:
            self._guarded(self._round.draw, canvas)
        if self._phase is _FAILED:
            glyphs.stamp_centred(canvas.light, self.source.icon(), share=0.2)
            glyphs.stamp_centred(canvas.light, glyphs.NO)
        elif self._round is None:
            self._shown_cards().draw(canvas.light, self._ticks * TICK)

    def obey(self, command: Command) -> None:
        verb, progress = command.verb, self._host.progress
        if verb in (Verb.PLAYER, Notice.FAMILY):
            if not progress.player.continues(self._player):
                self.leave()
        elif verb == Verb.RESTART:
            self._guarded(self._begin)
        elif verb in (*KEYS, Verb.NEXT) and self._round:
            self._guarded(self._run, self._round, "obey", command)
        elif verb in (*KEYS, Verb.NEXT):
            if self._can_skip():
                self._guarded(self._begin)
        elif verb != Verb.PAUSE and not isinstance(verb, Notice):
            raise CommandRefused(f"{self.source.name} has no such command.")

    def on_pause(self) -> None:
        if self._round:
            self._guarded(self._keep, self._round)
            self._host.progress.save_soon()

    def on_posture(self) -> None:
        if self._round and self._round.rewinder:
            self._round.rewinder.watch(self._host.posture)

    def on_rewind(self, ticks: int | None) -> None:
        if self._round and (rewinder := self._round.rewinder):
            moment = rewinder.before_tipping() if ticks is None else rewinder.ago(ticks)
            rewinder.forget()
            if moment:
                self._guarded(self._round.program.call, moment.restore)

    def on_resume(self) -> None:
        if self._round is None and self._phase is not _FAILED:
            self._guarded(self._begin)
        if self._round:
            self._show(self._round.phase)

    def leave(self) -> None:
        """End the round, if there is one. The game begins at its title when it is next played."""
        self._end()
        self._player = self._host.progress.player
        self._show(_TITLE)

    def _begin(self) -> None:
        self.leave()
        self.mistake, record = "", self._player.game(self.source.name)
        self._best_before = record.best
        memory = Memory(record.best, record.saved)
        self._round = Round(self.source.program(), (self.width, self.height), memory)
        self._show(_READY._replace(any_way_up=self._round.phase.any_way_up))
        self._keep(self._round)

    def _run(self, round: Round, method: str, argument: object) -> None:
        events = round.program.call(round.run, method, argument, self.charge)
        self._emitted += events
        if events:
            self._host.progress.add_game_score(self.source.name, round.memory.best)
        is_over = any(event.kind == Kind.GAME_OVER for event in events)
        if is_over or round.ticks % KEEP_TICKS == 0:
            self._keep(round)
        if is_over:
            self._end()
            self._show(_OVER, round.memory.score)
            if round.memory.best > self._best_before:
                self.emit(Kind.RECORD)

    def _keep(self, round: Round) -> None:
        """Hand what the game has saved to the store, and take up its caption."""
        saved = round.program.call(saved_text, round.memory.saved)
        self._host.progress.set_game_saved(self.source.name, saved)
        if round.has_caption:
            self._title = round.program.call(lambda: str(caption_of(round.app).title)[:80])

    def _end(self) -> None:
        round, self._round, self._title = self._round, None, self.source.name
        if round:
            round.program.close()
            if self._host.progress.player.continues(self._player):
                self._host.progress.add_game_score(self.source.name, round.memory.best)
                self._host.progress.save_soon()

    def _guarded(self, function: Callable[..., None], *arguments: Any) -> None:
        try:
            function(*arguments)
        except GameFailed as failure:
            self._end()
            self.mistake = str(failure)
            self._show(_FAILED)
            self.emit(Kind.GAME_FAILED)

    def _can_skip(self) -> bool:
        return self._phase is _TITLE or (self._phase is _OVER and self._ticks >= DEAF_TICKS)

    def _wait_for_player(self) -> None:
        """Go on after the title. After a game, wait for a tilt, so that no game plays to nobody."""
        gravity = self._host.posture.gravity
        if self._ticks == 1 or not self._can_skip():  # a lean from before does not count
            self._pointer = Pointer(self._host.posture)
        self._pointer.update()
        if self._pointer.held_ticks >= LEAN_TICKS:
            self._guarded(self._begin)
        elif self._ticks * TICK < self._shown_cards().seconds:
            self._held = gravity
        elif self._phase is _TITLE or math.dist(gravity, self._held) > _GO_ON_G:
            self._guarded(self._begin)

    def _shown_cards(self) -> Cards:
        if self._cards is None:
            family, name = self._host.progress.family, self.source.name
            cards = score_cards(family, name, self._score)
            play = glyphs.PLAY._replace(colour=palette.PLAYERS[family.player.colour])
            cards = [self.source.icon(), *cards] if self._phase is _TITLE else [*cards, play]
            self._cards = Cards(cards, (self.width, self.height))
        return self._cards

    def _show(self, phase: Phase, score: float | None = None) -> None:
        self._phase, self._ticks, self._score, self._cards = phase, 0, score, None
