"""The `[display]` section."""

from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from hardware.leds.plan import SAFE_DMA, SPI_GPIO
from hardware.leds.power import cap_milliamps
from hardware.leds.waveform import WAVEFORMS
from pimaze.config.setting import setting

KINDS = ("ws2812", "sense-hat")  # each names a module in pimaze/devices; the first is the default
SIDES = (8, 64)  # the shortest and the longest, in LEDs
CORNERS = ("top-left", "top-right", "bottom-left", "bottom-right")
LINES = ("rows", "columns")
COLOR_ORDERS = tuple("".join(rgb) + white for white in ("", "W") for rgb in permutations("RGB"))

_SD_CARD_DMA = 5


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
        "The most current that the panel may draw. If unset, it is 1 mA for each LED plus 550",
        limits=(1, 500_000),
        example=800,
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

    def __post_init__(self) -> None:
        if self.kind != "ws2812":  # the keys that can contradict each other all describe a chain
            return
        if self.driver == "spi" and self.gpio != SPI_GPIO:
            raise ValueError(
                f"the spi driver sends on GPIO {SPI_GPIO} only, and display.gpio is {self.gpio}. "
                'Change it, or set display.driver = "auto".'
            )
        if self.dma == _SD_CARD_DMA:
            raise ValueError(f"display.dma = 5 can corrupt the SD card. Use {SAFE_DMA}.")
        if self.ledmap is None:  # a map has a size and an LED count of its own
            self._check_tiles()
            cap_milliamps(self.width * self.height, self.max_milliamps)

    @property
    def unturned_size(self) -> tuple[int, int]:
        """Width and height before rotation, which is how the wiring keys see the panel."""
        return (self.height, self.width) if self.rotation % 180 else (self.width, self.height)

    def _check_tiles(self) -> None:
        tiles = {"tile_width": self.tile_width, "tile_height": self.tile_height}
        for (key, tile), side in zip(tiles.items(), self.unturned_size, strict=True):
            if tile is not None and side % tile:
                raise ValueError(
                    f"display.{key} is {tile}, which does not divide that side's {side} LEDs. "
                    "Give the size of one tile, and of them all in width and height."
                )
