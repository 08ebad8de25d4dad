"""Opening a chain by its plan, and the two drivers that write to a node of the kernel's.

The third is in `ws281x`. A driver's library is imported only when it is opened.
"""

import bisect
import errno
import os
import time
from collections.abc import Callable

import numpy as np

from hardware.board import boot_config
from hardware.errors import UnfixableError
from hardware.leds.access import (
    check_access,
    check_bufsiz,
    driver_node_error,
    frame_too_large,
    import_library,
    live_bufsiz,
)
from hardware.leds.chain import Bytes, Chain, Encoder, Port
from hardware.leds.plan import PIO_DEVICE, SPI_DEVICE, STOCK_BUFSIZ, ChainPlan
from hardware.leds.ws281x import Ws281xEncoder, Ws281xPort, check_board

_PIO_GAMMA = 1 / 0.45
_PIO_SLOTS = [1, 0, 2, 3]  # of each wire byte: the kernel takes R, G, B, W and sends G, R, B, W
_PIO_FULL_BRIGHTNESS = b"\xff"  # a write of one byte sets it
_MAX_PIO_LEDS = 8192


def encoder_for(plan: ChainPlan) -> Encoder:
    """The plan's encoder. It needs no device, so it can be timed on any machine."""
    return _DRIVERS[plan.driver][0](plan)


def check_ready(plan: ChainPlan) -> None:
    """Raise the error that would stop the chain from opening. This sends nothing."""
    if plan.driver == "ws281x" and plan.board:
        check_board(plan)
    check_access(plan)
    check_bufsiz(plan, live_bufsiz())


def open_chain(plan: ChainPlan) -> Chain:
    """Open the chain, and send black. Call `check_ready` first: its errors are clearer."""
    encoder, port = _DRIVERS[plan.driver]
    return Chain(plan.wire_bytes, encoder(plan), port(plan))


def longest_plan(plan: ChainPlan) -> ChainPlan:
    """`plan`, cut to as many LEDs as the running system can send in one piece."""
    check_access(plan)
    if plan.driver == "pio":
        return plan._replace(led_count=min(plan.led_count, overlay_led_count(plan)))
    if not plan.uses_spi:
        return plan._replace(led_count=int(min(plan.led_count, plan.max_dma_leds)))
    room = min(live_bufsiz() or STOCK_BUFSIZ, plan.max_transfer_bytes)
    padding = plan._replace(led_count=0).transfer_bytes
    each = plan._replace(led_count=1).transfer_bytes - padding
    return plan._replace(led_count=max(1, min(plan.led_count, int(room - padding) // each)))


class SpiEncoder:
    """Draws the LEDs' pulses on the SPI bus's MOSI pin, which needs no root on any Pi."""

    def __init__(self, plan: ChainPlan) -> None:
        waveform = plan.waveform
        pulses = np.array([list(map(int, waveform.zero)), list(map(int, waveform.one))], np.uint8)
        bits = np.unpackbits(np.arange(256, dtype=np.uint8))
        self._table = np.packbits(pulses[bits]).reshape(256, waveform.bits)
        self._transfer = np.zeros(plan.transfer_bytes, np.uint8)
        self._data = self._transfer[waveform.padding : -waveform.padding].reshape(-1, waveform.bits)

    def encode(self, wire: Bytes) -> Bytes:
        self._table.take(wire, 0, self._data, "clip")  # any other mode goes through a copy
        return self._transfer


class SpiPort:
    def __init__(self, plan: ChainPlan) -> None:
        self._plan = plan
        self._spi = import_library(plan).SpiDev()
        try:
            self._spi.open(0, 0)
            self._spi.mode = 0
            self._spi.bits_per_word = 8
            self._spi.max_speed_hz = plan.waveform.hertz
        except OSError as error:
            self._spi.close()
            raise driver_node_error(plan, SPI_DEVICE, error) from error
        self._descriptor = self._spi.fileno()

    def send(self, encoded: Bytes) -> None:
        # One write is one transfer. spidev's own writebytes2 would split a long one unasked.
        try:
            os.write(self._descriptor, encoded.data)
        except OSError as error:
            if error.errno == errno.EMSGSIZE:
                raise frame_too_large(self._plan, "bufsiz is smaller") from error
            raise driver_node_error(self._plan, SPI_DEVICE, error) from error

    def close(self) -> None:
        self._spi.close()


class PioEncoder:
    """Undoes the kernel's gamma. It rounds down, so that the current cap holds."""

    def __init__(self, plan: ChainPlan) -> None:
        values = np.arange(256)
        curve = np.floor(255 * (values / 255) ** _PIO_GAMMA)
        reachable = curve[np.searchsorted(curve, values, "right") - 1]
        self._inverse = np.searchsorted(curve, reachable).astype(np.uint8)
        self._slots = (4 * np.arange(plan.led_count)[:, None] + _PIO_SLOTS[: plan.channels]).ravel()
        self._words = np.zeros(4 * plan.led_count, np.uint8)

    def encode(self, wire: Bytes) -> Bytes:
        self._words[self._slots] = self._inverse.take(wire)
        return self._words


class PioPort:
    """The kernel's ws2812-pio overlay, which drives LEDs from any pin of a Pi 5."""

    def __init__(self, plan: ChainPlan) -> None:
        self._plan = plan
        _write_pio(plan, _PIO_FULL_BRIGHTNESS)
        led_count = overlay_led_count(plan)
        if led_count < plan.led_count:
            raise UnfixableError(
                f"the ws2812-pio overlay has {led_count} LEDs, and the panel {plan.led_count}.",
                "Run `sudo pimaze service install`, or make its line in "
                f"{boot_config()} `{plan.config_line}`; then reboot.",
            )
        # The kernel holds a short frame back for 50 ms, and sends all its LEDs in any case.
        self._rest = bytes(4 * (led_count - plan.led_count))
        self._seconds = plan.frame_seconds * led_count / plan.led_count

    def send(self, encoded: Bytes) -> None:
        _write_pio(self._plan, encoded.tobytes() + self._rest)
        time.sleep(self._seconds)  # the write only queues the frame

    def close(self) -> None:
        """Nothing stays open between frames."""


_DRIVERS: dict[str, tuple[Callable[[ChainPlan], Encoder], Callable[[ChainPlan], Port]]] = {
    "spi": (SpiEncoder, SpiPort),
    "pio": (PioEncoder, PioPort),
    "ws281x": (Ws281xEncoder, Ws281xPort),
}


def overlay_led_count(plan: ChainPlan) -> int:
    """The overlay's `num_leds`, found as the longest black frame that it accepts."""
    counts = range(1, _MAX_PIO_LEDS + 1)
    return bisect.bisect_left(
        counts, True, key=lambda count: not _write_pio(plan, bytes(4 * count))
    )


def _write_pio(plan: ChainPlan, data: bytes) -> bool:
    """Write to the overlay's node. False if the data is more than its LEDs take."""
    try:
        descriptor = os.open(PIO_DEVICE, os.O_WRONLY)  # anew each time: the device cannot seek
        try:
            os.write(descriptor, data)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno == errno.EFBIG:
            return False
        raise driver_node_error(plan, PIO_DEVICE, error) from error
    return True
