"""What a chain needs: its driver on a board's pin, the system's settings, and its current."""

from typing import NamedTuple

from hardware.board import Board
from hardware.errors import UnfixableError

SPI_GPIO = 10
PWM_GPIOS = (12, 13, 18, 19)
PCM_GPIO = 21
SAFE_DMA = 10
STOCK_BUFSIZ = 4096
AUDIO_MODULE = "snd_bcm2835"
SPI_DEVICE = "/dev/spidev0.0"
PIO_DEVICE = "/dev/leds0"

_MAX_TRANSFER = 65532  # bytes; up to the Pi 4 the kernel splits a longer one
# rpi-ws281x sends a frame as one DMA transfer, whose length has 16 bits.
_MAX_BY_PWM, _MAX_BY_PCM = 2728, 5459  # LEDs
_I2C_GPIOS = {2: "SDA", 3: "SCL"}
_BYTE_SECONDS = 10e-6  # at the LEDs' own 800 kHz
_LATCH_SECONDS = 300e-6

# The worst case of the LEDs' datasheets.
DARK_MILLIAMPS = 1  # each LED's controller, lit or not
CHANNEL_MILLIAMPS = 20  # one colour of one LED at 255
DEFAULT_LIGHT_MILLIAMPS = 550  # what the default cap leaves for light


class Draw(NamedTuple):
    """What one LED draws, in mA."""

    dark: float
    channel: float  # for one colour at 255


WS2812_DRAW = Draw(DARK_MILLIAMPS, CHANNEL_MILLIAMPS)


class Waveform(NamedTuple):
    """How SPI imitates the LEDs' pulses: each bit of colour becomes a few bits on MOSI."""

    hertz: int
    zero: str
    one: str
    padding: int  # low bytes, 300 µs: before the data, as MOSI may idle high, and after, to latch

    @property
    def bits(self) -> int:
        """The bits on MOSI for each bit of colour, and so also the bytes for each byte."""
        return len(self.zero)


WAVEFORMS = {
    "3-bit": Waveform(2_400_000, "100", "110", 90),  # rpi-ws281x's; for older WS2812B only
    "4-bit": Waveform(3_000_000, "1000", "1100", 113),  # suits old and new WS2812B, and SK6812
    "8-bit": Waveform(6_500_000, "11000000", "11111000", 250),  # Pi5Neo's, for the Pi 5
}


