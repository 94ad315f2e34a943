"""Her own things, on her own device."""

from datetime import timedelta

import pytest
from django.urls import reverse

from companion.privacy.models import Wish
from core import clock
from core.models import Consent, Elder, Turn, Ward
from memory import reading
from memory.observations.models import Observation
from stories import reading as stories
from stories import review
from tests.portal.family import scope_of, url
from tests.privacy.conftest import Tablet, after_the_undo_period, readable
from tests.support.factories import ElderFactory, companion_scope, remembered, told, voiced


@pytest.fixture
def mother(db):
    return ElderFactory()


def at(route, *arguments):
    return reverse(route, args=arguments)


def test_she_sees_corrects_forgets_and_brings_back_a_memory(tablet, mother, daughter):
    memory = remembered(mother, "我爱听<b>粤剧</b>")
    assert "我爱听&lt;b&gt;粤剧" in tablet.get(at("my_memories")).text
    assert 'role="alert" data-say' in tablet.press(at("correct_my_memory", memory.pk), content="长" * 5000).text
    page = tablet.press(at("correct_my_memory", memory.pk), content="我爱听越剧")
    assert "越剧" in page.text and "粤剧" not in page.text
    tablet.press(at("delete_my_memory", reading.current(companion_scope(mother)).get().pk))
    assert "剧" not in readable(daughter, mother)
    undo = at("undo_my_wish", Wish.objects.get().pk)
    assert "越剧" not in Tablet(mother).press(undo).text
    assert "越剧" in tablet.press(undo).text


def test_she_clears_the_notes_or_everything(tablet, mother, daughter):
    remembered(mother, "我爱听粤剧")
    tablet.press(at("clear_my_memories"), reach="memories")
    assert readable(daughter, mother) == "我爱听粤剧"
    tablet.press(at("clear_my_memories"), reach="everything")
    assert not readable(daughter, mother)
    after_the_undo_period(mother, timedelta(days=8))
    assert "粤剧" not in Turn.objects.get().text


def test_she_hears_a_story_and_has_the_last_word(tablet, mother, daughter):
    thread = told(mother, "车床", "我修过车床。")
    page = at("my_story", thread.pk)
    assert "我修过车床。" in tablet.get(page).text
    tablet.press(at("my_story_played", thread.pk))
    assert Observation.objects.get().kind == "replay"
    tablet.press(page, word="withhold")
    assert not stories.threads(scope_of(daughter, mother))
    assert "刚刚改过" in tablet.press(page, word="approve", version=thread.version).text
    thread.refresh_from_db()
    assert "您已经认可" in tablet.press(page, word="approve", version=thread.version).text
    assert stories.threads(scope_of(daughter, mother))


def test_she_is_told_which_words_of_a_story_are_not_hers(tablet, mother, daughter):
    thread, scope = told(mother, "车床", "我修过车床。"), scope_of(daughter, mother)
    page = at("my_story", thread.pk)
    assert "不是您的原话" not in tablet.get(page).text
    kept = [review.Wording(id=one.pk, text=one.text) for one in stories.sentences(scope, thread.latest_id)]
    added = review.Wording(id=None, text="那是一九六二年。")
    review.revise(scope, thread.pk, version=thread.version, title="车床", sentences=[*kept, added])
    assert f"{daughter.name}写的，不是您的原话：那是一九六二年。" in tablet.get(page).text


@pytest.mark.parametrize(
    ("kind", "allowed"),
    [
        ("conversations", lambda her, family: her.keeps_words or reading.listed(her).exists()),
        ("family", lambda her, family: family.turns().exists()),
        ("health", lambda her, family: reading.listed(her).exists() or reading.listed(family).exists()),
        ("audio", lambda her, family: her.hears_voice or family.hears_voice),
        ("providers", lambda her, family: her.remote_allowed),
        ("public_links", lambda her, family: "public_links" in family.consents),
    ],
)
def test_she_withdraws_and_gives_each_consent_herself(client, tablet, mother, daughter, kind, allowed):
    remembered(mother, "我晚上睡不好", "sleep")
    voiced(mother, "我老家在宁波")
    client.force_login(daughter)
    assert "例外" in tablet.get(at("my_consent", kind)).text
    tablet.press(at("my_consent", kind), answer="no")
    assert not allowed(companion_scope(mother), scope_of(daughter, mother))
    assert "本人已撤回" in client.get(url("consents", mother), headers={"accept-language": "zh-hans"}).text
    tablet.press(at("my_consent", kind), answer="yes")
    assert allowed(companion_scope(mother), scope_of(daughter, mother))
    given = Consent.objects.get(kind=kind, withdrawn_at=None)
    assert (given.given_by, given.basis, given.on_her_page) == ("林秀英", "own", True)


def test_a_form_drawn_for_her_does_nothing_to_the_next_holder(tablet, mother):
    memory, other = remembered(mother, "我爱听粤剧"), ElderFactory()
    tablet.device.elder = other
    tablet.device.save()
    tablet.press(at("my_consent", "family"), answer="no")
    assert not Consent.objects.exclude(withdrawn_at=None)
    assert "粤剧" not in tablet.get(at("delete_my_memory", memory.pk), follow=True).text


def test_a_wards_tablet_names_her_and_offers_only_the_call(mother):
    remembered(mother, "我爱听粤剧")
    shared = Tablet(mother, ward=Ward.objects.create(organisation=mother.organisation, name="二楼"))
    page = shared.get(at("my_memories"), follow=True)
    assert "林秀英" in page.text and "粤剧" not in page.text and at("mine") not in page.text


def test_once_she_has_died_her_page_shows_nothing(tablet, mother):
    remembered(mother, "我爱听粤剧")
    Elder.objects.update(presence=Elder.Presence.DECEASED)
    assert tablet.get(at("talk-status")).json()["binding"] is None
    page = tablet.get(at("my_memories"), follow=True)
    assert page.status_code == 200 and "粤剧" not in page.text and 'id="call"' not in page.text


def test_the_server_reads_only_a_sentence_at_a_time_and_only_to_her_device(client, tablet):
    assert tablet.press(at("my_speech"), text="长" * 301).status_code == 400
    assert client.post(at("my_speech"), {"text": "你好"}).status_code == 302


def test_a_phone_paired_later_opens_nothing_that_she_keeps_from_her_family(mother):
    hers, phone = Tablet(mother, paired_at=clock.now() - timedelta(days=1)), Tablet(mother, paired_at=clock.now())
    thread = told(mother, "车床", "我修过车床。")
    remembered(mother, "我爱听粤剧")
    page = at("my_story", thread.pk)
    assert "最早的那台" in phone.press(page, word="approve", version=thread.version).text
    hers.press(page, word="withhold")
    assert "车床" in hers.get(at("my_stories")).text
    assert "车床" not in phone.get(at("my_stories")).text + phone.get(page, follow=True).text
    for kind, still_reads in ("audio", True), ("family", False):
        hers.press(at("my_consent", kind), answer="no")
        assert "最早的那台" in phone.press(at("my_consent", kind), answer="yes").text
        assert kind not in companion_scope(mother).consents
        assert ("粤剧" in phone.get(at("my_memories")).text) == still_reads
    hers.device.delete()
    assert "粤剧" in phone.get(at("my_memories")).text
