"""Hearing what a story's link plays, and making or revoking the link."""

from uuid import UUID

import segno
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.errors import Forbidden
from core.portal.pages import FORM, elder_page, go, show
from stories import reading
from stories.listening import links, sound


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
    return show(request, scope, "listening/link", thread=thread, standing=standing, code=code, **_state(scope))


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
