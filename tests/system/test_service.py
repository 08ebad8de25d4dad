"""The life of an install under a real systemd, on the virtual Pi. The tests run in order."""

import json
import os
import re
import shutil
import ssl
import subprocess
import time
from subprocess import PIPE
from types import SimpleNamespace

import numpy as np
import pytest

from pimaze.config import load_config
from pimaze.devices.setup import PROMPT
from tests.checkout import ONE_ROLL, copy_project, run
from tests.support import ROOT, wait_for
from tests.system.container import Container
from tests.system.roots import copy_root, debian
from tests.tools.service.boot_files import BOOKWORM, TRIXIE, files_under, write, write_boot_files
from tests.tools.wizard.builder import Builder, Soldered, walk
from tests.virtual_pi import VirtualPi
from tests.virtual_pi.board import numbers_in, vcgencmd

pytestmark = pytest.mark.system

PACKAGES = "systemd,systemd-sysv,dbus,make,passwd,python3,ca-certificates"
STOCK_CONFIG_TXT = {"bookworm": BOOKWORM, "trixie": TRIXIE}
DEVICE_GROUPS = {"i2c": (901, "/dev/i2c-1"), "spi": (902, "/dev/spidev0.0")}
CONFIG = "etc/pimaze/config.toml"
VCGENCMD = "usr/local/bin/vcgencmd"
SET_UP = '[sensor]\nmounting = "+x+y"\n'
# In the first format of progress, which every release reads
OWN_PACK = {"pack": "own", "level": "", "difficulty": "normal", "brightness": 1.0, "stage": 0}
PROGRESS = json.dumps({"format": 1, "place": OWN_PACK, "records": []})
CHOOSE_OWN_PACK = f"echo '{PROGRESS}' | install -o pimaze /dev/stdin /var/lib/pimaze/progress.json"
PATIENCE = 120  # s
VERSION_1_0 = "7441547"  # its commit


@pytest.fixture(scope="module", params=STOCK_CONFIG_TXT)
def toy(request, tmp_path_factory):
    """A Zero 2 W with a stock system, not yet booted, and a clone in /clone."""
    root = tmp_path_factory.mktemp(request.param) / "root"
    copy_root(debian(request.param, "apt", PACKAGES), root)
    copy_project(root / "clone")
    write(root / "clone/one-roll.maze", ONE_ROLL)
    with VirtualPi("zero2w") as pi:
        write_boot_files(pi.root, STOCK_CONFIG_TXT[request.param])
        environment = pi.env | {"PIMAZE_LOCK": f"pimaze-test-{os.getpid()}"}
        wire_up(root, pi, environment)
        if certificates := ssl.get_default_verify_paths().cafile:  # pip trusts what the host does
            shutil.copy(certificates, root / "etc/host.pem")
            environment["PIP_CERT"] = "/etc/host.pem"
        yield SimpleNamespace(root=root, pi=pi, environment=environment)
    shutil.rmtree(root)


def wire_up(root, pi, environment):
    """All that differs from a Pi: the service is given the emulated devices."""
    with (root / "etc/group").open("a") as groups:
        for name, (number, node) in DEVICE_GROUPS.items():
            print(f"{name}:x:{number}:", file=groups)
            os.chown(pi.path(node), 0, number)
            pi.path(node).chmod(0o660)
    variables = " ".join(f"{name}={value}" for name, value in environment.items())
    drop_in = f"[Service]\nEnvironment={variables}\nBindReadOnlyPaths={pi.root}\n"
    write(root / "usr/lib/systemd/system/pimaze.service.d/virtual-pi.conf", drop_in)


@pytest.fixture
def system(toy):
    """Booted anew for each test, and shut down after it."""
    toy.pi.chip.tilt(0, 0)
    settings = numbers_in(toy.pi.path("/boot/firmware/config.txt").read_text())
    write(toy.root / VCGENCMD, vcgencmd(toy.pi.model, settings))
    (toy.root / VCGENCMD).chmod(0o755)
    binds = {toy.pi.root: toy.pi.root, toy.pi.path("/boot"): "/boot"}
    with Container(toy.root, binds, toy.environment) as container:
        yield container
        if container.process.poll() is None:
            print(container.output("journalctl --boot --unit=pimaze --lines=60"))


def unit(system, name):
    return system.output(f"systemctl show --property={name} --value pimaze")


def wait_until(system, name, value):
    wait_for(lambda: unit(system, name) == value, PATIENCE)


