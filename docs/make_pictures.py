"""python -m docs.make_pictures: draws the manual's pictures with the product's own code."""

import itertools
import math
import os
import random
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pygame
from PIL import Image, ImageDraw, ImageOps

from hardware.leds.dimmer import Dimmer
from pimaze.autopilot.check import check_with_progress
from pimaze.autopilot.hand.model import DECISION_SECONDS
from pimaze.commands import Command, Verb
from pimaze.config import Config
from pimaze.draw import glyphs
from pimaze.draw.glyphs import picture_of
from pimaze.games.bricks import Bricks
from pimaze.games.pinball import Pinball
from pimaze.games.water import Water
from pimaze.importing.convert import import_file
from pimaze.importing.inks import game_palette
from pimaze.importing.loading import load_level
from pimaze.levels.generate import generate
from pimaze.levels.level import Level
from pimaze.maze.catalogue import Pack, PackName
from pimaze.maze.picture import emblems
from pimaze.maze.picture.scene import Scene
from pimaze.maze.rules.game import Game
from pimaze.runtime.assemble import StartOptions
from pimaze.runtime.maker import load_app
from pimaze.sim.hand import Hand
from pimaze.sim.picture import PanelPainter
from pimaze.sim.scripts import Autopilot, SteadyTilt, run_headless
from pimaze.sim.simulation import ToySimulation
from pimaze.sim.view import ViewStatus, briefing
from pimaze.sim.window import Window, find_screen
from pimaze.testing import Simulator
from pimaze.units import ticks
from tests.games.players import AIMERS, new_game
from tests.levels import drawings, mazes
from tests.toy.support import CORRIDOR, Player, config_with, with_own

IMAGES = Path(__file__).with_name("images")
EXAMPLES = Path(__file__).parents[1] / "examples"
BRIGHTNESS = Config().display.brightness
SIZE = 16, 16
DEMO_LEVEL = "flour-mill"
UNCAPPED = config_with(display={"max_milliamps": 9000})  # it dims nothing on 64x64
FILM_STEP, FILM_FRAMES = DECISION_SECONDS, 120

# Each is the middle of a larger floor, so that it looks as it does in a level.
TILES = {
    "ball": (".S.H.",),
    "wall": ("#####", "..#..", "..#.."),
    "goal": (".GG..", ".GG.."),
    "trap": (".X.X.",),
    "pocket": ("..U..",),
    "bumper": (".**..", ".**.."),
    "diagonal": ("..../", ".../.", "../..", "./...", "/...."),
    "key": ("...D.", ".K.D.", "...D."),
    "portal": (".1.1.",),
    "sticky": (".~~~.",) * 3,
    "windmill": ("..W..",),
    "gate": ("#####", ".==..", "#####"),
    "trapdoor": (".TTT.",) * 2,
    "crumbling": (".%%%.",) * 3,
    "ice": (".III.",) * 3,
    "conveyor": (">>>>>",) * 2,
}
ICONS = (
    *("play", "restart", "next", "more", "labyrinth", "pockets", "endless", "sandbox"),
    *("own_levels", "face", "volume", "brightness", "levelling", "sleep", "power", "sensor"),
    *("easy", "normal", "expert", "phone"),
)


def playing(level):
    return Player(level, SIZE, Config(), fps=120)


def save(name, frames, pitch):
    """Side by side, with a clear gap."""
    pictures = [PanelPainter(f.shape[1::-1], BRIGHTNESS, pitch).paint(f) for f in frames]
    height, width, _ = pictures[0].shape
    sheet = Image.new("RGBA", (len(pictures) * (width + pitch) - pitch, height))
    for index, picture in enumerate(pictures):
        sheet.paste(Image.fromarray(picture), (index * (width + pitch), 0))
    sheet.save(IMAGES / f"{name}.png", optimize=True)


