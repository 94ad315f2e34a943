"""The ward screen, with its shared tablets, and setting a ward up."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, access_elder
from core.errors import Forbidden
from core.models import Membership, Ward
from core.people import invitations, wards
from core.portal.pages import CHANGE, FORM, READ, SignedInRequest, organisation_page, public_address
from core.portal.people import link_to
from core.portal.refusals import posted, shown_on
from devices import glances, pairing, sharing
from devices.portal import badges
from devices.portal.views import TALK_PATH, PairingForm


class WardForm(forms.Form):
    name = forms.CharField(label=_("Name of the ward"), help_text=_("Such as “second floor, east”."), max_length=60)


class LoanForm(forms.Form):
    resident = forms.UUIDField()


@organisation_page(READ)
def screen(request: SignedInRequest, membership: Membership, ward_id: UUID) -> HttpResponse:
    ward = wards.access_ward(membership, ward_id)
    residents = sorted(glances.of(membership.user, elder__ward=ward), key=lambda glance: glance.need)
    context = {
        "ward": ward,
        "membership": membership,
        "residents": [(glance, badges.of(glance)) for glance in residents],
        "alerts": sum(bool(glance.alerts) for glance in residents),
        "tablets": list(sharing.tablets_of(ward)),
        "borrowers": sorted((each.elder for each in residents if each.at_home), key=lambda elder: elder.name),
    }
    return render(request, "portal/wards/screen.html", context)


@organisation_page(CHANGE)
def lend(request: SignedInRequest, membership: Membership, ward_id: UUID, device_id: UUID) -> HttpResponse:
    """With no resident chosen, it is taken back."""
    ward, form = wards.access_ward(membership, ward_id), LoanForm(request.POST)
    if "take_back" in request.POST or not form.is_valid():
        sharing.take_back(ward, device_id)
        return _to("ward", ward)
    scope = access_elder(request.user, form.cleaned_data["resident"], Purpose.CARE)
    try:
        sharing.lend(ward, device_id, scope)
        messages.success(request, _("The tablet is ready for %(name)s.") % {"name": scope.elder.name})
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    return _to("ward", ward)


@organisation_page(FORM)
def create(request: SignedInRequest, membership: Membership) -> HttpResponse:
    if not membership.is_owner:
        raise Forbidden
    form = WardForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            return _to("ward_settings", wards.create(membership, **form.cleaned_data))
    return render(request, "portal/wards/new.html", {"form": form})


@organisation_page(FORM)
def settings(request: SignedInRequest, membership: Membership, ward_id: UUID) -> HttpResponse:
    ward = wards.access_ward(membership, ward_id, managing=True)
    naming = WardForm(request.POST if "rename" in request.POST else None, initial={"name": ward.name}, prefix="ward")
    adding = PairingForm(request.POST if "pair" in request.POST else None)
    if naming.is_valid():
        with shown_on(naming):
            return _saved(request, wards.rename(membership, ward_id, **naming.cleaned_data))
    if adding.is_valid():
        with shown_on(adding, "code"):
            pairing.pair_to_ward(request.user, ward, **adding.cleaned_data)
            return _saved(request, ward)
    context = {
        "ward": ward,
        "naming": naming,
        "adding": adding,
        "staff": ward.staff.select_related("user").order_by("created_at"),
        "tablets": sharing.tablets_of(ward),
        "unused_links": ward.invitations.count(),
        "address": public_address(request, TALK_PATH),
    }
    return render(request, "portal/wards/settings.html", context)


@organisation_page(CHANGE)
def invite(request: SignedInRequest, membership: Membership, ward_id: UUID) -> HttpResponse:
    ward = wards.access_ward(membership, ward_id, managing=True)
    if "cancel" in request.POST:
        invitations.withdraw_from_ward(membership, ward_id)
        return _saved(request, ward)
    link = link_to(request, invitations.invite_to_ward(membership, ward_id))
    return render(request, "portal/wards/invite.html", {"ward": ward, **link})


@organisation_page(CHANGE)
def remove_staff(request: SignedInRequest, membership: Membership, ward_id: UUID, member_id: UUID) -> HttpResponse:
    wards.remove_staff(membership, ward_id, member_id)
    return _saved(request, wards.access_ward(membership, ward_id))


@organisation_page(CHANGE)
def remove_tablet(request: SignedInRequest, membership: Membership, ward_id: UUID, device_id: UUID) -> HttpResponse:
    ward = wards.access_ward(membership, ward_id, managing=True)
    sharing.remove(ward, device_id)
    return _saved(request, ward)


@organisation_page(CHANGE)
def close(request: SignedInRequest, membership: Membership, ward_id: UUID) -> HttpResponse:
    wards.close(membership, ward_id)
    return redirect("home")


def _saved(request: SignedInRequest, ward: Ward) -> HttpResponse:
    messages.success(request, _("Saved."))
    return _to("ward_settings", ward)


def _to(route: str, ward: Ward) -> HttpResponse:
    return redirect(route, ward.organisation_id, ward.pk)
