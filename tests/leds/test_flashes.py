"""Whatever is drawn, at most a quarter of the panel flashes more than three times a second."""

import math
import runpy

import numpy as np
import pytest

from hardware.clock import SimulatedClock
from hardware.leds import flashes
from hardware.leds.dimmer import Dimmer
from hardware.leds.plan import light_budget
from hardware.sensor.mock import MockSensor
from pimaze.app import App
from pimaze.importing.loading import load_level
from pimaze.maze.rules import terrain
from pimaze.posture import TiltMeter
from pimaze.runtime.loop import Loop
from tests.flashes import Film, flashing_share
from tests.support import ROOT, level, require
from tests.toy.support import DOWN, Player

WHITE, RED, BLUE, BLACK = (1, 1, 1), (1, 0, 0), (0, 0, 1), (0, 0, 0)
GREY = (0.09,) * 3  # under a tenth of white, until the cap has dimmed white


class Unlimited:
    def frame(self, frame, *_):
        return frame


def film_of(draw, seconds=2.5, size=(8, 8), milliamps=None, fps=60, limited=True, brightness=0.15):
    app, clock = App(), SimulatedClock()
    app.draw = draw
    dimmer = Dimmer(size[0] * size[1], brightness, milliamps)
    loop = Loop(app, size, MockSensor(clock), TiltMeter(), None, dimmer, clock, fps)
    if not limited:
        loop._flash_limiter = Unlimited()
    film = Film(loop, clock)
    while clock.now() < seconds:
        loop.step()
    return film


def blinking(hertz, one=WHITE, other=BLACK, rows=slice(None)):
    def draw(canvas):
        canvas.light[rows] = one if canvas.seconds * hertz % 1 < 0.5 else other

    return draw


def by_brightness(canvas):
    canvas.fill(WHITE)
    canvas.brightness = 1 if canvas.seconds * 8 % 1 < 0.5 else 0.1


def by_a_raised_brightness(canvas):
    canvas.brightness = 6
    blinking(8, GREY)(canvas)


def by_the_cap(canvas):
    """Only a quarter blinks, but the cap dims the rest in time with it."""
    canvas.fill((0, 0.6, 0))
    blinking(8, rows=slice(4))(canvas)


def waves(canvas):
    phases = canvas.seconds * 7 + np.arange(canvas.width) / 5
    canvas.light[:] = (0.5 + 0.5 * np.sin(math.tau * phases))[:, None]


def noise(seed):
    def draw(canvas):
        dice = np.random.default_rng([seed, int(canvas.seconds * (5 + 6 * seed))])
        canvas.light[:] = dice.random(canvas.light.shape) ** (1 + seed)

    return draw


STROBES = {
    "white": (blinking(15), {}),
    "just too fast": (blinking(3.4), {}),
    "every frame": (blinking(60), {"fps": 120}),
    "red and blue of one luminance": (blinking(10, (0.34, 0, 0), BLUE), {}),
    "dim red": (blinking(10, (0.12, 0, 0)), {}),
    "red and white": (blinking(10, RED, WHITE), {}),
    "three rows of eight": (blinking(10, rows=slice(3)), {}),
    "brightness": (by_brightness, {}),
    "the cap": (by_the_cap, {"size": (16, 16), "milliamps": 620}),
    "grey as bright as capped white": (blinking(8, GREY), {"size": (16, 16), "brightness": 0.5}),
    "grey on a large panel": (blinking(8, GREY), {"size": (32, 32), "seconds": 1.5}),
    "a raised brightness": (by_a_raised_brightness, {"size": (16, 16)}),
    "waves": (waves, {}),
    **{f"noise {seed}": (noise(seed), {}) for seed in range(1, 5)},
}


@pytest.mark.parametrize("name", STROBES)
def test_an_app_cannot_strobe_and_no_led_is_ever_brighter_for_it(name):
    draw, options = STROBES[name]
    drawn, shown = film_of(draw, limited=False, **options), film_of(draw, **options)
    assert shown.flashing_share() <= 0.25 < drawn.flashing_share()
    # So the cap holds, and dark is dark at once.
    assert (np.sum(shown.frames, axis=3) <= np.sum(drawn.frames, axis=3)).all()
    assert np.any(shown.frames[-60:])


@pytest.mark.parametrize("name", ["red and white", "waves", "noise 2", "noise 4"])
def test_the_build_shows_what_its_source_does(name, monkeypatch):
    require(not flashes.__file__.endswith(".py"), "the compiled limiter")
    built = film_of(STROBES[name][0]).frames
    source = runpy.run_path(ROOT / "hardware/leds/flashes.py")
    monkeypatch.setattr("pimaze.runtime.loop.FlashLimiter", source["FlashLimiter"])
    assert np.array_equal(film_of(STROBES[name][0]).frames, built), "rebuild: pip install -e ."


@pytest.mark.parametrize("kind", [np.float64, np.float16, bool, ">f4"])
def test_an_apps_own_array_of_any_type_and_order_is_limited(kind):
    def draw(canvas):
        canvas.light = np.full((8, 8, 3), canvas.seconds * 15 % 1 < 0.5, kind, order="F")

    film = film_of(draw)
    assert film.flashing_share() <= 0.25 and np.any(film.frames[-60:])


