"""A power cut is a killed QEMU. It loses the guest's caches, but tears no sector."""

import random
import time

import pytest

from tests.kernel.card import sector_writes
from tests.kernel.guest import Guest
from tests.tools.service.boot_files import CMDLINE, TRIXIE

pytestmark = pytest.mark.kernel

CUTS = 8
SAVER = (
    "setpriv --reuid=pimaze --regid=pimaze --clear-groups "
    "/opt/pimaze/current/bin/python /clone/tests/kernel/guest/saver.py"
)


def test_no_save_that_has_returned_is_lost_and_no_file_is_damaged(card):
    chance, done = random.Random(1), 0
    for _ in range(CUTS + 1):
        with Guest(card, "BARE=1") as guest:
            guest.run("install -d -o pimaze /var/lib/pimaze")
            assert int(guest.run(f"{SAVER} check")) >= done
            assert guest.run("find /var/lib/pimaze -name '*.corrupt*'") == ""
            guest.run(f"{SAVER} save >/run/done &")
            guest.until("test -s /run/done")
            time.sleep(chance.random())
            done = int(guest.run("tail -n 1 /run/done"))
    assert done > CUTS


def test_after_any_sector_of_the_install_each_boot_file_is_old_or_new(stock, tmp_path):
    """Every write to the boot partition is recorded, and replayed one sector at a time."""
    card, replay = stock.copy(tmp_path / "card"), stock.copy(tmp_path / "replay")
    with Guest(card, log=tmp_path / "writes") as guest:
        guest.until_booted()
        guest.run("mkdir /etc/pimaze; printf '[display]\\nwidth = 32\\n' >/etc/pimaze/config.toml")
        guest.run("make -C /clone install ARGS=--yes")
    old = {"config.txt": TRIXIE, "cmdline.txt": f"{CMDLINE}\n"}
    new = {name: card.boot_file(name) for name in old}
    assert "dtparam=spi=on\n" in new["config.txt"] and "spidev.bufsiz" in new["cmdline.txt"]

    writes = list(sector_writes(tmp_path / "writes"))
    with replay.boot.open("r+b", buffering=0) as partition:
        for number, (offset, sector) in enumerate(writes):
            partition.seek(offset)
            partition.write(sector)
            for name in old:
                states = (old[name], None), (old[name], old[name]), (new[name], old[name])
                found = replay.boot_file(name), replay.boot_file(f"{name}.before-pimaze")
                assert found in states, f"{name} after write {number} of {len(writes)}"
    assert replay.boot.read_bytes() == card.boot.read_bytes()
    print(f"{len(writes)} cuts")
