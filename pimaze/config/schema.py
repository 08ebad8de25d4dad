"""The config as a whole, and its small sections."""

from dataclasses import dataclass, field
from typing import Any

from pimaze.config.display import DisplayConfig
from pimaze.config.sensor import SensorConfig
from pimaze.config.setting import setting

FORMAT = 1  # of the file; a file without a `format` key is format 1


@dataclass(frozen=True)
class PhysicsConfig:
    solver: str = setting(str, "impulse", "How contacts are solved", choices=("impulse", "shock"))


@dataclass(frozen=True)
class PowerConfig:
    auto_off: bool = setting(
        bool, True, "Power off when left face down, asleep for 15 minutes, or unplayed for 17"
    )


def _gpio_of(part: str, example: int) -> Any:
    return setting(int, None, f"The GPIO of {part}", limits=(2, 27), example=example)


@dataclass(frozen=True)
class PartsConfig:
    """Each key names a module in pimaze/devices, which is loaded only if the key is set."""

    button: int | None = _gpio_of("a button, whose other leg goes to ground", 17)
    buzzer: int | None = _gpio_of("a passive piezo buzzer", 22)
    motor: int | None = _gpio_of("the transistor that switches a vibration motor", 27)
    battery: bool = setting(bool, True, "Watch the battery, if the kernel reports one")


@dataclass(frozen=True)
class Config:
    display: DisplayConfig = field(default_factory=DisplayConfig)
    sensor: SensorConfig = field(default_factory=SensorConfig)
    physics: PhysicsConfig = field(default_factory=PhysicsConfig)
    power: PowerConfig = field(default_factory=PowerConfig)
    parts: PartsConfig = field(default_factory=PartsConfig)
