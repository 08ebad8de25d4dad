"""What a paired page can do."""

import io
import zipfile

import pytest

from pimaze.levels.library import OwnLevels
from pimaze.levels.tiles import Tile
from pimaze.storage.folder import StateFolder
from tests.storage.support import FIRST, save_win
from tests.support import pimaze, wait_for
from tests.web.support import MARKUP, ONE_ROLL, running_server, running_toy


def keep(client, name, rows=ONE_ROLL, **more):
    return client.api("levels/keep", {"name": name, "rows": rows, **more})


def names(client):
    return [level["name"] for level in client.own_levels()]


def test_every_tile_is_a_brush_with_words_and_a_colour(client):
    brushes = client.api("hello")["brushes"]
    assert [brush["tile"] for brush in brushes] == list(Tile)
    assert all(brush["label"] and brush["description"] for brush in brushes)
    assert [brush["tile"] for brush in brushes if brush["colour"] == "#000000"] == ["."]


@pytest.mark.parametrize(
    ("rows", "cells", "words"),
    [
        (ONE_ROLL, [], ""),
        (["..G"], [[0, 0]], "Put a ball where"),
        (["S1.D.G"], [[1, 0], [3, 0]], "Add a key"),
        (["G#..", "##.S"], [[3, 1]], "The goal cannot be reached"),
    ],
)
def test_mistakes_have_a_place_and_name_brushes(client, rows, cells, words):
    mistakes = client.api("check", {"rows": rows})["mistakes"]
    assert [mistake["cell"] for mistake in mistakes] == cells
    assert words in " ".join(mistake["text"] for mistake in mistakes)


def test_a_generated_maze_has_no_mistake(client):
    rows = client.api("generate", {"width": 20, "height": 12, "stage": 6})["rows"]
    assert (len(rows[0]), len(rows)) == (20, 12)
    assert client.api("check", {"rows": rows}) == {"mistakes": [], "mode": "labyrinth"}


def test_trying_plays_the_drawing_and_saves_nothing(client, toy):
    assert "no ball" in client.ask("/api/try", {"rows": ["G"]}).json["error"]
    client.api("try", {"name": "a\n---\nb", "rows": ONE_ROLL})
    wait_for(lambda: list(toy.toy.game.level.rows) == ONE_ROLL)
    assert (toy.toy.game.level.name, names(client)) == ("a --- b", [])


def test_each_card_plays_the_level_that_it_shows(client, toy):
    keep(client, "Mine")
    for pack in client.api("shelf")["packs"]:
        index = len(pack["levels"]) - 1
        card = pack["levels"][index]
        client.api("levels/play", {"file": card["file"], "pack": pack["name"], "index": index})
        if pack["name"] == "endless":
            wait_for(lambda: toy.toy.journey.endless)
        else:
            wait_for(lambda card=card: toy.toy.game.level.fingerprint == card["fingerprint"])


def test_players_and_settings_reach_the_toy_but_its_power_switch_does_not(client, toy):
    client.api("player", {"name": "Orange"})
    wait_for(
        lambda: client.ask("/api/player", {"colour": "orange", "name": "Violet"}).status == 400
    )
    client.api("player", {"colour": "orange", "name": "<b>/x"})
    for verb, value in ("difficulty", "expert"), ("brightness", 2), ("volume", 0):
        client.api("command", {"verb": verb, "value": value})
    family = wait_for(lambda: toy.progress.family.volume == 0 and toy.progress.family)
    assert [player.name for player in family.players] == ["Violet", "<b>/x"]
    assert (family.player.place.difficulty, family.brightness) == ("expert", 2)
    for verb, value in ("power-off", None), ("press", None), ("show-code", "1"), ("brightness", 99):
        assert client.ask("/api/command", {"verb": verb, "value": value}).status == 400


def test_the_page_notices_the_toy_start_and_stop(client, tmp_path):
    def status():
        return client.ask("/api/command", {"verb": "restart"}).status

    def wait_until(wanted):
        wait_for(lambda: client.clock.sleep(1) or status() == wanted)

    assert status() == 503
    with running_toy(tmp_path, size=(8, 8)):
        wait_until(200)
        assert client.api("hello")["size"] == [8, 8]
    wait_until(503)