def leds(light):
    return Dimmer(light.size // 3, BRIGHTNESS).frame(light)


def tiles():
    for name, rows in TILES.items():
        floor = np.full((15, 15), ".")
        top = 7 - len(rows) // 2
        floor[top : top + len(rows), 5:10] = [list(row) for row in rows]
        level = Level(name, tuple(map("".join, floor)))
        save(f"tile-{name}", [leds(Scene(Game(level), (15, 15)).draw()[5:10, 5:10])], 9)


def icons():
    of_maze = {"match": emblems.MATCH, "prizes": emblems.PRIZES, **emblems.PRIZE_ICONS}
    for name, icon in ({name: getattr(glyphs, name.upper()) for name in ICONS} | of_maze).items():
        light = picture_of(icon, (8, 8))
        save(f"icon-{name.replace('_', '-')}", [leds(light)], 6)


def modes():
    labyrinth = playing(load_level(DEMO_LEVEL)).hold(0, 0, 0.1)
    pockets = playing(load_level("three-in-a-box")).hold(4, 6, 0.9)
    endless = playing(generate(SIZE, seed=13, stage=12)).hold(0, 0, 0.1)
    sandbox = playing(load_level("heap")).hold(60, -20, 0.65)
    save("modes", [player.leds for player in (labyrinth, pockets, endless, sandbox)], 12)


def games():
    toys = [new_game(game, SIZE) for game in AIMERS]
    for toy, aimer, seconds in zip(toys, AIMERS.values(), (7, 16), strict=True):
        aimer(1).play(toy, seconds)
    water = Simulator(Water, SIZE)
    for right, down, seconds in (0, 0, 0.1), (-40, 10, 3), (25, 45, 0.8):
        water.tilt(right, down)
        water.run(seconds)
    save("games", [toy.frame for toy in (*toys, water)], 12)


def large():
    frames = []
    for name in DEMO_LEVEL, "ghost-train":
        frames.append(Player(load_level(name), (64, 64), UNCAPPED).hold(0, 0, 0.75).leds)
    save("large", frames, 6)


def menus():
    player = playing(load_level(DEMO_LEVEL))
    frames = [player.hold(0, down, seconds).leds for down, seconds in ((80, 2), (0, 2), (18, 0.8))]
    save("menus", [*frames, player.hold(0, 18, 0.5).hold(0, 0, 1).leds], 12)


def hold():
    player = with_own(load_level(DEMO_LEVEL))
    player.chip.tilt(-14, 32)
    save(
        "hold",
        [player.until("ready").wait(0.3).leds, player.wait(1.5).leds, player.wait(1.5).leds],
        12,
    )


def scores():
    player = with_own(CORRIDOR).until("playing").hold(5, 0, 0).until("won").hold(0, 0, 1.5)
    won = player.leds
    record = player.until("playing").win().wait(2.0).leds
    playthrough = player.playthrough
    playthrough.go_to(Pack.of(PackName.LABYRINTH, [CORRIDOR]), 0)
    cup = player.give("restart").until("playing").win().until("finale").wait(1.3).leds
    save("scores", [won, record, cup], 12)


def window():
    """Drawn by SDL with no screen."""
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    player = playing(load_level(DEMO_LEVEL)).hold(9, 7, 0.75)
    caption = player.loop.caption()
    find_screen()
    with closing(Window(SIZE, BRIGHTNESS, Hand(player.chip, player.clock))) as view:
        view.show(player.leds)
        view.draw(
            ViewStatus(
                caption.title,
                caption.seconds,
                caption.state,
                (9, 7),
                briefing=briefing(player.maze),
            )
        )
        pygame.image.save(pygame.display.get_surface(), IMAGES / "window.png")


def recipes():
    poses = {
        "dot": (8, 5, 0.5),
        "spirit_level": (10, -6, 1),
        "snow_globe": (5, 80, 1.1),
        "coin_chase": (1.2, 0.5, 6),
    }
    random.seed(1)
    for name, (right, down, seconds) in poses.items():
        app = load_app(EXAMPLES / f"{name}.py")
        simulation = ToySimulation(Config(), SIZE, StartOptions(app=app), ExitStack())
        run_headless(simulation, SteadyTilt(right, down), seconds)
        save(f"recipe-{name.replace('_', '-')}", [simulation.loop.frame()], 8)


def importing():
    palette = game_palette()
    sheet = Image.new("RGB", (7 * 100, -(-len(palette) // 7) * 70), "white")
    for index, (tile, colour) in enumerate(palette.items()):
        left, top = index % 7 * 100 + 5, index // 7 * 70 + 5
        sheet.paste(colour, (left, top, left + 90, top + 44))
        ImageDraw.Draw(sheet).rectangle((left, top, left + 90, top + 44), outline="grey")
        ImageDraw.Draw(sheet).text((left, top + 47), f"{tile.label} {tile}", "black")
    sheet.save(IMAGES / "import-palette.png", optimize=True)

    drawing = drawings.freehand(mazes.FIVE_BY_FIVE, 1, 1.5, (30, 40, 140), 3, (170, 200, 230))
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(drawings.photo(drawing, degrees=6))
        photo = ImageOps.exif_transpose(Image.open(file.name)).resize((288, 288))
        frame = leds(Scene(Game(import_file(Path(file.name)).level), SIZE).draw())
    sheet = Image.new("RGB", (2 * 288, 288))
    sheet.paste(photo)
    panel = Image.fromarray(PanelPainter(SIZE, BRIGHTNESS, 18).paint(frame))
    sheet.paste(panel.resize(photo.size), (288, 0))
    sheet.save(IMAGES / "import-photo.png", optimize=True)


def maze_film():
    """The autopilot on a 64x64 panel."""

    def search(game, time_limit):
        return check_with_progress(game.level, time_limit, game.difficulty)

    level = load_level(DEMO_LEVEL)
    toy = ToySimulation(UNCAPPED, (64, 64), StartOptions(level), ExitStack())
    toy.loop.give(Command(Verb.PLAY_AT_ONCE, level))  # or the plan would begin a tick late
    pilot = Autopilot(toy.shell, toy.maze, search, time_limit=300)
    while True:
        for _ in range(ticks(FILM_STEP)):
            pilot.move(toy)
            toy.loop.step()
        yield toy.loop.frame()


def game_film(game, head_start):
    """The model of a child that aims, from so many seconds into its game."""
    toy, player = new_game(game, SIZE), AIMERS[game](1)
    player.play(toy, head_start)
    while True:
        player.play(toy, FILM_STEP / 2)  # it finishes the decision that it has begun
        yield toy.frame


def water_film():
    toy = Simulator(Water, SIZE)
    toy.tilt(20, 35)
    toy.run(2)
    for step in itertools.count():
        toy.tilt(-55 * math.sin(2 * math.pi * step / FILM_FRAMES), 35)
        toy.run(FILM_STEP)
        yield toy.frame


def demo():
    """Four runs side by side. They share one short palette, which keeps the file small."""
    films = maze_film(), game_film(Pinball, 3), game_film(Bricks, 10), water_film()
    painters = [PanelPainter((64, 64), BRIGHTNESS, 4)]
    painters += [PanelPainter(SIZE, BRIGHTNESS, 15) for _ in films[1:]]
    side, gap = 255, 10  # pixels. The large panel's picture loses its black rim to this size.
    sheets = np.full((FILM_FRAMES, side, 4 * (side + gap) - gap, 3), 70, np.uint8)
    for index, (film, painter) in enumerate(zip(films, painters, strict=True)):
        left = index * (side + gap)
        for sheet, frame in zip(sheets, film, strict=False):
            picture = painter.paint(frame)
            rim = (len(picture) - side) // 2
            sheet[:, left : left + side] = picture[rim : rim + side, rim : rim + side]
    palette = Image.fromarray(np.vstack(sheets[::4])).quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (
        Image.fromarray(sheet).quantize(palette=palette, dither=Image.Dither.NONE)
        for sheet in sheets
    )
    first.save(
        IMAGES / "demo.gif", save_all=True, append_images=rest, duration=1000 * FILM_STEP, loop=0
    )


if __name__ == "__main__":
    of_play = tiles, icons, modes, games, large, hold, menus, scores
    for draw in *of_play, window, recipes, importing, demo:
        draw()
