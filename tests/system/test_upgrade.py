"""A family uses the last release under a real systemd, and then upgrades. The tests run in order.

All that is stored before the upgrade is written by that release's own toy and page.
"""

import json
import shutil
import time
from functools import partial

import pytest

from pimaze.storage.folder import StateFolder
from tests.checkout import run
from tests.support import ROOT, wait_for
from tests.system import test_service, test_web
from tests.system.test_service import CONFIG, PATIENCE, SET_UP, unit, wait_until_playing
from tests.tools.service.boot_files import write
from tests.web.support import Client

pytestmark = pytest.mark.system
toy, system, browser = test_service.toy, test_service.system, test_web.browser

LAST_RELEASE = "6fb688d"  # its commit
LEVELS = {"Moat": "#S..G#", "Zoo": "#S...G#", "Bend": "#S....G#"}  # in the family's order
WINS = ("Mia", "easy", "Zoo"), ("Zoë", "expert", "Zoo"), ("Leo", "normal", "Bend")
# What both releases tell the page alike
OF_A_LEVEL = "name", "file", "fingerprint", "rows"
OF_A_PLAYER = "name", "colour", "stage", "points"


def scores(system):
    return json.loads(system.output("pimaze scores --json"))


def shown(library):
    levels, players = library["packs"][0]["levels"], library["players"]
    return {
        "levels": [{key: level[key] for key in OF_A_LEVEL} for level in levels],
        "players": [{key: player[key] for key in OF_A_PLAYER} for player in players],
        "playing": library["playing"],
    }


def win(system, browser, pi, name, difficulty, level):
    """Have this player win this level. Says whether their record has been saved."""
    browser.api("player", {"name": name})
    browser.api("command", {"verb": "difficulty", "value": difficulty})
    browser.api("levels/play", {"pack": "own", "index": list(LEVELS).index(level)})
    for degrees, seconds in (0, 4), (15, 3), (0, 1):  # it starts once the toy has been held level
        pi.chip.tilt(degrees, 0, seconds=0.5)
        time.sleep(seconds)
    return (name, level) in [(score["player"], score["level"]) for score in scores(system)]


def ghosts(state):
    """Each record's ghost, or None, by its player's name and its key."""
    folder = StateFolder(state)
    return {
        (player.name, key): folder.ghost(key, player.colour).load()
        for player in folder.read_family().players
        for key in player.records
    }


def test_the_last_release_installs_with_its_page(toy, browser, system):
    run("git", "-C", ROOT, "archive", "--prefix=last/", "-o", toy.root / "last.tar", LAST_RELEASE)
    install = "tar -xf /last.tar -C /; CFLAGS=-O0 make -C /last install ARGS='--yes --web'"
    assert "sudo reboot" in system.output(install)
    write(toy.root / CONFIG, SET_UP)


def test_a_family_pairs_draws_and_plays_on_it(toy, browser, system):
    wait_until_playing(system, toy.pi)
    test_web.pair(browser, toy.pi)
    for name in sorted(LEVELS):
        wall = "#" * len(LEVELS[name])
        browser.api("levels/keep", {"name": name, "rows": [wall, LEVELS[name], wall]})
    browser.api("levels/move", {"file": "bend.maze", "to": 2})
    for each in WINS:
        wait_for(partial(win, system, browser, toy.pi, *each), PATIENCE)


def test_an_upgrade_keeps_every_player_record_ghost_level_and_pairing(
    toy, browser, system, tmp_path
):
    def assert_all_is_there():
        wait_until_playing(system, toy.pi)
        assert unit(system, "StatusText") == status
        assert Client(browser.port).ask("/api/library").status == 401
        now = shown(browser.api("library"))  # with the cookie that the last release gave
        del now["players"][len(before["players"]) :]
        assert (now, scores(system)) == (before, old_scores)
        # Read in a copy, so that root leaves nothing in the service's folder.
        copy = tmp_path / str(time.monotonic())
        shutil.copytree(state, copy, ignore=shutil.ignore_patterns("link"))  # a socket
        runs = ghosts(copy)
        assert len(runs) == len(old_scores)
        assert all(ghost and ghost.at(0.5) != ghost.at(0) for ghost in runs.values())
        assert {path: path.read_bytes() for path in state.glob("ghosts/*.ghost")} == ghost_files
        assert (toy.root / CONFIG).read_text() == SET_UP
        assert system.output("find /var/lib/pimaze -name '*.corrupt*' -o ! -user pimaze") == ""

    wait_until_playing(system, toy.pi)
    state, status = toy.root / "var/lib/pimaze", unit(system, "StatusText")
    before, old_scores = shown(browser.api("shelf")), scores(system)
    ghost_files = {path: path.read_bytes() for path in state.glob("ghosts/*.ghost")}
    assert [level["name"] for level in before["levels"]] == list(LEVELS)
    assert {(each["player"], each["difficulty"], each["level"]) for each in old_scores} >= {*WINS}

    said = system.output("CFLAGS=-O0 make -C /clone install")
    assert "the toy is playing" in said and "reboot" not in said
    # That release has left a record of the firmware's answer which this one cannot use.
    assert "core_freq=250" in system.output("cat /run/pimaze-firmware")
    assert_all_is_there()

    system.run("pimaze player add Ada")  # which writes the family in this release's format
    system.run("systemctl restart pimaze pimaze-web")
    assert browser.api("library")["players"][-1]["name"] == "Ada"
    assert_all_is_there()
