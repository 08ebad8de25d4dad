import io
import subprocess
import sys

import pytest

from hardware.board import read_board
from hardware.boot import core_clock
from pimaze.config import Config, load_config
from pimaze.tools.service import changes
from pimaze.tools.service.machine import Machine
from tests.support import ROOT, pimaze
from tests.tools.service.boot_files import (
    BOOKWORM,
    CMDLINE,
    PI_4,
    PI_5,
    TRIXIE,
    files_under,
    write,
    write_boot_files,
    write_identity,
)

CONFIG = "etc/pimaze/config.toml"
CONFIG_TXT = "boot/firmware/config.txt"
CMDLINE_TXT = "boot/firmware/cmdline.txt"
UNIT = "etc/systemd/system/pimaze.service"
ENABLING_LINK = "etc/systemd/system/multi-user.target.wants/pimaze.service"
DROP_IN = f"{UNIT}.d/10-pwm-pcm.conf"
BIG_PANEL = "width = 32\nheight = 32"


def service(verb, root, *flags):
    result = pimaze("service", verb, "--root", root, "--yes", *flags)
    assert result.status == 0, result.err
    return result


def configure(root, display):
    write(root / CONFIG, f"[display]\n{display}\n")


def added_lines(root):
    lines = (root / CONFIG_TXT).read_text().splitlines()
    return [line for line in lines if line not in TRIXIE.splitlines() and line[0] != "#"]


def test_a_stock_card_gets_the_service_i2c_and_spi(card):
    before = files_under(card)
    result = service("install", card)
    after = files_under(card)
    assert {name for name in after if after[name] != before.get(name)} == {
        "etc/systemd/system/pimaze-prepare.service",
        CONFIG,
        CONFIG_TXT,
        f"{CONFIG_TXT}.before-pimaze",
        UNIT,
        ENABLING_LINK,
        "etc/modules-load.d/pimaze.conf",
        "etc/sysusers.d/pimaze.conf",
    }
    assert after[f"{CONFIG_TXT}.before-pimaze"] == before[CONFIG_TXT]
    assert after["etc/modules-load.d/pimaze.conf"] == b"i2c-dev\n"
    assert load_config(card / CONFIG) == Config()
    assert "+ dtparam=spi=on" in result.out


@pytest.mark.parametrize(
    ("revision", "display", "lines", "files"),
    [
        (PI_4, "", ["dtparam=spi=on", "[pi4]", "core_freq=500", "core_freq_min=500"], set()),
        (PI_5, "", ["dtparam=spi=on"], set()),
        (PI_4, "gpio = 18", ["dtparam=audio=off"], {DROP_IN, "etc/modprobe.d/pimaze.conf"}),
        (PI_4, "gpio = 21", [], {DROP_IN}),
        (
            PI_5,
            "gpio = 18",
            ["dtoverlay=ws2812-pio,gpio=18,num_leds=256"],
            {"etc/udev/rules.d/99-pimaze.rules"},
        ),
    ],
)
def test_each_pin_gets_what_it_needs_and_no_more(card, revision, display, lines, files):
    write_identity(card, revision)
    service("install", card)
    on_spi = files_under(card)
    configure(card, display)
    service("install", card)
    assert added_lines(card) == ["dtoverlay=", "dtparam=i2c_arm=on", *lines]
    assert files_under(card).keys() - on_spi.keys() == files
    audio_on = "dtparam=audio=on" in (card / CONFIG_TXT).read_text().splitlines()
    assert audio_on == ("dtparam=audio=off" not in lines)

    (card / CONFIG).unlink()
    service("install", card)
    assert files_under(card) == on_spi


