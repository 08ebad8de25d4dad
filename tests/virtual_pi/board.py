"""The files by which a program knows a Pi."""

from typing import NamedTuple


class Model(NamedTuple):
    revision: int
    name: str
    board: str
    soc: str
    cores: int = 4


MODELS = {
    "zero": Model(0x9000C1, "Raspberry Pi Zero W Rev 1.1", "model-zero-w", "bcm2835", cores=1),
    "zero2w": Model(0x902120, "Raspberry Pi Zero 2 W Rev 1.0", "model-zero-2-w", "bcm2837"),
    "pi3": Model(0xA02082, "Raspberry Pi 3 Model B Rev 1.2", "3-model-b", "bcm2837"),
    "pi4": Model(0xC03114, "Raspberry Pi 4 Model B Rev 1.4", "4-model-b", "bcm2711"),
    "pi5": Model(0xC04170, "Raspberry Pi 5 Model B Rev 1.0", "5-model-b", "bcm2712"),
}


def core_mhz(model, pinned):
    """The idle and the busy rate of the clock that SPI divides."""
    if model.soc == "bcm2712":
        return 200, 200
    if model.soc == "bcm2711":
        return 500 if pinned else 200, 500
    return 250, 250 if pinned else 400


def vcgencmd(idle_mhz, busy_mhz):
    """The firmware's tool, as a script that knows one question."""
    answer = f"core_freq={busy_mhz} core_freq_min={idle_mhz}"
    return f'#!/bin/sh\n[ "$*" = "get_config int" ] && printf "%s\\n" {answer}\n'


def board_files(model, bufsiz):
    cores = "".join(f"processor\t: {core}\n\n" for core in range(model.cores))
    files = {
        "/proc/cpuinfo": f"{cores}Revision\t: {model.revision:x}\nModel\t\t: {model.name}\n",
        "/proc/cmdline": "console=tty1 root=/dev/mmcblk0p2 rootfstype=ext4 rootwait\n",
        "/proc/modules": "",
        "/sys/module/spidev/parameters/bufsiz": f"{bufsiz}\n",
        "/dev/mem": "",
        "/dev/vcio": "",
        "/dev/gpiomem0" if model.soc == "bcm2712" else "/dev/gpiomem": "",
    }
    for tree in "/proc/device-tree", "/sys/firmware/devicetree/base":
        files[f"{tree}/model"] = f"{model.name}\0"
        files[f"{tree}/compatible"] = f"raspberrypi,{model.board}\0brcm,{model.soc}\0"
        files[f"{tree}/system/linux,revision"] = model.revision.to_bytes(4, "big")
    return files
