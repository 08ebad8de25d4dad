"""Finding the colour order, from the colours that single bytes of the chain give."""

from pimaze.devices.setup.console import Console, StartOver
from pimaze.devices.ws2812.lights import Lights

# Bytes this far apart are the same colour whether an LED takes three bytes or four.
STRIDE = 12
SPOTS = 4  # more than one, as the first LED may be hidden
COLOURS = {"red": "", "green": "", "blue": "", "white": "", "dark": "no LED is lit"}

DARK = (
    "No light, so look at the wiring: the panel has 5 V; its ground is joined to the Pi's; the "
    "data wire goes to DIN, not DOUT; and the number is the GPIO's, not the header pin's. "
    "`pimaze doctor` checks the Pi's side."
)
GARBLED = (
    "Those colours fit no kind of LED. If they flicker or look white, the signal is bad: run "
    "`pimaze doctor`, which checks the Pi's clock, and use a level shifter."
)


def find_color_order(console: Console, lights: Lights) -> str:
    def colour_of(byte: int, question: str, possible: set[str]) -> str:
        lights.wire_bytes(range(byte, STRIDE * SPOTS, STRIDE))
        answer = console.choose(question, COLOURS)
        if answer[0].upper() not in possible:
            raise StartOver(DARK if answer == "dark" else GARBLED)
        return answer[0].upper()

    first = colour_of(0, "A few LEDs are lit. What colour are they?", set("RGB"))
    second = colour_of(1, "What colour are they now?", set("RGB") - {first})
    [third] = set("RGB") - {first, second}
    # The fourth byte is either the same LED's white, or the next LED's first colour.
    fourth = colour_of(
        3, "And what colour are the lit ones now? It may be the same as at first.", {first, "W"}
    )
    return first + second + third + ("W" if fourth == "W" else "")
