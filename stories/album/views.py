"""The album, one photo, and adding more."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.media import photos, uploads
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on
from memory.graph import reading as graph
from stories.album import keeping, reading
from stories.album.forms import DescriptionForm

PAGE_SIZE = 24
LIMITS = {
    "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    "megabytes": photos.MAX_SCAN_MEGABYTES,
    "megapixels": photos.MAX_MEGAPIXELS,
}


@elder_page(Purpose.VIEW)
def album(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, reading.photos(scope).reverse(), PAGE_SIZE)
    return show(request, scope, "album/list", page=page, any_deleted=reading.photos(scope, deleted=True).exists())


@elder_page(Purpose.EDIT, FORM)
def add(request: HttpRequest, scope: Scope) -> HttpResponse:
    """A file that is refused does not stop the others."""
    initial = {"story_ids": request.GET.getlist("story"), "person_ids": request.GET.getlist("person")}
    form = DescriptionForm(scope, graph.people(scope), posted(request), initial=initial)
    if form.is_valid():
        added, refusals = _add_each(request, scope, form.cleaned_data)
        if added:
            _report(request, added, refusals)
            return _go_on(scope, added, form.cleaned_data)
        form.add_error(None, ValidationError(refusals or _("Choose at least one photo.")))
    page = show(request, scope, "album/add", form=form, limits=LIMITS, accept=photos.ACCEPT)
    return uploads.with_ticket(request, page)


@elder_page(Purpose.VIEW, FORM)
def photo(request: HttpRequest, scope: Scope, photo_id: UUID) -> HttpResponse:
    if request.method == "POST":
        scope.require(Purpose.EDIT)
    found, people = reading.access_photo(scope, photo_id), graph.people(scope)
    (shown,) = reading.described(scope, [found], people)
    initial = {
        "caption": shown.photo.caption,
        "when": shown.photo.when,
        "story_ids": [thread.pk for thread in shown.stories],
        "person_ids": [person.id for person in shown.people],
    }
    form = DescriptionForm(scope, people, posted(request), initial=initial) if scope.may_edit else None
    if form and form.is_valid():
        with shown_on(form):
            keeping.describe(scope, photo_id, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return go(scope, "photo", photo_id)
    return show(request, scope, "album/photo", photo=shown.photo, shown=shown, form=form)


@elder_page(Purpose.VIEW)
def image(request: HttpRequest, scope: Scope, photo_id: UUID) -> HttpResponse:
    found = reading.access_photo(scope, photo_id, deleted=scope.may_edit and "deleted" in request.GET)
    return photos.respond(found.image, small="small" in request.GET)


@elder_page(Purpose.EDIT, CHANGE)
def delete(request: HttpRequest, scope: Scope, photo_id: UUID) -> HttpResponse:
    keeping.delete(scope, photo_id)
    told = _("Photo deleted. For %(days)d days you can put it back from “Recently deleted”.")
    messages.success(request, told % {"days": keeping.UNDO_DAYS})
    return go(scope, "album")


@elder_page(Purpose.EDIT, CHANGE)
def restore(request: HttpRequest, scope: Scope, photo_id: UUID) -> HttpResponse:
    keeping.restore(scope, photo_id)
    messages.success(request, _("The photo is back."))
    return go(scope, "album")


@elder_page(Purpose.EDIT, FORM)
def deleted(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        keeping.erase_deleted(scope)
        messages.success(request, _("The deleted photos are erased for good."))
        return go(scope, "album")
    page = paged(request, reading.photos(scope, deleted=True).order_by("-deleted_at", "pk"), PAGE_SIZE)
    return show(request, scope, "album/deleted", page=page, days=keeping.UNDO_DAYS)


def _add_each(request: HttpRequest, scope: Scope, said: dict[str, Any]) -> tuple[list[keeping.Added], list[str]]:
    added, refusals = [], []
    for upload in request.FILES.getlist("photos"):
        try:
            added.append(keeping.add(scope, keeping.picture_in(upload), **said))
        except ValidationError as refusal:
            refusals.append(_("%(file)s was not added. %(why)s") % {"file": upload.name, "why": refusal.messages[0]})
    return added, refusals


def _report(request: HttpRequest, added: list[keeping.Added], refusals: list[str]) -> None:
    if new := sum(one.is_new for one in added):
        messages.success(request, _("Photos added: %(count)d.") % {"count": new})
    if old := len(added) - new:
        messages.success(request, _("Already in the album, so not added again: %(count)d.") % {"count": old})
    for refusal in refusals:
        messages.error(request, refusal)


def _go_on(scope: Scope, added: list[keeping.Added], said: dict[str, Any]) -> HttpResponse:
    if len(said["story_ids"]) == 1:
        return go(scope, "story", *said["story_ids"])
    return go(scope, "photo", added[0].photo.pk) if len(added) == 1 else go(scope, "album")
