"""The Draw view in a browser: no work is lost, and it shows what will be played."""

import numpy as np
import pytest

from pimaze.levels.library import OwnLevels
from tests.storage.support import FIRST, save_win
from tests.support import wait_for
from tests.web.browser import COVERED, IN_FIREFOX, SMALL_SCREENS, UNDER_NOTICE, Visitor, expect

pytestmark = pytest.mark.browser


def kept(folder):
    return {level.name: level.rows for level in OwnLevels(folder / "levels").levels}


def open_level(visitor, client, rows, name="Ours"):
    client.api("levels/keep", {"name": name, "rows": rows})
    page = visitor.open(client, "levels")
    visitor.press(f"More for {name}", "Change")
    visitor.sees(f"Kept as {name}", "#draw-view:visible")
    return page


def test_no_drawing_goes_when_another_is_opened_or_another_tab_draws(visitor, client, tmp_path):
    page = open_level(visitor, client, ["S...", "....", "....", "...G"], name="Our level 2")
    visitor.draw((1, 1), side=4)
    visitor.sees("Not kept: changes to Our level 2.", "#standing")
    page.set_viewport_size({"width": 320, "height": 460})
    assert page.locator("#standing").evaluate("(line) => line.scrollWidth <= line.clientWidth")
    visitor.go("Levels")
    visitor.press("Draw one", "Blank")
    visitor.sees("Not kept yet. A new level.", "#standing")
    expect(visitor.button("Undo")).to_be_disabled()
    visitor.draw((5, 5))

    other = Visitor(page.context.new_page(), visitor.has_touch)
    other.page.goto(page.url)
    other.draw((7, 7))
    page.bring_to_front()
    visitor.draw((9, 9))
    assert (visitor.rows[7][7], other.rows[9][9], other.rows[5][5]) == (".", ".", "#")

    visitor.go("Levels")
    visitor.press("More for Our level 2", "Change", "Go on with my changes", "New")
    assert visitor.rows[1] == ".#.."
    expect(page.locator("#drafts .name")).to_have_text(["Our level 2", "My level", "My level"])
    visitor.press("Throw Our level 2 away", "Yes, throw it away", "New")
    expect(page.locator("#drafts .name")).to_have_text(["My level"] * 2)
    assert kept(tmp_path)["Our level 2"][1] == "...."


def test_stars_and_tiles_go_only_after_a_question(visitor, client, tmp_path):
    save_win(tmp_path, FIRST)
    page = open_level(visitor, client, FIRST.rows)
    visitor.press(f"Size: {FIRST.width} by 1", "16×16")
    visitor.draw((15, 15))
    visitor.press("Size: 16 by 16", "32×32", "Size: 32 by 32")
    visitor.press("Close")
    visitor.draw((30, 30), (31, 30), side=32)
    visitor.press("Size: 32 by 32", "24×24")
    visitor.sees("it loses 2 of")
    visitor.press("No", "Keep it")
    visitor.sees("Violet won it")
    visitor.press("Keep it as a new level")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Ours 2")
    visitor.answer_name("ours")
    visitor.sees("already")
    visitor.answer_name("Larger")
    visitor.sees("Larger is kept")
    assert kept(tmp_path) == {"Ours": FIRST.rows, "Larger": tuple(visitor.rows)}


def test_keeping_saves_first_and_once_and_asks_about_a_name(visitor, client, tmp_path):
    visitor.page.set_viewport_size({"width": 320, "height": 568})
    page = visitor.open(client, "draw")
    visitor.sees("goal", "#mistake")
    visitor.button("Keep it").scroll_into_view_if_needed()
    box = visitor.button("Keep it").bounding_box()
    page.mouse.dblclick(box["x"] + 20, box["y"] + 20)
    visitor.sees("My level is kept")
    visitor.press("Close", "Keep it", "Close")
    visitor.sees("Kept as My level.", "#standing")

    for name, words in (" ", "What is it called?"), ("my level", "You have a my level already"):
        visitor.press("New", "Blank")
        visitor.draw((4, 4))
        page.get_by_label("The level's name").fill(name)
        visitor.press("Keep it")
        visitor.sees(words)
        visitor.press("Close")
        visitor.sees("Not kept yet", "#standing")
    assert list(kept(tmp_path)) == ["My level"]


