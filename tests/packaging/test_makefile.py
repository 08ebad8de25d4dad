import os
import re
import shutil
import sys

import pytest

from tests.checkout import copy_project, run
from tests.support import require

# Make passes its own command line, such as VENV=, to the makes below it.
NOT_PASSED_ON = ("DISPLAY", "WAYLAND_DISPLAY", "MAKEFLAGS", "MAKELEVEL", "VENV", "PINS", "ARGS")
BUILT = ".venv/installed/pimaze"


@pytest.fixture
def clone(tmp_path):
    require(shutil.which("make"), "make")
    return copy_project(tmp_path / "a clone")


def make(clone, *words, check=True):
    environment = {name: os.environ[name] for name in os.environ if name not in NOT_PASSED_ON}
    return run("make", *words, cwd=clone, env=environment | {"CC": "false"}, check=check)


def test_make_alone_lists_every_target_that_has_a_description(clone):
    described = re.findall(r"^(\S+):.*## ", (clone / "Makefile").read_text("utf-8"), re.MULTILINE)
    assert re.findall(r"^  make (\S+)", make(clone).stdout, re.MULTILINE) == described


@pytest.mark.packaging
def test_make_play_needs_no_compiler_and_rebuilds_only_after_a_change(clone):
    first = make(clone, "play", f"PYTHON={sys.executable}")
    assert "won" in first.stdout.lower()
    assert not list(clone.glob(".venv/lib/*/site-packages/*spidev*"))
    assert "pip" not in make(clone, "--dry-run", "play").stdout
    (clone / "physics/_core/world.py").touch()
    assert "--editable" in make(clone, "--dry-run", "play").stdout

    assert "Going on" in make(clone, ".venv/installed/pi", "PIP_INSTALL=false", "-o", BUILT).stderr


@pytest.mark.parametrize(
    ("breakage", "cure"),
    [
        ("sys.version_info = (3, 9)", "Python 3.11 or newer"),
        ("sys.modules['ensurepip'] = None", "sudo apt install python3-venv"),
    ],
)
def test_an_unfit_python_gets_its_cure(clone, breakage, cure):
    python = clone / "unfit"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; {breakage}; $2"\n')
    python.chmod(0o755)
    result = make(clone, "play", f"PYTHON={python}", check=False)
    assert (result.returncode, cure in result.stderr) == (2, True)
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("target", ["install", "uninstall"])
def test_destdir_is_refused_not_ignored(clone, target):
    result = make(clone, "--dry-run", target, "DESTDIR=stage", check=False)
    assert (result.returncode, f"service {target} --root DIR" in result.stderr) == (2, True)
