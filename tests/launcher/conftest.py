import socket

import pytest

from tests.launcher.installation import Installation


@pytest.fixture(scope="package")
def used_home(tmp_path_factory):
    """Shared, to save making a database for each test; awkward on purpose, and below a folder closed to others."""
    private = tmp_path_factory.mktemp("home")
    private.chmod(0o700)
    return private / "外婆 的 'stories'" / ("long" * 40)


@pytest.fixture
def weilu(used_home, tmp_path):
    installation = Installation(used_home, tmp_path)
    yield installation
    installation.close()


@pytest.fixture
def new_weilu(tmp_path):
    installation = Installation(tmp_path / "home", tmp_path)
    yield installation
    installation.close()


@pytest.fixture
def closed_port():
    """Ours, so that nobody else can be listening on it."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
