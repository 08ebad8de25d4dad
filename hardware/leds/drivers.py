"""From a plan to its driver. A device's library is imported only when it is opened."""

from dataclasses import replace

from hardware.clock import Clock
from hardware.leds import pio
from hardware.leds.access import check_access, check_bufsiz, live_bufsiz
from hardware.leds.chain import Chain, Encoder, Port
from hardware.leds.plan import STOCK_BUFSIZ, ChainPlan
from hardware.leds.spi import SpiEncoder, SpiPort
from hardware.leds.ws281x import Ws281xEncoder, Ws281xPort, check_board


def encoder_for(plan: ChainPlan) -> Encoder:
    """Needs no device, so that encoding can be timed on any machine."""
    if plan.driver == "spi":
        return SpiEncoder(plan)
    return pio.PioEncoder(plan) if plan.driver == "pio" else Ws281xEncoder(plan)


def check_ready(plan: ChainPlan) -> None:
    """Raises what would stop the chain from opening, and sends nothing."""
    if plan.driver == "ws281x" and plan.board:
        check_board(plan)
    check_access(plan)
    check_bufsiz(plan, live_bufsiz())


def open_chain(plan: ChainPlan, clock: Clock) -> Chain:
    """Sends a black frame. `check_ready` comes first, as it gives the clearer errors."""
    return Chain(plan.wire_bytes, encoder_for(plan), _open_port(plan, clock))


def longest_plan(plan: ChainPlan) -> ChainPlan:
    """`plan`, cut to as many LEDs as the running system can send in one piece."""
    check_access(plan)
    if plan.driver == "pio":
        return replace(plan, led_count=min(plan.led_count, pio.overlay_led_count(plan)))
    if not plan.uses_spi:
        return replace(plan, led_count=int(min(plan.led_count, plan.most_by_dma)))
    room = min(live_bufsiz() or STOCK_BUFSIZ, plan.longest_transfer)
    padding = replace(plan, led_count=0).transfer_bytes
    each = replace(plan, led_count=1).transfer_bytes - padding
    return replace(plan, led_count=max(1, min(plan.led_count, int(room - padding) // each)))


def _open_port(plan: ChainPlan, clock: Clock) -> Port:
    if plan.driver == "spi":
        return SpiPort(plan)
    return pio.PioPort(plan, clock) if plan.driver == "pio" else Ws281xPort(plan, clock)
