import pytest

from companion.grounding.secrets import find_secrets
from tests.api.clients import bearer
from tests.support.factories import UserFactory


@pytest.fixture
def warm(db, settings, tmp_path):
    """What is loaded on first use is loaded here, once, and not in every trial's process."""
    settings.MEDIA_ROOT = tmp_path
    bearer(UserFactory()).ok("GET", "subjects")
    find_secrets("我修过车床")
