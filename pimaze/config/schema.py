"""The config's sections and keys."""

import math
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hardware.errors import UnfixableError
from hardware.leds import hub75
from hardware.leds.plan import SAFE_DMA, SPI_GPIO, WAVEFORMS, WS2812_DRAW, Draw, cap_milliamps
from hardware.sensor import DEFAULT_MOUNTING, MOUNTINGS
from hardware.sensor.chips import CHIP_SPECS, DEFAULT_CHIP
from pimaze.errors import ConfigError

# Each is a class in devices/fitted.py; the first is the default.
KINDS = ("ws2812", "sense-hat", "hub75")
# The keys that have another default for one kind.
KIND_DEFAULTS: dict[str, dict[str, Any]] = {
    "hub75": {"width": 64, "height": 32, "color_order": "RGB"}
}
SIDES = (8, 64)  # the shortest and the longest, in LEDs
CORNERS = ("top-left", "top-right", "bottom-left", "bottom-right")
LINES = ("rows", "columns")
COLOR_ORDERS = tuple("".join(rgb) + white for white in ("", "W") for rgb in permutations("RGB"))
ADDRESSES = tuple(sorted({each for family in CHIP_SPECS.values() for each in family.addresses}))

FORMAT = 1  # of the file; a file without a `format` key is format 1

_SD_CARD_DMA = 5


class Setting(NamedTuple):
    """How a key is declared: once, for the loader, the commented file and the docs' test."""

    kind: type  # bool, int, float, str or Path
    default: object
    help: str
    choices: tuple[object, ...] = ()
    limits: tuple[float, float] | None = None
    example: object = None  # shown in the commented file for a key that has no default
    hexadecimal: bool = False
    word: str = ""  # that may stand in place of a number

    def accept(self, value: object) -> Any:
        """A value from the file as the program uses it; None if it is not allowed."""
        if isinstance(value, bool) or self.kind is bool:
            return value if type(value) is self.kind else None
        if self.word and isinstance(value, str):
            return self.word if value.strip().casefold() == self.word else None
        if self.kind in (str, Path):
            return self._text(value) if isinstance(value, str) else None
        return self._number(value) if isinstance(value, int | float) else None

    def allowed(self) -> str:
        """What `accept` takes, in words."""
        if self.choices:
            *others, last = map(self.spell, self.choices)
            return f"{', '.join(others)} or {last}" if others else last
        span = f" from {self.limits[0]:g} to {self.limits[1]:g}" if self.limits else ""
        span += f", or {self.spell(self.word)}" if self.word else ""
        return {
            bool: "true or false",
            int: f"a whole number{span}",
            float: f"a number{span}",
            str: "text in quotes",
            Path: "a file name in quotes",
        }[self.kind]

    def spell(self, value: object) -> str:
        """The value as it is written in the file."""
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int) and self.hexadecimal and value >= 0:
            return f"0x{value:02x}"
        return f'"{value}"' if isinstance(value, str | Path) else str(value)

    def _text(self, value: str) -> object:
        value = value.strip()
        if self.choices:
            return next((c for c in self.choices if str(c).casefold() == value.casefold()), None)
        return self.kind(value) if value and "\0" not in value else None

    def _number(self, value: float) -> object:
        low, high = self.limits or (-(2**63), 2**63)
        if not low <= value <= high or (self.choices and value not in self.choices):
            return None
        return self.kind(value) if self.kind is float or value == math.floor(value) else None


def setting(kind: type, default: object, help: str, **options: Any) -> Any:
    """A field of a section. The `options` are `Setting`'s."""
    return field(default=default, metadata={Setting: Setting(kind, default, help, **options)})


class KeyFault(ConfigError):
    """A fault in one section or key, which the loader places on that one's line."""

    def __init__(self, cause: str, cure: str, *name: str) -> None:
        super().__init__(cause, cure)
        self.name = name  # the section, then the key


