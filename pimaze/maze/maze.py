"""The maze as an App. It carries out commands; its Flow decides which screen comes next."""

from collections.abc import Sequence
from typing import NamedTuple

from pimaze.app import App, Canvas, Caption, Host, MenuEntry, Phase
from pimaze.commands import KEYS, Command, Notice, Verb
from pimaze.errors import CommandRefused
from pimaze.family import COLOURS
from pimaze.feedback import Roll
from pimaze.levels.level import Level
from pimaze.maze import campaign, prizes
from pimaze.maze.catalogue import Catalogue, PackName, find, levels_for
from pimaze.maze.flow import Flow
from pimaze.maze.ghost import Ghosts
from pimaze.maze.lists import Lists
from pimaze.maze.picture.camera import PictureOptions
from pimaze.maze.play import Playing
from pimaze.maze.playthrough import Playthrough
from pimaze.maze.prizes import Prize
from pimaze.maze.rules.feel import Difficulty
from pimaze.maze.rules.game import Game
from pimaze.maze.screens import MazeScreen, TileDemo, Waiting, WorldTitle
from pimaze.posture import Tilt


class MazeOptions(NamedTuple):
    """What the config and the flags say about the maze."""

    solver: str = "impulse"
    level: Level | None = None  # to start at, in place of where the player left off
    own_levels: Sequence[Level] = ()  # as they are at the start
    picture: PictureOptions = PictureOptions()


