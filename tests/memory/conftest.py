import pytest
from django.db import transaction

from core.access import Purpose, access_elder
from memory import reading, recording
from tests.support.factories import ElderFactory, companion_scope, talk, whole


@pytest.fixture
def mother(db):
    return ElderFactory()


@pytest.fixture
def managing(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.MANAGE)


def heard(elder, text, category="preference", said_at=None, doubtful=False, **fields):
    """What extraction would find in a call of one sentence."""
    turn = talk(elder, text, doubtful=doubtful, **({"said_at": said_at} if said_at else {})).turns.get()
    return recording.Finding(text, [whole(elder, turn)], category, **fields)


@transaction.atomic
def store(elder, *findings):
    for finding in findings:
        recording.record(companion_scope(elder), [finding])


def learn(elder, text, category="preference", **fields):
    store(elder, heard(elder, text, category, **fields))


def known(elder):
    return sorted(memory.content for memory in reading.current(companion_scope(elder)))
