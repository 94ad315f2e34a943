from datetime import timedelta

import pytest
from django.test import Client

from core import clock
from core.access import Purpose, access_elder
from core.people import tokens
from core.sources import conversations
from core.work import jobs
from devices.browser.binding import binding
from devices.browser.own import COOKIE
from devices.models import Device
from memory import reading
from tests.companion.conftest import chat, model, mother, ring  # noqa: F401


class Tablet(Client):
    """Her browser, paired."""

    def __init__(self, elder, **fields):
        super().__init__()
        self.cookies[COOKIE] = self.token = tokens.new_token()
        self.device = Device.objects.create(elder=elder, token_digest=tokens.digest(self.token), **fields)
        self.binding = binding(elder)

    def press(self, path, **fields):
        return self.post(path, {"binding": self.binding, **fields}, follow=True)


@pytest.fixture
def tablet(mother):  # noqa: F811
    return Tablet(mother)


def readable(user, elder):
    """Her transcripts and memories, as that caregiver reads them."""
    scope = access_elder(user, elder.pk, Purpose.VIEW)
    lines = [line.text for talk in conversations.talks(scope) for line in conversations.transcript(scope, talk)]
    return " ".join([*lines, *(memory.content for memory in reading.listed(scope))])


def after_the_undo_period(elder, period=timedelta(minutes=31)):
    with clock.at(clock.now() + period):
        jobs.drain(elder)
