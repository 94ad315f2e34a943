"""Adding checked facts to what is already remembered."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.db.models import Q

from core import conversations
from core.access import Scope
from core.models import Span
from memory import changes
from memory.models import HEALTH_CATEGORIES, Memory
from memory.reading import readable
from memory.times import Lean, find_times
from memory.wording import clause_gists, gist, is_correcting, lapses_at, touches_health

PLAN_DAYS = 14
PASSING_STATE_DAYS = 3
SAME_BUT_FOR_A_DETAIL = 0.55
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
    authority: Memory.Authority = Memory.Authority.HERS
    change: str = ""
    """Whether she said that something has "changed", must be "corrected" or is "cancelled"."""
    replaces: str = ""
    """Her words for what no longer holds, if she gave any."""


def record(scope: Scope, findings: Sequence[Finding]) -> None:
    """Call it under the elder's lock. Words that already gave a memory give no other, whatever became of it."""
    turns = {span.turn_id for finding in findings for span in finding.spans}
    used = list(Span.objects.filter(turn__in=turns, pk__in=Memory.spans.through.objects.values("span")))
    fresh = [
        finding
        for finding in findings
        if (scope.sees_health or not (finding.category in HEALTH_CATEGORIES or touches_health(finding.content)))
        and not conversations.all_within(finding.spans, used)
    ]
    for finding in fresh:
        _reconcile(scope, _draft(scope, finding), finding.spans)
    changes.note(scope.elder)


def _draft(scope: Scope, finding: Finding) -> Memory:
    said_at = max(span.turn.said_at for span in finding.spans).astimezone(scope.elder.zone)
    memory = Memory(
        elder=scope.elder,
        type=Memory.Type.HEALTH if finding.category in HEALTH_CATEGORIES else Memory.Type.GENERAL,
        category=finding.category,
        touches_health=touches_health(finding.content),
        about=finding.about,
        subject=finding.subject[:60],
        content=finding.content,
        time_phrase=finding.time_phrase[:100],
        confidence=finding.confidence,
        importance=finding.importance,
        authority=finding.authority,
        said_at=said_at,
    )
    lean: Lean = "future" if finding.category == Memory.Category.PLAN else "past"
    for time in find_times(finding.time_phrase or finding.content, said_at, scope.elder.birth_year, lean=lean):
        if time.since and not memory.happened_from:
            memory.happened_from, memory.happened_until = time.since, time.until
    if finding.passing and finding.category == Memory.Category.PLAN:
        memory.valid_until = lapses_at(finding.content, said_at, PLAN_DAYS)
    elif finding.passing:
        # Today's headache still matters tomorrow, so the day that she named does not end it.
        memory.valid_until = lapses_at("", said_at, PASSING_STATE_DAYS)
    if any(span.turn.doubtful for span in finding.spans):
        memory.status, memory.doubt = Memory.Status.REVIEW, Memory.Doubt.MISHEARD
    return memory


def _reconcile(scope: Scope, new: Memory, spans: Sequence[Span]) -> None:
    alike = list(
        readable(scope)
        .filter(Q(valid_until=None) | Q(valid_until__gt=new.said_at), about=new.about)
        .filter(category__in=CHANGEABLE if new.category in CHANGEABLE else [new.category])
    )
    meant = gist(new.content)
    repeats = [old for old in alike if gist(old.content) == meant and _same_term(old, new)]
    standing = next((old for old in repeats if old.status != Memory.Status.SUPERSEDED), None)
    if standing and (new.doubt or standing.doubt != Memory.Doubt.MISHEARD):
        _add_evidence(standing, new, spans)
        return
    if standing:
        # Heard clearly at last, it takes the place of the doubtful version.
        spans = [*spans, *standing.spans.all()]
        standing.delete()
    active = [old for old in alike if old.status == Memory.Status.ACTIVE]
    reworded = [old for old in active if old.written_by and _descends(old, repeats, alike)]
    if old := next(iter(reworded), None) or _opposed(new, active) or _corrected(new, spans, active):
        _contradict(scope, old, new)
    new.save()
    new.spans.set(spans)


def _descends(memory: Memory, ancestors: Sequence[Memory], among: Sequence[Memory]) -> bool:
    parent = next((old for old in among if old.pk == memory.replaces_id), None)
    return parent is not None and (parent in ancestors or _descends(parent, ancestors, among))


def _opposed(new: Memory, active: Sequence[Memory]) -> Memory | None:
    """A liking or a habit that one of her clauses turns round. One that holds other facts too is left."""
    opposites = {found._replace(negated=not found.negated) for found in clause_gists(new.content)}
    changeable = active if new.category in CHANGEABLE else ()
    return next((old for old in changeable if old.subject == new.subject and gist(old.content) in opposites), None)


def _corrected(new: Memory, spans: Sequence[Span], active: Sequence[Memory]) -> Memory | None:
    """She says that something was wrong, and gives a fact that is an earlier one but for a detail."""
    if not any(is_correcting(span.turn.text) for span in spans):
        return None
    matter = gist(new.content).matter
    likeness = {old: SequenceMatcher(None, gist(old.content).matter, matter).ratio() for old in active}
    old = max(likeness, key=likeness.__getitem__, default=None)
    return old if old and likeness[old] >= SAME_BUT_FOR_A_DETAIL else None


def _same_term(old: Memory, new: Memory) -> bool:
    """The word tomorrow, said on two days, names two days."""
    return old.valid_until == new.valid_until or new.category in CHANGEABLE


def _add_evidence(old: Memory, new: Memory, spans: Sequence[Span]) -> None:
    if new.doubt:
        return
    old.spans.add(*spans)
    old.said_at = max(old.said_at, new.said_at)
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
