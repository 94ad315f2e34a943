from datetime import timedelta
from itertools import count

import pytest

from companion.calling import intake
from core import clock
from core.access import COMPANION, Purpose, access_elder
from core.work import jobs
from stories import reading
from tests.support.factories import companion_scope


@pytest.fixture
def tell(mother):
    """One conversation, a day after the last, extracted."""
    began, days = clock.now() - timedelta(days=30), count()

    def conversation(*turns):
        lines = [intake.UploadedLine(*(("elder", turn) if isinstance(turn, str) else turn)) for turn in turns]
        with clock.at(began + timedelta(days=next(days))):
            saved = intake.save_transcript(companion_scope(mother), lines)
            jobs.drain(mother)
        return saved

    return conversation


@pytest.fixture
def editing(mother, daughter):
    """A scope holds what was sealed when it was first used, so each use takes a new one."""
    return lambda: access_elder(daughter, mother.pk, Purpose.EDIT)


@pytest.fixture
def herself(mother):
    return access_elder(COMPANION, mother.pk, Purpose.CONVERSE)


@pytest.fixture
def stories(editing):
    """The family's stories as texts, the first told first."""
    return lambda: list(reading.texts(editing(), reading.standing(editing()).order_by("created_at")).values())


@pytest.fixture
def the_story(editing):
    return lambda: reading.threads(editing()).get()


@pytest.fixture
def signed_in(client, daughter):
    client.force_login(daughter)
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    return client
