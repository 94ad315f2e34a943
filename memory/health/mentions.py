"""Each time that she, or a care note, spoke of her health."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import TruncDate

from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import SourceKind, Speaker
from memory import reading
from memory.health import signs
from memory.models import Memory
from memory.observations import aboutness
from memory.observations import reading as observations
from memory.observations.models import Observation


@dataclass(frozen=True)
class Mention:
    day: date
    category: str
    trouble: bool
    text: str
    """Empty for a viewer who may not read her words."""
    noted_by: str = ""
    """Empty when she said it herself."""
    conversation_id: UUID | None = None
    turn_id: UUID | None = None


def allowed(scope: Scope) -> bool:
    return scope.sees_health and (scope.sees_words or (scope.is_staff and scope.keeps_words))


def hers(scope: Scope, since: date) -> list[Mention]:
    """What has lapsed or changed was still said. What is in doubt, corrected, deleted or sealed does not count."""
    memories = reading.readable(_counting(scope)).filter(type=Memory.Type.HEALTH, about=Memory.About.SELF)
    memories = memories.exclude(status=Memory.Status.REVIEW)
    mistaken = Memory.objects.filter(replaces=OuterRef("pk")).filter(~Q(written_by="") | Q(change="corrected"))
    cited = Memory.spans.through.objects.filter(
        memory__in=memories.exclude(Exists(mistaken)),
        span__turn__speaker=Speaker.ELDER,
        span__turn__doubtful=False,
        span__turn__said_at__gte=_midnight(scope, since),
    )
    found = {}
    for row in cited.select_related("memory", "span__turn").order_by("span__turn__said_at", "-span__start"):
        memory, turn = row.memory, row.span.turn
        found[turn.pk, memory.pk] = Mention(
            day=turn.said_at.astimezone(scope.elder.zone).date(),
            category=memory.category,
            trouble=signs.is_trouble(memory.content, memory.category),
            text=memory.content if scope.sees_words else "",
            conversation_id=turn.conversation_id if scope.sees_words else None,
            turn_id=turn.pk if scope.sees_words else None,
        )
    return list(found.values())


def noted(scope: Scope, since: date) -> list[Mention]:
    notes = observations.readable(scope).filter(kind=Observation.Kind.NOTE, touches_health=True)
    found = []
    for note in notes.filter(observed_at__gte=_midnight(scope, since)):
        day, comma = note.observed_at.astimezone(scope.elder.zone).date(), ", " if note.text.isascii() else "，"
        clauses = [note.text[start:end] for start, end in aboutness.clauses_about(note.text, scope.elder)]
        for category in signs.categories(comma.join(clauses)):
            text = comma.join(clause for clause in clauses if category in signs.categories(clause))
            found.append(Mention(day, category, signs.is_trouble(text, category), text, note.author_name))
    return found


def talking_days(scope: Scope, since: date) -> set[date]:
    turns = _counting(scope).turns().prefetch_related(None).exclude(kind=SourceKind.OBSERVATION)
    turns = turns.filter(speaker=Speaker.ELDER, said_at__gte=_midnight(scope, since)).order_by()
    # Or every turn of hers is read. The day's margin is for a device whose clock runs ahead.
    turns = turns.filter(conversation__last_turn_at__gte=_midnight(scope, since - timedelta(days=1)))
    return set(
        turns.annotate(day=TruncDate("said_at", tzinfo=scope.elder.zone)).values_list("day", flat=True).distinct()
    )


def _counting(scope: Scope) -> Scope:
    """Care staff with the health permission get the counts, though none of the words behind them."""
    return access_elder(COMPANION, scope.elder.pk, Purpose.EXTRACT) if scope.is_staff and allowed(scope) else scope


def _midnight(scope: Scope, day: date) -> datetime:
    return datetime.combine(day, time.min, scope.elder.zone)
