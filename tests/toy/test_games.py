"""Makers' games on the toy's list: what the shell gives them, and what they cannot take from it."""

import gc
import sys
import textwrap
import threading
import weakref

import pytest

from pimaze.draw import glyphs
from pimaze.runtime import maker
from pimaze.storage.folder import StateFolder
from pimaze.storage.store import StoreOptions
from tests.draw.test_numbers import digit_on
from tests.support import pimaze, wait_for
from tests.toy.support import DOWN, LEFT, RIGHT, UP, Player

COUNTER = """
def start(self):
    self.x = 0.0
    self.saved["runs"] = self.saved.get("runs", 0) + 1
    self.saved.setdefault("seen", [])
def tick(self, tilt):
    self.x += 10 * tilt.right * pimaze.TICK
    if self.x > 1:
        self.emit("score", value=int(self.x))
    if tilt.down > 0.2 > abs(tilt.right):
        self.saved["seen"].append(self.best)
        self.emit("game-over")
def draw(self, canvas):
    canvas.pixel(0, 0, (1, 0, 0))
"""


@pytest.fixture
def write(tmp_path):
    def write(name, body=COUNTER):
        (path := tmp_path / "apps" / f"{name}.py").parent.mkdir(exist_ok=True)
        path.write_text(f"import pimaze\nclass Mine(pimaze.App):\n{textwrap.indent(body, '  ')}\n")
        return path

    return write


@pytest.fixture
def start(tmp_path):
    players = []

    def start(**options):
        store = StoreOptions(tmp_path, tmp_path / "levels", background=False)
        players.append(Player(fps=30, store=store, apps_dir=tmp_path / "apps", **options))
        return players[-1]

    yield start
    for player in players:
        player.close()


def in_game(player, name="Counter"):
    return player.wait(0.5).give("choose-game", name).until("playing")


def record(folder, who=0):
    return StateFolder(folder).read_family().players[who].game("counter")


def is_playing_counter(player):
    return player.toy.caption().title == "Counter" and player.leds[0, 0].tolist() == [38, 0, 0]


def test_the_last_of_many_games_is_three_gestures_from_the_pause_menu(write, start):
    for name in "a", "b", "c", "d", "e", "counter", "zebra":
        write(name)
    player = start().until("playing").pause().choose(DOWN)
    player.hold(*RIGHT, 0)
    while player.toy.caption().item != "Zebra":
        assert player.wait(0.1).clock.now() < 25
    player.wait(0.25).hold(0, 0, 0.8).choose(DOWN).until("playing")
    assert player.toy.caption().title == "Zebra"


def test_a_game_gets_the_hold_the_pause_the_fault_sign_and_sleep(write, start):
    write("counter")
    (player := start()).neutral = 25, 0
    in_game(player.hold(0, 0, 0.1)).wait(3)
    assert is_playing_counter(player) and player.tally.counts["score"] == 0
    player.pause().choose(UP).until("playing").chip.unplug()
    player.until("no-sensor").chip.plug()
    assert is_playing_counter(player.until("playing"))
    assert player.progress.player.game("Counter").saved == '{"runs":1,"seen":[]}'
    player.pause().choose(LEFT).until("playing").until("asleep", 130)
    assert player.progress.player.game("Counter").saved == '{"runs":2,"seen":[]}'


def test_a_game_that_is_named_at_the_start_gets_the_hold_too(write, start):
    write("counter")
    assert is_playing_counter(start(game="counter").wait(1))
    player = start(game="counter").hold(25, 0, 7)
    assert is_playing_counter(player) and player.tally.counts["score"] == 0


def test_a_rewind_takes_back_the_score_but_not_what_was_saved(write, start):
    write("counter", f"rewinds = True{COUNTER}")
    player = in_game(start()).wait(1).hold(85, 0, 1.8)
    round = player.toy.app._round
    assert player.tally.counts["score"] > 0
    assert (round.app.x, round.memory.score) == (pytest.approx(0, abs=0.1), None)
    assert round.app.saved is round.memory.saved


