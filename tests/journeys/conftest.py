import pytest

from tests.launcher.installation import Installation


@pytest.fixture
def weilu(tmp_path):
    installation = Installation(tmp_path / "home", tmp_path)
    yield installation
    installation.close()
