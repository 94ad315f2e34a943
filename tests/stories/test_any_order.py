"""However a conversation's subtitles and jobs are repeated or reordered, her stories end the same."""

import random
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction

from companion.calling import intake, subtitles
from companion.summaries import summaries
from core import clock
from core.sources import overlays
from core.work import jobs
from memory import reading as memories
from opsconfig.releases import persona_for
from stories import reading
from tests.stories.tales import BOAT, BOAT_ENDS, BOAT_GOES_ON, FAIR
from tests.support.factories import ElderFactory, companion_scope

LINES = (
    BOAT_GOES_ON,
    "我最爱吃桂花糕。",
    "不对，我说错了，老葛不是我师傅，是我表哥。",
    BOAT_ENDS,
    FAIR,
    "天黑了我爷爷才敲着锣找到我，他嗓子都喊哑了。",
    "哎呀电话响了，下回再说。",
)
SUBTITLES = [subtitles.Subtitle(at, "elder", text, offset_ms=9000 * at) for at, text in enumerate(LINES, 1)]


def after(steps):
    """A step is a subtitle, "close", or "run", which runs the extraction whether or not it is due."""
    elder, device = ElderFactory(), uuid4()
    with clock.at(clock.now() - timedelta(days=2)):
        intake.save_transcript(companion_scope(elder), [intake.UploadedLine("elder", BOAT)])
        jobs.drain(elder)
    with clock.at(clock.now() - timedelta(hours=1)), transaction.atomic():
        call = subtitles.open_conversation(companion_scope(elder), persona_for(elder), device).snapshot.conversation
    for step in [*steps, "close", "run"]:
        with transaction.atomic():
            if step == "close":
                subtitles.close(companion_scope(elder), device, call.pk)
            elif step == "run":
                jobs.enqueue(intake.EXTRACT, elder, call.pk)
            else:
                subtitles.add(companion_scope(elder), device, call.pk, [step])
        if step == "run":
            jobs.drain(elder)
    return state_of(companion_scope(elder), call)


def state_of(scope, call):
    def sentences(revision):
        rows = reading.sentences(scope, revision.pk)
        return [(row.text, [source.quote for source in overlays.sources(row.spans.all())]) for row in rows]

    return {
        "stories": {
            thread.title: (
                (thread.state, thread.topic, thread.stage),
                [(one.number, one.status, sentences(one)) for one in reading.revisions(thread)],
                sorted(thread.questions.values_list("text", "state")),
            )
            for thread in reading.threads(scope)
        },
        "summary": summaries(scope, [call]).get(call.pk),
        "memories": sorted(memory.content for memory in memories.current(scope)),
    }


@pytest.mark.django_db
def test_any_repetition_or_reordering_ends_in_the_same_state():
    expected = after(SUBTITLES)
    assert len(expected["stories"]) == 2 and "我表哥老葛" in str(expected["stories"])
    for seed in range(3):
        chance = random.Random(seed)
        steps = [*SUBTITLES, *chance.choices(SUBTITLES, k=3), "close", "run", "run", "run"]
        chance.shuffle(steps)
        assert after(steps) == expected, f"seed {seed}"