def test_4k_at_60_hz_keeps_its_clock(card):
    write_identity(card, PI_4)
    write_boot_files(card, BOOKWORM + "hdmi_enable_4kp60=1\n")
    service("install", card)
    assert added_lines(card)[-2:] == ["core_freq=550", "core_freq_min=550"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", " spidev.bufsiz=16384"),
        ("\n", " spidev.bufsiz=16384\n"),
        (" spidev.bufsiz=4096\r\n", " spidev.bufsiz=16384\r\n"),
        (" spidev.bufsiz=65536 quiet", " spidev.bufsiz=65536 quiet"),
    ],
)
@pytest.mark.parametrize("config", [BOOKWORM, TRIXIE.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_install_repeats_and_uninstall_restores_every_byte(card, config, before, after):
    write_boot_files(card, config, CMDLINE + before)
    configure(card, BIG_PANEL)
    original = files_under(card)
    service("install", card)
    installed = files_under(card)
    assert installed[CMDLINE_TXT].decode() == CMDLINE + after
    assert installed[CONFIG] == original[CONFIG]

    assert "No file needs to change" in service("install", card).out
    assert files_under(card) == installed
    service("uninstall", card)
    assert files_under(card) == original


def test_an_upgrade_leaves_a_disabled_service_disabled(card):
    service("install", card)
    (card / ENABLING_LINK).unlink()
    disabled = files_under(card)
    write(card / UNIT, "the unit of an older version")
    service("install", card)
    assert files_under(card) == disabled


def test_uninstall_keeps_later_edits_and_data_until_purged(card):
    configure(card, BIG_PANEL)
    service("install", card)
    write(card / "var/lib/pimaze/levels/mine.maze", "SG\n")
    write(card / CONFIG_TXT, (card / CONFIG_TXT).read_text() + "enable_uart=1\n")
    write(card / CMDLINE_TXT, (card / CMDLINE_TXT).read_text() + " quiet")
    service("uninstall", card)
    assert (card / CONFIG_TXT).read_text() == BOOKWORM + "enable_uart=1\n"
    assert (card / CMDLINE_TXT).read_text() == CMDLINE + " quiet"
    kept = {name for name in files_under(card) if "pimaze" in name}
    assert kept == {CONFIG, "var/lib/pimaze/levels/mine.maze"}
    service("uninstall", card, "--purge")
    assert not list(card.rglob("*pimaze*"))


def test_a_dry_run_shows_the_plan_and_changes_nothing(card):
    for verb, line in ("install", "+ dtparam=spi=on"), ("uninstall", "- dtparam=spi=on"):
        before = files_under(card)
        assert line in service(verb, card, "--dry-run").out
        assert files_under(card) == before
        service(verb, card)


@pytest.mark.parametrize(("typed", "status"), [("y\n", 0), ("\n", 1), ("no\n", 1), ("", 2)])
def test_the_boot_files_change_only_with_consent(card, monkeypatch, typed, status):
    before = files_under(card)
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    result = pimaze("service", "install", "--root", card)
    assert result.status == status
    assert result.out.index("+ dtparam=spi=on") < result.out.index("[y/N]")
    assert (files_under(card) == before) == (status != 0)


def test_an_empty_root_is_staged_without_making_boot_files(card):
    root = card.with_name("new")
    assert "dtparam=i2c_arm=on" in service("install", root).err
    assert (root / UNIT).exists()
    assert not (root / "boot").exists()
    service("uninstall", root, "--purge")
    assert not files_under(root)


def test_a_card_with_no_board_gets_no_clock_and_says_so(card):
    (card / "proc/cpuinfo").unlink()
    assert "names no Pi" in service("install", card).err
    assert added_lines(card) == ["dtoverlay=", "dtparam=i2c_arm=on", "dtparam=spi=on"]


def test_boot_files_are_found_in_the_older_place_but_stubs_are_not(card):
    (card / CONFIG_TXT).unlink()
    assert "no config.txt" in service("install", card).err
    write(card / "boot/config.txt", BOOKWORM)
    service("install", card)
    assert "\ndtparam=spi=on" in (card / "boot/config.txt").read_text()


@pytest.mark.parametrize(
    ("name", "content", "status", "words"),
    [
        (CONFIG, b"[display]\nwidht = 8\n", 78, "width"),
        (CONFIG, b"[display]\ngpio = 5\n", 78, "GPIO 5"),
        (CONFIG_TXT, BOOKWORM.encode("utf-16"), 1, "UTF-8"),
        (CMDLINE_TXT, b"root=x\nquiet\n", 1, "one line"),
        (CMDLINE_TXT, b"", 1, "one line"),
    ],
    ids=["misspelt", "wrong pin", "utf-16", "two lines", "empty"],
)
def test_a_bad_file_is_refused_before_anything_changes(card, name, content, status, words):
    configure(card, BIG_PANEL)
    (card / name).write_bytes(content)
    before = files_under(card)
    result = pimaze("service", "install", "--root", card, "--yes")
    assert (result.status, words in result.err) == (status, True)
    assert files_under(card) == before


def test_a_full_boot_partition_leaves_the_old_install_whole(card, monkeypatch):
    service("install", card)
    write(card / UNIT, "the unit of an older version")
    configure(card, BIG_PANEL)
    before = files_under(card)
    write_atomically = changes.write_atomically

    def write_until_full(path, data):
        if path == card / CMDLINE_TXT:
            raise OSError(28, "No space left on device")
        write_atomically(path, data)

    monkeypatch.setattr(changes, "write_atomically", write_until_full)
    result = pimaze("service", "install", "--root", card, "--yes")
    assert (result.status, "No space left" in result.err) == (1, True)
    assert files_under(card) == before


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_a_link_out_of_the_root_is_not_followed(card, verb):
    outside = card.with_name("outside")
    write(outside / "modules-load.d/pimaze.conf", "another system's")
    (card / "etc").symlink_to(outside)
    assert pimaze("service", verb, "--root", card, "--yes").status == 2
    assert files_under(outside) == {"modules-load.d/pimaze.conf": b"another system's"}


def test_a_machine_that_cannot_take_the_service_says_why(card):
    assert "no Raspberry Pi" in str(Machine(card / "boot").why_not_installable())
    assert "systemd is not running" in str(Machine(card).why_not_installable())
    (card / "run/systemd/system").mkdir(parents=True)
    for word in "overlayroot=tmpfs", "boot=overlay":
        write(card / "proc/cmdline", f"{CMDLINE} {word}")
        assert "read-only overlay" in str(Machine(card).why_not_installable())


def test_uninstall_needs_no_library(card):
    service("install", card)
    bare = [sys.executable, "-S", "-m", "pimaze"]
    subprocess.run([*bare, "service", "uninstall", "--root", card, "--yes"], cwd=ROOT, check=True)
    assert not (card / UNIT).exists()


def test_the_install_overrules_whatever_an_included_file_sets(card):
    owners = "dtparam=spi=on\ncore_freq=250\ninclude oc.txt\n"
    write(card / CONFIG_TXT, owners)
    write(card / "boot/firmware/oc.txt", "core_freq=500\ndtparam=spi=off\n")
    service("install", card)
    last_word = (card / CONFIG_TXT).read_text().partition("include oc.txt")[2].splitlines()
    assert {"core_freq=250", "core_freq_min=250", "dtparam=spi=on"} <= set(last_word)
    assert "No file needs to change" in service("install", card).out
    assert "service install" not in core_clock.cure(read_board(card), card)
    service("uninstall", card)
    assert (card / CONFIG_TXT).read_text() == owners
