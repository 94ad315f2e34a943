"""Hearing what a story's link plays, and making or revoking the link."""

from uuid import UUID

import segno
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.errors import Forbidden, Stale
from core.portal.pages import CHANGE, FORM, elder_page, go, show
from stories import reading
from stories.listening import completing, links, sound
from stories.portal.editor import version_in


@elder_page(Purpose.VIEW)
def listing(request: HttpRequest, scope: Scope) -> HttpResponse:
    threads = dict.fromkeys(link.revision.thread for link in links.live(scope))
    return show(request, scope, "listening/list", threads=threads, **_state(scope))


@elder_page(Purpose.VIEW, FORM)
def link(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    if request.method == "POST":
        try:
            links.make(scope, thread_id)
        except ValidationError as refusal:
            messages.error(request, refusal.messages[0])
        return go(scope, "voice_link", thread_id)
    standing = links.standing(scope, thread_id)
    code = segno.make(standing.url, error="m").svg_data_uri(scale=6, light="#fff") if standing.url else None
    gaps = completing.gaps(scope, thread) if scope.may_edit else []
    context = {"thread": thread, "standing": standing, "code": code, "gaps": gaps}
    return show(request, scope, "listening/link", **context, **_state(scope))


@elder_page(Purpose.EDIT, CHANGE)
def complete(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    offered = completing.gaps(scope, reading.access_thread(scope, thread_id))
    ticked = [gap.turn.pk for gap in offered if str(gap.turn.pk) in request.POST.getlist("turn_ids")]
    try:
        completing.complete(scope, thread_id, version=version_in(request.POST), turn_ids=ticked)
        messages.success(request, _("Story confirmed."))
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    except Stale:
        messages.error(request, _("This story changed while you were reading. Please read it again first."))
    return go(scope, "voice_link", thread_id)


@elder_page(Purpose.VIEW)
def preview(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    """The family may hear it before there is a link, and without her consent to one."""
    telling = links.standing(scope, thread_id).telling
    return sound.respond(request, telling.turns if telling else [])


@elder_page(Purpose.VIEW, FORM)
def revoke(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    if not links.may_share(scope):
        raise Forbidden
    if request.method != "POST":
        return show(request, scope, "listening/revoke", thread=thread)
    links.revoke(scope, thread_id)
    messages.success(request, _("The link is revoked, and no longer plays."))
    return go(scope, "voice_link", thread_id)


def _state(scope: Scope) -> dict[str, object]:
    return {
        "missing_consents": links.missing_consents(scope),
        "may_share": links.may_share(scope),
        "opens_on_phones": links.opens_on_phones(),
    }
