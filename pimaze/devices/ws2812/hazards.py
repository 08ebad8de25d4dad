"""Settings of the system under which frames are sent without error, and arrive garbled.

Each check gives the cause and the cure, or None. The daemon logs them; doctor fails on them.
"""

from pathlib import Path
from typing import NamedTuple

from hardware.board import ROOT, boot_config, system_file
from hardware.boot import config_txt, core_clock
from hardware.errors import UnfixableError
from hardware.leds.plan import AUDIO_MODULE, ChainPlan

# While this file exists, a toy that was playing when it was upgraded plays on. A reboot removes
# it, and brings in the pinned clock.
CLOCK_WAIVER = Path("/run/pimaze-upgraded")

_WHITE = "SPI's pulses stretch and the LEDs can turn full white, past any current cap"
_I2S_MODULE = "snd_soc_bcm2835_i2s"
_INSTALL = "Run `sudo pimaze service install`, or"
_OVERLAY_GPIO = "4"  # the overlay's default


class ClockHazard(NamedTuple):
    message: str
    certain: bool  # otherwise the clock may be pinned, but there is no way to know


def hazards(plan: ChainPlan, root: Path) -> list[str]:
    clock = moving_clock(plan, root)
    found = clock.message if clock else None, audio(plan, root), pio_overlay(plan, root)
    return list(filter(None, found))


def refuse_moving_clock(plan: ChainPlan) -> None:
    """This hazard alone can overload the supply, so nothing is sent while it is certain."""
    hazard = moving_clock(plan, ROOT)
    if hazard and hazard.certain and not CLOCK_WAIVER.exists():
        raise UnfixableError(
            f"the LEDs are not used, because {hazard.message} To play at your own risk, set "
            "display.allow_unpinned_clock = true."
        )


def moving_clock(plan: ChainPlan, root: Path) -> ClockHazard | None:
    if not (plan.board and plan.core_clock_lines):
        return None
    now = core_clock.in_force(plan.board, root)
    if now and now.pinned:
        return None
    later, file = core_clock.after_reboot(plan.board, root), boot_config(root)
    lines = "` and `".join(core_clock.pinning(plan.core_clock_lines, boot_settings(plan, root)))
    cure = f"{_INSTALL} add `{lines}` under [all] in {file}; then reboot."
    if later and later.pinned:
        cure = f"{file} pins it from the next boot on: after any edit, run `sudo reboot`."
    # Without the firmware's word, a pin in the file may be newer than this boot. A file that
    # surely has none is believed, as a wrong guess the other way can draw 16 A on 16x16 LEDs.
    clock = now or (later if later and not later.pinned else None)
    if clock is None:
        doubt = "`vcgencmd` does not say whether the core clock is pinned. If it moves"
        return ClockHazard(f"{doubt}, {_WHITE}. {cure}", certain=False)
    moves = f"the core clock moves between {clock.idle_mhz} and {clock.busy_mhz} MHz"
    return ClockHazard(f"{moves}, so {_WHITE}. {cure}", certain=True)


def audio(plan: ChainPlan, root: Path) -> str | None:
    if not plan.needs_root:
        return None
    lines = (system_file(root / "proc/modules") or b"").decode(errors="replace").splitlines()
    loaded = {line.partition(" ")[0] for line in lines}
    if plan.uses_pwm and AUDIO_MODULE in loaded:
        return (
            f"analogue audio ({AUDIO_MODULE}) shares PWM with GPIO {plan.gpio}, so the LEDs flash "
            f"at random. {_INSTALL} `echo 'blacklist {AUDIO_MODULE}' | sudo tee "
            f"/etc/modprobe.d/no-audio.conf` and set `dtparam=audio=off` in {boot_config(root)}; "
            "then reboot."
        )
    if not plan.uses_pwm and _I2S_MODULE in loaded:
        return (
            f"I2S audio shares PCM with GPIO {plan.gpio}. Remove `dtparam=i2s=on` and any sound "
            f"card's dtoverlay from {boot_config(root)}, and reboot; or use GPIO 10."
        )
    return None


def pio_overlay(plan: ChainPlan, root: Path) -> str | None:
    settings = boot_settings(plan, root) if plan.driver == "pio" else None
    if settings is None:
        return None
    parameters = settings.get("dtoverlay=ws2812-pio")
    problem = "is not turned on" if parameters is None else _overlay_mismatch(plan, parameters)
    return problem and (
        f"the ws2812-pio overlay {problem}. {_INSTALL} make its line in {boot_config(root)} "
        f"`{plan.boot_needs.config[0]}`; then reboot."
    )


def boot_settings(plan: ChainPlan, root: Path) -> dict[str, str] | None:
    """What config.txt sets for this board; None if it cannot be read."""
    data = system_file(boot_config(root))
    return None if data is None else config_txt.settings(data.decode(errors="replace"), plan.board)


def _overlay_mismatch(plan: ChainPlan, parameters: str) -> str | None:
    given = dict(parameter.partition("=")[::2] for parameter in parameters.split(","))
    if (gpio := given.get("gpio", _OVERLAY_GPIO)) != str(plan.gpio):
        return f"is on GPIO {gpio}, and display.gpio is {plan.gpio}"
    if (given.get("rgbw", "off") not in ("off", "0", "false", "no")) != (plan.channels == 4):
        return "and display.color_order disagree on whether the LEDs are RGBW"
    count = given.get("num_leds", "")
    if not count.isdecimal() or int(count) < plan.led_count:
        return f"is not set for the panel's {plan.led_count} LEDs"
    return None