@pytest.mark.parametrize("brightness", [0.3, 0.5, 1])
def test_slow_falls_in_a_dimmed_picture_are_dated_as_full_white_would_date_them(brightness):
    """Each LED fades at a pace of its own, and then flickers."""
    dice = np.random.default_rng(1)
    fades, pauses = dice.uniform(0.2, 0.9, (8, 8, 1)), dice.uniform(0, 0.3, (8, 8, 1))

    def draw(canvas):
        seconds, canvas.brightness = canvas.seconds % 2.5 - pauses, brightness
        flicker = ((seconds - fades) * 6 % 1 < 0.5) & (seconds < 1.8)
        canvas.light[:] = np.where(seconds < fades, 0.5 * (1 - seconds / fades), 0.5 * flicker)

    assert (
        film_of(draw, 5).flashing_share() <= 0.25 < film_of(draw, 5, limited=False).flashing_share()
    )


def test_an_app_does_not_loosen_the_limit_by_raising_its_brightness_on_an_ample_supply():
    assert film_of(by_a_raised_brightness, milliamps=5000).flashing_share(5000 - 64) == 0


def test_a_strobe_that_the_cap_has_dimmed_is_judged_by_the_white_that_is_left():
    film = film_of(blinking(10), 1.5, size=(32, 32))
    assert np.max(film.frames) == 2
    assert film.flashing_share() == 0
    assert max(int(frame.sum()) for frame in film.frames) <= light_budget(1024, None)


@pytest.mark.parametrize(
    "draw", [blinking(2), blinking(15, rows=slice(2)), blinking(15, (0.5,) * 3, (0.45,) * 3)]
)
def test_what_is_slow_or_small_or_faint_is_left_alone(draw):
    assert np.array_equal(film_of(draw).frames, film_of(draw, limited=False).frames)


@pytest.mark.parametrize(("flashes", "share"), [(3, 0), (4, 0.5)])
def test_the_counter_counts_from_the_fourth_flash(flashes, share):
    frames = np.zeros((20, 1, 2, 3))
    frames[1 : 2 * flashes : 2, 0, 0] = 4
    assert flashing_share(np.arange(20) / 10, frames, white=38) == share


def paved(tiles, side=16):
    """The ball is safe on its own tile, until it moves."""
    rows = [(tiles * side)[row % len(tiles) :][:side] for row in range(side)]
    return level("S" + rows[0][1:], *rows[1:])


@pytest.mark.parametrize(
    ("tiles", "side"), [("T", 16), ("TY", 8), ("TTTK", 8), ("T.X", 8), ("T", 32)]
)
def test_a_floor_of_trapdoors_does_not_strobe_and_is_red_the_moment_that_it_opens(tiles, side):
    player = Player(paved(tiles, side), (side, side))
    film, game = Film(player.loop, player.clock), player.game
    columns, rows = zip(*game.level.cells("T"), strict=True)
    open_frames = 0
    while game.seconds < (5.1 if side > 8 else 15.1):
        player.loop.step()
        if terrain.trapdoor_footing("T", game.ticks) is terrain.Footing.OPEN:
            open_frames += 1
            leds = film.frames[-1].astype(int)
            reds, ball = leds[rows, columns, 0], leds[0, 0, 0]
            assert reds.min() >= 0.25 * ball  # a shut one has a tenth of the ball's red
    assert open_frames > 80
    assert film.flashing_share() <= 0.25


@pytest.mark.parametrize("stripe", ["X", "*", "K", "D"])
def test_stripes_that_scroll_past_do_not_strobe_and_the_ball_keeps_its_light(stripe):
    stripes = [(stripe + ".") * 150] * 6
    road = ["#" * 300, "S" + "." * 297 + "KG", "#" * 300]
    player = Player(level(*stripes, *road, *stripes))
    film = Film(player.loop, player.clock)
    player.chip.tilt(8, 0)
    while player.clock.now() < 3:
        player.loop.step()
        assert film.frames[-1][7, :, 1].sum() >= 30
    assert player.ball[0] > 25
    assert film.flashing_share() <= 0.25


@pytest.mark.parametrize("stripes", ["TT..", "TY"])
def test_open_trapdoors_that_scroll_past_never_have_the_dim_red_of_shut_ones(stripes):
    rows = [(stripes * 150)[:300]] * 7
    player = Player(level(*rows, "S" + "." * 298 + "G", *rows, rows[0]))
    film, held = Film(player.loop, player.clock), 0
    player.chip.tilt(12, 0)
    while player.clock.now() < 5:
        player.loop.step()
        light = player.canvas.light
        is_open = (light[..., 0] > 0.3) & (light[..., 0] > 10 * light[..., 1])
        red, green, blue = film.frames[-1][is_open].T
        assert ((red >= 10) | (green + blue >= 1)).all()  # paler, and never black
        held += np.count_nonzero(red < 10)
    assert held > 100
    assert film.flashing_share() <= 0.25


def test_a_shaken_heap_does_not_strobe():
    player = Player(load_level("long-heap"), (32, 8))
    film = Film(player.loop, player.clock)
    for turn in range(20):
        player.hold(70 * math.cos(turn / 2.4), 70 * math.sin(turn / 2.4), 0.2)
    assert 0.15 < film.flashing_share() <= 0.25


@pytest.mark.parametrize("size", [(8, 8), (32, 8)])
def test_a_name_in_a_menu_slides_past_whole(size):
    player = Player(size=size).until("playing").pause().choose(DOWN)
    film = Film(player.loop, player.clock)
    while len(film.frames) < 300:
        player.loop.step()
        assert np.array_equal(film.frames[-1], player.loop._dimmer.frame(player.canvas.light))
    assert film.flashing_share() == 0


def test_an_apps_text_slides_past_whole():
    def draw(canvas):
        canvas.text("1000 HUMMINGBIRDS")

    drawn = film_of(draw, 8, limited=False)
    assert np.array_equal(film_of(draw, 8).frames, drawn.frames)
    assert drawn.flashing_share() == 0
