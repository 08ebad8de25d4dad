"""The screens that tell how it went: after a win, a world, a campaign, a run or a turn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardware.protocols import Light
from pimaze.app import Awaits, Phase
from pimaze.commands import Verb
from pimaze.draw import glyphs, menu, palette
from pimaze.draw.glyphs import Glyph, blank, picture_of
from pimaze.draw.menu import Side
from pimaze.draw.numbers import Number, page_at
from pimaze.events import Kind
from pimaze.maze import campaign, prizes
from pimaze.maze.match import ROUNDS, Match
from pimaze.maze.picture import cards, emblems, scores
from pimaze.maze.playthrough import Win
from pimaze.maze.prizes import Prize
from pimaze.maze.screens import Interlude, MazeScreen
from pimaze.posture import FREEZE_DEGREES, NEAR_LEVEL_DEGREES, STEEPEST_HOLD
from pimaze.units import TICK, ticks

if TYPE_CHECKING:
    from pimaze.maze.maze import Maze


def _show(name: str) -> Phase:
    return Phase(name, Awaits.SHOW, can_pause=False, needs_sensor=False)


class _Pace(NamedTuple):
    """The seconds that each part of the score screen takes."""

    star: float
    stars: float
    number: float
    choice: float


_FOR_A_PLAYER, _FOR_A_SCRIPT = _Pace(0.3, 1.3, 1.3, 2.2), _Pace(0.15, 0.6, 0.6, 0.0)


class Won(Interlude):
    """A ripple, the stars one by one, the time, the family's best, and then the ways on."""

    RIPPLE_SECONDS = 0.45
    RECORD_SECONDS = 0.9  # more of the stars, among fireworks
    CHALLENGE_TICKS = ticks(1.0)  # a longer lean than the others, since it begins a match

    def __init__(self, maze: "Maze", result: Win) -> None:
        super().__init__(maze)
        playthrough, is_interactive = self.playthrough, maze.host.is_interactive
        self._result, self._stars = result, 0
        self._pace = pace = _FOR_A_PLAYER if is_interactive else _FOR_A_SCRIPT
        self._choices: dict[Side, Glyph] = {}
        if not (playthrough.endless or playthrough.match):
            self._choices = {Side.LEFT: glyphs.RESTART, Side.RIGHT: glyphs.NEXT}
        players = playthrough.progress.family.players
        self._opponent = players[players.index(playthrough.progress.player) + 1 - len(players)]
        if self._choices and is_interactive and len(players) > 1 and playthrough.can_host_match:
            self._choices[Side.UP] = emblems.face(self._opponent.colour)
            self.item = f"Up challenges {self._opponent.name}"
        self.phase = _show("won")._replace(awaits=Awaits.SCORE if self._choices else Awaits.SHOW)
        self._stars_seconds = pace.stars + self.RECORD_SECONDS * result.is_record
        self._pages = [
            (number, number.reading_seconds(maze.width, pace.number)) for number in self._numbers()
        ]
        self._choice_seconds = pace.choice if self._choices else 0
        self.length = self.RIPPLE_SECONDS + self._stars_seconds + self._choice_seconds
        self.length += sum(seconds for _, seconds in self._pages)

    def tick(self) -> MazeScreen:
        since_ripple = self.ticks - ticks(self.RIPPLE_SECONDS)
        is_due = since_ripple >= self._stars * ticks(self._pace.star)
        if self._stars < self._result.stars and is_due:
            self._stars += 1
            self.maze.emit(Kind.STAR, value=self._stars)
        if self._result.is_record and since_ripple == ticks(self._pace.stars):
            self.maze.emit(Kind.RECORD, value=self._result.seconds)
        return super().tick()

    def respond(self, verb: str) -> MazeScreen:
        if verb == Verb.LEFT and Side.LEFT in self._choices:
            self.maze.emit(Kind.RESTART)
            return self.maze.flow.play_again()
        if verb == Verb.UP and Side.UP in self._choices:
            self.maze.emit(Kind.MATCH)
            return self.maze.flow.challenge(self._opponent.colour)
        return self._leave()

    def draw(self, between: float) -> Light:
        size, side = self.maze.size, self._pointer.side
        if side and side in self._choices:
            light = picture_of(self._choices[side], size)
            menu.bar(light, side, self._pointer.held_ticks / self._ticks_to_act(side))
            return light
        if (shown := self.seconds - self.RIPPLE_SECONDS) < 0:
            progress = self.seconds / self.RIPPLE_SECONDS
            return self.playthrough.run.draw_ending(self.seconds, progress)
        number, seconds = page_at(self._pages, max(shown - self._stars_seconds, 0))
        if self._choice_seconds and self.seconds >= self.length - self._choice_seconds:
            return scores.choice(size, self._choices.get(Side.UP))
        if size[1] >= scores.ROOM_FOR_BOTH:
            light = scores.stars_over(size, self._stars, number, seconds)
        elif shown < self._stars_seconds:
            light = scores.stars(size, self._stars)
        else:
            number.draw(light := blank(size), seconds)
        if self._pace.stars < shown < self._stars_seconds:
            scores.fireworks(light, shown - self._pace.stars)
        return light

    def _ticks_to_act(self, side: Side) -> int:
        is_challenge = side is Side.UP and side in self._choices
        return self.CHALLENGE_TICKS if is_challenge else self.LEAN_TICKS

    def _leave(self) -> MazeScreen:
        return self.maze.flow.go_on()

    def _numbers(self) -> list[Number]:
        """The score in Endless. Elsewhere the time, and a better one in its owner's colour."""
        playthrough, result = self.playthrough, self._result
        own = palette.PLAYERS[playthrough.player.colour]
        if playthrough.endless:
            return [Number(str(playthrough.endless.score), own)]
        if playthrough.match or result.seconds <= result.best_seconds:
            return [self._time(result.seconds, own)]
        best = self._time(result.best_seconds, palette.PLAYERS[result.best_colour])
        return [self._time(result.seconds, palette.BALL), best]

    def _time(self, seconds: float, colour: palette.Colour) -> Number:
        """A time as digits, with tenths where the panel is wide enough."""
        fits = glyphs.text(f"{seconds:.1f}", colour).width <= self.maze.size[0] - 2
        return Number(f"{seconds:.{int(fits)}f}", colour)