def test_saving_never_loses_another_level(client):
    longer = [row + "#" for row in ONE_ROLL]
    assert keep(client, "A") == keep(client, "A")
    assert keep(client, "A", longer)["name"] == "A 2"
    assert keep(client, "B", savedAs="A")["name"] == "B"
    assert keep(client, "A", ["S.G"], savedAs="A")["name"] == "A"
    found = {level["name"]: level["rows"] for level in client.own_levels()}
    assert found == {"A": ["S.G"], "A 2": longer, "B": ONE_ROLL}


def test_a_changed_level_keeps_its_header_but_not_the_par_of_other_tiles(client, tmp_path):
    (own := OwnLevels(tmp_path / "levels")).folder.mkdir()
    (own.folder / "a.maze").write_text("name: A\nidea: Roll.\npar: 3\n---\nS.G")
    for rows, par in (["S.G"], 3), (["S..G"], None):
        keep(client, "A", rows, savedAs="A", walls="plum")
        own.refresh()
        assert [(each.idea, each.walls, each.par) for each in own.levels] == [
            ("Roll.", "plum", par)
        ]


def test_own_levels_are_renamed_reordered_downloaded_and_removed(client, tmp_path):
    a, b, c = (keep(client, name)["file"] for name in ("A", "B", "Ç"))
    client.api("levels/move", {"file": c, "to": 0})
    client.api("levels/move", {"file": a, "to": 99})
    client.api("levels/rename", {"file": b, "name": MARKUP})
    keep(client, "0 new")
    assert names(client) == ["Ç", MARKUP, "A", "0 new"]
    assert [level.name for level in OwnLevels(tmp_path / "levels").levels] == names(client)
    download = client.ask("/api/levels/download?file=%C3%A7.maze")
    assert download.data == (tmp_path / "levels" / c).read_bytes()
    assert download.headers["Content-Disposition"].startswith("attachment")
    client.api("levels/remove", {"file": b})
    assert names(client) == ["Ç", "A", "0 new"]


def test_the_first_format_of_the_order_opens(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.maze").write_text("S.G")
    (tmp_path / ".order").write_text("c.maze\ngone.maze\nb.maze\n")
    assert [level.name for level in OwnLevels(tmp_path).levels] == ["c", "b", "a"]


def test_a_folder_that_cannot_be_written_is_told_of(client, tmp_path):
    (tmp_path / "levels").touch()
    answer = client.ask("/api/levels/keep", {"rows": ONE_ROLL})
    assert (answer.status, "card" in answer.json["error"]) == (507, True)


def test_a_backup_restores_everything_but_the_pairings(tmp_path):
    state, config, restored = tmp_path / "state", tmp_path / "config.toml", tmp_path / "restored"
    config.write_text("[display]\nwidth = 8\n")
    save_win(state, FIRST)
    (state / "elsewhere").symlink_to(config)
    with running_toy(state), running_server(state, (config,)) as client:
        keep(client, "A")
        client.api("levels/move", {"file": keep(client, "B")["file"], "to": 0})
        [player] = client.api("shelf")["players"]
        zipfile.ZipFile(io.BytesIO(client.ask("/api/backup").data)).extractall(restored)
    assert len(player["records"]) == 1
    assert (restored / "config/config.toml").read_text() == config.read_text()
    assert StateFolder(restored / "state").family.load() == StateFolder(state).family.load()
    assert [level.name for level in OwnLevels(restored / "state/levels").levels] == ["B", "A"]
    assert list(restored.glob("state/ghosts/*.ghost"))
    assert not [*restored.rglob("pairings*"), *restored.rglob("elsewhere")]


def test_the_command_explains_a_taken_port_and_keeps_a_simulated_toy_on_loopback(client, tmp_path):
    taken = pimaze("web", "--port", client.port, "--state-dir", tmp_path)
    assert (taken.status, "--port" in taken.err) == (1, True)
    assert pimaze("web", "--sim", "--listen", "127.0.0.2").status == 2
