"""`pimaze doctor`: checks that light nothing and change no file, each with its cure."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hardware.board import ROOT, Board, read_board, system_file
from hardware.errors import HardwareError
from pimaze.config import Config, load_config
from pimaze.devices.device import Device, Finding, Needs, Severity
from pimaze.devices.fitted import display_of, fitted, found_display, needs_of
from pimaze.errors import ConfigError
from pimaze.files import paths
from pimaze.files.text import printable
from pimaze.runtime.systemd import NO_SENSOR_STATUS
from pimaze.tools.service import UNIT, UNIT_FILE
from pimaze.tools.service.changes import outstanding
from pimaze.tools.service.install import device_files
from pimaze.tools.service.machine import Machine, try_tool

_WITHOUT_CONFIG = "Until then, the other checks assume the defaults."
_LOW_NOW, _LOW_SINCE_BOOT = 1 << 0, 1 << 16  # bits of the firmware's get_throttled
_BETTER_SUPPLY = (
    "Lower display.max_milliamps, charge the battery, or feed the LEDs by wires of their own."
)
_COUNTED = {Severity.FAIL: "failed", Severity.WARN: "to look at", Severity.SKIP: "not checked"}


def examine(chosen_config: Path | None) -> Iterator[Finding]:
    """Make every check, in the order in which a builder should cure them."""
    board = read_board()
    if board:
        yield Finding("board", Severity.OK, str(board))
    else:
        cure = "Play on this machine with `pimaze sim`, and run `pimaze doctor` on the toy."
        yield Finding("board", Severity.FAIL, "this is not a Raspberry Pi", cure)
    config, finding = _config(chosen_config)
    yield finding
    yield check_solver(on_pi=board is not None)
    if board is None:
        return
    sensor, display, *parts = devices = fitted(config, board)
    yield from _unused_display(config, board)
    for device in (display, sensor, *parts):
        yield from device.checks()
    yield _supply(devices)
    yield check_voltage(ROOT)
    yield check_storage(ROOT)
    if finding.status == Severity.OK and paths.find_config(chosen_config) == paths.SERVICE_CONFIG:
        with suppress(HardwareError):  # an impossible pin, which the display has reported
            yield check_installed(ROOT, needs_of(devices))
    yield check_service()


def check_solver(on_pi: bool) -> Finding:
    from physics import COMPILED

    if COMPILED:
        return Finding("solver", Severity.OK, "compiled")
    detail = "not compiled, so levels with many balls are slow"
    cure = "Run `sudo apt install gcc python3-dev`, then install pimaze again."
    return Finding("solver", Severity.FAIL if on_pi else Severity.WARN, detail, cure)


def check_voltage(root: Path) -> Finding:
    if (board := read_board(root)) and board.model.startswith("Zero"):
        detail = "a Zero cannot detect under-voltage: if it restarts or freezes, suspect the supply"
        return Finding("voltage", Severity.SKIP, detail)
    by_firmware = re.search(r"0x[0-9a-fA-F]+", try_tool("vcgencmd", "get_throttled") or "")
    flags = int(by_firmware[0], 16) if by_firmware else _kernel_alarm(root)
    if flags is None:
        return Finding("voltage", Severity.SKIP, "neither vcgencmd nor the kernel reports it")
    if flags & (_LOW_NOW | _LOW_SINCE_BOOT):
        when = "now" if flags & _LOW_NOW else "since the last boot"
        return Finding("voltage", Severity.FAIL, f"under-voltage {when}", _BETTER_SUPPLY)
    return Finding("voltage", Severity.OK, "no under-voltage is reported")


def check_storage(root: Path) -> Finding:
    if Machine(root).has_overlay():
        detail = "the read-only overlay is on, so scores and settings vanish at the next boot"
        cure = "To keep them, run `sudo raspi-config nonint disable_overlayfs`, and reboot."
        return Finding("storage", Severity.WARN, detail, cure)
    return Finding("storage", Severity.OK, "no read-only overlay")


def check_installed(root: Path, needs: Needs) -> Finding:
    """Has the service the rights that its devices need? Root's own checks cannot show that."""
    machine = Machine(root)
    if not machine.path(UNIT_FILE).exists():
        return Finding("install", Severity.SKIP, "the service is not installed")
    if stale := outstanding(device_files(machine, needs)):
        detail = f"{stale[0].path} does not suit the devices that the config names"
        cure = "Run `sudo pimaze service install`, and reboot if it says so."
        return Finding("install", Severity.FAIL, detail, cure)
    return Finding("install", Severity.OK, "the service has the rights that its devices need")


