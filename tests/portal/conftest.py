import pytest
from django.test import Client

from tests.portal.family import plain_family


@pytest.fixture
def client():
    return Client(headers={"accept-language": "en"})


@pytest.fixture
def signed_in(client, daughter):
    client.force_login(daughter)
    return client


@pytest.fixture
def family(db, client):
    """The daughter is signed in."""
    family = plain_family()
    client.force_login(family.daughter)
    return family
