import pytest
from django.test import Client

from tests.support.factories import UserFactory


@pytest.fixture
def operator(db):
    return UserFactory(name="值班", is_staff=True, is_superuser=True)


@pytest.fixture
def ops(operator):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(operator)
    return client
