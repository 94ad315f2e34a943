"""Pairing the devices that she talks through."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope, access_elder, elders_of
from core.models import User
from core.portal.pages import FORM, SignedInRequest, elder_page, go, opens_only_here, public_address, show
from core.portal.refusals import posted, shown_on
from devices import pairing

TALK_PATH = "/talk/"
OTA_PATH = "/ota/"


class PairingForm(forms.Form):
    code = forms.CharField(
        label=_("The six digits on its screen"),
        max_length=20,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "class": "code-input"}),
    )
    name = forms.CharField(
        label=_("A name for it"), help_text=_("Such as “living room tablet”."), max_length=60, required=False
    )


class DeviceForm(forms.Form):
    name = PairingForm.base_fields["name"]

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["elder"] = forms.TypedChoiceField(
            label=_("Who talks through it"),
            help_text=_("Changing this ends any call on it at once. Memories stay with each person, not the device."),
            choices=elders_of(user, Purpose.MANAGE).values_list("pk", "name"),
            coerce=UUID,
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
    addresses = {"address": address, "ota_address": public_address(request, OTA_PATH)}
    return show(
        request, scope, "devices/list", form=form, devices=paired, only_here=opens_only_here(address), **addresses
    )


@elder_page(Purpose.MANAGE, FORM)
def change(request: SignedInRequest, scope: Scope, device_id: UUID) -> HttpResponse:
    device = pairing.access_device(scope, device_id)
    form = DeviceForm(posted(request), user=request.user, initial={"name": device.name, "elder": scope.elder.pk})
    if form.is_valid():
        to = access_elder(request.user, form.cleaned_data["elder"], Purpose.MANAGE)
        with shown_on(form), transaction.atomic():
            if form.cleaned_data["name"] != device.name:
                pairing.rename(scope, device_id, form.cleaned_data["name"])
            pairing.rebind(scope, device_id, to)
            messages.success(request, _("Saved."))
            return go(to, "devices")
    return show(request, scope, "devices/change", form=form, device=device)


@elder_page(Purpose.MANAGE, FORM)
def revoke(request: HttpRequest, scope: Scope, device_id: UUID) -> HttpResponse:
    device = pairing.access_device(scope, device_id)
    if request.method != "POST":
        return show(request, scope, "devices/revoke", device=device)
    pairing.revoke(scope, device_id)
    messages.success(request, _("Device unpaired."))
    return go(scope, "devices")