class ChainPlan(NamedTuple):
    board: Board | None
    gpio: int
    driver: str  # "spi", "ws281x" or "pio"
    waveform: Waveform  # of the "spi" driver
    led_count: int
    channels: int  # bytes for each LED: 3, or 4 for RGBW
    dma: int = SAFE_DMA
    better_waveform: Waveform | None = None  # the one to be used once spidev's buffer holds it

    @property
    def wire_bytes(self) -> int:
        return self.led_count * self.channels

    @property
    def uses_spi(self) -> bool:
        return self.gpio == SPI_GPIO and self.driver != "pio"

    @property
    def uses_pwm(self) -> bool:
        return self.driver == "ws281x" and self.gpio in PWM_GPIOS

    @property
    def needs_root(self) -> bool:
        """Whether the driver uses PWM or PCM, which are reached through /dev/mem."""
        return self.driver == "ws281x" and not self.uses_spi

    @property
    def transfer_bytes(self) -> int:
        """What a frame needs of spidev's buffer; 0 where it does not go through it."""
        if self.driver == "spi":
            return self.wire_bytes * self.waveform.bits + 2 * self.waveform.padding
        # rpi-ws281x sizes each transfer for four colours at three bits a bit.
        return 12 * self.led_count + 24 if self.uses_spi else 0

    @property
    def bufsiz(self) -> int:
        """A `spidev.bufsiz` that holds a frame, in whole pages."""
        best = self._replace(waveform=self.better_waveform or self.waveform)
        return -(-best.transfer_bytes // STOCK_BUFSIZ) * STOCK_BUFSIZ

    @property
    def max_transfer_bytes(self) -> float:
        """Bytes that the board's SPI sends without a pause, whatever the buffer."""
        return float("inf") if self.board and self.board.is_pi5 else _MAX_TRANSFER

    @property
    def max_dma_leds(self) -> float:
        """LEDs that one DMA transfer reaches. Past that its length wraps, and only a few light."""
        if not self.needs_root:
            return float("inf")
        return _MAX_BY_PWM if self.uses_pwm else _MAX_BY_PCM

    @property
    def frame_seconds(self) -> float:
        if self.driver == "spi":
            return self.transfer_bytes * 8 / self.waveform.hertz
        if self.driver == "pio":
            return self.wire_bytes * _BYTE_SECONDS + _LATCH_SECONDS
        # rpi-ws281x sends four colours' worth; on SPI it then waits as long as the real ones take.
        sent = 4 * self.led_count + (self.wire_bytes if self.uses_spi else 0)
        return sent * _BYTE_SECONDS + _LATCH_SECONDS

    @property
    def follows_core_clock(self) -> bool:
        """Whether the core clock times the pulses. PWM, PCM and a Pi 5's SPI have their own."""
        return self.uses_spi and not (self.board and self.board.is_pi5)

    @property
    def config_line(self) -> str:
        """The line that the driver needs in config.txt. PCM needs none."""
        if self.uses_spi:
            return "dtparam=spi=on"
        if self.driver == "pio":
            overlay = f"dtoverlay=ws2812-pio,gpio={self.gpio},num_leds={self.led_count}"
            return overlay + (",rgbw" if self.channels == 4 else "")
        return "dtparam=audio=off" if self.uses_pwm else ""


def plan_chain(
    board: Board | None,
    gpio: int,
    led_count: int,
    channels: int = 3,
    driver: str = "auto",
    waveform: str = "auto",
    dma: int = SAFE_DMA,
    bufsiz: float = float("inf"),
) -> ChainPlan:
    """Resolve each "auto" setting into a plan. Raises UnfixableError if no plan can work."""
    pi5 = board is not None and board.is_pi5
    if driver == "auto":
        driver = "spi" if gpio == SPI_GPIO else "pio" if pi5 else "ws281x"
    name = waveform if waveform != "auto" else "8-bit" if pi5 else "4-bit"
    plan = ChainPlan(board, gpio, driver, WAVEFORMS[name], led_count, channels, dma)
    if waveform == "auto" and driver == "spi" and not pi5:
        plan = _fitted(plan, bufsiz)
    _refuse_impossible(plan)
    return plan


def cap_milliamps(led_count: int, max_milliamps: float | None, draw: Draw = WS2812_DRAW) -> float:
    """The cap in force. Raises UnfixableError if it leaves nothing for light."""
    dark = led_count * draw.dark
    default = dark + DEFAULT_LIGHT_MILLIAMPS
    if max_milliamps is None:
        return default
    if max_milliamps <= dark:
        raise UnfixableError(
            f"display.max_milliamps is {max_milliamps:g}, but {led_count} LEDs draw {dark:g} mA "
            "when dark.",
            f"Raise it to what the supply gives, or remove it for {default:g}.",
        )
    return max_milliamps


def light_budget(led_count: int, max_milliamps: float | None, draw: Draw = WS2812_DRAW) -> int:
    """The most that all the 8-bit values of a frame may add up to."""
    spare = cap_milliamps(led_count, max_milliamps, draw) - led_count * draw.dark
    return int(spare * 255 / draw.channel)


def _fitted(plan: ChainPlan, bufsiz: float) -> ChainPlan:
    """Fall back to the 3-bit waveform if need be: it is shorter, but suits only older LEDs."""
    if plan.transfer_bytes > plan.max_transfer_bytes:
        return plan._replace(waveform=WAVEFORMS["3-bit"])
    if plan.transfer_bytes > bufsiz:
        return plan._replace(waveform=WAVEFORMS["3-bit"], better_waveform=plan.waveform)
    return plan


def _refuse_impossible(plan: ChainPlan) -> None:
    board, use_auto = plan.board, 'Set display.driver = "auto".'
    if plan.gpio in _I2C_GPIOS:
        raise UnfixableError(
            f"GPIO {plan.gpio} is {_I2C_GPIOS[plan.gpio]}, one of the sensor's two pins.",
            "Put the LEDs' data wire on GPIO 10 (pin 19), and set display.gpio = 10.",
        )
    if plan.driver == "pio" and board and not board.is_pi5:
        raise UnfixableError(f"the pio driver needs a Pi 5, and this is a {board}.", use_auto)
    if plan.driver == "ws281x" and board and board.is_pi5:
        raise UnfixableError(f"rpi-ws281x does not support the {board}.", use_auto)
    if plan.driver == "ws281x" and plan.gpio not in (SPI_GPIO, *PWM_GPIOS, PCM_GPIO):
        raise UnfixableError(
            f"only a Pi 5 can drive LEDs on GPIO {plan.gpio}.",
            "Set display.gpio to 10, 12, 13, 18, 19 or 21: "
            "the GPIO's number, not the header pin's (GPIO 10 is pin 19).",
        )
    if plan.transfer_bytes > plan.max_transfer_bytes:
        raise UnfixableError(
            f"a frame takes {plan.transfer_bytes} bytes, and this board's SPI sends at most "
            f"{_MAX_TRANSFER} at once.",
            'Set display.spi_waveform = "3-bit", or use GPIO 21.',
        )
    if plan.led_count > plan.max_dma_leds:
        other = "GPIO 21 (pin 40)" if plan.led_count <= _MAX_BY_PCM else "GPIO 10 (pin 19)"
        raise UnfixableError(
            f"GPIO {plan.gpio} can drive at most {plan.max_dma_leds} LEDs, and the panel has "
            f"{plan.led_count}.",
            f"Move the data wire to {other}, and set display.gpio to match.",
        )
