from pathlib import Path

import pytest

from pimaze.files import paths
from tests.tools.service.boot_files import ZERO_2_W, write_boot_files, write_identity


@pytest.fixture
def card(tmp_path, monkeypatch):
    """A stock Zero 2 W's files, to pass as --root, under which the service has its true paths."""
    monkeypatch.setattr(paths, "SERVICE_CONFIG", Path("/etc/pimaze/config.toml"))
    monkeypatch.setattr(paths, "SERVICE_STATE", Path("/var/lib/pimaze"))
    root = tmp_path / "card"
    write_boot_files(root)
    write_identity(root, ZERO_2_W)
    return root
