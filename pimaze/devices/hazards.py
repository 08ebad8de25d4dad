"""Settings of the system under which frames are sent without error, and arrive garbled.

Each function gives the cause and the cure, or None. The daemon logs them; doctor fails on them.
"""

from pathlib import Path

from hardware.board import boot_config, system_file
from hardware.boot import config_txt
from hardware.leds.plan import AUDIO_MODULE, ChainPlan

_I2S_MODULE = "snd_soc_bcm2835_i2s"
_INSTALL = "Run `sudo pimaze service install`, or"
_OVERLAY_GPIO = "4"  # the overlay's default


def hazards(plan: ChainPlan, root: Path) -> list[str]:
    return [found for check in (core_clock, audio, pio_overlay) if (found := check(plan, root))]


def core_clock(plan: ChainPlan, root: Path) -> str | None:
    if not (plan.board and plan.core_clock_lines):
        return None
    settings = boot_settings(plan, root)
    if settings is None or settings.get("force_turbo") == "1":
        return None
    wanted = plan.core_clock_lines
    busy, idle = ("500", "200") if plan.board.is_pi4 else ("400", "250")  # MHz, if not set
    busy, idle = settings.get("core_freq", busy), settings.get("core_freq_min", idle)
    if plan.board.is_pi4 and settings.get("hdmi_enable_4kp60") == "1":
        busy, wanted = "550", tuple(line.replace("500", "550") for line in wanted)
    if busy == idle:
        return None
    return (
        f"the core clock moves between {idle} and {busy} MHz and SPI with it, which can turn the "
        f"LEDs full white, past any current cap. {_INSTALL} add `{'` and `'.join(wanted)}` under "
        f"[all] in {boot_config(root)}; then reboot."
    )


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