def test_scores_are_each_players_own_and_are_shown_listed_and_backed_up(write, start, tmp_path):
    write("counter")
    player = in_game(start()).hold(*RIGHT, 2).hold(*DOWN, 0.5).hold(0, 0, 0.3)
    best = record(tmp_path).best
    assert (player.toy.state, player.tally.counts["record"], best >= 5) == ("game-over", 1, True)
    assert record(tmp_path).saved == f'{{"runs":1,"seen":[{best}]}}'
    assert player.wait(20).toy.state == "game-over"  # nobody is there to play again
    player.give("player", "Orange").until("playing").hold(*RIGHT, 0.7).hold(*DOWN, 0.3)
    player.until("game-over").hold(0, 0, 0)
    shown = [player.wait(0.3).canvas.light.any(axis=2) for _ in range(15)]
    own = record(tmp_path, 1).best
    for sign in glyphs.STAR, glyphs.CUP, *(glyphs.text(str(n), (1, 1, 1)) for n in (own, best)):
        picture = glyphs.picture_of(sign, (16, 16)).max(axis=2)
        solid, dark = picture > picture.max() / 2, picture == 0  # a smooth edge may be too faint
        assert any(lit[solid].all() and not lit[dark].any() for lit in shown)
    player.hold(*RIGHT, 0.5).hold(0, 0, 0).until("playing").close()

    pimaze("backup", tmp_path / "all.zip", "--state-dir", tmp_path)
    pimaze("restore", tmp_path / "all.zip", "--yes", "--state-dir", tmp_path / "other")
    listed = pimaze("scores", "--state-dir", tmp_path / "other").out.split("Counter\n")[1]
    assert listed.split() == f"{best} Violet, the family's best {own} Orange".split()


def test_a_new_lean_cuts_long_scores_short_but_the_one_that_ended_the_game_does_not(write, start):
    write("counter")
    player = in_game(start(size=(8, 8)))
    player.progress.add_game_score("Counter", 123456)
    assert player.hold(*DOWN, 2.5).toy.state == "game-over"
    assert player.hold(0, 0, 1).hold(*LEFT, 1).toy.state == "ready"


def test_a_reset_ends_the_round_and_forgets_what_was_saved(write, start, tmp_path):
    write("counter")
    player = in_game(start()).hold(*RIGHT, 1).hold(0, 0, 11)
    assert record(tmp_path).best > 0
    pimaze("player", "reset", "Violet", "--yes", "--state-dir", tmp_path)
    player.until("title").until("playing").close()
    assert (record(tmp_path).best, record(tmp_path).saved) == (0, '{"runs":1,"seen":[]}')


def test_the_toy_comes_back_to_the_game_but_a_script_does_not(write, start):
    write("counter")
    in_game(start()).close()
    again = start().until("playing")
    assert is_playing_counter(again)
    again.close()
    assert start(scripted=True).wait(0.5).toy.caption().title == "First roll"


def test_after_a_crash_none_of_the_games_code_runs_until_it_is_chosen(write, start):
    write("counter")
    in_game(start()).wait(2)  # and is never closed
    player = start().wait(5)
    assert (player.toy.state, player.toy.caption().item) == ("menu", "Counter")
    assert player.progress.player.game("Counter").saved != '{"runs":2,"seen":[]}'
    assert is_playing_counter(player.choose(DOWN).until("playing"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def start(self): 1 / 0", "line 3: ZeroDivisionError"),
        ("def tick(self tilt): pass", "line 3: SyntaxError"),
        ("def tick(self, tilt): exit()", "line 3: SystemExit"),
        ("def tick(self, tilt): self.tick(tilt)", "line 3: RecursionError"),
        ("def caption(self): return self.nothing", "line 3: AttributeError"),
        ("def draw(self, canvas): canvas.light = [1]", "canvas.light has the shape (1,)"),
        ("def draw(self, canvas): canvas.brightness = None", "TypeError"),
        ("def tick(self, tilt): self.emit('score', value='ten')", "the score was 'ten'"),
        ("def start(self): self.saved.update(a={1})", "cannot keep a value of type set"),
        ("def tick(self, tilt): self.saved.setdefault('a', []).append('x' * 999)", "the limit is"),
        ("rewinds = True\ndef start(self): self.a = (n for n in [])", "remove `rewinds = True`"),
        ("def tick(self, tilt):\n  while True: pass", "line 4: it did not return"),
        ("def draw(self, canvas): __import__('time').sleep(1.5)", "line 3: it did not return"),
        ("while True:\n  try: abs(1)\n  except: pass", "it did not return"),
    ],
)
def test_a_game_that_fails_shows_a_sign_and_leaves_the_toy_at_its_list(
    write, start, caplog, monkeypatch, body, cause
):
    monkeypatch.setattr(maker, "MAX_CALL_SECONDS", 1)
    monkeypatch.setattr(maker, "MAX_START_SECONDS", 1)
    write("bad", body)
    player = start().wait(0.5).give("choose-game", "Bad")
    while player.toy.state != "failed":
        assert player.wait(0.1).leds is not None and player.clock.now() < 9
    assert player.leds[..., 0].max() > 10 > player.leds[..., 1:].max()  # a red cross
    assert player.until("menu").toy.caption().item == "Bad"
    assert cause in player.toy.caption().mistake and cause in caplog.text
    assert ("line" in cause) <= ('bad.py", line' in caplog.text)
    assert "hosted.py" not in caplog.text
    player.choose(UP, UP).until("playing").close()
    assert start().until("playing").toy.caption().title == "First roll"
    if "except" not in body:
        wait_for(lambda: "game" not in {thread.name for thread in threading.enumerate()})


