"""A language model's smoother wording of a revision, with every sentence through the gate."""

import json
from collections.abc import Iterator, Sequence
from importlib import resources

from django.db import transaction
from pydantic import BaseModel

from companion.extraction.proposals import Dialogue, Extraction, Line, Quote, Statement
from companion.grounding.gate import check
from core.access import COMPANION, Purpose, Scope, access_elder, locked
from core.errors import Stale
from core.models import Job
from core.sources import conversations
from providers import registry
from providers.ports import Chat, Language, Message
from stories import reading
from stories.models import PolishedSentence, StorySentence
from stories.prose.tidying import finished

BATCH = 40
"""Sentences in one request."""

Wording = tuple[str, Sequence[StorySentence]]


class Sentence(BaseModel):
    text: str
    sources: list[int]


class Polished(BaseModel):
    sentences: list[Sentence]


def polish(job: Job) -> None:
    """Stale, raised if anything is taken back meanwhile, makes the job try again from what is left."""
    scope = access_elder(COMPANION, job.her_id, Purpose.EXTRACT)
    chat = registry.chat() if scope.may_spend else None
    if chat is None or not reading.standing(scope).filter(latest=job.target_id).exists():
        return
    plain = list(reading.sentences(scope, job.target_id))
    wordings: list[Wording] = []
    for start in range(0, len(plain), BATCH):
        _require_unchanged(scope, access_elder(COMPANION, job.her_id, Purpose.EXTRACT))
        wordings += _reworded(chat, plain[start : start + BATCH], scope.elder.language)
    with transaction.atomic():
        _require_unchanged(scope, locked(scope, Purpose.EXTRACT))
        if reading.sentences(scope, job.target_id).count() != len(plain):
            raise Stale
        PolishedSentence.objects.filter(elder=scope.elder, revision=job.target_id).delete()
        if [text for text, _sources in wordings] == [sentence.text for sentence in plain]:
            return
        for position, (text, sources) in enumerate(wordings):
            row = PolishedSentence.objects.create(
                elder=scope.elder, revision_id=sources[0].revision_id, position=position, text=text
            )
            row.spans.set({span for source in sources for span in source.spans.all()})


def _require_unchanged(before: Scope, now: Scope) -> None:
    if now.elder.epoch != before.elder.epoch:
        raise Stale


def _reworded(chat: Chat, plain: Sequence[StorySentence], language: Language) -> Iterator[Wording]:
    """A run of her sentences is replaced only if all that was made from it passes. A caregiver's are never sent."""
    hers = {number: sentence for number, sentence in enumerate(plain, 1) if not sentence.written_by}
    data = {"language": language, "sentences": [{"number": number, "text": one.text} for number, one in hers.items()]}
    prompt = (resources.files(__package__) / "polish.md").read_text(encoding="utf-8")
    messages = [Message("system", prompt), Message("user", json.dumps(data, ensure_ascii=False))]
    proposed = chat.structured(messages, Polished).sentences if hers else []
    dialogue = Dialogue(language, [Line(number, "elder", sentence.text) for number, sentence in hers.items()])
    runs = {min(numbers): (numbers, run) for numbers, run in _runs(proposed, set(hers))}
    replaced: set[int] = set()
    for number, sentence in enumerate(plain, 1):
        numbers, run = runs.get(number, (set(), []))
        if passed := _through_gate(run, dialogue):
            replaced |= numbers
            yield from ((text, [hers[n] for n in one.sources]) for text, one in zip(passed, run, strict=True))
        elif number not in replaced:
            yield sentence.text, [sentence]


def _runs(proposed: Sequence[Sentence], known: set[int]) -> list[tuple[set[int], list[Sentence]]]:
    """The proposals, grouped by the sources that they share."""
    runs: list[tuple[set[int], list[Sentence]]] = []
    for sentence in proposed:
        if numbers := set(sentence.sources) if set(sentence.sources) <= known else None:
            sharing = [run for run in runs if run[0] & numbers]
            runs = [run for run in runs if run not in sharing]
            runs.append((numbers.union(*(run[0] for run in sharing)), [*(s for r in sharing for s in r[1]), sentence]))
    return runs


def _through_gate(run: Sequence[Sentence], dialogue: Dialogue) -> list[str]:
    lengths = {line.number: len(line.text) for line in dialogue.lines}
    statements = tuple(
        Statement(conversations.storable(one.text), tuple(Quote(n, 0, lengths[n]) for n in sorted(set(one.sources))))
        for one in run
    )
    if not statements:
        return []
    checked, rejections = check(Extraction(summary=statements), dialogue)
    is_whole = not rejections and len(checked.summary) == len(run)
    return [finished(statement.text) for statement in checked.summary] if is_whole else []
