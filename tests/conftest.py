import pytest
from django.test import TransactionTestCase
from django.utils import translation

from tests.support.database import empty_tables
from tests.support.factories import ElderFactory, caregiver

TransactionTestCase._fixture_teardown = empty_tables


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