def test_the_drawing_shows_sweeps_and_where_a_shut_in_ball_can_go(visitor, client):
    def colour_at(x, y):
        image = visitor.look_at_grid()
        return np.array(image.getpixel((x * image.width / 8, y * image.height / 8)), int)

    open_level(visitor, client, ["S......."] + ["." * 8] * 6 + [".......G"])
    floor = colour_at(4.5, 4.5)
    visitor.choose_brush("Windmill W")
    visitor.draw((3, 3), side=8)
    wait_for(lambda: colour_at(4.5, 4.5)[2] > floor[2] + 20)
    assert (colour_at(7.5, 0.5) == floor).all()

    visitor.choose_brush("Wall")
    visitor.draw((3, 4), side=8)
    visitor.sees("This windmill has no room to turn", "#mistake")
    visitor.press("Keep it")
    visitor.sees("no room to turn")
    visitor.press("Back to the drawing", "Undo", "Undo")
    visitor.draw((5, 7), (5, 5), (7, 5), side=8)
    visitor.sees("cannot get to the goal", "#mistake")
    assert colour_at(2.5, 2.5)[1] > floor[1] + 30 and (colour_at(6.2, 6.2) == floor).all()
    assert tuple(colour_at(6.75, 7.5)) == (255, 77, 106)


def test_every_control_can_be_reached_on_every_screen_and_a_notice_moves_nothing(
    visitor, toy, client
):
    page = open_level(visitor, client, ["S.G"], name="A level with the longest name")
    visitor.press("New", "Blank")
    for width, height in SMALL_SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for view in "Toy", "Family", "Levels", "Draw":
            visitor.go(view)
            expect(page.locator(f"#{view.lower()}-view")).to_be_visible()
            if view in ("Toy", "Draw"):  # which are used without scrolling
                assert page.evaluate(COVERED, False) == [], (width, height, view)
            assert page.evaluate(COVERED, True) == [], (width, height, view)
            assert visitor.fits_across
    visitor.press("More")
    expect(page.locator(".palette button")).to_have_count(len(client.api("hello")["brushes"]))
    visitor.press("Close")

    before = page.locator("#frame").bounding_box()
    toy.chip.unplug()
    visitor.sees("cannot feel its tilt", "#notice")
    assert page.locator("#frame").bounding_box() == before
    for width, height in SMALL_SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for view in "Toy", "Draw":
            visitor.go(view)
            expect(page.locator(f"#{view.lower()}-view")).to_be_visible()
            expect(page.locator("#notice")).to_be_in_viewport(ratio=1)
            assert page.evaluate(UNDER_NOTICE) == [], (width, height, view)


@pytest.mark.skipif(IN_FIREFOX, reason="Playwright has no fingers there")
def test_a_pinch_zooms_in_place_and_only_what_is_in_view_is_painted(visitor, client):
    def cell_at(x, y):
        box = page.locator("#grid").bounding_box()
        return int(32 * (x - box["x"]) / box["width"]), int(32 * (y - box["y"]) / box["height"])

    def walls():
        return {(x, y) for y, row in enumerate(visitor.rows) for x in range(32) if row[x] == "#"}

    page = open_level(visitor, client, ["S" + "." * 31] + ["." * 32] * 30 + ["." * 31 + "G"])
    frame = page.locator("#frame").bounding_box()
    x, y = frame["x"] + 0.7 * frame["width"], frame["y"] + 0.6 * frame["height"]
    place = cell_at(x, y)
    visitor.pinch([(x - d, y) for d in (20, 40, 60)], [(x + d, y) for d in (20, 40, 60)])
    assert page.locator("#grid").bounding_box()["width"] == pytest.approx(3 * frame["width"], 0.02)
    assert (cell_at(x, y), walls()) == (place, set())

    with visitor.dragging(page.locator("#frame"), (0.5, 0.5), (0.5, 1.6)):
        pass
    column, top = cell_at(frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2)
    _, last = cell_at(x, frame["y"] + frame["height"] - 1)
    assert walls() == {(column, row) for row in range(top, last + 1)} and last < 31

    visitor.press("Zoom")
    assert cell_at(frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2)[0] == column
