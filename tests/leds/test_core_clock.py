"""Under a moving core clock, even a black frame lights every LED at full white."""

import pytest

from tests.leds.support import config_on, on_pi
from tests.support import PIMAZE, wait_for

CONFIG_TXT = "/boot/firmware/config.txt"
BLANK = ("service", "blank")


@pytest.mark.parametrize("command", ["run", "service blank", "setup", "bench"])
def test_nothing_drives_the_leds_until_the_reboot_that_pins_the_clock(boot_pi, command):
    pi = boot_pi(clock_pinned=False)
    pi.write(CONFIG_TXT, "core_freq=250\n")
    done = pi.run([*PIMAZE, *command.split(), "--config", config_on(pi)], input="10\n")
    assert (done.returncode, pi.frames) == (78, [])
    assert "full white" in done.stderr and "`sudo reboot`" in done.stderr


def test_the_config_can_take_the_risk(boot_pi):
    pi = boot_pi("pi4", clock_pinned=False)
    done = on_pi(pi, *BLANK, allow_unpinned_clock=True)
    assert done.returncode == 0 and "core_freq_min=500" in done.stderr
    assert wait_for(lambda: pi.frames)[0].milliamps() > 15_000


def test_the_firmware_counts_for_more_than_the_file(boot_pi):
    pi = boot_pi()
    pi.write(CONFIG_TXT, "dtparam=spi=on\n")
    done = on_pi(pi, *BLANK)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({}, 0),
        ({CONFIG_TXT: "core_freq_fixed=1\n", "/run/pimaze-firmware": "Can't open device\n"}, 0),
        ({CONFIG_TXT: "include clocks.txt\n"}, 0),
        ({CONFIG_TXT: "[gpio4=1]\ncore_freq=250\n"}, 0),
        ({CONFIG_TXT: "dtparam=spi=on\n"}, 78),
        ({CONFIG_TXT: "core_freq=250\n", "/run/pimaze-firmware": "core_freq=400\n"}, 78),
        ({"/run/pimaze-firmware": "core_freq=400\n", "/run/pimaze-upgraded": ""}, 0),
    ],
)
def test_without_the_firmware_it_refuses_only_what_is_known_and_always_warns(
    boot_pi, files, status
):
    pi = boot_pi()
    pi.path("/bin/vcgencmd").unlink()
    for path, text in files.items():
        pi.write(path, text)
    done = on_pi(pi, *BLANK)
    assert done.returncode == status
    assert done.stderr.count("full white") == 1
