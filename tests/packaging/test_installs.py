"""Each way to install, into a new venv, then played from outside the checkout."""

import json
import os
import re
import shutil
import sys
import zipfile

import pytest

from tests.checkout import ONE_ROLL, WIN_ONE_ROLL, copy_project, run
from tests.support import ROOT, require

pytestmark = pytest.mark.packaging

QUICK_BUILD = os.environ | {"CFLAGS": "-O0"}
NO_COMPILER = os.environ | {"CC": "false"}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    require(shutil.which("cc"), "a C compiler")
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "-o", folder, copy_project(folder / "src"), env=QUICK_BUILD)
    return folder


def install(requirement, folder, environment):
    venv = folder / "a venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python"]
    run(*pip, "install", "--no-compile", requirement, env=environment)
    return venv / "bin"


def play(scripts, folder):
    """Win a shipped level and a file, and stage the service. Returns the first's stderr."""
    pimaze = scripts / "pimaze"
    levels = json.loads(run(pimaze, "level", "list", "--json", cwd=folder).stdout)
    assert len(levels) == len(list(ROOT.glob("pimaze/levels/packs/*/*.maze")))
    first = next(level["name"] for level in levels if level["mode"] == "labyrinth")
    shipped = run(
        pimaze, "sim", "--headless", "--autopilot", "--json", "--level", first, cwd=folder
    )
    assert json.loads(shipped.stdout)["outcome"] == "won"
    (folder / "own.maze").write_text(ONE_ROLL)
    assert json.loads(run(pimaze, *WIN_ONE_ROLL, "own.maze", cwd=folder).stdout)["outcome"] == "won"

    run(pimaze, "service", "install", "--root", "card", cwd=folder)
    unit = (folder / "card/etc/systemd/system/pimaze.service").read_text()
    assert f'ExecStart="{pimaze}" run' in unit
    return shipped.stderr


def evaluate(scripts, expression):
    code = f"import physics; from importlib.util import find_spec; print({expression})"
    return run(scripts / "python", "-I", "-c", code).stdout.strip()


def test_the_wheel_has_every_file_of_the_packages_and_the_units(dist):
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if not re.search(r"\.dist-info/|\.so$", name)}
    source = dist / "src"
    files = [
        path
        for package in ("pimaze", "hardware", "physics")
        for path in (source / package).rglob("*")
        if path.is_file()
    ]
    files += [
        path for path in (source / "pimaze/tools/service/units").iterdir() if path.suffix != ".sh"
    ]
    assert shipped == {str(path.relative_to(source)) for path in files}


def assert_compiled_with_both_extras(scripts):
    assert evaluate(scripts, "physics.COMPILED") == "True"
    assert evaluate(scripts, "find_spec('hardware.leds.flashes').origin").endswith(".so")
    assert evaluate(scripts, "all(map(find_spec, ['pygame', 'spidev', 'rpi_ws281x']))") == "True"
    assert evaluate(scripts, "any(map(find_spec, ['systemd', 'tests', 'benchmarks']))") == "False"


def test_the_wheel_plays_with_no_extra_and_takes_both(dist, tmp_path):
    wheel = next(dist.glob("*.whl"))
    scripts = install(wheel, tmp_path, os.environ)
    assert "compile" not in play(scripts, tmp_path)
    assert_compiled_with_both_extras(install(f"{wheel}[sim,pi]", tmp_path, QUICK_BUILD))


def test_the_sdist_plays_with_no_compiler_and_says_so_once(dist, tmp_path):
    scripts = install(f"{next(dist.glob('*.tar.gz'))}[sim]", tmp_path, NO_COMPILER)
    said = play(scripts, tmp_path).splitlines()
    assert sum("compile" in line for line in said) == 1
    assert evaluate(scripts, "physics.COMPILED") == "False"


# Bookworm's pip takes no URL without a host.
@pytest.mark.parametrize(
    "requirement", ["{}[sim,pi]", "pimaze[sim,pi] @ git+file://localhost{}"], ids=["clone", "url"]
)
def test_a_git_repository_installs_and_is_not_needed_afterwards(tmp_path, requirement):
    require(shutil.which("git") and shutil.which("cc"), "git and a C compiler")
    repository = copy_project(tmp_path / "repository")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]:
        run(*git, *words)
    scripts = install(requirement.format(repository), tmp_path, QUICK_BUILD)
    shutil.rmtree(repository)
    play(scripts, tmp_path)
    assert_compiled_with_both_extras(scripts)
