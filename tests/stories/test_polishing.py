"""A language model's wording of a story, from a loopback server."""

import pytest

from core import consents
from core.access import Purpose, access_elder
from core.sources import retraction
from core.sources.retraction import Passage
from core.work import jobs
from stories import reading
from tests.portal.family import url
from tests.support.factories import told
from tests.support.openai_server import OpenAIServer

TOLD = ("我小时候住在河边。", "我天天去摸鱼。", "有一回我掉进河里了。", "我没有哭。")


@pytest.fixture
def polished(mother, signed_in, editing):
    """Asks for a polished version, which the model writes as given."""
    thread = told(mother, "摸鱼", *TOLD)

    def ask(*sentences):
        with (
            OpenAIServer({"sentences": [{"text": t, "sources": s} for t, s in sentences]}) as model,
            model.configured(),
        ):
            signed_in.post(url("polish_story", mother, thread.pk), {"version": thread.version})
            jobs.drain(mother)
        ask.requests = model.requests
        return [row.text for row in reading.polished(editing(), thread.latest_id)]

    ask.thread = thread
    return ask


def test_only_faithful_sentences_replace_hers_and_they_are_labelled(polished, signed_in, mother, herself, editing):
    joined = "我小时候住在河边，天天去摸鱼。"
    found = polished((joined, [1, 2]), ("1958年夏天，我掉进了冰冷的河里。", [3]), ("我哭了。", [4]), ("真怀念。", [9]))
    assert found == [joined, *TOLD[2:]]
    address = url("story", mother, polished.thread.pk)
    page = signed_in.get(address, {"polished": 1}).text
    assert joined in page and "An AI wrote this wording" in page and joined not in signed_in.get(address).text

    turn = herself.turns().get(text=TOLD[1])
    retraction.retract(herself, [Passage(turn, 0, len(turn.text))], erase=True)
    assert [row.text for row in reading.polished(editing(), polished.thread.latest_id)] == list(TOLD[2:])


def test_nothing_is_labelled_as_polished_when_nothing_passed(polished):
    assert polished(("我的童年无忧无虑。", [1, 2, 3, 4])) == []


def test_no_model_hears_a_story_without_her_consent(polished, mother, daughter):
    consents.withdraw(access_elder(daughter, mother.pk, Purpose.MANAGE), "providers")
    assert polished((TOLD[0], [1])) == [] and not polished.requests
