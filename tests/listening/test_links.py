"""A story's public link. Each turn is a tone of its own, so that a test can hear which were played."""

from dataclasses import replace

import numpy as np
import pytest
from django.test import Client

from core import consents
from core.custody import personal_data
from core.logs import DiscreetFormatter
from core.models import Mark, Role, Speaker
from core.people import elders
from core.sources import conversations, recordings, retraction
from core.support import grants
from providers.sound import audio, opus
from stories import approval, reading, review
from stories.listening import links, public
from stories.models import StoryThread
from stories.prose.revisions import Cited, add_revision, stored_sentences
from stories.threads import arranging
from tests.api.clients import bearer
from tests.portal.family import scope_of, url
from tests.support.factories import UserFactory, caregiver, companion_scope, talk, told, whole

RATE = 16_000
LINES = ("我八岁那年掉进了河里。", "是王德发把我拽上来的。", "我们把衣服晒干了才回家。")


def give_voice(turn, hertz):
    tone = 0.3 * np.sin(2 * np.pi * hertz * np.arange(RATE // 2) / RATE).astype("f")
    recordings.keep(companion_scope(turn.conversation.elder), turn, opus.to_ogg(tone), 500)


def heard(address):
    response = Client().get(f"{address}/voice.mp3")
    if response.status_code != 200:
        assert response.status_code == 404 == Client().get(address).status_code
        return None
    samples = audio.decode(response.content, RATE).samples
    assert len(samples) / RATE == pytest.approx(round(len(samples) / RATE), abs=0.2)
    starts = range(RATE // 5, len(samples) - RATE // 2, RATE)
    return [10 * int(np.abs(np.fft.rfft(samples[at : at + RATE // 10])).argmax()) for at in starts]


class Story:
    def __init__(self, scope, lines=LINES, hertz=300):
        self.scope, self.pk = scope, told(scope.elder, "落水", *lines).pk
        self.turns = [sentence.spans.get().turn for sentence in stored_sentences(self.thread)]
        # A seal on the words behind its title would hide the whole story.
        self.thread.spans.set(self.turns[0].spans.all())
        for place, turn in enumerate(self.turns):
            give_voice(turn, hertz + 100 * place)
        self.confirm()
        self.address = self.printed()

    @property
    def thread(self):
        return StoryThread.objects.get(pk=self.pk)

    def confirm(self):
        review.confirm(self.scope, self.pk, version=self.thread.version)

    def printed(self):
        return links.for_print(self.scope, [self.thread.latest]).get(self.pk)

    def reword(self, *texts):
        rows = reading.sentences(self.scope, self.thread.latest_id)
        wordings = [review.Wording(text, row.pk) for text, row in zip(texts, rows, strict=True)]
        review.revise(self.scope, self.pk, version=self.thread.version, title="落水", sentences=wordings)

    def add(self, cited):
        add_revision(self.thread, [*map(Cited.of, stored_sentences(self.thread)), cited])


@pytest.fixture
def story(mother, daughter, settings):
    settings.PUBLIC_URL = "http://testserver"
    return Story(scope_of(daughter, mother))


def test_a_stranger_hears_the_story_and_leaves_no_trace(story):
    assert heard(story.address) == [300, 400, 500]
    page = Client(headers={"accept-language": "en"}).get(story.address)
    assert "".join(LINES) in page.text and "点一下" in page.text and "合成" not in page.text
    assert str(story.scope.elder.pk) not in page.text and not page.cookies
    for response in page, Client().get(f"{story.address}/voice.mp3"), Client().get("/v/made-up"):
        assert response["Referrer-Policy"] == "no-referrer" and "noindex" in response["X-Robots-Tag"]
        assert "no-store" in response["Cache-Control"]


def test_a_phone_can_seek(story):
    whole_file = Client().get(f"{story.address}/voice.mp3")
    size = len(whole_file.content)
    assert (whole_file["Content-Type"], whole_file["Accept-Ranges"]) == ("audio/mpeg", "bytes")
    for asked, start, end in ("0-1", 0, 2), ("5000-", 5000, size), ("-100", size - 100, size):
        part = Client().get(f"{story.address}/voice.mp3", headers={"range": f"bytes={asked}"})
        assert (part.status_code, part["Content-Range"]) == (206, f"bytes {start}-{end - 1}/{size}")
        assert part.content == whole_file.content[start:end]


@pytest.mark.parametrize("kind", links.NEEDED)
def test_withdrawing_a_consent_stops_it_until_she_agrees_again(story, kind):
    assert heard(story.address)
    consents.withdraw_herself(companion_scope(story.scope.elder), kind)
    assert heard(story.address) is None and story.printed() is None
    consents.grant(story.scope, kind, basis="own")
    assert heard(story.address) and story.printed() == story.address


@pytest.mark.parametrize("how", ["sealed", "forgotten", "masked"])
def test_a_turn_with_anything_hidden_falls_silent(story, how):
    assert heard(story.address) == [300, 400, 500]
    hers, name = companion_scope(story.scope.elder), [retraction.Passage(story.turns[1], 1, 4)]
    if how == "forgotten":
        retraction.retract(hers, name, erase=True)
    else:
        retraction.hide(hers, name, Mark.Kind(how))
    assert heard(story.address) == [300, 500]
    assert "王德发" not in Client().get(story.address).text


@pytest.mark.parametrize(
    "close",
    [
        lambda story: approval.withhold(companion_scope(story.scope.elder), story.pk),
        lambda story: review.reject(story.scope, story.pk, version=story.thread.version),
        lambda story: links.revoke(story.scope, story.pk),
        lambda story: personal_data.erase_recordings(story.scope),
        lambda story: personal_data.erase_elder(story.scope),
    ],
)
def test_a_closed_link_looks_like_one_that_never_was(story, close):
    assert heard(story.address)
    close(story)
    assert heard(story.address) is None
    assert Client().get(story.address).text == Client().get("/v/made-up").text


def test_only_turns_of_hers_that_say_nothing_else_are_played(story):
    elder = story.scope.elder
    said = ("回家挨了骂。我这两天头疼。", (Speaker.OTHER, "外婆后来也知道了。"), "嗯，那个，后来我学会了游泳。")
    mixed, theirs, hesitant = talk(elder, *said).turns.all()
    for place, turn in enumerate((mixed, theirs, hesitant)):
        give_voice(turn, 600 + 100 * place)
    story.add(Cited("回家挨了骂。", [conversations.cite(companion_scope(elder), mixed, 0, 6)]))
    story.add(Cited(theirs.text, [whole(elder, theirs)]))
    story.add(Cited("后来我学会了游泳。", [conversations.cite(companion_scope(elder), hesitant, 5, 14)]))
    assert heard(story.address) == [300, 400, 500]
    story.confirm()
    assert heard(story.address) == [300, 400, 500, 800] and story.printed() == story.address


def test_a_caregiver_can_take_the_rest_of_a_turn_into_the_story(signed_in, story, mother):
    turn = talk(mother, "我们不敢说。回家挨了骂。哥哥替我挡着。").turns.get()
    give_voice(turn, 600)
    story.add(Cited("回家挨了骂。", [conversations.cite(companion_scope(mother), turn, 6, 11)]))
    story.confirm()
    assert heard(story.address) == [300, 400, 500]
    assert "<mark>哥哥替我挡着。</mark>" in signed_in.get(url("voice_link", mother, story.pk)).text
    signed_in.post(url("complete_story", mother, story.pk), {"version": story.thread.version, "turn_ids": turn.pk})
    assert heard(story.address) == [300, 400, 500, 600]
    assert "".join(row.text for row in stored_sentences(story.thread)) == "".join(LINES) + turn.text


def test_what_a_caregiver_takes_out_is_not_heard_even_before_she_confirms(story):
    story.reword("我八岁那年夏天，掉进了河里！", "是邻居把我拽上来的。", "")
    assert heard(story.address) == [300]
    story.confirm()
    assert heard(story.address) == [300]


def test_a_sentence_told_on_two_days_is_heard_once(story):
    again = talk(story.scope.elder, LINES[0]).turns.get()
    give_voice(again, 900)
    stored_sentences(story.thread)[0].spans.add(whole(story.scope.elder, again))
    assert heard(story.address) == [300, 400, 500]


def test_both_printed_codes_outlive_a_merge(story):
    other = Story(story.scope, ["那盆螺蛳晚上炒了。"], 700)
    versions = {"version": story.thread.version, "other_version": other.thread.version}
    arranging.merge(story.scope, story.pk, other_id=other.pk, **versions)
    assert (heard(story.address), heard(other.address)) == ([300, 400, 500], [700])
    story.confirm()
    assert heard(story.address) == heard(other.address) == [300, 400, 500, 700]
    links.revoke(story.scope, story.pk)
    assert heard(story.address) is heard(other.address) is None


def test_a_revoked_link_stays_dead_and_only_a_person_makes_another(signed_in, story, mother):
    signed_in.post(url("revoke_voice_link", mother, story.pk))
    assert story.printed() is None
    page = signed_in.post(url("voice_link", mother, story.pk), follow=True)
    assert story.printed() in page.text and heard(story.printed()) and heard(story.address) is None


def test_it_plays_and_can_be_revoked_after_her_death(signed_in, story, mother):
    elders.set_presence(story.scope, "deceased")
    assert heard(story.address) == [300, 400, 500]
    signed_in.post(url("revoke_voice_link", mother, story.pk))
    assert heard(story.address) is None


def test_support_is_given_no_link_that_would_outlast_its_access(client, story, mother, daughter):
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    grants.grant(scope_of(daughter, mother), 1)
    api = f"/api/v1/story-threads/{story.pk}/voice-link", f"/api/v1/subjects/{mother.pk}/voice-links"
    for address in url("voice_link", mother, story.pk), *api:
        answer = client.get(address)
        assert answer.status_code == 200 and links.VoiceLink.objects.get().token not in answer.text


def test_a_reader_makes_no_link_and_staff_see_none(story, mother):
    assert links.for_print(scope_of(caregiver(mother, Role.STAFF), mother), [story.thread.latest]) == {}
    links.VoiceLink.objects.all().delete()
    assert links.for_print(scope_of(caregiver(mother, Role.READER), mother), [story.thread.latest]) == {}


@pytest.mark.parametrize(
    ("public_url", "warned"), [("", True), ("http://localhost:9", True), ("https://a.example", False)]
)
def test_the_portal_warns_of_an_address_that_no_phone_reaches(signed_in, story, mother, settings, public_url, warned):
    settings.PUBLIC_URL = public_url
    page = signed_in.get(url("voice_link", mother, story.pk)).text
    assert ("No phone can open" in page) == warned and f"{public_url or settings.LOCAL_URL}/v/" in page


def test_the_api_makes_and_revokes(story, mother, daughter):
    api, link = bearer(daughter), f"story-threads/{story.pk}/voice-link"
    made = api.ok("PUT", link)
    assert (made["url"], made["works"], made["heard"]) == (story.address, True, list(LINES))
    assert [row["url"] for row in api.results(f"subjects/{mother.pk}/voice-links")] == [story.address]
    api.ok("DELETE", link, status=204)
    assert api.ok("GET", link)["url"] is None
    draft = f"story-threads/{told(mother, '草稿', '还没有确认。').pk}/voice-link"
    assert "Confirm the story first" in api.refused(400, "PUT", draft)["message"]


def test_guessing_is_throttled_and_does_not_shut_out_a_true_link(story, monkeypatch):
    monkeypatch.setattr(public, "MISSES", replace(public.MISSES, tries=2))
    assert [Client().get(f"/v/guess{n}").status_code for n in range(3)] == [404, 404, 429]
    assert heard(story.address)
    monkeypatch.setattr(public, "REQUESTS", replace(public.REQUESTS, tries=2))
    assert int(Client().get(story.address)["Retry-After"]) > 0


def test_a_failure_logs_no_token(story, monkeypatch, caplog):
    monkeypatch.setattr(links, "opened", lambda token: {}[token])
    caplog.handler.setFormatter(DiscreetFormatter())
    assert Client(raise_request_exception=False).get(story.address).status_code == 500
    assert "KeyError" in caplog.text and story.address.rpartition("/")[2] not in caplog.text