class Celebration(Interlude):
    """Icons among fireworks, one after another: a world's emblem, a prize, or a match's winners."""

    SECONDS = 2.4  # for each

    def __init__(self, maze: "Maze", kind: Kind, icons: Sequence[Glyph], item: str) -> None:
        super().__init__(maze)
        self.phase, self.item = _CELEBRATIONS[kind], item
        self.fanfare, self._icons, self.length = kind, icons, self.SECONDS * len(icons)

    def draw(self, between: float) -> Light:
        icon = self._icons[min(int(self.seconds / self.SECONDS), len(self._icons) - 1)]
        return scores.among_fireworks(self.maze.size, icon, self.seconds)


_CELEBRATIONS = {
    Kind.WORLD: _show("world-won"),
    Kind.UNLOCK: _show("unlocked"),
    Kind.MATCH_WON: _show("match-won"),
}


class NextPrize(Interlude):
    """The prize that comes next, and the stars that are still missing for it."""

    phase = _show("next-prize")

    def __init__(self, maze: "Maze", prize: Prize) -> None:
        super().__init__(maze)
        self._icon = emblems.PRIZE_ICONS[prize]
        self._price = has, needs = prizes.stars_of(self.playthrough.player), prizes.STARS_FOR[prize]
        self.item = f"{prize.title()} at {needs} stars, and you have {has}"
        self.length = cards.price_seconds(maze.size, has, needs)

    def draw(self, between: float) -> Light:
        seconds = min(self.seconds, self.length - TICK)
        return cards.price_card(self.maze.size, self._icon, *self._price, seconds)


class Finale(Interlude):
    """The end of a campaign: a cup among fireworks, and then all the stars that it has earned."""

    phase = _show("finale")
    fanfare = Kind.FINALE
    CUP_SECONDS = 3.0
    length = 7.0

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        total = campaign.star_total(self.playthrough.pack, self.playthrough.player)
        self._total = Number(str(total), palette.GOLD)
        self.item = f"{total} of {3 * self.playthrough.pack.length} stars"
        if (counting := self._total.reading_seconds(maze.width)) > 0:  # digit by digit
            self.length = self.CUP_SECONDS + scores.ICON_SECONDS + 2 * counting

    def draw(self, between: float) -> Light:
        size, counting = self.maze.size, min(self.seconds, self.length - TICK) - self.CUP_SECONDS
        if counting < 0:
            light = picture_of(glyphs.CUP, size)
        else:
            light = scores.icon_and_number(size, glyphs.STAR, self._total, counting)
        # On a low panel, fireworks would hide the number.
        if counting < 0 or size[1] >= scores.ROOM_FOR_BOTH:
            scores.fireworks(light, self.seconds, share=1.0 if counting < 0 else 0.25)
        return light


