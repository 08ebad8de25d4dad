import pytest

from pimaze.draw import glyphs, palette
from pimaze.draw.canvas import picture_of
from pimaze.toy.catalogue import Catalogue, heap, levels_for
from pimaze.toy.progress import Place, Progress
from tests.support import level
from tests.toy.support import CORRIDOR, Player

SECOND = level("S......G", name="Second")


def with_own(*levels, progress=None):
    progress = progress or Progress()
    if not progress.place.pack:
        progress.place = Place(pack="own")
    return Player(own=lambda: levels, progress=progress).until("playing")


def test_a_win_is_recorded_and_leads_to_the_next_level():
    player = with_own(CORRIDOR, SECOND).win()
    record = player.progress.best(CORRIDOR, "normal")
    assert (record.seconds, record.stars) == (player.toy.game.seconds, 3)
    assert player.until("playing").toy.game.level is SECOND


def test_a_win_shows_the_stars_the_time_and_the_best_time():
    player = Player(CORRIDOR).win().until("playing").wait(2).win()
    best = player.progress.best(CORRIDOR, "normal").seconds
    player.wait(2)
    gold = (player.canvas.light[..., 0] > 0).sum()
    assert gold == 2 * "".join(glyphs.STAR.rows).count("#")
    for seconds, colour in (player.toy.game.seconds, palette.CYAN), (best, palette.GOLD):
        expected = picture_of(glyphs.text(f"{seconds:.1f}", colour), (16, 16))
        assert (player.wait(1.1).canvas.light == expected).all()


def test_a_trap_restarts_the_level_by_itself():
    player = Player(level("S...X..G")).hold(10, 0, 0.3).until("lost").hold(0, 0, 0.1)
    assert player.until("playing").ball == [0.5, 0.5]
    assert player.toy.game.seconds < 0.1


def test_the_ghost_of_the_best_run_rolls_dimly_ahead():
    player = Player(CORRIDOR).win().until("playing").wait(0.8)
    row = player.leds[7]
    assert row[0].tolist() == [38, 38, 38]
    assert 0 < row[4:12].sum() < 10


def test_the_toy_resumes_where_it_was_left():
    progress = with_own(CORRIDOR, SECOND).win().until("playing").progress
    assert with_own(CORRIDOR, SECOND, progress=progress).toy.game.level is SECOND


def test_a_place_that_no_longer_exists_is_the_first_level():
    progress = Progress()
    progress.place = Place("own", "Deleted", "impossible", None, -4)
    journey = Player(progress=progress).toy.journey
    assert (journey.pack.name, journey.index, journey.difficulty) == ("labyrinth", 0, "normal")


def test_a_level_copied_in_during_play_comes_next():
    folder = [CORRIDOR]
    progress = Progress()
    progress.place = Place(pack="own")
    player = Player(own=lambda: tuple(folder), progress=progress).until("playing")
    folder.append(SECOND)
    assert player.win().until("playing").toy.game.level is SECOND


def test_the_campaigns_lead_on_to_endless():
    journey = Player(size=(8, 8)).toy.journey
    packs = []
    for _ in range(40):
        packs.append(journey.pack.name)
        journey.go_on()
    assert list(dict.fromkeys(packs)) == ["labyrinth", "pockets", "endless"]
    assert journey.progress.place.stage == journey.index == packs.count("endless")
    assert journey.run.game.level.name == f"Endless {journey.index + 1}"


@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (8, 32), (19, 19), (64, 64)])
def test_every_level_on_offer_suits_the_panel(size):
    packs = Catalogue(size, levels_for(size)).packs()
    assert [pack.name for pack in packs] == ["labyrinth", "pockets", "endless", "sandbox"]
    for pack in packs:
        first = pack.level(0)
        assert first.width <= size[0]
        assert first.height <= size[1]


def test_a_heap_is_a_third_of_any_panel():
    assert len(heap((19, 11)).cells("S")) == 19 * 11 // 3


def test_a_win_is_listed_under_the_pack_it_was_played_in():
    progress = Player().progress
    Player(CORRIDOR, progress=progress).win()
    assert [record.pack for record in progress.records.values()] == ["guest"]
