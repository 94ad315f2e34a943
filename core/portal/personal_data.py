"""Downloading and erasing what is kept about her."""

import unicodedata
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.access import Purpose, Scope
from core.archive import loading, serving
from core.custody import personal_data
from core.errors import Forbidden
from core.media import uploads
from core.models import Membership
from core.portal.pages import CHANGE, FORM, elder_page, go, organisation_page, show
from core.portal.refusals import posted, shown_on


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label=gettext_lazy("The ZIP file"),
        help_text=gettext_lazy("Up to 500 MB. Whoever runs Weilu can import a larger one for you."),
        widget=forms.FileInput({"accept": ".zip"}),
    )


class TypeTheNameForm(forms.Form):
    name = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, *args: Any, expected: str) -> None:
        super().__init__(*args)
        self.expected = expected
        self.fields["name"].label = _("To be sure, type the name: %(name)s") % {"name": expected}

    def clean_name(self) -> str:
        if _loosely(self.cleaned_data["name"]) != _loosely(self.expected):
            raise forms.ValidationError(_("That is not the same name. Nothing was erased."))
        return self.expected


@elder_page(Purpose.MANAGE)
def choices(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "elders/data")


@elder_page(Purpose.MANAGE, CHANGE)
def download(request: HttpRequest, scope: Scope) -> HttpResponseBase:
    return serving.respond(request, scope)


@organisation_page(FORM)
def bring_archive(request: HttpRequest, membership: Membership) -> HttpResponse:
    form = ArchiveForm(posted(request), request.FILES or None)
    if form.is_valid():
        with shown_on(form, "archive"):
            scope = loading.load(membership, form.cleaned_data["archive"])
            messages.success(request, _("Imported. Pair a device, invite the family and add emergency contacts again."))
            return go(scope, "overview")
    return uploads.with_ticket(request, render(request, "portal/elders/bring_archive.html", {"form": form}))


@elder_page(Purpose.MANAGE, FORM)
def erase_words(request: HttpRequest, scope: Scope) -> HttpResponse:
    done = _("All conversations, memories and stories have been erased.")
    return _asking(request, scope, personal_data.erase_words, done) or go(scope, "overview")


@elder_page(Purpose.MANAGE, FORM)
def erase_recordings(request: HttpRequest, scope: Scope) -> HttpResponse:
    done = _("The voice recordings have been erased.")
    return _asking(request, scope, personal_data.erase_recordings, done) or go(scope, "overview")


@elder_page(Purpose.MANAGE, FORM)
def erase_elder(request: HttpRequest, scope: Scope) -> HttpResponse:
    done = _("Removed from Weilu, with everything that was kept.")
    return _asking(request, scope, personal_data.erase_elder, done) or redirect("home")


@organisation_page(FORM)
def erase_organisation(request: HttpRequest, membership: Membership) -> HttpResponse:
    if not membership.is_owner:
        raise Forbidden
    form = TypeTheNameForm(posted(request), expected=membership.organisation.name)
    if form.is_valid():
        with shown_on(form):
            personal_data.close_organisation(membership)
            messages.success(request, _("Removed from Weilu, with everything that was kept."))
            return redirect("home")
    context = {"form": form, "organisation": membership.organisation}
    return render(request, "portal/accounts/erase_organisation.html", context)


def _asking(request: HttpRequest, scope: Scope, erase: Callable[[Scope], None], done: str) -> HttpResponse | None:
    """The page named after `erase`, until her name has been typed; then it erases, and there is no page."""
    form = TypeTheNameForm(posted(request), expected=scope.elder.name)
    if not form.is_valid():
        return show(request, scope, f"elders/{erase.__name__}", form=form)
    erase(scope)
    messages.success(request, done)
    return None


def _loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