def wait_until_playing(system, pi):
    wait_until(system, "ActiveState", "active")  # until then, the status is the last run's
    wait_for(lambda: unit(system, "StatusText").startswith("Level"), PATIENCE)
    wait_for(lambda: any(pi.wait_frames()[0].data))


def wait_until_dark(pi):
    wait_for(lambda: not any(pi.frames[-1].data))


def scores(system):
    listed = json.loads(system.output("pimaze scores --json"))
    return [(score["level"], score["seconds"], score["stars"]) for score in listed]


def win_one_roll(system, pi):
    def attempt():
        for degrees in 0, 15:  # the level starts only once the toy has been held level
            pi.chip.tilt(degrees, 0, seconds=0.5)
            time.sleep(4)
        return scores(system)

    wait_for(attempt, PATIENCE)


def wizard(system, name):
    words = system.command(f"umask 077; pimaze {name}")
    return subprocess.Popen(words, stdin=PIPE, stdout=PIPE, bufsize=0)


def next_question(asking):
    """Without its options. None when the wizard has ended."""
    said = b""
    while not said.endswith(f"\n{PROMPT}".encode()):
        if not (more := asking.stdout.read(4096)):
            return None
        said += more
    return re.split(rf"\n  1\)|\n{PROMPT}", said.decode().split("\n\n")[-1])[0]


def test_install_refuses_another_machine_and_another_user(toy, system):
    for prefix, reason in ("env -u LD_PRELOAD", "no Raspberry Pi"), ("runuser -u bin --", "sudo"):
        result = system.run(f"{prefix} make -C /clone install ARGS=--yes", check=False)
        assert (result.returncode, reason in result.stderr) == (2, True), result.stderr
    assert "python3-numpy" in system.output("make -C /clone install ARGS=--dry-run")
    assert not (toy.root / "opt/pimaze").exists()
    assert not (toy.root / "usr/bin/gcc").exists()


def test_make_install_leaves_the_leds_alone_until_the_reboot(toy, system):
    clone = files_under(toy.root / "clone")
    install = "umask 077; make -C /clone install"
    declined = system.run(install, stdin=None, input="n\n", check=False)
    assert (declined.returncode, "without its service" in declined.stderr) == (2, True), declined
    assert not toy.pi.path("/boot/firmware/config.txt.before-pimaze").exists()
    said = system.run(install, stdin=None, input="y\n").stdout
    assert "+ dtparam=spi=on" in said
    assert "sudo reboot" in said
    assert "sudo pimaze setup" in said
    assert files_under(toy.root / "clone") == clone
    assert "\ncore_freq=250\n" in toy.pi.path("/boot/firmware/config.txt").read_text()
    assert not list(toy.root.glob("opt/pimaze/versions/*/lib/*/site-packages/numpy"))
    assert unit(system, "ActiveState") == "inactive"
    assert system.run("pimaze service blank", check=False).returncode == 78
    assert not toy.pi.frames


def test_the_game_starts_at_boot_as_its_own_user(toy, system):
    wait_until_playing(system, toy.pi)
    pid = unit(system, "MainPID")
    assert system.output(f"stat --format=%U /proc/{pid}") == "pimaze"
    status = system.output(f"cat /proc/{pid}/status").splitlines()
    assert {"NoNewPrivs:\t1", "Seccomp:\t2", f"CapBnd:\t{0:016}"} <= set(status)
    assert system.run(f"nsenter -t {pid} -m touch /etc/pimaze/x", check=False).returncode == 1
    system.run("systemd-analyze security --threshold=15 pimaze")
    refused = system.run("env -u LD_PRELOAD pimaze service install --yes", check=False)
    assert "no Raspberry Pi" in refused.stderr


def test_a_score_outlives_a_watchdog_kill_which_blanks_the_leds(toy, system):
    wait_until_playing(system, toy.pi)  # by itself, after the boot
    system.run("umask 077; pimaze level add /clone/one-roll.maze")
    system.run(f"systemctl stop pimaze; {CHOOSE_OWN_PACK}; systemctl start pimaze")
    win_one_roll(system, toy.pi)
    toy.pi.chip.tilt(0, 0, seconds=0.5)
    wait_until_playing(system, toy.pi)

    system.run(f"kill -STOP {unit(system, 'MainPID')}")
    wait_until(system, "SubState", "auto-restart")
    assert unit(system, "Result") == "watchdog"
    wait_until_dark(toy.pi)
    wait_until_playing(system, toy.pi)
    assert unit(system, "NRestarts") == "1"
    assert unit(system, "StatusText") == "Level: One roll"
    system.run("systemctl stop pimaze")
    assert [level for level, *_ in scores(system)] == ["One roll"]
    assert (unit(system, "Result"), unit(system, "ExecMainStatus")) == ("success", "0")
    wait_until_dark(toy.pi)
    assert not toy.pi.violations