class Maze(App):
    """The maze game. It runs only in the shell, which lends it the players and the posture."""

    host: Host
    playthrough: Playthrough
    flow: Flow

    def __init__(self, options: MazeOptions) -> None:
        self._options = options
        self.tilt: Tilt | None = None  # None while the sensor has a fault
        self.is_late = False  # the CPU is behind, so this tick has no time for the physics

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def game(self) -> Game:
        return self.playthrough.run.game

    def on_host(self, host: Host) -> None:
        self.host = host

    def start(self) -> None:
        solver, level, own_levels, picture = self._options
        self._ghosts = Ghosts(self.emit)
        self.playthrough = Playthrough(
            Catalogue(self.size, levels_for(self.size), own_levels, picture),
            self.host.progress,
            self._ghosts,
            solver,
            level,
            self.host.is_interactive,
        )
        self.flow = Flow(self)
        self._show(self.flow.enter())

    def tick(self, tilt: Tilt | None) -> None:
        self.tilt, screen = tilt, self._screen
        screen.ticks += 1
        if screen.ticks == 1 and screen.fanfare:
            self.emit(screen.fanfare)
        self.flow.tick()
        if (after := screen.tick()) is not screen:
            self._show(after)

    def tick_late(self, tilt: Tilt) -> None:
        self.is_late = True
        self.tick(tilt)
        self.is_late = False

    def tick_without_sensor(self) -> None:
        self.tick(None)

    def draw(self, canvas: Canvas) -> None:
        canvas.light = self._screen.draw(canvas.between)

    def draw_still(self, canvas: Canvas, shows_player: bool) -> None:
        canvas.light = self.playthrough.run.draw(canvas.seconds, with_balls=shows_player)

    def caption(self) -> Caption:
        game, match = self.game, self.playthrough.match
        return Caption(
            game.level.name,
            seconds=game.seconds,
            item=self._screen.item,
            player=match.seat.player.name if match else "",
            facts=self._facts,
        )

    def current_phase(self) -> Phase:
        return self._phase

    def current_roll(self) -> Roll:
        return self.playthrough.run.roll()

    def on_pause(self) -> None:
        self.playthrough.interrupt()
        self._show(Waiting(self))

    def on_rewind(self, ticks: int | None) -> None:
        run = self.playthrough.run
        run.go_back_to(run.rewinder.before_tipping() if ticks is None else run.rewinder.ago(ticks))
        self._show(Waiting(self))

    def on_resume(self) -> None:
        self._show(Playing(self))

    def on_posture(self) -> None:
        self._show(self._screen.on_posture())
        self.playthrough.run.rewinder.watch(self.host.posture)

    def obey(self, command: Command) -> None:
        playthrough = self.playthrough
        match command:
            case verb, _ if verb in KEYS:
                self._show(self._screen.respond(verb))
            case Verb.PAUSE, _:
                playthrough.learn_pause()
            case Verb.RESTART, _:
                self._show(self.flow.play_again())
            case Verb.NEXT, _ if isinstance(self._screen, TileDemo | WorldTitle):
                self._show(self.flow.next_screen())  # the level has not been seen yet
            case Verb.NEXT, _:
                self._show(self.flow.skip())
            case Verb.CHOOSE_LEVEL, (str(pack), int() | str() as place):
                self._choose_level(pack, place)
            case Verb.PLAY_LEVEL, Level() as level:
                playthrough.visit(level)
                self._show(Waiting(self))
            case Verb.DIFFICULTY, name if name in tuple(Difficulty):
                playthrough.choose_difficulty(Difficulty(name))
                self._play_on()
            case Verb.DIFFICULTY, _:
                cure = f"Choose one of: {', '.join(Difficulty)}."
                raise CommandRefused("the maze has no such difficulty.", cure)
            case Verb.PRIZE, (name, bool(is_on)) if name in tuple(Prize):
                self._switch_prize(Prize(name), is_on)
            case Verb.MATCH, [*colours]:
                self._begin_match(colours)
            case Verb.PLAYER, _:
                if playthrough.has_lost_its_player:
                    playthrough.resume()
                    self.flow.meet_player()
                self._play_on()
            case Notice.FAMILY, _:
                if playthrough.has_lost_its_player:
                    playthrough.start_over()
                    self.flow.meet_player()
                    self._show(self.flow.enter())
            case Notice.OWN_LEVELS, levels:
                if playthrough.follow_own_levels(levels):
                    self._show(self.flow.enter())
            case Notice.GHOST, (key, ghost):
                self._ghosts.arrive(key, ghost)
            case verb, _ if not isinstance(verb, Notice):
                raise CommandRefused("the maze has no such command.")

    def menu_entries(self) -> tuple[list[MenuEntry], list[MenuEntry]]:
        lists = Lists(self.playthrough)
        return lists.modes(), lists.settings()

    def _choose_level(self, name: str, place: int | str) -> None:
        pack, index = self.playthrough.catalogue.pack(name), None
        if pack and isinstance(place, int):
            index = place if 0 <= place < self.playthrough.length_of(pack) else None
        elif pack and pack.name is PackName.OWN:
            index = find(pack, str(place))
        if pack is None or index is None:
            raise CommandRefused("the toy has no such level.", "Choose another.")
        self.playthrough.go_to(pack, index)
        self._show(self.flow.enter())

    def _switch_prize(self, prize: Prize, is_on: bool) -> None:
        if is_on and prize not in prizes.unlocked(self.host.progress.player):
            raise CommandRefused(f"that takes {prizes.STARS_FOR[prize]} stars.", "Win some more.")
        self.playthrough.interrupt()
        self.playthrough.switch_prize(prize, is_on)
        self._play_on()

    def _begin_match(self, colours: Sequence[object]) -> None:
        known = [colour for colour in COLOURS if colour in colours]
        if not (len(colours) == len(known) > 1 and self.host.progress.player.colour in known):
            cause = "a match takes the colours of two to six players."
            raise CommandRefused(cause, "Give each once, with that of whoever is playing.")
        self.playthrough.begin_match(list(map(str, colours)))
        self._show(self.flow.enter())

    def _play_on(self) -> None:
        """Go on with the game that was under way, if the command has not begun another."""
        self.playthrough.interrupt()
        self._show(Waiting(self) if self.game.ticks else self.flow.enter())

    def _show(self, screen: MazeScreen) -> None:
        if screen is not getattr(self, "_screen", None):
            self._screen, self._facts = screen, self._facts_of(screen)
            any_way_up = screen.phase.any_way_up or self.playthrough.run.is_sandbox
            self._phase = screen.phase._replace(any_way_up=any_way_up)

    def _facts_of(self, screen: MazeScreen) -> dict[str, object]:
        """What the page is told about the level, its world, the player's prizes and a match."""
        playthrough, game = self.playthrough, self.game
        pack, index, player = playthrough.pack, playthrough.index, playthrough.player
        world, match = pack.world_at(index), screen.match or playthrough.match
        return {
            "fingerprint": game.level.fingerprint,
            "mode": game.level.mode,
            "game": None,
            "score": None,
            "difficulty": game.difficulty,
            "bonus": game.level.bonus,
            "world": world and campaign.world_facts(pack, world, index, player),
            "stars": prizes.stars_of(player),
            "prizes": [(*price, price[0] in player.prizes) for price in prizes.STARS_FOR.items()],
            "match": match and match.facts(),
        }
