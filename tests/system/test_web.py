"""The workshop page's units under a real systemd, on the virtual Pi. The tests run in order.

The container has Debian's aiohttp, which is the oldest that the page supports.
"""

import contextlib
import io
import re
import socket
import zipfile

import pytest

from tests.support import wait_for
from tests.system import test_service
from tests.system.test_service import PATIENCE, wait_until_playing
from tests.tools.service.boot_files import write
from tests.web.support import ONE_ROLL, Client, code_on
from tests.web.test_jobs import SLOW

pytestmark = pytest.mark.system
toy, system = test_service.toy, test_service.system


@pytest.fixture(scope="module")
def browser(toy):
    """The container shares the host's network, so its page is kept to a free port of loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    drop_in = f"[Socket]\nListenStream=\nListenStream=127.0.0.1:{port}\n"
    write(toy.root / "usr/lib/systemd/system/pimaze-web.socket.d/loopback.conf", drop_in)
    return Client(port)


def page(system, name):
    return system.output(f"systemctl show --property={name} --value pimaze-web.service")


def pair(browser, pi):
    browser.api("pairing/show", {})
    code = code_on(lambda: pi.wait_frames()[0].pixels(16, 16))
    cookie = browser.ask("/api/pairing/enter", {"code": code}).headers["Set-Cookie"]
    browser.token = re.match(r"pimaze=([^;]+)", cookie)[1]


def test_the_page_is_off_until_it_is_asked_for(browser, system):
    system.run("CFLAGS=-O0 make -C /clone install ARGS=--yes")
    with pytest.raises(ConnectionRefusedError):
        browser.ask("/")
    said = system.output("make -C /clone install ARGS='--yes --web'")
    assert f".local:{browser.port}/" in said
    assert page(system, "ActiveState") == "inactive"
    assert browser.ask("/").status == 200


def test_a_browser_starts_it_with_no_rights_and_pairs_by_the_leds(browser, toy, system):
    wait_until_playing(system, toy.pi)
    assert page(system, "ActiveState") == "inactive"
    assert browser.ask("/api/hello").status == 401
    pid = page(system, "MainPID")
    assert system.output(f"stat --format=%U /proc/{pid}") == "pimaze"
    status = system.output(f"cat /proc/{pid}/status")
    assert {"NoNewPrivs:\t1", "Seccomp:\t2", f"CapBnd:\t{0:016}"} <= set(status.splitlines())
    assert not re.search(r"^Groups:.*\b90[12]\b", status, re.MULTILINE)  # i2c and spi
    assert system.run(f"nsenter -t {pid} -m touch /etc/pimaze/x", check=False).returncode == 1
    system.run("systemd-analyze security --threshold=15 pimaze-web.service")

    pair(browser, toy.pi)
    browser.api("try", {"name": "Drawn", "rows": ONE_ROLL})
    wait_for(lambda: test_service.unit(system, "StatusText") == "Level: Drawn", PATIENCE)


def test_jobs_run_under_their_limits_inside_the_unit(browser, system):
    kept = browser.api("levels/keep", {"name": "Kept", "rows": ONE_ROLL})
    assert browser.api("prove", kept)["result"]["verdict"] == "won"
    assert browser.api("import?name=a.maze", b"S.G")["result"]["rows"] == ["S.G"]
    connection = browser.begin("/api/prove", browser.api("levels/keep", SLOW))
    with contextlib.closing(connection), connection.getresponse() as response:
        response.readline()
        server = page(system, "MainPID")
        job = f"/proc/{system.output(f'cat /proc/{server}/task/*/children')}"
        assert system.output(f"cut -d' ' -f19 {job}/stat") == "19"
        assert system.output(f"cat {job}/oom_score_adj") == "1000"
        assert "unlimited" not in system.output(f"grep 'data size' {job}/limits")


def test_the_manuals_steps_put_a_backup_back(browser, toy, system):
    data = browser.ask("/api/backup").data
    assert "config/config.toml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
    (toy.root / "root/pimaze-today.zip").write_bytes(data)
    kept = browser.own_levels()
    browser.api("levels/remove", kept[0])
    system.run("pimaze restore /root/pimaze-today.zip --yes && pimaze service install")
    wait_until_playing(system, toy.pi)
    assert browser.own_levels() == kept
    assert system.output("find /var/lib/pimaze ! -user pimaze") == ""


def test_revoking_turning_off_and_uninstalling(browser, system):
    browser.api("hello")
    system.run("pimaze web --revoke")
    assert browser.ask("/api/hello").status == 401
    for turn_off in "pimaze service install --no-web", "make -C /clone uninstall ARGS=--yes":
        system.run("pimaze service install --web")
        assert browser.ask("/").status == 200
        system.run(turn_off)
        with pytest.raises(ConnectionRefusedError):
            browser.ask("/")
        assert page(system, "MainPID") == "0"
        assert system.output("find /etc -name 'pimaze-web*'") == ""
