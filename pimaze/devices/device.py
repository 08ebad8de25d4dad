"""The interface of a device. The daemon and the builder's tools use devices only through it."""

import importlib.util
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from hardware.board import ROOT, Board, boot_config
from hardware.clock import Clock
from hardware.errors import HardwareError, NodeNotReady
from hardware.protocols import Display, Frame, Sensor
from pimaze.commands import Controls
from pimaze.config import Config
from pimaze.devices.lock import device_lock
from pimaze.errors import PimazeError

if TYPE_CHECKING:  # `service blank` must stop a motor quickly, and needs none of these
    from hardware.leds.dimmer import Dimmer
    from pimaze.app import App
    from pimaze.devices.setup import SetupSession
    from pimaze.feedback import Output

ConfigValues = Mapping[str, Mapping[str, object]]  # values for the config, by section and key


class Severity(StrEnum):
    """How a check came out."""

    OK = "ok"
    WARN = "warn"  # the toy plays, but not as well as it could
    FAIL = "fail"
    SKIP = "skip"  # could not be checked


class Finding(NamedTuple):
    """What one of doctor's checks found."""

    name: str
    status: Severity
    detail: str
    cure: str | None = None

    @classmethod
    def of_fault(
        cls, name: str, fault: HardwareError | PimazeError, status: Severity = Severity.FAIL
    ) -> "Finding":
        place = fault.place if isinstance(fault, PimazeError) else None
        cause = str(PimazeError(fault.cause, place=place))
        return cls(name, status, cause.removesuffix("."), fault.cure or None)


class Needs(NamedTuple):
    """What the install must prepare for a device."""

    config_txt: tuple[str, ...] = ()  # whole lines
    cmdline: Mapping[str, int] = {}  # the least that each must be
    modules: tuple[str, ...] = ()  # of the kernel, to load at boot
    blacklist: tuple[str, ...] = ()  # modules to keep out
    udev_rules: tuple[str, ...] = ()
    pinned_clock: bool = False  # the core clock, which SPI and I2C follow

    # The service's rights
    groups: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()  # as systemd's DeviceAllow= takes them
    late_nodes: tuple[str, ...] = ()  # paths among them that udev makes, and the start must await
    readable: tuple[Path, ...] = ()  # the builder's own files
    writable: tuple[str, ...] = ()  # folders under /sys
    raw_memory: bool = False  # /dev/mem, which is as good as root

    def __or__(self, other: "Needs") -> "Needs":
        def merged(ours: Any, theirs: Any) -> Any:
            return tuple(dict.fromkeys(ours + theirs)) if isinstance(ours, tuple) else ours | theirs

        return Needs._make(map(merged, self, other))


class Library(NamedTuple):
    """A package from an extra, which `setup` and the install bring if the config needs it."""

    title: str  # as in a sentence, with its licence if that is not a permissive one
    module: str
    requirement: str

    def is_installed(self) -> bool:
        return importlib.util.find_spec(self.module) is not None


@dataclass
class LoopHooks:
    """Where devices attach themselves to the toy, before its loop starts."""

    app: "App"
    clock: Clock
    sensor: Sensor  # a device may put a filter of its own in its place
    cleanup: ExitStack
    controls: list[Controls] = field(default_factory=list)
    outputs: list["Output"] = field(default_factory=list)
    # Work to repeat on a thread of its own: the thread's name, the work, and its period in seconds.
    tasks: list[tuple[str, Callable[[], object], float]] = field(default_factory=list)


