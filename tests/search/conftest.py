import pytest

from companion.calling import recalling
from core.access import Purpose, access_elder
from core.work import jobs
from memory.search import indexing, talks
from tests.support.factories import companion_scope


def index(elder):
    jobs.run(jobs.enqueue(indexing.JOB, elder).pk)


@pytest.fixture
def search(mother, daughter):
    def texts(words, limit=10):
        return [hit.turn.text for hit in talks.search(access_elder(daughter, mother.pk, Purpose.VIEW), words, limit)]

    return texts


@pytest.fixture
def recall(mother):
    return lambda line: [memory.content for memory, _ in recalling.rehearse(companion_scope(mother), line).memories]
