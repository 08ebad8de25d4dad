"""A player who gets nowhere is shown the way, and later offered a skip."""

import pytest

from pimaze.levels.level import Mode
from pimaze.levels.library import shipped_levels, shipped_packs
from pimaze.maze.coach import Coach, Headway, Help
from pimaze.maze.rules.game import Game
from pimaze.units import TICK, ticks
from tests.game.support import throw
from tests.support import level
from tests.toy.support import CORRIDOR, RIGHT, Player, with_own

BEND = level("S.....", "#####.", "G.....", name="Bend")


def way_in(drawn):
    headway = Headway(Game(drawn))
    for _ in range(ticks(1)):
        headway.tick()
    return headway.way(1000)


def test_a_minute_of_rolling_about_brings_a_hint_and_two_an_offer_to_skip():
    def roll_about(seconds):
        for _ in range(seconds // 4):
            player.hold(-6, 0, 2).hold(-6, -6, 2)
        return player.tally.counts["hint"]

    def is_way_lit():
        return player.canvas.light[4, 2:7].any(axis=1).all()  # the level's lowest corridor

    player = with_own(BEND, CORRIDOR, size=(8, 8), fps=10).until("playing")
    assert (roll_about(56), is_way_lit()) == (0, False)
    assert (roll_about(4), player.wait(1).tally.counts["hint"], is_way_lit())[1:] == (1, True)
    assert (roll_about(4), is_way_lit()) == (1, False)
    assert roll_about(52) == 2
    player.hold(0, 0, 0).until("skip-offer", 5).wait(1.5).hold(*RIGHT, 1.8)
    assert player.game.level is CORRIDOR


def test_getting_further_along_the_route_puts_help_off_even_away_from_the_goal():
    coach, helps = Coach(game := Game(BEND), can_offer=True), []
    for tick in range(ticks(175)):
        if tick == ticks(50):
            throw(game, 4.5, 0.5, 0, 0)
        helps += [(round(tick * TICK), due) for due in [coach.tick(0)] if due]
    assert helps == [(110, Help.HINT), (140, Help.HINT), (170, Help.OFFER)]


def test_rolling_back_and_coming_as_far_again_is_no_progress():
    coach, helps = Coach(game := Game(BEND), can_offer=True), []
    for tick in range(ticks(65)):
        if column := {ticks(1): 4.5, ticks(40): 0.5, ticks(50): 4.5}.get(tick):
            throw(game, column, 0.5, 0, 0)
        game.step(0, 0)
        helps += [round(tick * TICK) for due in [coach.tick(0)] if due]
    assert helps == [61]


@pytest.mark.parametrize(
    ("rows", "end"),
    [("K..S.DG", (0.5, 0.5)), ("S1#1.G", (5.5, 0.5)), ("SXU ...", (2.5, 0.5))],
    ids=["to the key first", "through a portal", "round a trap"],
)
def test_the_way_leads_to_what_must_be_reached_next(rows, end):
    way = way_in(drawn := level(*rows.split()))
    assert way[-1] == end
    assert all(drawn.at(int(x), int(y)) not in "#XD" for x, y in way)


def test_every_shipped_level_has_a_way_from_its_start():
    levels = [each for size in shipped_packs() for each in shipped_levels(size)]
    assert [
        each.name for each in levels if each.mode is not Mode.SANDBOX and not way_in(each)
    ] == []


def test_a_script_gets_no_help():
    assert Player(BEND).wait(0.1).playthrough.run.coach is None
