import pytest

from core.access import Purpose, access_elder
from tests.viking.world import TRANSCRIPTS, running


@pytest.fixture(autouse=True)
def ledger_of_its_own(settings, tmp_path):
    settings.ERASURE_LEDGER = tmp_path / "erasures.jsonl"


@pytest.fixture
def world(db):
    with running() as world:
        yield world


@pytest.fixture
def transcripts(world):
    with world.server.configured(**TRANSCRIPTS):
        yield


@pytest.fixture
def managing(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.MANAGE)