def test_the_lock_reaches_into_and_out_of_the_hardened_service(toy, system):
    wait_until_playing(system, toy.pi)
    assert "the pimaze service is using" in system.run("pimaze run", check=False).stderr
    with wizard(system, "calibrate") as asking:
        next_question(asking)
        assert system.run("systemctl start pimaze", check=False).returncode == 1
        log = "journalctl --boot --unit=pimaze"
        wait_for(lambda: "`pimaze calibrate` (process" in system.output(log))
    wait_until_playing(system, toy.pi)


@pytest.mark.parametrize(("command", "start"), [("calibrate", "top-left"), ("setup", "top-right")])
def test_a_sudo_wizard_borrows_the_devices_and_sets_the_service_up(toy, system, command, start):
    def tilt(right, down):
        toy.pi.chip.tilt(right, down)
        time.sleep(0.05)  # a few of the chip's samples

    write(toy.root / CONFIG, "# Mine\n")
    write(toy.root / "root/.config/pimaze/config.toml", "")  # is not the service's
    system.run("rm -f /var/lib/pimaze/calibration.json*")
    wait_until_playing(system, toy.pi)
    builder = Builder(Soldered(walk(16, 16, start)), tilt)
    with wizard(system, command) as asking:
        while question := next_question(asking):
            assert unit(system, "ActiveState") == "inactive"
            builder.hear(f"\n{question}")
            builder.panel.send(np.frombuffer(toy.pi.frames[-1].data, np.uint8))
            asking.stdin.write(f"{builder.answer()}\n".encode())
    assert asking.returncode == 0
    tilt(0, 0)
    config = load_config(toy.root / CONFIG)
    assert (config.display.start, config.sensor.mounting) == (start, "+x+y")
    wait_until_playing(system, toy.pi)
    system.run("test -s /var/lib/pimaze/calibration.json; rm -r /root/.config/pimaze")
    assert system.output("find /var/lib/pimaze ! -user pimaze -o ! -perm -u=rw") == ""
    assert system.output("find /root -name '*pimaze*'") == ""


def test_a_late_device_is_waited_for_and_a_bad_config_is_not(toy, system):
    wait_until_playing(system, toy.pi)
    node = toy.pi.path("/dev/spidev0.0")
    node.chmod(0o600)  # as before udev has set its group
    system.run("systemctl restart pimaze", check=False)
    wait_for(lambda: int(unit(system, "NRestarts")) >= 1, PATIENCE)
    assert "usermod" not in system.output("journalctl --boot --unit=pimaze")
    node.chmod(0o660)
    wait_until_playing(system, toy.pi)

    write(toy.root / CONFIG, "[display]\nwidht = 8\n")
    system.run("systemctl restart pimaze", check=False)
    write(toy.root / CONFIG, SET_UP)
    wait_until(system, "ActiveState", "failed")
    assert unit(system, "ExecMainStatus") == "78"


def test_the_pwm_drop_in_grants_two_capabilities_and_goes_with_the_pin(toy, system):
    def capabilities():
        return unit(system, "AmbientCapabilities"), unit(system, "CapabilityBoundingSet")

    write(toy.root / CONFIG, "[display]\ngpio = 18\n")
    assert "sudo reboot" in system.output("pimaze service install --yes")
    assert capabilities() == ("cap_dac_override cap_sys_rawio",) * 2
    system.run("systemd-analyze security --threshold=15 pimaze")
    write(toy.root / CONFIG, SET_UP)
    system.run("pimaze service install --yes")
    assert capabilities() == ("", "")
    wait_until_playing(system, toy.pi)


def test_an_upgrade_changes_only_the_program_and_a_failed_one_changes_nothing(toy, system):
    def settings():
        return files_under(toy.root / "etc/pimaze"), files_under(toy.pi.path("/boot"))

    def upgrade():
        result = system.run("CFLAGS=-O0 make -C /clone install", check=False)
        wait_until_playing(system, toy.pi)
        assert settings() == before
        return result, (toy.root / "opt/pimaze/current").readlink()

    wait_until_playing(system, toy.pi)
    before = settings()
    write(toy.root / "clone/README.md", "Only the words are new.")
    result, first = upgrade()
    assert (result.returncode, "Building" in result.stdout) == (0, False)

    versions = toy.root / "opt/pimaze/versions"
    unit_file = toy.root / "clone/systemd/pimaze.service"
    good = unit_file.read_text()
    for broken, text in (
        (toy.root / "clone/setup.py", "1/0"),
        (unit_file, good.replace(" run ", " ")),
    ):
        original = broken.read_text()
        broken.write_text(text)
        result, current = upgrade()
        broken.write_text(original)
        assert (result.returncode, current) == (2, first)
        assert all((path / "complete").exists() for path in versions.iterdir())
        assert (toy.root / "etc/systemd/system/pimaze.service").read_text() == good

    unit_file.write_text(good.replace("tilt-maze toy", "newer toy"))
    result, current = upgrade()
    assert (result.returncode, unit(system, "Description")) == (0, "pimaze newer toy")
    assert [path.name for path in versions.iterdir()] == [current.name]


