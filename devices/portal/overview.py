"""One elder at a glance."""

from datetime import timedelta

from django.http import HttpResponse

from companion import summaries
from companion.care import reminders
from companion.portal.views import described
from core.access import Purpose, Scope
from core.models import SourceKind
from core.people import invitations
from core.portal.pages import SignedInRequest, elder_page, show
from core.sources import conversations
from devices import glances
from devices.portal import badges
from memory import reading as memories
from stories import reading as stories
from stories.models import StoryRevision
from stories.portal.shelves import with_texts

NEW_STORIES = 2
NEW_MEMORIES = 4
MISSED_FOR = timedelta(days=4)


@elder_page(Purpose.VIEW)
def overview(request: SignedInRequest, scope: Scope) -> HttpResponse:
    talks, glance = conversations.talks(scope), glances.at(request.user, scope)
    today, occasions = reminders.today(scope.elder), [] if scope.is_memorial else reminders.occasions(scope)
    return show(
        request,
        scope,
        "overview",
        glance=glance,
        badges=badges.of(glance),
        occasions=[
            each for each in occasions if each.day == today or (each.undelivered and today - each.day < MISSED_FOR)
        ],
        consented=glance.was_asked,
        paired=glance.paired or scope.elder.ward_id is not None,
        alone=invitations.caregivers(scope).count() == 1,
        last_talk=next(iter(described(scope, list(talks.filter(kind=SourceKind.CALL)[:1]))), None),
        working=summaries.unextracted(talks).exclude(ended_at=None).exists(),
        doubtful_memories=memories.doubtful(scope).count(),
        drafts=stories.threads(scope).filter(latest__status=StoryRevision.Status.DRAFT).count(),
        stories=with_texts(scope, list(stories.standing(scope)[:NEW_STORIES])),
        memories=memories.current(scope).order_by("-said_at")[:NEW_MEMORIES],
    )