class Device:
    """A kind of device. Override what applies. Making one opens nothing, on any machine."""

    title: str  # as in a sentence: "the buzzer"
    library: Library | None = None

    def __init__(self, config: Config, board: Board | None = None, root: Path = ROOT) -> None:
        self.config, self.board, self.root = config, board, root

    def pins(self) -> Iterable[int]:
        """The GPIOs that no other part may have."""
        return ()

    def needs(self) -> Needs:
        return Needs()

    def is_held_back(self) -> bool:
        """Whether it cannot start until a reboot has put the install's changes into effect."""
        return False

    def milliamps(self) -> float:
        """The most that it draws from the supply."""
        return 0

    def checks(self) -> Iterable[Finding]:
        """Doctor's checks. They open the device as the game does, but light and sound nothing.

        The game may be running, so whatever could disturb it is done by `check_by_using`.
        """
        return ()

    def set_up(self, session: "SetupSession") -> bool:
        """Its part of `pimaze setup`. False if that cannot go on before a reboot."""
        return True

    def connect(self, hooks: LoopHooks) -> None:
        """Add its controls and outputs. A fault is logged and tried again, and never raised."""

    def blank(self) -> None:
        """Go dark and silent, whatever a process that was killed has left on."""


class OutOfReach(Exception):
    """The picture is larger than the system can send until its boot files change."""


class SetupDisplay(Protocol):
    """A display during setup. It shows any value above 0 at a level that is plain to see."""

    size: tuple[int, int]

    def picture(self, frame: Frame) -> None: ...

    def clear(self) -> None: ...

    def close(self) -> None: ...


class DisplayDevice(Device, ABC):
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Width and height in LEDs, as the player sees them."""

    @abstractmethod
    def dimmer(self, size: tuple[int, int] | None = None) -> "Dimmer":
        """What turns light into this display's values. The simulator may give another size."""

    @abstractmethod
    def open(self) -> Display:
        """Open it, or raise HardwareError, UnfixableError or ConfigError with the cure."""

    @abstractmethod
    def frame_seconds(self) -> float:
        """The least time from one frame to the next."""

    @abstractmethod
    def encoder(self) -> Callable[[Frame], object]:
        """A function that encodes a frame without sending it, for `pimaze bench` to time."""

    def dark_milliamps(self) -> float | None:
        """What it draws when dark, or None if it has no current cap."""
        return None

    def description(self) -> str | None:
        """How a builder tells it from others, if `setup` is to offer it on this Pi."""
        return None

    def found(self) -> ConfigValues:
        """The config keys for this display, if it is detected on this Pi. Otherwise none."""
        return {}

    def setup_display(self, session: "SetupSession") -> SetupDisplay:
        """Open it with the settings that setup has saved so far."""
        current = type(self)(session.files.load(), self.board, self.root)
        return PlainSetupDisplay(current.open(), current.dimmer())

    def blank(self) -> None:
        self.open().close()


class PlainSetupDisplay:
    """Shows setup's pictures through a display's own dimmer."""

    def __init__(self, display: Display, dimmer: "Dimmer") -> None:
        self.size, self.close = display.size, display.close
        self._display, self._dimmer = display, dimmer

    def picture(self, frame: Frame) -> None:
        self._display.show(self._dimmer.frame((frame > 0).astype("float32")))

    def clear(self) -> None:
        import numpy as np

        self.picture(np.zeros((self.size[1], self.size[0], 3), np.uint8))


def missing_device(title: str, overlay_line: str, advice: str = "") -> NodeNotReady:
    """The error for a device that its overlay has not made. `advice` follows the usual cure."""
    cure = f"Run `sudo pimaze service install`, or add `{overlay_line}` to {boot_config()}"
    return NodeNotReady(
        f"the kernel has no device for {title}.", f"{cure}; then reboot. {advice}".rstrip()
    )


def check_by_using(name: str, use: Callable[[], object], detail: str) -> Finding:
    """Check a device by calling `use` under the device lock, and report the outcome."""
    try:
        with device_lock("doctor"):
            use()
    except HardwareError as fault:
        return Finding.of_fault(name, fault)
    except PimazeError as refusal:
        return Finding.of_fault(name, refusal, Severity.SKIP)
    return Finding(name, Severity.OK, detail)
