import pytest

from tests.web.support import running_server, running_toy


@pytest.fixture
def toy(tmp_path):
    with running_toy(tmp_path) as player:
        yield player


@pytest.fixture
def client(tmp_path, request):
    """A paired browser. The toy is stopped unless the test asks for it too."""
    if "toy" in request.fixturenames:
        request.getfixturevalue("toy")
    with running_server(tmp_path) as paired:
        yield paired
