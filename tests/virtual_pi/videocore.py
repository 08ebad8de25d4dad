"""As much of a Zero 2 W's clock, DMA, PWM and PCM registers as rpi-ws281x drives."""

import mmap
import subprocess
import threading
import time
from pathlib import Path

import numpy as np

PERIPHERALS = 0x3F00_0000
DMA_10, PCM, GPIO = PERIPHERALS + 0x7A00, PERIPHERALS + 0x20_3000, PERIPHERALS + 0x20_0000
PCM_CLOCK, PWM_CLOCK = PERIPHERALS + 0x10_1098, PERIPHERALS + 0x10_10A0
ACTIVE, ERROR, ENABLED, BUSY, FIFO_EMPTY = 1, 1 << 8, 1 << 4, 1 << 7, 1 << 21
BUS_TO_MEMORY = 0x3FFF_FFFF
LENGTH_BITS = 0xFFFF  # channel 10 is a "lite" one
CRYSTAL_HZ = 19_200_000
# Each pin: the function that selects its output, its clock, and its words in the DMA buffer.
PINS = {
    12: (0b100, PWM_CLOCK, slice(0, None, 2)),
    18: (0b010, PWM_CLOCK, slice(0, None, 2)),
    13: (0b100, PWM_CLOCK, slice(1, None, 2)),
    19: (0b010, PWM_CLOCK, slice(1, None, 2)),
    21: (0b100, PCM_CLOCK, slice(None)),
}


def build(folder):
    library = folder / "videocore.so"
    source = Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library


class VideoCore:
    """A context manager that feeds the virtual Pi's chain from one PWM or PCM pin."""

    def __init__(self, pi, library, gpio):
        self.torn_frames, self.dma_fails = 0, False
        self._chain, self._gpio = pi.chain, gpio
        path = pi.path("/memory")
        with path.open("wb+") as file:
            file.truncate(1 << 30)  # sparse
            self._words = np.frombuffer(mmap.mmap(file.fileno(), 0), "<u4")
        pi.env["LD_PRELOAD"] = f"{library} {pi.env['LD_PRELOAD']}"
        pi.env["VIDEOCORE_MEMORY"] = str(path)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()

    @property
    def memory_taken(self):
        return bool(self._words[0])

    def _run(self):
        words = self._words
        while not self._closing.wait(0.0005):
            for clock in PCM_CLOCK, PWM_CLOCK:
                if words[clock // 4] & (ENABLED | BUSY) == ENABLED:
                    words[clock // 4] |= BUSY
            if words[DMA_10 // 4] & ACTIVE:
                self._transfer()
                words[PCM // 4] |= FIFO_EMPTY
                words[DMA_10 // 4] = ERROR if self.dma_fails else 0

    def _transfer(self):
        words = self._words
        block = (int(words[DMA_10 // 4 + 1]) & BUS_TO_MEMORY) // 4
        source = (int(words[block + 1]) & BUS_TO_MEMORY) // 4
        buffer = words[source : source + (int(words[block + 3]) & LENGTH_BITS) // 4]
        function, clock, share = PINS[self._gpio]
        hz = CRYSTAL_HZ / (int(words[clock // 4 + 1]) >> 12 & 0xFFF)
        wave, start = buffer[share].astype(">u4").tobytes(), time.monotonic()
        time.sleep(len(wave) * 8 / hz)
        self.torn_frames += wave != buffer[share].astype(">u4").tobytes()
        if int(words[GPIO // 4 + self._gpio // 10]) >> 3 * (self._gpio % 10) & 7 == function:
            self._chain.receive(wave, hz, start, 0)
            self._chain.latch()
