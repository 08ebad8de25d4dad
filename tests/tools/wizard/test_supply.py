"""Setup's question about the supply."""

import pytest

from hardware.board import Board
from pimaze.devices.fitted import display_of
from pimaze.tools.setup import set_up_supply
from tests.tools.service.boot_files import PI_4, PI_5, ZERO_2_W
from tests.tools.wizard.builder import Bench
from tests.tools.wizard.test_parts import answered

HUB75, CAPPED = 'kind = "hub75"', "max_milliamps = 3000"


def cap_after(folder, keys, *answers, board=ZERO_2_W):
    bench = Bench(folder, board=Board(board))
    bench.files.config.write_text(f"[display]\n{keys}\n")
    session, said = answered(bench, *answers)
    set_up_supply(session)
    return display_of(bench.files.load()).milliamps(), " ".join(" ".join(said).split())


@pytest.mark.parametrize(
    ("keys", "board", "answers", "cap"),
    [
        ("", ZERO_2_W, [""], 806),
        ("", ZERO_2_W, ["1", ""], 480),
        ("", ZERO_2_W, ["1", "no"], 800),
        ("", PI_4, ["2", ""], 480),
        (HUB75, PI_5, ["3", ""], 480),
        (CAPPED, ZERO_2_W, ["2", ""], 1280),
        ("", ZERO_2_W, ["2", "", ""], 806),
        ("", ZERO_2_W, ["2", "", "yes"], 1280),
        (HUB75, PI_5, ["4", "no", ""], 750),
        (HUB75, PI_5, ["4", "no", "yes"], 3200),
    ],
)
def test_the_cap_falls_by_itself_and_rises_only_on_a_yes(tmp_path, keys, board, answers, cap):
    assert cap_after(tmp_path, keys, *answers, board=board)[0] == cap


@pytest.mark.parametrize(
    "answer", ["2.5", "2,5", " 2.5A", "2.5 amps", "2500 mA", "5V 2.5A", "5.1V ⎓ 2.5A", "5v2.5a"]
)
def test_a_rating_is_understood_as_labels_give_it(tmp_path, answer):
    assert cap_after(tmp_path, CAPPED, answer, "no")[0] == 2000


@pytest.mark.parametrize(
    "answer", ["10000", "10,000", "10000 mAh", "2,500 mA", "5V", "12V 2A", "15 W", "0", "-2", "y"]
)
def test_what_is_no_current_is_asked_for_again(tmp_path, answer):
    cap, said = cap_after(tmp_path, CAPPED, answer, "")
    assert cap == 3000 and "Type the amps" in said
    assert ("destroys the panel" in said) == (answer == "12V 2A")


def test_a_hub75_panel_is_offered_no_more_than_its_full_white(tmp_path):
    cap, said = cap_after(tmp_path, HUB75, "5V 60A", "no", "yes", board=PI_5)
    assert cap == pytest.approx(3400, abs=50) and f"allow the panel {cap:g} mA" in said


@pytest.mark.parametrize(("keys", "cap"), [("", 1124), ("max_milliamps = 1050", 1050)])
def test_a_supply_that_is_too_weak_is_named_and_gets_the_least_light(tmp_path, keys, cap):
    found, said = cap_after(tmp_path, f"width = 32\nheight = 32\n{keys}", "1", "")
    assert found == cap and "too weak: this toy needs 1.9 A" in said


def test_a_sense_hat_has_no_cap_to_ask_about(tmp_path):
    assert cap_after(tmp_path, 'kind = "sense-hat"')[1] == ""
