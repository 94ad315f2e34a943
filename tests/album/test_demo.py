"""The invented family of `weilu up --demo`."""

import io

import numpy as np
from django.core.management import call_command
from django.test import Client

from config.demo import VOICE_JOB
from core.models import Elder, User
from core.work import jobs
from providers import registry
from providers.ports import SAMPLE_RATE, Speech
from stories import reading
from stories.album import reading as album
from stories.listening import links
from stories.models import StoryThread
from tests.portal.family import scope_of


class Hum:
    def speak(self, text):
        return Speech(np.full(SAMPLE_RATE // 10, 0.1, np.float32), SAMPLE_RATE)


def test_it_is_added_once_with_a_whole_life_and_a_voice_that_says_it_is_synthetic(db, monkeypatch):
    monkeypatch.setattr(registry, "synthesiser", lambda language, remote_allowed: Hum())
    for _ in range(2):
        call_command("demo", stdout=io.StringIO())
    her, brother = (scope_of(User.objects.get(), elder) for elder in Elder.objects.order_by("handle"))
    assert her.elder.handle == "demo" and her.elder.family_id == brother.elder.family_id
    stories = list(reading.threads(her))
    assert len(stories) >= 12 and {story.latest.status for story in stories} == {"confirmed"}
    assert {story.stage for story in stories} == set(StoryThread.Stage.values)
    assert album.photos(her).count() == album.placings(her).count() == 6

    jobs.run(jobs.waiting().get(kind=VOICE_JOB, elder=brother.elder).pk)
    addresses = links.for_print(brother, [story.latest for story in reading.threads(brother)])
    assert len(addresses) == 4
    assert all("声音由机器合成" in Client().get(address).text for address in addresses.values())
