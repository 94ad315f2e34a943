import io
from datetime import UTC, datetime

import pytest
from django.test import Client

from companion.imports import life
from core.access import Purpose, access_elder
from core.work import jobs

LONG_AGO = datetime(2015, 6, 1, 2, tzinfo=UTC)


@pytest.fixture
def client(daughter):
    client = Client(headers={"accept-language": "en"})
    client.force_login(daughter)
    return client


@pytest.fixture
def scope(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.EDIT)


@pytest.fixture
def bring(scope):
    """Upload an interview, confirm it and, unless told not to, let its jobs run."""

    def bring(text, hers="答", recorded_at=LONG_AGO, run=True):
        source, _is_new = life.receive(scope, io.BytesIO(text.encode()), "访谈.txt")
        life.confirm(scope, source.pk, [hers], recorded_at)
        if run:
            jobs.drain(scope.elder)
        source.refresh_from_db()
        return source

    return bring
