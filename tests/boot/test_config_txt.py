import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.board import Board
from hardware.boot import cmdline_txt
from hardware.boot.config_txt import BEGIN, END, edited, lacking, restored, settings
from tests.tools.service.boot_files import BOOKWORM, PI_3, PI_4, PI_5, TRIXIE, ZERO_2_W

ZERO = Board(ZERO_2_W)
WANTED = ("dtparam=i2c_arm=on", "dtparam=spi=on", "core_freq=250")


@pytest.mark.parametrize("stock", [BOOKWORM, TRIXIE])
def test_a_stock_file_gets_one_block_at_its_end(stock):
    assert edited(stock, ZERO, WANTED) == stock + (
        f"{BEGIN}\n[all]\ndtoverlay=\ndtparam=i2c_arm=on\ndtparam=spi=on\n"
        f"[pi0]\ncore_freq=250\n[all]\n{END}\n"
    )


@pytest.mark.parametrize(
    ("text", "in_force"),
    [
        ("dtparam=spi=on", True),
        ("\ufeff[pi4]\ndtparam=spi=on", False),
        ("  dtparam=i2c=on,spi  # both\r\n", True),
        ("#dtparam=spi=on", False),
        ("dtparam=spi=on\ndtparam=spi=off", False),
        ("[pi4]\ndtparam=spi=on", False),
        ("#[pi4]\ndtparam=spi=on", True),
        ("[pi4]\n[pi0w]\ndtparam=spi=on", True),
        ("[board-type=0x12]\ndtparam=spi=on", True),
        ("[none]\n[pi02]\ndtparam=spi=on", False),
        ("[none]\n[all]\ndtparam=spi=on", True),
        ("[gpio4=1]\ndtparam=spi=on", False),
        ("dtparam=spi=on\n[gpio4=1]\ndtparam=spi=off", False),
        ("dtparam=spi=on\n[pi5]\ndtparam=spi=off", True),
    ],
)
def test_sections_decide_what_is_in_force(text, in_force):
    assert (not lacking(text, ZERO, ["dtparam=spi=on"])) == in_force


def test_a_file_that_has_it_all_is_left_alone():
    text = "dtparam=i2c=on,spi=on\n[pi02]\ncore_freq=250"
    assert edited(text, ZERO, WANTED) == text


def test_the_clock_does_not_follow_the_card_to_another_model():
    found = settings(edited(BOOKWORM, ZERO, WANTED), Board(PI_4))
    assert found["dtparam=spi"] == "on"
    assert "core_freq" not in found


def test_only_overruled_lines_of_this_board_are_marked():
    text = "core_freq=400\ndtparam=spi=off,i2s=on\n[pi4]\ncore_freq=600\n"
    result = edited(text, ZERO, WANTED)
    assert result.startswith(f"#pimaze-off {text}")
    assert settings(result, ZERO)["dtparam=i2s"] == "on"


def test_a_hats_overlay_is_not_suppressed():
    assert "dtoverlay=" not in edited("arm_boost=1\n", ZERO, WANTED)


def test_lines_added_below_the_block_stay_there_and_outlive_it():
    text = edited("[cm4]\notg_mode=1\n", ZERO, WANTED) + "enable_uart=1\n"
    assert edited(text, ZERO, WANTED) == text
    assert restored(text) == "[cm4]\notg_mode=1\n[all]\nenable_uart=1\n"


def test_a_block_that_lost_its_end_swallows_no_line():
    text = f"{BEGIN}\nenable_uart=1\n"
    assert restored(edited(text, ZERO, WANTED)) == text


LINES = [
    *BOOKWORM.splitlines(),
    *("[pi0]", "[pi3]", "[pi4]", "[none]", "[EDID=X]", "include extra.txt", "# caf\udce9"),
    *("dtparam=spi=off", "dtparam=spi=on", "dtparam=i2c=off,i2s=on", "core_freq=400"),
]


@given(
    st.lists(st.sampled_from(LINES), max_size=12),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([ZERO_2_W, PI_3, PI_4, PI_5]).map(Board),
)
def test_any_edit_works_keeps_the_rest_repeats_and_is_undone(lines, newline, board):
    text = "".join(line + newline for line in lines)
    result = edited(text, board, WANTED)
    ours = {"dtparam=i2c_arm": "on", "dtparam=spi": "on", "core_freq": "250"}
    assert settings(result, board) == settings(text, board) | ours
    assert edited(result, board, WANTED) == result
    assert restored(result) == text
    assert not lines or result.count(newline) == result.count("\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("root=x rootwait", "root=x rootwait n=9"),
        ("root=x rootwait \r\n", "root=x rootwait n=9 \r\n"),
        ("root=x n=1 an=2 n=3\n", "root=x an=2 n=9\n"),
        ('root=x s="a  b" -- single\n', 'root=x s="a  b" n=9 -- single\n'),
    ],
)
def test_the_command_line_changes_by_one_word(before, after):
    assert cmdline_txt.with_value(before, "n", "9") == after
