import zipfile

import pytest

from tests.support import pimaze


@pytest.fixture(params=["unpacked", "restored", "saved again"])
def state(request, tmp_path):
    """The state folder from the backup in the test module's RELEASE."""
    backup, flags = request.module.RELEASE / "backup.zip", ("--state-dir", tmp_path / "state")
    if request.param == "restored":
        config = "--config", tmp_path / "config/config.toml"
        status, out, _ = pimaze("restore", backup, "--yes", *flags, *config)
        assert (status, "Not restored" in out) == (0, False)
    else:
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(tmp_path)
    if request.param == "saved again":
        assert pimaze("player", "add", "Ada", *flags).status == 0
    return tmp_path / "state"
