"""How SPI imitates the LEDs' pulses: each bit of colour becomes a few bits on MOSI."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Waveform:
    hertz: int
    zero: str
    one: str
    padding: int  # low bytes, 300 µs: before the data, as MOSI may idle high, and after, to latch

    @property
    def bits(self) -> int:
        """On MOSI for each bit of colour; so also bytes for each byte."""
        return len(self.zero)

    def transfer_bytes(self, wire_bytes: int) -> int:
        return wire_bytes * self.bits + 2 * self.padding

    def seconds(self, wire_bytes: int) -> float:
        return self.transfer_bytes(wire_bytes) * 8 / self.hertz


WAVEFORMS = {
    "3-bit": Waveform(2_400_000, "100", "110", 90),  # rpi-ws281x's; for older WS2812B only
    "4-bit": Waveform(3_000_000, "1000", "1100", 113),  # suits old and new WS2812B, and SK6812
    "8-bit": Waveform(6_500_000, "11000000", "11111000", 250),  # Pi5Neo's, for the Pi 5
}
