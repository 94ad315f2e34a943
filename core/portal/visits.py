"""The access log, in plain words."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core import audit
from core.access import Purpose, Scope
from core.portal.pages import elder_page, paged, show

PAGE_SIZE = 200
PARTS = {
    _("Overview"): ("", "more", "week"),
    _("Stories"): ("stories", "story-threads", "timeline"),
    _("Family archive"): ("family", "story-additions"),
    _("Memories"): ("memories", "memory-review", "recall"),
    _("Conversations"): ("conversations",),
    _("Voice recordings"): ("voice",),
    _("Search"): ("search",),
    _("Profile"): ("profile", "graph", "persons", "mended-names"),
    _("Ask them"): ("questions",),
    _("Alerts"): ("alerts",),
    _("Health"): ("health",),
    _("Notes"): ("observations", "interests"),
    _("Topics to avoid"): ("boundaries", "declined-topics"),
    _("About me"): ("about-me", "care-facts"),
    _("Reminders"): ("reminders", "birthdays"),
    _("Move a call"): ("misfiled", "movable-conversations"),
    _("Download or erase"): ("data", "export", "archive", "words", "recordings"),
    _("The book"): ("book",),
    _("Photo album"): ("album", "photos"),
    _("Recordings and transcripts"): ("imports",),
    _("Emergency contacts"): ("contacts",),
    _("Support access"): ("support", "support-grants", "support-looks"),
    _("History"): ("history", "audit-events", "visits"),
}
LABELS = {part: label for label, parts in PARTS.items() for part in parts}


@elder_page(Purpose.VIEW)
def visits(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, audit.visits(scope), PAGE_SIZE)
    hours = [
        (hour, user, list(dict.fromkeys(LABELS.get(visit.route, _("Settings")) for visit in together)))
        for (hour, user), together in groupby(page, lambda visit: (visit.hour, visit.user))
    ]
    return show(request, scope, "elders/visits", page=page, hours=hours)
