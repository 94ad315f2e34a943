"""An invented elder with as long a history as a benchmark needs. Import it once Django is loaded."""

import random
from datetime import timedelta

from django.db import connection, transaction

from companion.guide.models import AskedQuestion
from companion.models import ExtractionRun, SummarySentence
from core import clock, conversations
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Consent, Elder, Family, Organisation, SourceKind, Speaker
from memory.models import Memory
from stories.models import StoryQuestion, StoryThread
from stories.revisions import Cited, add_revision

TURNS_A_CALL = 10
MEMORIES_A_CALL = 3
CALLS_A_STORY = 4
WORDS = ("工厂", "师傅", "河边", "饺子", "孙女", "火车", "粮票", "唱戏", "院子", "大雪", "缝纫机", "供销社")


def elder_with(calls: int) -> Elder:
    """One call a day, up to yesterday."""
    organisation = Organisation.objects.create(name="Benchmark", throwaway=True)
    family = Family.objects.create(organisation=organisation)
    elder = Elder.objects.create(organisation=organisation, family=family, name="Benchmark")
    Consent.objects.bulk_create(Consent(elder=elder, kind=k, basis=Consent.Basis.OWN) for k in Consent.Kind.values)
    scope, chance = access_elder(COMPANION, elder.pk, Purpose.EXTRACT), random.Random(calls)
    for days_ago in range(calls, 0, -1):
        with clock.at(clock.now() - timedelta(days=days_ago)), transaction.atomic():
            _add_call(scope, chance, with_story=days_ago % CALLS_A_STORY == 0)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return elder


def _add_call(scope: Scope, chance: random.Random, with_story: bool) -> None:
    elder, call = scope.elder, conversations.begin(scope, SourceKind.CALL)
    said = []
    for _ in range(TURNS_A_CALL // 2):
        turn = conversations.add_turn(call, Speaker.ELDER, "我记得" + "和".join(chance.sample(WORDS, 4)) + "。")
        reply = conversations.add_turn(call, Speaker.COMPANION, f"那时候的{chance.choice(WORDS)}是什么样的？")
        said.append(Cited(turn.text, [conversations.cite(scope, turn, 0, len(turn.text))]))
    conversations.end(call.pk)
    AskedQuestion.objects.create(elder=elder, asked_in=reply, text=reply.text).spans.set(said[-1].spans)
    ExtractionRun.objects.create(conversation=call, generation=call.generation, format_version=1, engine="benchmark")
    for position, line in enumerate(said[:MEMORIES_A_CALL]):
        Memory.objects.create(
            elder=elder,
            type="general",
            category="event",
            content=line.text,
            said_at=clock.now(),
            importance=chance.random(),
        ).spans.set(line.spans)
        SummarySentence.objects.create(
            elder=elder, conversation=call, generation=call.generation, position=position, text=line.text
        ).spans.set(line.spans)
    if with_story:
        state = StoryThread.State.PAUSED if chance.random() < 0.1 else StoryThread.State.OPEN
        thread = StoryThread.objects.create(elder=elder, title="往事", state=state, last_discussed_at=clock.now())
        thread.spans.set(said[0].spans)
        add_revision(thread, said)
        StoryQuestion.objects.create(elder=elder, thread=thread, text="后来呢？").spans.set(said[-1].spans)