def test_an_upgrade_leaves_a_disabled_service_off(toy, system):
    system.run("systemctl disable --now pimaze")
    assert "stays disabled" in system.output("pimaze service install")
    assert (unit(system, "UnitFileState"), unit(system, "ActiveState")) == ("disabled", "inactive")
    system.run("systemctl enable --now pimaze")
    wait_until_playing(system, toy.pi)


def test_lying_face_down_powers_the_system_off(toy, system):
    wait_until_playing(system, toy.pi)
    toy.pi.wait_frames(120)
    toy.pi.chip.tilt(180, 0, seconds=1)
    with pytest.raises(subprocess.TimeoutExpired):
        system.process.wait(15)
    assert system.process.wait(PATIENCE) == 0
    assert "has been shut down" in system.console.read_text()
    wait_until_dark(toy.pi)


def test_uninstall_undoes_it_all_but_keeps_data_until_purged(toy, system, request):
    def traces():
        found = system.output("find /boot /etc /opt /usr/local /var/lib -name '*pimaze*' -prune")
        return sorted(found.split())

    wait_until_playing(system, toy.pi)
    system.run("make -C /clone uninstall ARGS=--yes")
    wait_until_dark(toy.pi)
    assert (unit(system, "LoadState"), unit(system, "MainPID")) == ("not-found", "0")
    assert system.run("id pimaze", check=False).returncode == 1
    stock = STOCK_CONFIG_TXT[request.node.callspec.params["toy"]]
    assert toy.pi.path("/boot/firmware/config.txt").read_text() == stock
    assert traces() == ["/etc/pimaze", "/var/lib/pimaze"]
    assert (toy.root / CONFIG).read_text() == SET_UP
    assert (toy.root / "var/lib/pimaze/levels/one-roll.maze").exists()
    system.run("make -C /clone uninstall ARGS='--yes --purge'")
    assert traces() == []


def test_version_1_0_installs_for_a_makers_own_login_named_pimaze(toy, system):
    run("git", "-C", ROOT, "archive", "--prefix=old/", "-o", toy.root / "old.tar", VERSION_1_0)
    system.run("tar -xf /old.tar -C /; useradd --create-home pimaze")
    system.run("CFLAGS=-O0 make -C /old install ARGS=--yes")
    wait_until_playing(system, toy.pi)
    system.run("pimaze level add /clone/one-roll.maze; systemctl stop pimaze")
    system.run(CHOOSE_OWN_PACK)
    write(toy.root / CONFIG, SET_UP)
    system.run("systemctl start pimaze")
    win_one_roll(system, toy.pi)
    config_txt = toy.pi.path("/boot/firmware/config.txt")
    config_txt.write_text(config_txt.read_text().replace("core_freq=250\n", ""))


def test_an_upgrade_from_1_0_loses_nothing_and_waits_for_the_pinned_clock(toy, system):
    wait_until_playing(system, toy.pi)
    before = scores(system)
    said = system.run("CFLAGS=-O0 make -C /clone install ARGS=--yes").stdout
    assert "+ core_freq=250" in said and "sudo reboot" in said
    assert (unit(system, "ActiveState"), unit(system, "ExecMainStatus")) == ("failed", "78")
    assert "the core clock moves" in system.output("journalctl --boot --unit=pimaze")
    assert (scores(system), (toy.root / CONFIG).read_text()) == (before, SET_UP)
    assert system.output("find /var/lib/pimaze -name '*.corrupt*'") == ""


def test_the_upgraded_toy_boots_and_the_makers_login_outlives_it(toy, system):
    wait_until_playing(system, toy.pi)
    assert unit(system, "StatusText") == "Level: One roll"
    assert "the core clock moves" not in system.output("journalctl --boot --unit=pimaze")
    system.run("make -C /clone uninstall ARGS='--yes --purge'")
    assert system.output("getent passwd pimaze | cut -d: -f6") == "/home/pimaze"
