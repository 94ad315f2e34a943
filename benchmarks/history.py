"""An invented elder with as long a history as a benchmark needs. Import it once Django is loaded."""

import random
from collections import defaultdict
from datetime import timedelta
from functools import partial
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Model

from companion.guide.models import AskedQuestion
from companion.models import ExtractionRun, SummarySentence
from core import clock
from core.models import Consent, Conversation, Derived, Elder, Family, Organisation, SourceKind, Span, Speaker, Turn
from memory.models import Memory
from stories.models import StoryQuestion, StoryRevision, StorySentence, StoryThread

M = TypeVar("M", bound=Model)
D = TypeVar("D", bound=Derived)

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
    rows, chance = _Rows(elder), random.Random(calls)
    for days_ago in range(calls, 0, -1):
        with clock.at(clock.now() - timedelta(days=days_ago)):
            _add_call(rows, chance, with_story=days_ago % CALLS_A_STORY == 0)
    rows.save()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return elder


class _Rows:
    """Saved with one statement a table, since years of calls take minutes through the services."""

    def __init__(self, elder: Elder) -> None:
        self.elder = elder
        self._tables: defaultdict[type[Model], list[Model]] = defaultdict(list)

    def add(self, row: M) -> M:
        self._tables[type(row)].append(row)
        return row

    def derive(self, model: type[D], span: Span, **fields: object) -> D:
        link: type[Model] = model.spans.through
        row = self.add(model(elder=self.elder, **fields))
        self.add(link(**{f"{model._meta.model_name}_id": row.pk, "span_id": span.pk}))
        return row

    @transaction.atomic
    def save(self) -> None:
        for model, rows in self._tables.items():
            model._default_manager.bulk_create(rows)


def _add_call(rows: _Rows, chance: random.Random, with_story: bool) -> None:
    now, kind, said = clock.now(), SourceKind.CALL, []
    call = rows.add(Conversation(elder=rows.elder, kind=kind, last_turn_at=now, ended_at=now, generation=TURNS_A_CALL))
    turn_of = partial(Turn, conversation=call, kind=kind, said_at=now)
    for sequence in range(1, TURNS_A_CALL, 2):
        text = "我记得" + "和".join(chance.sample(WORDS, 4)) + "。"
        question = f"那时候的{chance.choice(WORDS)}是什么样的？"
        turn = rows.add(turn_of(sequence=sequence, speaker=Speaker.ELDER, text=text))
        reply = rows.add(turn_of(sequence=sequence + 1, speaker=Speaker.COMPANION, text=question))
        said.append(rows.add(Span(turn=turn, start=0, end=len(text))))
    rows.derive(AskedQuestion, said[-1], asked_in=reply, text=reply.text)
    rows.add(ExtractionRun(conversation=call, generation=call.generation, format_version=1, engine="benchmark"))
    for position, span in enumerate(said[:MEMORIES_A_CALL]):
        text, importance = span.turn.text, chance.random()
        rows.derive(Memory, span, type="general", category="event", content=text, said_at=now, importance=importance)
        rows.derive(SummarySentence, span, conversation=call, generation=call.generation, position=position, text=text)
    if with_story:
        state = StoryThread.State.PAUSED if chance.random() < 0.1 else StoryThread.State.OPEN
        thread = rows.derive(StoryThread, said[0], title="往事", state=state, last_discussed_at=now)
        revision = rows.add(StoryRevision(thread=thread, number=1, conversation=call))
        thread.latest_id = revision.pk
        for position, span in enumerate(said):
            rows.derive(StorySentence, span, revision=revision, position=position, text=span.turn.text)
        rows.derive(StoryQuestion, said[-1], thread=thread, text="后来呢？")
