"""The panel's part of `pimaze setup`: pin, colours and layout, and a picture to confirm them."""

from contextlib import closing, suppress
from dataclasses import fields, replace
from typing import Any

from hardware.errors import HardwareError, UnfixableError
from hardware.leds.plan import SPI_GPIO, ChainPlan
from pimaze.config.schema import SIDES, DisplayConfig
from pimaze.devices.device import OutOfReach
from pimaze.devices.setup import HOW_TO_ANSWER, PREPARE, SetupSession, StartOver
from pimaze.devices.ws2812 import panel_size, plan_for
from pimaze.devices.ws2812.ledmap import states_size
from pimaze.devices.ws2812.survey import LayoutSurvey, ProbeDisplay, find_color_order
from pimaze.errors import ConfigError, Location, PimazeError

GPIOS = range(28)
PIN_QUESTION = (
    "Which GPIO is the panel's data wire on? Most use GPIO 10 (header pin 19) or GPIO 18 "
    "(header pin 12). Type the GPIO's number."
)
_SPI_HEADER_PIN = 19  # as a GPIO's number, it is one that can drive LEDs too
_HEADER_QUESTION = "Do you mean header pin 19, which is GPIO 10? GPIO 19 is header pin 35."
# An earlier layout's keys, which must not outlive it.
UNWIRED: dict[str, Any] = {
    key.name: key.default
    for key in fields(DisplayConfig)
    if key.name == "rotation" or key.name.startswith("tile_")
}


def set_up_panel(session: SetupSession) -> bool:
    """Find and save the `[display]` keys. False if the boot files must change to go on."""
    console, old = session.console, session.files.load().display
    console.say(HOW_TO_ANSWER)
    new, confirmed = _ask_until_right(session, old)
    _save(session, old, new)
    width, height = panel_size(new)
    console.say(
        f"The panel is saved in {session.files.config}: {width}x{height}, {new.color_order}, "
        f"GPIO {new.gpio}."
    )
    if not confirmed:
        console.say(
            "It has more LEDs than this system can send to yet (spidev.bufsiz, or the overlay's "
            f"num_leds, is too small). Next, {PREPARE}. Then run `sudo pimaze setup` again to "
            "check the picture and set up the sensor."
        )
    elif _needs_more(plan_for(new, session.board), old):
        session.reminders.append(f"The new pin or size needs the Pi prepared: {PREPARE}.")
    return confirmed


def _ask_until_right(session: SetupSession, old: DisplayConfig) -> tuple[DisplayConfig, bool]:
    """The settings, and whether the builder has seen a picture made with them."""
    config = found = old
    worth_a_look = old != DisplayConfig()
    while True:
        try:
            config = _with_pin(session, config)
            with closing(_open(session, old, config)) as lights:
                with suppress(OutOfReach):
                    if worth_a_look and session.looks_right(lights, "With the saved settings"):
                        return config, True
                worth_a_look = False
                found = _survey(session, lights, config)
            with closing(ProbeDisplay(session, found)) as lights:
                if session.looks_right(lights):
                    return found, True
            remedy = "The map may be wrong; without display.ledmap the wiring is asked for."
            raise StartOver(remedy if config.ledmap else "Then one answer was off.")
        except OutOfReach:
            return found, False
        except StartOver as reason:
            session.console.say(f"{reason} Starting over.")


def _with_pin(session: SetupSession, config: DisplayConfig) -> DisplayConfig:
    if session.board is None:  # the pins are a Pi's; opening the panel will say so
        return config
    while True:
        gpio = session.console.number(PIN_QUESTION, GPIOS, default=config.gpio)
        if gpio == _SPI_HEADER_PIN != config.gpio:
            gpio = SPI_GPIO if session.console.confirm(_HEADER_QUESTION) else gpio
        chosen = config if gpio == config.gpio else replace(config, gpio=gpio, driver="auto")
        try:
            plan_for(chosen, session.board)
        except UnfixableError as error:
            session.console.say(f"That cannot work: {error}")
        else:
            return chosen


def _open(session: SetupSession, old: DisplayConfig, config: DisplayConfig) -> ProbeDisplay:
    try:
        return ProbeDisplay(session, config)
    except HardwareError as error:
        if config.gpio == old.gpio or session.board is None:
            raise
        _save(session, old, config)  # the installer prepares the pin that the config names
        raise PimazeError(
            error.cause,
            f"{error.cure}\nGPIO {config.gpio} is saved in {session.files.config}. "
            f"Next, {PREPARE}, then `sudo pimaze setup` again.",
        ) from error


def _survey(session: SetupSession, lights: ProbeDisplay, config: DisplayConfig) -> DisplayConfig:
    color_order = find_color_order(session.console, lights)
    config = replace(config, color_order=color_order)
    lights.close()  # with four colours an LED, only a shorter waveform may reach them all
    if config.ledmap:
        return _upright(session, _with_map_size(session, config))
    with closing(ProbeDisplay(session, config)) as lights:
        survey = LayoutSurvey(session.console, lights, color_order)
        survey.run()
    try:
        return replace(config, **(UNWIRED | survey.found))
    except ConfigError as error:  # a current cap that was meant for a smaller panel
        raise ConfigError(error.cause, error.cure, Location(str(session.files.config))) from error


def _with_map_size(session: SetupSession, config: DisplayConfig) -> DisplayConfig:
    """Ask for the size if the map gives none. Many do not, as WLED keeps it in its settings."""
    if config.ledmap is None or states_size(config.ledmap):
        return config
    width, height = (
        session.console.number(
            f"The map gives no size. How many LEDs {way} is it, as WLED has it?",
            range(SIDES[0], SIDES[1] + 1),
            default=side,
        )
        for way, side in zip(("wide", "high"), config.unturned_size, strict=True)
    )
    return replace(config, width=width, height=height, rotation=0)


def _upright(session: SetupSession, config: DisplayConfig) -> DisplayConfig:
    """Ask which way up the toy is held, which a map does not say."""
    with closing(ProbeDisplay(session, config)) as lights:
        try:
            return config.turned_back(session.ask_turns(lights))
        except OutOfReach:
            return config


def _save(session: SetupSession, old: DisplayConfig, new: DisplayConfig) -> None:
    changed = {key: value for key, value in vars(new).items() if value != getattr(old, key)}
    session.files.change("display", changed)


def _needs_more(new: ChainPlan, saved: DisplayConfig) -> bool:
    """Whether the new plan needs boot settings or rights for the service that the old did not."""
    try:
        old = plan_for(saved, new.board)
    except UnfixableError:
        return True
    is_other_driver = new.config_line != old.config_line or new.needs_root != old.needs_root
    return is_other_driver or new.bufsiz > old.bufsiz
