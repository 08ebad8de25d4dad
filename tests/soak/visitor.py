"""Someone who does anything to the toy, at random. They look at it only to run an errand."""

import itertools
import random
from functools import partial

from pimaze.games import NAMES
from pimaze.storage.folder import StateFolder
from tests.soak.census import RENAMED
from tests.soak.faulty_apps import CAUSES
from tests.toy.support import DOWN, LEFT, RIGHT, UP

MAX_CHOICE = 2.4  # s; power-off takes 3, and the soak is one unbroken life
FACE_DOWN = 180, 0
ONE_ROLL = "name: One roll\n---\nG.S.G\n"  # which any tilting wins
CLOCKWORK = """\
name: Clockwork
---
S.........%%....
.....W....%%....
................
..III...>>>..T..
................
.....====....X.G
"""


class Visitor:
    """`wait(seconds)` lets the toy run. `press()` is its button. `page` is like a `Page`."""

    def __init__(self, chip, wait, press, page, seed, longest_rest):
        self._press, self._page, self._send, self._census = press, page, page.send, page.census
        self._chip, self._wait, self._longest_rest = chip, wait, longest_rest
        self._dice, self._page_visits = random.Random(seed), itertools.count()
        # Chance would take too long to lead to these.
        games = (partial(self._try_game, name) for name in self._census.games)
        self.errands = [self._play_a_match, *games, self._restore_a_backup]

    def act(self):
        if self._census.status["item"] == "Power off":  # a press or a long lean would choose it
            self._lean(LEFT, 0.7)
        acts = self._play, self._choose, self._wander, self._rough, self._break_it, self._rest
        acts += self._mash_the_button, self._use_the_page, self._dice.choice(self.errands)
        self._dice.choices(acts, weights=(10, 4, 3, 2, 4, 1, 2, 4, 4))[0]()

    def go_back_to_play(self):
        """The same moves lead to play from wherever the toy is: no state is a dead end."""
        met = self._census.met
        for _ in range(2):
            failures = self._census.failures
            self._open_the_menu()
            played = met["play"]
            self._lean(UP, 1.3)
            self._wait(3)
            if self._census.failures == failures:  # else a game has cut in, and left the maze
                break
        assert met["play"] > played, f"stuck in {self._census.status}"

    def power_off(self):
        self._send("play-level", CLOCKWORK)  # since another game's list has fewer items
        self._open_the_menu()
        for side, seconds in (DOWN, 1.3), *[(LEFT, 0.7)] * 5, (DOWN, 4):
            self._lean(side, seconds)

    def _open_the_menu(self):
        self._hold(FACE_DOWN, 1.5)  # a toy that has just been told to sleep ignores small tilts
        self._hold((0, 0), 2)
        for _ in range(3):  # out of the deepest menu
            self._lean(UP, 1.3)
        self._hold(FACE_DOWN, 9)  # outlasts levelling and a win's animation
        self._hold((0, 0), 2)

    def _hold(self, tilt, seconds):
        self._chip.tilt(*tilt, 0.2)
        self._wait(seconds)

    def _lean(self, side, seconds):
        self._hold(side, seconds)
        self._hold((0, 0), 0.8)

    def _play(self):
        dice = self._dice
        for _ in range(dice.randint(3, 40)):
            self._hold((dice.uniform(-22, 22), dice.uniform(-22, 22)), dice.uniform(0.2, 1.5))

    def _choose(self):
        """Any item of the list, then any item of its own."""
        self._open_the_menu()
        self._lean(DOWN, 1.3)
        for most in 13, 4:  # half way round the list
            side = self._dice.choice((LEFT, RIGHT))
            for _ in range(self._dice.randint(0, most)):
                self._lean(side, 0.7)
            self._lean(DOWN, 1.3)

    def _wander(self):
        dice = self._dice
        self._hold((dice.uniform(60, 180), dice.uniform(-30, 30)), dice.uniform(0.3, 3))
        self._hold((0, 0), 1.5)
        for _ in range(dice.randint(1, 8)):
            self._lean(dice.choice((UP, RIGHT, DOWN, LEFT)), dice.uniform(0.2, MAX_CHOICE))

    def _rough(self):
        dice = self._dice
        self._chip.shake(dice.uniform(0.5, 6), seconds := dice.uniform(0.2, 2), dice.uniform(2, 9))
        self._hold((dice.uniform(-120, 120), dice.uniform(-120, 120)), seconds)

    def _break_it(self):
        chip = self._chip
        fault, repair = self._dice.choice(
            [
                (chip.unplug, chip.plug),
                (chip.brown_out, lambda: None),
                (chip.freeze, lambda: chip.freeze(False)),
                (chip.hang, lambda: chip.hang(0)),
            ]
        )
        fault()
        self._hold((0, 0), self._dice.choice((0.02, 0.2, 1, 5)))
        repair()

    def _mash_the_button(self):
        for _ in range(self._dice.randint(1, 6)):
            self._press()
            self._wait(self._dice.uniform(0.1, 1.5))

    def _use_the_page(self):
        """Each command in turn, so that a short soak has them all."""
        dice, visit = self._dice, next(self._page_visits)
        commands = (
            ("player", ("Orange", "Cyan", "Violet")[visit // 6 % 3]),
            ("play-level", ONE_ROLL),
            ("volume", dice.choice((0.25, 1.0))),
            ("difficulty", dice.choice(("easy", "normal", "expert"))),
            ("play-level", CLOCKWORK),
            ("next", None),
        )
        self._send(*commands[visit % len(commands)])
        self._hold((0, 0), 2)
        self._play()

    def _try_game(self, name):
        self._send("choose-game", name)
        self._hold((0, 0), 1)
        self._lean(RIGHT, 0.7)  # past its title
        for _ in range(20):
            status, dice = self._census.status, self._dice
            if status["game"] != name or status["seconds"] > 3:
                break
            self._hold((dice.uniform(-3, 3), dice.uniform(-3, 3)), 0.5)
        if name in NAMES:
            self._play()
        elif name not in CAUSES and self._dice.random() < 0.8:  # it never ends by itself
            self._send("play-level", CLOCKWORK)

    def _begin_a_match(self):
        """For the whole family, at a level that is soon won."""
        self._send("play-level", ONE_ROLL)
        self._hold((0, 0), 1)
        self._send("pause", None)
        self._hold((0, 0), 2)
        self._lean(DOWN, 1.3)
        for _ in range(8):
            if self._census.status["item"] != "Match":
                self._lean(RIGHT, 0.7)
        for _ in range(2):
            self._lean(DOWN, 1.3)

    def _play_a_match(self):
        self._begin_a_match()
        for _ in range(200):
            if self._census.status["match"]:
                self._lean(RIGHT, 1.2)

    def _restore_a_backup(self):
        """It takes back a new name and a new level, in the middle of anything."""
        backup, state_dir = self._page.back_up(), self._page.state_dir
        StateFolder(state_dir).change_family(lambda old: old.renamed(old.players[0].id, RENAMED))
        (state_dir / "levels").mkdir(exist_ok=True)
        (state_dir / "levels/clockwork.maze").write_text(CLOCKWORK)
        self._hold((0, 0), 2)
        play_it = partial(self._send, "choose-level", ("own", "clockwork.maze"))
        try_game = partial(self._try_game, self._dice.choice(self._census.games))
        self._dice.choice((play_it, try_game, self._begin_a_match, self._wander))()
        self._hold((0, 0), 2)
        self._page.restore(backup)
        self._hold((0, 0), 2)

    def _rest(self):
        self._hold(self._dice.choice([(0, 0), (0, 0), FACE_DOWN]), 1)
        self._wait(self._longest_rest * self._dice.random() ** 2)
