"""Pairing the devices that she talks through."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope
from core.portal.pages import FORM, elder_page, go, opens_only_here, public_address, show
from core.portal.refusals import posted, shown_on
from devices import pairing

TALK_PATH = "/talk/"


class PairingForm(forms.Form):
    code = forms.CharField(
        label=_("The six digits on its screen"),
        max_length=20,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "class": "code-input"}),
    )
    name = forms.CharField(
        label=_("A name for it"), help_text=_("Such as “living room tablet”."), max_length=60, required=False
    )


@elder_page(Purpose.VIEW, FORM)
def devices(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        scope.require(Purpose.MANAGE)
    form = PairingForm(posted(request))
    paired = list(pairing.devices_of(scope))
    if form.is_valid():
        with shown_on(form, "code"):
            pairing.pair(scope, **form.cleaned_data)
            messages.success(request, _("Paired. One press of the big button starts a conversation."))
            return go(scope, "devices" if paired else "overview")
    address = public_address(request, TALK_PATH)
    return show(
        request, scope, "devices/list", form=form, devices=paired, address=address, only_here=opens_only_here(address)
    )


@elder_page(Purpose.MANAGE, FORM)
def revoke(request: HttpRequest, scope: Scope, device_id: UUID) -> HttpResponse:
    device = get_object_or_404(pairing.devices_of(scope), pk=device_id)
    if request.method != "POST":
        return show(request, scope, "devices/revoke", device=device)
    pairing.revoke(scope, device_id)
    messages.success(request, _("Device unpaired."))
    return go(scope, "devices")
