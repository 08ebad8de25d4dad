"""The same inputs give the same bits."""

import shutil
import subprocess
import sys

import pytest

import physics
from physics._core.world import World as InterpretedWorld
from tests.physics.pinned import PINNED, digest
from tests.support import ROOT, require


@pytest.fixture
def compiled():
    require(physics.COMPILED, "a C compiler, and a build of the solver as it now is")


@pytest.mark.parametrize("scene", PINNED)
def test_interpreted_gives_the_pinned_bits(scene):
    assert digest(InterpretedWorld, scene) == PINNED[scene]


@pytest.mark.parametrize("scene", PINNED)
def test_compiled_gives_the_pinned_bits(scene, compiled):
    assert physics.World is not InterpretedWorld
    assert digest(physics.World, scene) == PINNED[scene]


def test_a_stale_build_gives_way_to_the_edited_source(tmp_path, compiled):
    shutil.copytree(ROOT / "physics", tmp_path / "physics")
    shutil.copy(ROOT / "setup.py", tmp_path)
    with (tmp_path / "physics/_core/world.py").open("a") as source:
        source.write("# edited\n")
    command = [sys.executable, "-c", "import physics; print(physics.COMPILED)"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "False\n"
    assert "has changed since it was compiled" in done.stderr
