"""Adding checked facts to what is already remembered."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from core import conversations, jobs
from core.access import Scope
from core.models import Span
from memory import vectors
from memory.models import HEALTH_CATEGORIES, Memory
from memory.reading import readable
from memory.wording import gist, lapses_at

PLAN_DAYS = 14
PASSING_STATE_DAYS = 3
CHANGEABLE = (Memory.Category.PREFERENCE, Memory.Category.HABIT)


@dataclass(frozen=True)
class Finding:
    content: str
    spans: Sequence[Span]
    category: str
    about: str = Memory.About.SELF
    subject: str = ""
    time_phrase: str = ""
    confidence: float = 1.0
    importance: float = 0.5
    passing: bool = False


def record(scope: Scope, findings: Sequence[Finding]) -> None:
    """Call it under the elder's lock. Words that already gave a memory give no other, whatever became of it."""
    turns = {span.turn_id for finding in findings for span in finding.spans}
    used = list(Span.objects.filter(turn__in=turns, pk__in=Memory.spans.through.objects.values("span")))
    fresh = [
        finding
        for finding in findings
        if (scope.sees_health or finding.category not in HEALTH_CATEGORIES)
        and not conversations.all_within(finding.spans, used)
    ]
    for finding in fresh:
        _reconcile(scope, _draft(scope, finding), finding.spans)
    if fresh:
        jobs.enqueue(vectors.JOB, scope.elder)


def _draft(scope: Scope, finding: Finding) -> Memory:
    said_at = max(span.turn.said_at for span in finding.spans).astimezone(scope.elder.zone)
    memory = Memory(
        elder=scope.elder,
        type=Memory.Type.HEALTH if finding.category in HEALTH_CATEGORIES else Memory.Type.GENERAL,
        category=finding.category,
        about=finding.about,
        subject=finding.subject[:60],
        content=finding.content,
        time_phrase=finding.time_phrase[:100],
        confidence=finding.confidence,
        importance=finding.importance,
        said_at=said_at,
    )
    if finding.passing and finding.category == Memory.Category.PLAN:
        memory.valid_until = lapses_at(finding.content, said_at, PLAN_DAYS)
    elif finding.passing:
        # Today's headache still matters tomorrow, so the day that she named does not end it.
        memory.valid_until = lapses_at("", said_at, PASSING_STATE_DAYS)
    if any(span.turn.doubtful for span in finding.spans):
        memory.status, memory.doubt = Memory.Status.REVIEW, Memory.Doubt.MISHEARD
    return memory


def _reconcile(scope: Scope, new: Memory, spans: Sequence[Span]) -> None:
    alike = readable(scope).filter(
        Q(valid_until=None) | Q(valid_until__gt=new.said_at),
        category__in=CHANGEABLE if new.category in CHANGEABLE else [new.category],
        about=new.about,
        subject=new.subject,
        status__in=[Memory.Status.ACTIVE, Memory.Status.REVIEW],
    )
    meant = gist(new.content)
    same_matter = [old for old in alike.defer("vector") if gist(old.content).matter == meant.matter]
    if repeat := next((old for old in same_matter if gist(old.content) == meant and _same_term(old, new)), None):
        _add_evidence(repeat, new, spans)
        return
    if new.category in CHANGEABLE and (old := next((m for m in same_matter if m.status == m.Status.ACTIVE), None)):
        _contradict(scope, old, new)
    new.save()
    new.spans.set(spans)


def _same_term(old: Memory, new: Memory) -> bool:
    """The word tomorrow, said on two days, names two days."""
    return old.valid_until == new.valid_until or new.category in CHANGEABLE


def _add_evidence(old: Memory, new: Memory, spans: Sequence[Span]) -> None:
    if new.doubt:
        return
    old.spans.add(*spans)
    old.said_at = max(old.said_at, new.said_at)
    if old.doubt == Memory.Doubt.MISHEARD and old.replaces_id is None:
        old.status, old.doubt = Memory.Status.ACTIVE, ""
    old.save()


def _contradict(scope: Scope, old: Memory, new: Memory) -> None:
    """Her later word wins, unless it would undo a person's edit or she needs support with memory."""
    if new.said_at < old.said_at:
        new.status = Memory.Status.SUPERSEDED
        return
    new.replaces, new.version = old, old.version + 1
    if new.doubt:
        return
    if old.written_by or scope.elder.needs_memory_support:
        new.status, new.doubt = Memory.Status.REVIEW, Memory.Doubt.CONTRADICTION
    else:
        old.status = Memory.Status.SUPERSEDED
        old.save()
