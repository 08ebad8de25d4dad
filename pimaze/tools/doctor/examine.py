"""Every check, in the order in which a builder should cure them."""

from collections.abc import Iterator
from pathlib import Path

from hardware.board import ROOT, Board, read_board
from hardware.clock import RealClock
from pimaze.config import Config, load_config
from pimaze.devices.display import dimmer_for, panel_size
from pimaze.errors import ConfigError
from pimaze.files import paths
from pimaze.tools.doctor import system
from pimaze.tools.doctor.finding import Finding, Status
from pimaze.tools.doctor.leds import check_leds
from pimaze.tools.doctor.sensor import check_sensor

_WITHOUT_CONFIG = "Until then, the other checks assume the defaults."


def examine(chosen_config: Path | None) -> Iterator[Finding]:
    board = read_board()
    yield _board(board)
    config, finding = _config(chosen_config)
    yield finding
    yield system.solver(on_pi=board is not None)
    if board is not None:
        yield from check_leds(config.display, board, ROOT)
        yield from check_sensor(config.sensor, RealClock())
        yield system.voltage(ROOT)
        yield system.storage(ROOT)
        yield system.service()


def _board(board: Board | None) -> Finding:
    if board is None:
        cure = "Play on this machine with `pimaze sim`, and run `pimaze doctor` on the toy."
        return Finding("board", Status.FAIL, "this is not a Raspberry Pi", cure)
    return Finding("board", Status.OK, str(board))


def _config(chosen: Path | None) -> tuple[Config, Finding]:
    try:
        config = load_config(chosen)
        dimmer_for(config.display)  # reads the LED map, and holds the cap against it
    except ConfigError as error:
        fault = Finding.of_fault("config", error)
        return Config(), fault._replace(cure=f"{fault.cure or 'Mend it.'} {_WITHOUT_CONFIG}")
    width, height = panel_size(config.display)
    source = paths.find_config(chosen) or "no file, so the defaults"
    return config, Finding("config", Status.OK, f"{source}: a {width}x{height} panel")
