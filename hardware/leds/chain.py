"""A chain of LEDs: the bytes that it takes, and where each pixel of the picture sits on it."""

import contextlib
import threading
from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardware.errors import HardwareError
from hardware.protocols import Frame

# Plain to see, but dim: what the cap leaves for light depends on a size that may be wrong.
PROBE_VALUE = 32

Bytes: TypeAlias = NDArray[np.uint8]

# (height, width): each pixel's place on the chain, from 0; negative where there is no LED.
Positions: TypeAlias = NDArray[np.intp]


class Encoder(Protocol):
    def encode(self, wire: Bytes) -> Bytes:
        """Turn wire bytes into what the port takes. The array is reused by the next call."""


class Port(Protocol):
    def send(self, encoded: Bytes) -> None:
        """Send a frame. This blocks while it is on the wire, and lets other threads run."""

    def close(self) -> None: ...


class Chain:
    """An open chain. Its first and last frames are black, as LEDs keep what they were last told."""

    def __init__(self, wire_bytes: int, encoder: Encoder, port: Port) -> None:
        self.wire_bytes = wire_bytes
        self._encoder = encoder
        self._port: Port | None = port
        self._lock = threading.Lock()  # closing frees memory that a send in C may be reading
        try:
            self.send(np.zeros(wire_bytes, np.uint8))
        except BaseException:
            port.close()
            raise

    def send(self, wire: Bytes) -> None:
        """Send these bytes. After `close` it does nothing, so that the LEDs stay dark."""
        with self._lock:
            if self._port is not None:
                self._port.send(self._encoder.encode(wire))

    def close(self) -> None:
        with self._lock:
            port, self._port = self._port, None
        if port is not None:
            # A device that has failed cannot be blanked, and its first error is the one to show.
            with contextlib.closing(port), contextlib.suppress(HardwareError):
                port.send(self._encoder.encode(np.zeros(self.wire_bytes, np.uint8)))


class Route(NamedTuple):
    """The path of a chain through a grid, of LEDs or of tiles."""

    start: str = "top-left"
    lines: str = "rows"
    serpentine: bool = True

    def positions(self, width: int, height: int) -> Positions:
        by_rows = self.lines == "rows"
        order = np.arange(width * height).reshape((height, width) if by_rows else (width, height))
        if self.serpentine:
            order[1::2] = order[1::2, ::-1]
        grid = order if by_rows else order.T
        return grid[:: -1 if "bottom" in self.start else 1, :: -1 if "right" in self.start else 1]


def tiled(tile: Positions, route: Route, across: int, down: int, turned: bool) -> Positions:
    """Copies of `tile` chained along `route`; if `turned`, every other line is upside down."""
    in_a_line = across if route.lines == "rows" else down

    def placed(number: int) -> Positions:
        upside_down = turned and number // in_a_line % 2
        return (np.rot90(tile, 2) if upside_down else tile) + number * tile.size

    return np.block([[placed(number) for number in row] for row in route.positions(across, down)])


class Wiring:
    """Turns a picture into the bytes of the chain, by one look-up."""

    def __init__(self, positions: Positions, color_order: str) -> None:
        """Where pixels share an LED the later one wins. White LEDs stay off."""
        self.size: tuple[int, int] = (positions.shape[1], positions.shape[0])
        self.led_count = int(positions.max()) + 1
        self.channels = len(color_order)

        last_first = positions.reshape(-1)[::-1]
        leds, from_end = np.unique(last_first, return_index=True)
        pixels = positions.size - 1 - from_end
        sources = np.full((self.led_count, self.channels), -1, np.intp)
        colours = ["RGB".index(colour) for colour in color_order[:3]]
        sources[leds[leds >= 0], :3] = 3 * pixels[leds >= 0, None] + colours

        self._sources = sources.reshape(-1)
        self._dark = np.flatnonzero(self._sources < 0)
        self._wire = np.zeros(sources.size, np.uint8)

    def wire_bytes(self, frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The frame's bytes in the order of the wire. The array is reused by the next call."""
        frame.take(self._sources, out=self._wire, mode="clip")
        if self._dark.size:
            self._wire[self._dark] = 0
        return self._wire


class Panel:
    """A chain as a Display. Its frames come from a Dimmer, which keeps them under the cap."""

    def __init__(self, chain: Chain, wiring: Wiring, frame_seconds: float) -> None:
        self.size = wiring.size
        self.frame_seconds = frame_seconds
        self._chain = chain
        self._wiring = wiring

    def show(self, frame: Frame) -> None:
        self._chain.send(self._wiring.wire_bytes(frame))

    def close(self) -> None:
        self._chain.close()


class Probe:
    """Lights single bytes of a chain whose length, wiring and colour order are still unknown."""

    def __init__(self, chain: Chain, budget: int) -> None:
        """Bytes are lit at PROBE_VALUE, as long as they add up to no more than `budget`."""
        self.capacity = chain.wire_bytes
        self._chain = chain
        self._budget = budget

    def light(self, byte_indices: Iterable[int]) -> None:
        """Light only these bytes. Any beyond the chain's end or the current cap stay dark."""
        indices = np.unique(np.fromiter(byte_indices, np.intp))
        lit = indices[(indices >= 0) & (indices < self.capacity)][: self._budget]
        wire = np.zeros(self.capacity, np.uint8)
        wire[lit] = min(PROBE_VALUE, self._budget // max(lit.size, 1))
        self._chain.send(wire)

    def close(self) -> None:
        self._chain.close()
