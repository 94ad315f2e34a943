"""One elder at a glance."""

from django.http import HttpRequest, HttpResponse

from companion import summaries
from companion.portal.views import described
from core import conversations, invitations
from core.access import Purpose, Scope
from core.portal.pages import elder_page, show
from devices import pairing
from memory import reading as memories
from memory.models import Memory
from stories import reading as stories
from stories.models import StoryRevision
from stories.portal.views import with_texts

NEW_STORIES = 2
NEW_MEMORIES = 4


@elder_page(Purpose.VIEW)
def overview(request: HttpRequest, scope: Scope) -> HttpResponse:
    talks = conversations.talks(scope)
    return show(
        request,
        scope,
        "overview",
        consented=scope.elder.consents.exists(),
        paired=pairing.devices_of(scope).exists(),
        alone=invitations.caregivers(scope).count() == 1,
        last_talk=next(iter(described(scope, list(talks[:1]))), None),
        working=summaries.unextracted(talks).exclude(ended_at=None).exists(),
        doubtful_memories=memories.listed(scope).filter(status=Memory.Status.REVIEW).count(),
        drafts=stories.threads(scope).filter(latest__status=StoryRevision.Status.DRAFT).count(),
        stories=with_texts(scope, list(stories.standing(scope)[:NEW_STORIES])),
        memories=memories.current(scope).order_by("-said_at")[:NEW_MEMORIES],
    )
