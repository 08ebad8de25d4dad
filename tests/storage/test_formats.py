"""The samples here are frozen: every later version must still read them."""

import contextlib
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.sensor.calibration import Offsets
from pimaze.family import (
    COLOURS,
    MAX_GAME_RECORDS,
    MAX_RECORDS,
    Family,
    GameRecord,
    Place,
    Player,
    Record,
    RecordKey,
    new_id,
)
from pimaze.levels.level import MAX_BALLS, MAX_SIDE
from pimaze.levels.maze_format import MAX_NAME
from pimaze.maze.campaign import has_cup
from pimaze.maze.catalogue import CAMPAIGNS, Catalogue, find, levels_for
from pimaze.maze.ghost import MAX_POINTS, Ghost
from pimaze.memory import MAX_SAVED_CHARACTERS, MAX_SCORE, saved_text
from pimaze.storage import formats
from pimaze.storage.folder import StateFolder
from pimaze.storage.formats import NewerFormatError, format_family, parse_family
from pimaze.storage.stored_file import MAX_BYTES
from tests.storage.support import (
    FIRST,
    SECOND,
    contents,
    open_store,
    reopened,
    rolling,
    save_win,
)

PROGRESS = b"""{"format": 1,
"place": {"pack": "8x8", "level": "Next", "difficulty": "easy", "brightness": 1.5, "stage": 3},
"records": [
{"fingerprint": "2990c9a5ec31dd10", "difficulty": "normal", "seconds": 4.25, "stars": 3, \
"name": "First", "pack": "8x8"}
]}
"""
WITH_GAMES = b"""{"format": 3, "playing": "violet", "brightness": 1.0, "volume": 0.5, "game": "Snake",
"players": [
{"name": "Violet", "colour": "violet", "place": {"pack": "", "level": "", "difficulty": "", "stage": 0}, "high_score": 0, "runs": 0, "lessons": [], "cups": ["2990c9a5ec31dd10"], "prizes": ["night"], "games": [{"name": "Snake", "best": 12, "saved": {"a": [1]}}],
"records": [

]}
]}
"""  # noqa: E501
FAMILY = b"""{"format": 2, "playing": "orange", "brightness": 2.0, "volume": 0.0,
"players": [
{"name": "Zo\\u00eb", "colour": "violet", \
"place": {"pack": "endless", "level": "Endless 4", "difficulty": "expert", "stage": 3}, \
"high_score": 21, "runs": 4, "lessons": ["pause"],
"records": [

]},
{"name": "Orange", "colour": "orange", \
"place": {"pack": "pockets", "level": "Clover", "difficulty": "easy", "stage": 0}, \
"high_score": 0, "runs": 0, "lessons": [],
"records": [
{"fingerprint": "2990c9a5ec31dd10", "difficulty": "easy", "seconds": 7.5, "stars": 2, \
"name": "First", "pack": "own"}
]}
]}
"""
CALIBRATION = b'{"format": 1, "accel": [0.05, -0.02, 0.25], "gyro": [1.5, 0.0, -2.0]}\n'
GHOST = bytes.fromhex("504d5a4701000200789c5360506078c0b080c1a101441f6048605ac0f800c802004deb0704")
GHOST_NAME = "ghosts/2990c9a5ec31dd10-normal.ghost"
SAMPLES = {"progress.json": PROGRESS, "calibration.json": CALIBRATION, GHOST_NAME: GHOST}
NEWER = {
    "progress.json": b'{"format": 4, "anything": []}',
    "calibration.json": b'{"format": 2}',
    GHOST_NAME: b"PMZG\x02\x00anything",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ghosts").mkdir()
    for name, data in SAMPLES.items():
        (tmp_path / name).write_bytes(data)
        (tmp_path / f"{name}.bak").write_bytes(data)
    return tmp_path


def assert_holds_the_samples(folder):
    store = open_store(folder)
    progress = store.progress
    assert (progress.place, progress.family.brightness) == (Place("8x8", "Next", "easy", 3), 1.5)
    assert progress.best(FIRST, "normal") == Record(4.25, 3, "First", "8x8")
    assert store.offsets == Offsets((0.05, -0.02, 0.25), (1.5, 0.0, -2.0))
    ghost = progress.ghost(FIRST, "normal")
    assert ghost.at(0.025) == [(0.75, 0.5), (3.5, 2.75)]
    assert ghost.at(0.075) == [(1.0, 0.5), pytest.approx((3.5, 3.25))]  # one is about to leap
    assert ghost.at(0.1) == [(9.5, 6.5), (3.5, 3.5)]


def test_format_1_is_read(folder, caplog):
    assert_holds_the_samples(folder)
    assert not caplog.records


def test_a_save_in_the_newest_format_keeps_all_that_format_1_held(folder):
    save_win(folder, SECOND)
    assert json.loads((folder / "progress.json").read_bytes())["format"] == 3
    assert_holds_the_samples(folder)


def test_format_2_is_read(folder):
    (folder / "progress.json").write_bytes(FAMILY)
    (folder / GHOST_NAME.replace("normal", "easy-orange")).write_bytes(GHOST)
    progress = reopened(folder)
    first, second = progress.family.players
    assert (progress.player, progress.family.brightness, progress.family.volume) == (second, 2, 0)
    assert (first.name, first.high_score, first.runs, first.lessons) == ("Zoë", 21, 4, ("pause",))
    assert second.place == Place("pockets", "Clover", "easy", 0)
    assert progress.best(FIRST, "easy") == Record(7.5, 2, "First", "own")
    assert progress.ghost(FIRST, "easy").at(0.1) == [(9.5, 6.5), (3.5, 3.5)]


def test_format_3_is_read():
    family = parse_family(WITH_GAMES)
    assert (family.game, family.players[0].games) == (
        "Snake",
        (GameRecord("Snake", 12, '{"a":[1]}'),),
    )
    assert (family.player.cups, family.player.prizes) == (("2990c9a5ec31dd10",), ("night",))


@pytest.mark.parametrize("sample", [PROGRESS, FAMILY], ids=["format 1", "format 2"])
@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (32, 32), (64, 64)])
def test_a_cup_that_a_last_level_gave_in_version_1_1_is_kept(sample, size):
    catalogue = Catalogue(size, levels_for(size))
    were_last = ("Lighthouse", "Juggler") if min(size) == 8 else ("Dragon", "Orrery")
    for pack, name in zip(map(catalogue.pack, CAMPAIGNS), were_last, strict=True):
        last = pack.level(find(pack, name)).fingerprint.encode()
        assert not has_cup(pack, parse_family(sample).player)
        assert has_cup(pack, parse_family(sample.replace(b"2990c9a5ec31dd10", last)).player)