class RunOver(Interlude):
    """The end of a run of Endless: its score, and then the high score in its owner's colour."""

    # It can be paused, so that a last life which the tipping itself lost comes back.
    phase = Phase("run-over", Awaits.SHOW, needs_sensor=False)
    NUMBER_SECONDS = 1.2

    def __init__(self, maze: "Maze") -> None:
        super().__init__(maze)
        run, champion = self.playthrough.endless, self.playthrough.progress.family.champion
        assert run
        self._is_record, self._pages = run.is_record, []
        for icon, score, owner in (
            (glyphs.ENDLESS, run.score, self.playthrough.player),
            (glyphs.CUP, champion.high_score, champion),
        ):
            number = Number(str(score), palette.PLAYERS[owner.colour])
            reading = number.reading_seconds(maze.width, self.NUMBER_SECONDS)
            self._pages.append(((icon, number), scores.ICON_SECONDS + reading))
        self.length = sum(seconds for _, seconds in self._pages)

    def respond(self, verb: str) -> MazeScreen:
        return self._leave()

    def draw(self, between: float) -> Light:
        (icon, number), seconds = page_at(self._pages, self.seconds)
        light = scores.icon_and_number(self.maze.size, icon, number, seconds)
        has_room = seconds < scores.ICON_SECONDS or len(light) >= scores.ROOM_FOR_BOTH
        if self._is_record and has_room:
            scores.fireworks(light, self.seconds, share=0.4)
        return light

    def _leave(self) -> MazeScreen:
        return self.maze.flow.go_on()


class Standings(Interlude):
    """After a round of a match: the face of whoever has won it, and the rounds that each has."""

    phase = _show("standings")
    FACE_SECONDS, TOWERS_SECONDS = 1.5, 2.0

    def __init__(self, maze: "Maze", match: Match) -> None:
        super().__init__(maze)
        self.match = match
        self._rounds_won, leader = match.rounds_won(), match.leader(match.round - 1)
        self._face = emblems.face(leader.seat.player.colour) if leader else None
        self.item = f"{leader.seat.player.name if leader else 'Nobody'} wins round {match.round}"
        self.length = self.TOWERS_SECONDS + (self.FACE_SECONDS if leader else 0)

    def draw(self, between: float) -> Light:
        if self._face and self.seconds < self.FACE_SECONDS:
            return scores.among_fireworks(self.maze.size, self._face, self.seconds)
        return cards.standings(self.maze.size, self._rounds_won, ROUNDS)


class Handover(MazeScreen):
    """The face of whoever's turn it is, until they lean the toy, any way.

    The toy may be passed any way up. The next player's hold may be far from the last one's, so the
    lean needs no return to level first, and a different hold counts as one.
    """

    phase = Phase("turn", Awaits.TURN, any_way_up=True)
    fanfare = Kind.TURN
    SEEN_SECONDS = 1.5  # so that the lean that cut the score short does not take the turn
    LEAN_TICKS = ticks(0.7)

    def __init__(self, maze: "Maze", match: Match) -> None:
        super().__init__(maze)
        self._colour, self._round = match.seat.player.colour, match.round
        self.item = f"Round {match.round + 1} of {ROUNDS}: {match.seat.player.name}'s turn"
        self._leant_ticks = 0

    def tick(self) -> MazeScreen:
        posture = self.maze.host.posture
        is_held = posture.degrees < FREEZE_DEGREES or posture.true_degrees < STEEPEST_HOLD
        is_leant = is_held and posture.degrees > NEAR_LEVEL_DEGREES and not posture.rough
        is_taken = is_leant and self.seconds > self.SEEN_SECONDS
        self._leant_ticks = self._leant_ticks + 1 if is_taken else 0
        return self.maze.flow.next_screen() if self._leant_ticks >= self.LEAN_TICKS else self

    def respond(self, verb: str) -> MazeScreen:
        return super().respond(verb) if verb == Verb.BACK else self.maze.flow.next_screen()

    def draw(self, between: float) -> Light:
        light = cards.turn_card(self.maze.size, self._colour, self._round, ROUNDS)
        menu.bar(light, Side.UP, self._leant_ticks / self.LEAN_TICKS, palette.GREEN)
        return light
