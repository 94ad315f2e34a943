"""The book's page: how far it has come, its pages and files, and its contents."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse

from core.access import Purpose, Scope
from core.media import photos
from core.portal.pages import CHANGE, elder_page, go, show
from stories.books import arranging, editions, holdings, serving
from stories.books.errors import explain
from stories.books.plan import plan
from stories.listening import links


@elder_page(Purpose.VIEW)
def book(request: HttpRequest, scope: Scope) -> HttpResponse:
    found, edition = plan(scope), editions.current(scope)
    return show(
        request,
        scope,
        "book/book",
        plan=found,
        edition=edition,
        pages=list(edition.previews.order_by("number").values_list("number", flat=True)) if edition else [],
        is_outdated=edition and edition.is_ready and edition.fingerprint != holdings.fingerprint(scope, found),
        failure=explain(edition.fault, edition.character, edition.place) if edition and edition.fault else "",
        may_make=arranging.may_make(scope),
        missing_consents=links.missing_consents(scope),
        opens_on_phones=links.opens_on_phones(),
    )


@elder_page(Purpose.VIEW)
def progress(request: HttpRequest, scope: Scope) -> HttpResponse:
    """What the page asks for while it waits: empty once there is more to show."""
    return show(request, scope, "book/progress", edition=editions.current(scope))


@elder_page(Purpose.VIEW, CHANGE)
def make(request: HttpRequest, scope: Scope) -> HttpResponse:
    try:
        editions.request(scope, large_print="large_print" in request.POST)
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    return go(scope, "book")


@elder_page(Purpose.VIEW)
def download(request: HttpRequest, scope: Scope, file_format: str) -> FileResponse:
    return serving.respond(request, scope, file_format)


@elder_page(Purpose.VIEW)
def page(request: HttpRequest, scope: Scope, number: int) -> HttpResponse:
    return photos.respond(editions.preview(scope, number))