def test_what_a_game_holds_does_not_pile_up_round_after_round(write, start):
    write("hoard", "table = bytes(100_000)")
    player, classes = in_game(start(), "Hoard"), weakref.WeakSet()
    gc.disable()  # steady play makes too few objects for Python to look for old garbage
    try:
        for _ in range(4):
            classes.add(sys.modules[maker.MODULE_NAME].Mine)
            player.give("restart").wait(0.1)
        assert len(classes) <= 1  # the last one's thread may still have been ending
    finally:
        gc.enable()


def test_a_game_cannot_put_the_toy_to_sleep_or_off_or_upset_its_listeners(write, start):
    kinds = "'sleep', 'power-off', 'hit', None"
    write("rude", f"def tick(self, tilt): [self.emit(k, 1, object()) for k in ({kinds}) * 99]")
    player = in_game(start(), "Rude").wait(1)
    assert not (player.loop.asleep or player.loop.powered_off)
    assert player.tally.counts["hit"] > 0
    assert player.pause().toy.state == "menu"


def test_the_button_goes_to_a_game_that_takes_commands_and_else_pauses(write, start):
    write("counter")
    write("clicker", "def obey(self, command): self.emit(f'got-{command.verb}')")
    player = in_game(start(), "Clicker").give("press").give("left")
    assert (player.tally.counts["got-press"], player.tally.counts["got-left"]) == (1, 1)
    assert "pause" not in player.gestures
    assert in_game(player).give("press").gestures[-1] == "pause"


def test_a_game_that_is_played_any_way_up_feels_true_gravity(write, start):
    body = "any_way_up = True\ndef tick(self, tilt): self.emit('score', round(100 * tilt.down))"
    write("counter", body)
    player = in_game(start().hold(0, 30, 0.1)).hold(0, 90, 0.6)
    assert player.progress.player.game("Counter").best in range(98, 110)


def test_the_gesture_that_is_shown_leads_out_of_a_game_that_is_played_any_way_up(write, start):
    write("counter", "any_way_up = True")
    player = start().wait(0.5).give("choose-game", "Counter").until("way-out")
    assert player.hold(0, 85, 1.8).toy.state == "playing"
    assert player.hold(0, 0, 2.5).toy.state == "menu"


def test_a_score_of_three_digits_comes_digit_by_digit_on_8x8(write, start):
    write("counter", "def tick(self, tilt): self.emit('score', 105); self.emit('game-over')")
    player = start(size=(8, 8)).wait(0.5).give("choose-game", "Counter").until("game-over")
    player.wait(0.5)  # the cup comes first
    assert [digit_on(player.wait(0.8).canvas.light) for _ in range(3)] == list("105")


def test_a_level_from_the_page_leads_back_to_the_maze(write, start):
    write("counter")
    player = in_game(start()).give("difficulty", "expert")
    assert is_playing_counter(player) and player.toy.caption().facts["difficulty"] == "expert"
    player.give("choose-level", ("labyrinth", 0)).until("playing")
    assert (player.toy.caption().title, player.progress.family.game) == ("First roll", "")


def test_the_toy_follows_games_that_are_added_mended_and_removed(write, start):
    def until(is_so):
        wait_for(lambda: is_so(player.wait(2).toy.caption()))

    path, player = write("counter", "1 / 0"), start()
    player.wait(0.5).give("choose-game", "Counter").until("menu")
    write("counter")
    until(lambda caption: caption.state == "playing" and not caption.mistake)
    assert is_playing_counter(player)
    path.unlink()
    until(lambda caption: caption.title == "First roll")


def test_two_games_may_have_modules_of_one_name(tmp_path, start):
    for name in "one", "two":
        (folder := tmp_path / "apps" / name).mkdir(parents=True)
        (folder / "parts.py").write_text(f"WORD = '{name}!'")
        game = "import pimaze, parts\nclass G(pimaze.App):\n def caption(self): return parts.WORD"
        (folder / "game.py").write_text(game)
    player = start()
    assert [in_game(player, name).toy.caption().title for name in ("One", "Two")] == [
        "one!",
        "two!",
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("wild", "tame"), [("nan", 0), ("-inf", 0), ("inf", 1), ("1e30", 1)])
def test_light_out_of_range_is_clipped_and_the_countdown_shows_over_it(write, start, wild, tame):
    def frames(value):
        write("counter", f"def draw(self, canvas): canvas.light[:] = float('{value}')")
        player = in_game(start()).wait(0.5)
        playing = player.leds.tolist()
        player.pause().give("resume").until("countdown").wait(0.2)
        return playing, player.leds.tolist()

    playing, counting = frames(wild)
    assert playing != counting
    assert (playing, counting) == frames(tame)