def check_service() -> Finding:
    shown = try_tool("systemctl", "show", "-p", "LoadState,ActiveState,SubState,StatusText", UNIT)
    if shown is None:
        return Finding("service", Severity.SKIP, "systemd is not running")
    unit = dict(line.partition("=")[::2] for line in shown.splitlines())
    if unit.get("LoadState") != "loaded":
        cure = "To start the game at boot, run `sudo make install` in pimaze's folder."
        return Finding("service", Severity.WARN, "not installed", cure)
    if unit.get("ActiveState") == "failed" or unit.get("SubState", "").startswith("auto-restart"):
        cure = "See why with `journalctl -u pimaze -n 20`; then `sudo systemctl restart pimaze`."
        return Finding("service", Severity.FAIL, "it ends with an error", cure)
    if unit.get("ActiveState") == "inactive":
        return Finding("service", Severity.WARN, "stopped", "Run `sudo systemctl start pimaze`.")
    if unit.get("StatusText") == NO_SENSOR_STATUS:
        cure = "See why with `sudo systemctl stop pimaze`, then `sudo pimaze doctor` again."
        return Finding("service", Severity.FAIL, "running, but it gets no sensor readings", cure)
    return Finding("service", Severity.OK, f"running: {unit.get('StatusText') or 'starting'}")


def healthy(findings: Sequence[Finding]) -> bool:
    return all(finding.status != Severity.FAIL for finding in findings)


def as_json(findings: Sequence[Finding]) -> str:
    checks = [finding._asdict() for finding in findings]
    return json.dumps({"ok": healthy(findings), "checks": checks}, indent=2)


def as_text(findings: Sequence[Finding]) -> str:
    width = max(len(finding.name) for finding in findings)
    lines = []
    for name, status, detail, cure in findings:
        label = status if status == Severity.OK else status.upper()
        lines.append(f"{label:<4}  {name:<{width}}  {detail}")
        if cure:  # never wrapped, so that a command can be copied whole
            lines.append(f"{'':<4}  {'':<{width}}  -> {cure}")
    return "\n".join(map(printable, [*lines, "", _summary(findings)]))


def _unused_display(config: Config, board: Board) -> Iterator[Finding]:
    display, _ = found_display(board) or (None, None)
    if display and display.config.display.kind != config.display.kind:
        detail = f"{display.title} is fitted, but the config does not name it"
        yield Finding("display", Severity.WARN, detail, "To play on it, run `sudo pimaze setup`.")


def _supply(devices: list[Device]) -> Finding:
    draws = {device.title: device.milliamps() for device in devices if device.milliamps()}
    shares = ", ".join(f"{title} {milliamps:g}" for title, milliamps in draws.items())
    detail = f"allow {sum(draws.values()):g} mA on top of the Pi's own ({shares})"
    return Finding("supply", Severity.OK, detail)


def _config(chosen: Path | None) -> tuple[Config, Finding]:
    try:
        config = load_config(chosen)
        display_of(config).dimmer()  # reads the LED map, and holds the cap against it
        fitted(config)  # holds the pins against each other
    except ConfigError as error:
        fault = Finding.of_fault("config", error)
        return Config(), fault._replace(cure=f"{fault.cure or 'Mend it.'} {_WITHOUT_CONFIG}")
    width, height = display_of(config).size()
    source = paths.find_config(chosen) or "no file, so the defaults"
    return config, Finding("config", Severity.OK, f"{source}: a {width}x{height} panel")


def _kernel_alarm(root: Path) -> int | None:
    """The kernel's under-voltage flag, which needs no rights but covers only a few seconds."""
    for number in range(16):
        monitor = root / f"sys/class/hwmon/hwmon{number}"
        if (system_file(monitor / "name") or b"").strip() == b"rpi_volt":
            alarm = system_file(monitor / "in0_lcrit_alarm")
            return None if alarm is None else _LOW_NOW * (alarm.strip() == b"1")
    return None


def _summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.status for finding in findings)
    parts = [f"{counts[status]} {words}" for status, words in _COUNTED.items() if counts[status]]
    return f"Of {len(findings)} checks: {', '.join(parts)}." if parts else "All is well."
