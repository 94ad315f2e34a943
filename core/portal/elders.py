"""Enrolling an elder, and her settings."""

from django.contrib import messages
from django.forms import BaseForm, model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.models import Elder, Membership
from core.people import elders
from core.portal.call_form import CallForm
from core.portal.elder_forms import ElderForm
from core.portal.pages import FORM, elder_page, go, organisation_page, show
from core.portal.refusals import posted, shown_on

FIRST_GUESSES = {
    "zh-hant": {"script": Elder.Script.TRADITIONAL, "region": Elder.Region.TAIWAN, "time_zone": "Asia/Taipei"}
}


@organisation_page(FORM)
def enrol(request: HttpRequest, membership: Membership) -> HttpResponse:
    form = ElderForm(posted(request), initial=FIRST_GUESSES.get(get_language() or ""))
    if form.is_valid():
        with shown_on(form):
            return go(elders.enrol(membership, **form.cleaned_data), "consents")
    return render(request, "portal/elders/enrol.html", {"form": form, "membership": membership})


@elder_page(Purpose.MANAGE, FORM)
def settings(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = ElderForm(posted(request), initial=model_to_dict(scope.elder, elders.SETTINGS))
    return _updating(request, scope, form, "settings")


@elder_page(Purpose.MANAGE, FORM)
def call_settings(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = CallForm(posted(request), initial=model_to_dict(scope.elder, elders.CALL_SETTINGS))
    return _updating(request, scope, form, "call_settings")


def _updating(request: HttpRequest, scope: Scope, form: BaseForm, page: str) -> HttpResponse:
    if form.is_valid():
        with shown_on(form):
            elders.update(scope, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return go(scope, page)
    return show(request, scope, f"elders/{page}", form=form)


@elder_page(Purpose.VIEW)
def more(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "elders/more")
