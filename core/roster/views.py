"""The roster's pages: upload, preview, and undo."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.errors import Stale
from core.models import Membership
from core.portal.pages import FORM, organisation_page
from core.portal.refusals import posted, shown_on
from core.roster import drafts, enrolling, undoing, wording
from core.roster.forms import ChoicesForm, UploadForm
from core.roster.models import Roster
from core.roster.reader.shapes import Entry, Outcome

PAGE_SIZE = 50
RECENT = 30


@organisation_page(FORM)
def upload(request: HttpRequest, membership: Membership) -> HttpResponse:
    earlier = drafts.rosters(membership)[:RECENT]
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with shown_on(form, "file"):
            file = form.cleaned_data["file"]
            wards = {str(ward.pk): ward.name for ward in membership.organisation.wards.all()}
            return _to(drafts.begin(membership, file, file.name, ward=wards.get(request.GET.get("ward", ""), "")))
    return render(request, "portal/roster/upload.html", {"form": form, "rosters": earlier, "limits": wording.LIMITS})


@organisation_page(FORM)
def detail(request: HttpRequest, membership: Membership, roster_id: UUID) -> HttpResponse:
    roster = drafts.access_roster(membership, roster_id)
    if "undo" in request.POST:
        return _undo(request, membership, roster)
    if roster.imported_at:
        return render(request, "portal/roster/imported.html", {"roster": roster, "undoing": undoing.foresee(roster)})
    try:
        return _preview(request, membership, roster)
    except Stale:
        return _to(roster)


def _preview(request: HttpRequest, membership: Membership, roster: Roster) -> HttpResponse:
    preview = drafts.preview(roster)
    form = ChoicesForm(posted(request), preview)
    if form.is_valid():
        with shown_on(form):
            drafts.choose(roster, **form.choices())
            # Only what was on screen is imported.
            if "import" not in request.POST or form.changes_the_reading():
                messages.success(request, _("Read again with your changes. No one has been added yet."))
                return _to(roster)
            roster = enrolling.enrol(membership, roster.pk, skip_errors=True)
            return _to(roster) if roster.added else redirect("rosters", membership.organisation_id)
    page = Paginator(sorted(preview.reading.entries, key=_urgency), PAGE_SIZE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "roster": roster,
        "preview": preview,
        "counts": preview.counts,
        "form": form,
        "remarks": [wording.remark(remark) for remark in preview.reading.remarks],
        "page": page,
        "rows": [(entry, wording.OUTCOMES[entry.outcome], map(wording.remark, entry.remarks)) for entry in page],
    }
    return render(request, "portal/roster/preview.html", context)


def _undo(request: HttpRequest, membership: Membership, roster: Roster) -> HttpResponse:
    undone = undoing.undo(membership, roster.pk)
    if roster.imported_at:
        removed = ngettext("%(count)d resident was removed.", "%(count)d residents were removed.", undone.removed)
        messages.success(request, removed % {"count": undone.removed})
    if undone.staying:
        names = ", ".join(one.name for one in undone.staying[:RECENT]) + "…" * (len(undone.staying) > RECENT)
        messages.success(request, _("These stay, with everything of theirs: %(names)s") % {"names": names})
    return redirect("rosters", membership.organisation_id)


def _urgency(entry: Entry) -> tuple[bool, bool, bool]:
    """Errors first, then whatever else needs a look."""
    is_plain = not entry.remarks or entry.remarks[0].code in ("title", "serial")
    return entry.outcome != Outcome.ERROR, is_plain, entry.outcome != Outcome.NEW


def _to(roster: Roster) -> HttpResponse:
    return redirect("roster", roster.member.organisation_id, roster.pk)
