import pytest
from django.test import Client

from core.access import Purpose, access_elder
from core.work import jobs
from memory import changes
from memory.graph import reading
from tests.api.clients import bearer


@pytest.fixture
def api(daughter):
    return bearer(daughter)


@pytest.fixture
def browser(daughter):
    client = Client(headers={"accept-language": "en"})
    client.force_login(daughter)
    return client


def scope_for(user, elder):
    return access_elder(user, elder.pk, Purpose.VIEW)


def settle(elder):
    """Runs the jobs of the graph, the profile and observations, and none that would load a model."""
    changes.note(elder)
    while job := jobs.waiting().filter(elder=elder, kind__regex="observation|graph|profile", attempts=0).first():
        jobs.run(job.pk)
    assert not jobs.waiting().filter(elder=elder).exclude(error="").values_list("error")


def people(user, elder):
    return {person.name: person for person in reading.people(scope_for(user, elder))}