@dataclass(frozen=True)
class DisplayConfig:
    width: int = setting(int, 16, "LEDs across, as the player sees them", limits=SIDES)
    height: int = setting(int, 16, "LEDs down, as the player sees them", limits=SIDES)
    gpio: int = setting(
        int,
        SPI_GPIO,
        "The data GPIO. 10 suits every Pi; 12, 13, 18, 19 and 21 need root; a Pi 5 takes any",
        limits=(0, 27),
    )
    driver: str = setting(
        str,
        "auto",
        "auto uses spi on GPIO 10. On other pins it uses ws281x, or pio on a Pi 5",
        choices=("auto", "spi", "ws281x", "pio"),
    )
    color_order: str = setting(
        str, "GRB", "The colours' order on the wire; GRBW for SK6812 RGBW", choices=COLOR_ORDERS
    )
    brightness: float = setting(float, 0.15, "Share of the LEDs' full light", limits=(0.01, 1))
    max_fps: float = setting(
        float, 120, "Frames a second, if the wire allows; fewer save battery", limits=(10, 480)
    )
    max_milliamps: float | None = setting(
        float,
        None,
        "The most current that the panel may draw. If unset, it is 550 more than when dark",
        limits=(1, 500_000),
        example=800,
    )
    scale: int | Literal["auto"] = setting(
        int,
        "auto",
        "LEDs to a tile of a level. auto is the most at which the whole level fits",
        limits=(1, 16),
        word="auto",
    )

    start: str = setting(str, "top-left", "The corner of the first LED", choices=CORNERS)
    lines: str = setting(str, "rows", "Which way the LEDs are chained", choices=LINES)
    serpentine: bool = setting(bool, True, "Every other line runs backwards")
    rotation: int = setting(
        int, 0, "Turn the picture clockwise on the panel, in degrees", choices=(0, 90, 180, 270)
    )
    tile_width: int | None = setting(
        int,
        None,
        "LEDs across one of several chained panels, before rotation",
        limits=(1, 64),
        example=8,
    )
    tile_height: int | None = setting(
        int,
        None,
        "LEDs down one of several chained panels, before rotation",
        limits=(1, 64),
        example=8,
    )
    tile_start: str = setting(str, "top-left", "The corner of the first tile", choices=CORNERS)
    tile_lines: str = setting(str, "rows", "What the tiles are chained along", choices=LINES)
    tile_serpentine: bool = setting(bool, False, "Every other line of tiles runs backwards")
    tile_turned: bool = setting(bool, False, "Every other line of tiles is mounted upside down")
    ledmap: Path | None = setting(
        Path,
        None,
        "A WLED ledmap.json, in place of start, lines, serpentine and the tile keys",
        example="ledmap.json",
    )

    spi_waveform: str = setting(
        str,
        "auto",
        "auto is 4-bit, or 3-bit where that does not fit; 8-bit on a Pi 5",
        choices=("auto", *WAVEFORMS),
    )
    allow_unpinned_clock: bool = setting(
        bool, False, "Use GPIO 10 even if the core clock moves, which can turn the LEDs full white"
    )
    dma: int = setting(int, SAFE_DMA, "The DMA channel of the ws281x driver", limits=(0, 14))

    kind: str = setting(
        str,
        KINDS[0],
        "The kind of display; a Sense HAT uses only brightness, max_fps and rotation",
        choices=KINDS,
    )
    pinout: str = setting(
        str,
        "bonnet",
        "How a HUB75 panel is connected. It is 64x32 and RGB unless the keys above say otherwise",
        choices=tuple(hub75.PINOUTS),
    )

    @classmethod
    def of_kind(cls, kind: str) -> "DisplayConfig":
        return cls(kind=kind, **KIND_DEFAULTS.get(kind, {}))

    def __post_init__(self) -> None:
        if self.kind == "hub75":
            self._check_hub75()
        if self.kind != "ws2812":  # the other keys that can contradict each other describe a chain
            return
        if self.driver == "spi" and self.gpio != SPI_GPIO:
            raise KeyFault(
                f"the spi driver sends on GPIO {SPI_GPIO} only, and display.gpio is {self.gpio}.",
                'Change it, or set display.driver = "auto".',
                "display",
                "driver",
            )
        if self.dma == _SD_CARD_DMA:
            raise KeyFault(
                "display.dma = 5 can corrupt the SD card.", f"Use {SAFE_DMA}.", "display", "dma"
            )
        if self.ledmap is None:  # a map has a size and an LED count of its own
            self._check_tiles()
            self._check_cap(WS2812_DRAW)

    @property
    def unturned_size(self) -> tuple[int, int]:
        """Width and height before rotation, which is how the wiring keys see the panel."""
        return (self.height, self.width) if self.rotation % 180 else (self.width, self.height)

    def turned_back(self, turns: int) -> "DisplayConfig":
        """The keys that set upright a picture which appears so many quarter turns clockwise."""
        width, height = (self.height, self.width) if turns % 2 else (self.width, self.height)
        rotation = (self.rotation - 90 * turns) % 360
        return replace(self, width=width, height=height, rotation=rotation)

    def _check_cap(self, draw: Draw) -> None:
        try:
            cap_milliamps(self.width * self.height, self.max_milliamps, draw)
        except UnfixableError as error:
            raise KeyFault(error.cause, error.cure, "display", "max_milliamps") from error

    def _check_hub75(self) -> None:
        if self.unturned_size not in hub75.SIZES:
            sizes = ", ".join(f"{width}x{height}" for width, height in hub75.SIZES)
            raise KeyFault(
                f"a HUB75 panel cannot be {self.width}x{self.height} at rotation {self.rotation}.",
                f"Before rotation, its size must be one of {sizes}.",
                "display",
                "width",
            )
        if "W" in self.color_order:
            cause = "a HUB75 panel has no white LEDs."
            raise KeyFault(cause, 'Most are "RGB".', "display", "color_order")
        self._check_cap(hub75.draw_of(self.unturned_size))

    def _check_tiles(self) -> None:
        tiles = {"tile_width": self.tile_width, "tile_height": self.tile_height}
        for (key, tile), side in zip(tiles.items(), self.unturned_size, strict=True):
            if tile is not None and side % tile:
                raise KeyFault(
                    f"display.{key} is {tile}, which does not divide that side's {side} LEDs.",
                    "Give the size of one tile, and of them all in width and height.",
                    "display",
                    key,
                )


@dataclass(frozen=True)
class SensorConfig:
    chip: str = setting(
        str, DEFAULT_CHIP, "The kind of sensor; setup finds it", choices=tuple(CHIP_SPECS)
    )
    bus: int = setting(int, 1, "The I2C bus, /dev/i2c-N", limits=(0, 255))
    address: int | None = setting(
        int,
        None,
        "Look for the chip only at this address, and accept it even if its id is unknown",
        choices=ADDRESSES,
        example=0x68,
        hexadecimal=True,
    )
    mounting: str | None = setting(
        str,
        None,
        "The chip's axes towards the panel's right and top",
        choices=MOUNTINGS,
        example=DEFAULT_MOUNTING,
    )

    def __post_init__(self) -> None:
        addresses = CHIP_SPECS[self.chip].addresses
        if self.address is not None and self.address not in addresses:
            allowed = " or ".join(f"{address:#04x}" for address in addresses)
            raise KeyFault(
                f"address {self.address:#04x} does not suit the {self.chip.upper()}, which answers "
                f"at {allowed}.",
                "Correct it, or set sensor.chip to the kind that you have.",
                "sensor",
                "address",
            )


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
    """Each key has a class in devices/fitted.py, which is loaded only if the key is set."""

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
