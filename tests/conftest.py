import pytest
from django.test import TransactionTestCase
from django.utils import translation

from core.usage import meter
from tests.support.database import empty_tables
from tests.support.factories import ElderFactory, caregiver

TransactionTestCase._fixture_teardown = empty_tables
# Its thread would write outside each test's transaction.
meter.SAVE_AFTER_SECONDS = None
SHARING_A_SERVER = ("launcher", "devices", "xiaozhi")
SLOWEST_FIRST = ("faults", "journeys", *SHARING_A_SERVER, "realtime", "providers", "portal", "care", "api")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Side by side, tests that share a server go to one worker, and the slow ones start first."""
    if not hasattr(config, "workerinput"):
        return (yield)
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(folder if folder in SHARING_A_SERVER else f"{folder}.{item.path.stem}"))
    result = yield
    places = {folder: place for place, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: (places.get(item.path.parent.name, len(places)), item.path))
    return result


@pytest.fixture(autouse=True)
def quick_password_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def no_language_left_over():
    yield
    translation.deactivate()


@pytest.fixture
def mother(db):
    return ElderFactory()


@pytest.fixture
def daughter(mother):
    return caregiver(mother)
