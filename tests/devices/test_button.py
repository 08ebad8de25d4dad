import pytest

from pimaze.commands import Verb
from pimaze.devices.fitted import parts_of
from tests.devices.rig import commands_from
from tests.toy.support import config_with
from tests.virtual_pi.parts import PRESSED, RELEASED, REPEATED, add_button

KEY = 256


@pytest.fixture
def rig(boot_pi):
    pi = boot_pi()
    button = parts_of(config_with(parts={"button": 26}), None, pi.root)["button"]
    return pi, *commands_from(pi, button)


def test_a_short_press_is_a_press_and_a_long_one_only_powers_off(rig):
    pi, poll, clock = rig
    add_button(pi, 17).click(KEY)  # somebody else's
    button = add_button(pi, 26)
    for held, while_down, on_release in (2.9, [], [Verb.PRESS]), (3.1, [Verb.POWER_OFF], []):
        button.send(KEY, PRESSED)
        assert poll() == []
        clock.sleep(held)
        button.send(KEY, REPEATED)
        assert poll() + poll() == while_down
        button.send(KEY, RELEASED)
        assert poll() == on_release


def test_a_button_that_was_down_at_the_start_does_nothing(rig):
    pi, poll, clock = rig
    button = add_button(pi, 26)
    button.send(KEY, REPEATED)
    poll()
    clock.sleep(10)
    button.send(KEY, RELEASED)
    assert poll() == []


def test_a_button_that_comes_late_or_goes_while_held_is_no_fault(rig, caplog):
    pi, poll, clock = rig
    for _ in range(5):
        assert poll() == []
        clock.sleep(1)
    [warning] = caplog.messages
    assert "dtoverlay=gpio-key,gpio=26,keycode=256" in warning

    button = add_button(pi, 26)
    button.send(KEY, PRESSED)
    poll()
    button.remove()
    clock.sleep(10)
    assert poll() == []
    add_button(pi, 26).click(KEY)
    clock.sleep(1)
    assert poll() == [Verb.PRESS]
