"""What each conversation was about, and whether that is known yet."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from companion.models import ExtractionRun, SummarySentence
from core.access import Scope
from core.models import Conversation, SourceKind
from stories import reading as stories


def readable(scope: Scope) -> QuerySet[SummarySentence]:
    """None of a story that she withholds."""
    return stories.apart_from_withheld(scope, scope.rows(SummarySentence))


def summaries(scope: Scope, conversations: Iterable[Conversation]) -> dict[UUID, list[str]]:
    """Her own sentences, by conversation id. Small talk has none."""
    found = defaultdict(list)
    for sentence in readable(scope).filter(conversation__in=list(conversations)):
        found[sentence.conversation_id].append(sentence.text)
    return dict(found)


def unextracted(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """Those still going on, or whose memories and stories are still to come."""
    run = ExtractionRun.objects.filter(conversation=OuterRef("pk"), generation=OuterRef("generation"))
    return conversations.exclude(kind=SourceKind.OBSERVATION).filter(~Exists(run), generation__gt=0)
