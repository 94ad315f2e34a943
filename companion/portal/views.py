"""Her conversations, word for word."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from companion import summaries
from companion.privacy import choices
from core.access import Purpose, Scope
from core.custody import personal_data
from core.models import Conversation, Span
from core.portal.pages import FORM, elder_page, go, paged, show
from core.sources import conversations, overlays

PAGE_SIZE = 20


@dataclass(frozen=True)
class Talk:
    conversation: Conversation
    summary: list[str]
    unextracted: bool

    @property
    def minutes(self) -> int:
        return max(1, round((self.conversation.last_turn_at - self.conversation.created_at).total_seconds() / 60))


def described(scope: Scope, rows: list[Conversation]) -> list[Talk]:
    found = summaries.summaries(scope, rows)
    among = conversations.talks(scope).filter(pk__in=[row.pk for row in rows])
    waiting = set(summaries.unextracted(among).values_list("pk", flat=True))
    return [Talk(row, found.get(row.pk, []), row.pk in waiting) for row in rows]


@elder_page(Purpose.VIEW)
def talks(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, conversations.talks(scope), PAGE_SIZE)
    return show(request, scope, "conversations/list", page=page, talks=described(scope, list(page)))


@elder_page(Purpose.VIEW)
def transcript(request: HttpRequest, scope: Scope, conversation_id: UUID) -> HttpResponse:
    conversation = conversations.access_conversation(scope, conversation_id)
    return show(
        request,
        scope,
        "conversations/transcript",
        talk=described(scope, [conversation])[0],
        lines=conversations.transcript(scope, conversation),
        cited=_cited(request, scope, conversation),
        disowned=choices.disowned_lately(scope, conversation_id) if scope.may_edit else (),
    )


@elder_page(Purpose.MANAGE, FORM)
def delete(request: HttpRequest, scope: Scope, conversation_id: UUID) -> HttpResponse:
    conversation = conversations.access_conversation(scope, conversation_id)
    if request.method != "POST":
        return show(request, scope, "conversations/delete", conversation=conversation)
    personal_data.erase_conversation(scope, conversation_id)
    messages.success(request, _("Conversation deleted."))
    return go(scope, "conversations")


def _cited(request: HttpRequest, scope: Scope, conversation: Conversation) -> overlays.Source | None:
    """The span that a source link names. A link that names none just opens the transcript."""
    try:
        turn_id, start, end = UUID(request.GET["turn"]), int(request.GET["start"]), int(request.GET["end"])
    except (KeyError, ValueError):
        return None
    turns = scope.turns().filter(conversation=conversation, pk=turn_id)
    return next(iter(overlays.sources(Span.objects.filter(turn__in=turns, start=start, end=end))), None)