def test_keys_that_mean_nothing_here_outlive_a_save(folder):
    document = json.loads(FAMILY)
    player = document["players"][1]
    for entry in document, player, player["place"], player["records"][0]:
        entry["note"] = ["ours", 1]
    (folder / "progress.json").write_text(json.dumps(document))
    (folder / "calibration.json").write_bytes(CALIBRATION.replace(b"}", b', "by": "Dad"}'))
    store = open_store(folder)
    store.progress.win(FIRST, "easy", 1.0, 3, rolling(1))
    store.progress.move("own", "a.maze")
    store.level(Offsets())
    store.close()
    document = json.loads((folder / "progress.json").read_bytes())
    player = document["players"][1]
    entries = document, player, player["place"], player["records"][0]
    assert [entry["note"] for entry in entries] == [["ours", 1]] * 4
    assert player["records"][0]["seconds"] == 1.0
    calibration = json.loads((folder / "calibration.json").read_bytes())
    assert (calibration["by"], calibration["accel"]) == ("Dad", [0, 0, 0])


@pytest.mark.slow
def test_the_fullest_progress_is_read_again(tmp_path, caplog):
    record = Record(123456.789012345678, 3, "🐉" * MAX_NAME, "labyrinth")  # 12 bytes a character
    records = {RecordKey(f"{number:016x}", "normal"): record for number in range(MAX_RECORDS)}
    saved = saved_text({"a": [0] * (MAX_SAVED_CHARACTERS // 2 - 4)})  # the file adds spaces
    games = tuple(GameRecord(f"{'🐉' * 22}{n}", MAX_SCORE, saved) for n in range(MAX_GAME_RECORDS))
    players = (
        Player(new_id(), "🐉" * 23 + each[0], each, records=records, games=games)
        for each in COLOURS
    )
    family = StateFolder(tmp_path).change_family(lambda _: Family(tuple(players)))
    assert (tmp_path / "progress.json").stat().st_size > 16e6
    assert StateFolder(tmp_path).read_family() == family
    assert not caplog.records


@pytest.mark.parametrize("balls", [1, 3, MAX_BALLS])
def test_the_longest_ghost_is_read_again(balls):
    samples = np.random.default_rng(1).uniform(0, MAX_SIDE, (MAX_POINTS // balls + 9, balls, 2))
    ghost = Ghost.from_samples(list(samples))
    assert formats.parse_ghost(formats.format_ghost(ghost)).track == ghost.track


def test_a_file_that_could_not_be_read_again_is_not_written(folder):
    before, vast = contents(folder), {"note": "x" * MAX_BYTES}
    with pytest.raises(OSError, match="past the limit"):
        StateFolder(folder).change_family(lambda family: replace(family, unknown=vast))
    assert contents(folder) == before


def test_the_newest_formats_are_written():
    assert format_family(parse_family(WITH_GAMES)) == WITH_GAMES
    assert formats.format_offsets(formats.parse_offsets(CALIBRATION)) == CALIBRATION
    assert formats.format_ghost(formats.parse_ghost(GHOST))[:8] == GHOST[:8]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(encoding):
    edited = json.dumps(json.loads(PROGRESS), indent=4).replace("\n", "\r\n").encode(encoding)
    assert parse_family(edited) == parse_family(PROGRESS)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-4],
        lambda data: bytes(len(data)),
        lambda data: data[:-2] + b"\xff" + data[-1:],
        lambda data: b"[" * 100_000,
    ],
)
def test_a_damaged_file_is_set_aside_and_the_last_good_one_used(folder, caplog, name, damage):
    damaged = damage(SAMPLES[name])
    (folder / name).write_bytes(damaged)
    assert_holds_the_samples(folder)
    assert (folder / f"{name}.corrupt").read_bytes() == damaged
    assert_holds_the_samples(folder)
    assert caplog.text.count("is damaged") == 1


def test_with_both_copies_damaged_play_starts_afresh(folder):
    for name in ("progress.json", "progress.json.bak"):
        (folder / name).write_text("oops")
    save_win(folder, SECOND)
    assert [record.name for record in reopened(folder).records.values()] == ["Second"]
    assert (folder / "progress.json.bak.corrupt").read_text() == "oops"


@pytest.mark.parametrize("spare", ["", ".bak"])
@pytest.mark.parametrize("name", NEWER)
@pytest.mark.parametrize("while_running", [False, True])
def test_a_newer_versions_file_is_never_touched(folder, caplog, name, spare, while_running):
    store = open_store(folder) if while_running else None
    (folder / f"{name}{spare}").write_bytes(NEWER[name])
    before = contents(folder)
    store = store or open_store(folder)
    store.progress.win(FIRST, "normal", 1.0, 3, rolling(1))
    store.level(Offsets((0.0, 0.0, 0.1), (0.0, 0.0, 0.0)))
    store.close()

    after = contents(folder)
    assert (after[name], after[f"{name}.bak"]) == (before[name], before[f"{name}.bak"])
    assert after != before  # the other files are saved all the same
    [warning] = caplog.messages
    assert "a newer pimaze" in warning


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (b"4.25", b"NaN"),
        (b"4.25", b"-1"),
        (b"4.25", b"9" * 400),
        (b'"stars": 3', b'"stars": true'),
        (b'"stage": 3', b'"stage": -3'),
        (b"1.5", b"0"),
        (b'"normal"', b'"../elsewhere"'),
        (b'"format": 1', b'"format": 0'),
    ],
)
def test_impossible_values_count_as_damage(good, bad):
    with pytest.raises(ValueError, match=r"impossible|wrong|format"):
        parse_family(PROGRESS.replace(good, bad))


@given(st.data())
@pytest.mark.parametrize(
    ("parse", "sample"),
    [
        (parse_family, PROGRESS),
        (parse_family, FAMILY),
        (formats.parse_offsets, CALIBRATION),
        (lambda data: formats.parse_ghost(data).at(0.06), GHOST),
    ],
    ids=["progress 1", "progress 2", "calibration", "ghost"],
)
def test_no_wrong_byte_crashes_a_reader(parse, sample, data):
    changed = bytearray(sample)
    changed[data.draw(st.integers(0, len(sample) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(ValueError, NewerFormatError):
        assert parse(bytes(changed)) is not None
