import pytest

from tests.api.clients import bearer


@pytest.fixture
def api(daughter):
    return bearer(daughter)
