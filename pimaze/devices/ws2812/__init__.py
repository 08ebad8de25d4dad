"""A panel of WS2812 or SK6812 LEDs. Its checks and its questions are loaded only when asked for."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hardware.board import ROOT, Board, read_board
from hardware.errors import UnfixableError
from hardware.leds import drivers
from hardware.leds import plan as plans
from hardware.leds.access import live_bufsiz
from hardware.leds.chain import Chain, Panel, Positions, Probe, Route, Wiring, tiled
from hardware.leds.dimmer import Dimmer
from hardware.leds.plan import STOCK_BUFSIZ, ChainPlan, cap_milliamps, light_budget, plan_chain
from hardware.protocols import Display, Frame
from pimaze.config import Config
from pimaze.config.schema import SIDES, DisplayConfig
from pimaze.devices.device import DisplayDevice, Finding, Needs, SetupDisplay
from pimaze.devices.ws2812.boot_conflicts import clock_fault, tolerated_faults
from pimaze.errors import ConfigError

if TYPE_CHECKING:
    from pimaze.devices.setup import Console, SetupSession

_SPI0_PINS = range(7, 12)  # the bus takes all five, though only one is wired
_PIO_RULE = 'KERNEL=="leds0", GROUP="gpio", MODE="0660"'
_MAX_PANEL_BYTES = SIDES[1] ** 2 * 4

_log = logging.getLogger(__name__)


class Ws2812(DisplayDevice):
    title = "the LED panel"

    def __init__(self, config: Config, board: Board | None = None, root: Path = ROOT) -> None:
        super().__init__(config, board, root)
        self._keys = config.display
        self._told: set[str] = set()  # the faults that setup has named

    def pins(self) -> Iterable[int]:
        on_spi = self._keys.gpio == plans.SPI_GPIO and self._keys.driver != "pio"
        return _SPI0_PINS if on_spi else [self._keys.gpio]

    def needs(self) -> Needs:
        plan = plan_for(self._keys, self.board)
        gpiomem = ("/dev/gpiomem",) if plan.uses_spi else ()
        late_nodes = {"pio": (plans.PIO_DEVICE,), "ws281x": gpiomem}
        return Needs(
            config_txt=(plan.config_line,) if plan.config_line else (),
            cmdline={"spidev.bufsiz": plan.bufsiz} if plan.bufsiz > STOCK_BUFSIZ else {},
            blacklist=(plans.AUDIO_MODULE,) if plan.uses_pwm else (),
            udev_rules=(_PIO_RULE,) if plan.driver == "pio" else (),
            pinned_clock=plan.follows_core_clock,
            groups=("spi", "gpio"),
            nodes=("char-spi rw", "/dev/gpiomem rw", "/dev/leds0 rw"),
            late_nodes=late_nodes.get(plan.driver, ()),
            readable=(self._keys.ledmap,) if self._keys.ledmap else (),
            raw_memory=plan.needs_root,
        )

    def is_held_back(self) -> bool:
        fault = clock_fault(plan_for(self._keys, self.board), self.root)
        if fault and not isinstance(fault, UnfixableError):  # which a reboot may not cure
            _log.warning("LEDs: %s", fault)
        return fault is not None and not self._keys.allow_unpinned_clock

    def milliamps(self) -> float:
        return cap_milliamps(led_count_of(self._keys), self._keys.max_milliamps)

    def dark_milliamps(self) -> float:
        return led_count_of(self._keys) * plans.DARK_MILLIAMPS

    def description(self) -> str:
        return "WS2812B or SK6812 LEDs, with one data wire"

    def checks(self) -> Iterable[Finding]:
        from pimaze.devices.ws2812.checks import check_leds

        return check_leds(self)

    def set_up(self, session: "SetupSession") -> bool:
        from pimaze.devices.ws2812.setup import set_up_panel

        return set_up_panel(session)

    def setup_display(self, session: "SetupSession") -> SetupDisplay:
        from pimaze.devices.ws2812.survey import ProbeDisplay

        return ProbeDisplay(session, session.files.load().display)

    def open_probe(self, console: "Console", guess: DisplayConfig) -> Probe:
        """Open a probe for as many LEDs as this system can drive.

        `guess` holds the settings found so far. Its size may be wrong, so it does not limit the
        chain.
        """
        # A probe sends bare bytes. The Pi 5's overlay still counts three or four to an LED as the
        # saved config had it, whatever the answers have shown since.
        if plan_for(guess, self.board).driver == "pio":
            guess = replace(guess, color_order=self._keys.color_order)
        plan = plan_for(guess, self.board)
        wanted = plan._replace(led_count=-(-_MAX_PANEL_BYTES // plan.channels))
        budget = light_budget(plan.led_count, guess.max_milliamps)
        probe = Probe(_open_chain(drivers.longest_plan(wanted), guess), budget)
        for fault in map(str, tolerated_faults(plan, self.root, guess.allow_unpinned_clock)):
            if fault not in self._told:
                self._told.add(fault)
                console.say(f"Careful: {fault}")
        return probe

    def size(self) -> tuple[int, int]:
        return panel_size(self._keys)

    def dimmer(self, size: tuple[int, int] | None = None) -> Dimmer:
        """The panel's dimmer, or one for a simulated panel of another `size`.

        If that panel's idle current alone would pass the cap, the cap is raised by the difference.
        """
        led_count, cap = led_count_of(self._keys), self._keys.max_milliamps
        if size is None or size == self.size():
            return Dimmer(led_count, self._keys.brightness, cap)
        other_count = size[0] * size[1]
        if cap is not None and cap <= other_count:
            cap += other_count - led_count
        return Dimmer(other_count, self._keys.brightness, cap)

    def open(self) -> Display:
        plan, wiring = plan_for(self._keys, read_board()), wiring_for(self._keys)
        chain = _open_chain(plan, self._keys)
        for fault in tolerated_faults(plan, ROOT, self._keys.allow_unpinned_clock):
            _log.warning("LEDs: %s", fault)
        return Panel(chain, wiring, plan.frame_seconds)

    def frame_seconds(self) -> float:
        return plan_for(self._keys, self.board).frame_seconds

    def encoder(self) -> Callable[[Frame], object]:
        wiring = wiring_for(self._keys)
        encoder = drivers.encoder_for(plan_for(self._keys, read_board()))
        return lambda frame: encoder.encode(wiring.wire_bytes(frame))


def wiring_for(config: DisplayConfig) -> Wiring:
    return Wiring(positions_for(config), config.color_order)


def plan_for(config: DisplayConfig, board: Board | None) -> ChainPlan:
    led_count, channels = led_count_of(config), len(config.color_order)
    choices = config.driver, config.spi_waveform, config.dma
    bufsiz = live_bufsiz() or STOCK_BUFSIZ
    return plan_chain(board, config.gpio, led_count, channels, *choices, bufsiz)


def panel_size(config: DisplayConfig) -> tuple[int, int]:
    """Width and height as the player sees them; a map's own come before the config's."""
    height, width = positions_for(config).shape
    return width, height


def positions_for(config: DisplayConfig) -> Positions:
    """Each pixel's place on the chain."""
    if config.ledmap is None:
        unturned = _wired_positions(config)
    else:
        from pimaze.devices.ws2812.ledmap import read_ledmap

        unturned = read_ledmap(config.ledmap, config.unturned_size)
    return np.rot90(unturned, config.rotation // 90)


def led_count_of(config: DisplayConfig) -> int:
    """The length of the whole chain, with the LEDs that a map skips."""
    led_count = int(positions_for(config).max()) + 1
    try:
        light_budget(led_count, config.max_milliamps)
    except UnfixableError as error:
        raise ConfigError(error.cause, error.cure) from error
    return led_count


def _wired_positions(config: DisplayConfig) -> Positions:
    width, height = config.unturned_size
    tile_width, tile_height = config.tile_width or width, config.tile_height or height
    tile = Route(config.start, config.lines, config.serpentine).positions(tile_width, tile_height)
    route = Route(config.tile_start, config.tile_lines, config.tile_serpentine)
    return tiled(tile, route, width // tile_width, height // tile_height, config.tile_turned)


def _open_chain(plan: ChainPlan, config: DisplayConfig) -> Chain:
    """Open the LEDs if that is safe. The game and every tool come this way."""
    drivers.check_ready(plan)
    # Unless the clock is steady, even black can overload the supply.
    if not config.allow_unpinned_clock and (fault := clock_fault(plan, ROOT)):
        risk = "To play at your own risk, set display.allow_unpinned_clock = true."
        raise type(fault)(f"the LEDs are not used, because {fault.cause}", f"{fault.cure} {risk}")
    return drivers.open_chain(plan)
