import os

import pytest
from hypothesis import HealthCheck, settings

from pimaze.files import paths
from tests.virtual_pi.fixtures import boot_pi  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More than the cores, because the tests of the real daemon mostly wait."""
    return os.cpu_count() + 2


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the config and state of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("PIMAZE_LOCK", f"pimaze-test-{os.getpid()}-{home.name}")
    monkeypatch.setattr(paths, "SERVICE_CONFIG", home / "etc" / "config.toml")
    monkeypatch.setattr(paths, "SERVICE_STATE", home / "service")
