"""Her words in her own voice."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse

from core.access import Purpose, Scope
from core.media import playback
from core.portal.pages import elder_page
from core.sources import recordings


@elder_page(Purpose.VIEW)
def play(request: HttpRequest, scope: Scope, turn_id: UUID) -> HttpResponse:
    return playback.respond(request, recordings.access_recording(scope, turn_id))
