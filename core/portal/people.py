"""Who may see an elder, and the links that let more people in."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from core.access import Purpose, Scope
from core.errors import NotFound
from core.models import Membership, Role
from core.people import accounts, invitations
from core.people.throttle import client_address
from core.portal.account_forms import AccountForm
from core.portal.accounts import SIGNUPS
from core.portal.pages import CHANGE, FORM, elder_page, go, opens_only_here, organisation_page, public_address, show
from core.portal.refusals import posted, shown_on


class InviteForm(forms.Form):
    role = forms.ChoiceField(
        label=gettext_lazy("What may they do?"),
        help_text=gettext_lazy(
            "Editors can correct memories and stories. A main caregiver can also change consents, invite people "
            "and erase everything. Care staff see alerts and care facts, and no conversations."
        ),
        choices=[(role.value, role.label) for role in (Role.READER, Role.EDITOR, Role.OWNER, Role.STAFF)],
        initial=Role.READER,
        widget=forms.RadioSelect,
    )
    sees_health = forms.BooleanField(
        label=gettext_lazy("They may see health memories"),
        help_text=gettext_lazy("Either way, family can read the conversations, where health may come up."),
        required=False,
    )


@elder_page(Purpose.VIEW)
def people(request: HttpRequest, scope: Scope) -> HttpResponse:
    accesses = list(invitations.caregivers(scope))
    several_owners = sum(access.role == Role.OWNER for access in accesses) > 1
    links = invitations.unused(scope)
    return show(request, scope, "people/list", accesses=accesses, several_owners=several_owners, links=links)


@elder_page(Purpose.MANAGE, CHANGE)
def withdraw_invitation(request: HttpRequest, scope: Scope, invitation_id: UUID) -> HttpResponse:
    invitations.withdraw(scope, invitation_id)
    messages.success(request, _("That link no longer works."))
    return go(scope, "people")


@elder_page(Purpose.MANAGE, FORM)
def invite_relative(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = InviteForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            token = invitations.invite_to_elder(scope, **form.cleaned_data)
            return show(request, scope, "people/invite", **link_to(request, token))
    return show(request, scope, "people/invite", form=form)


@organisation_page(CHANGE)
def invite_family(request: HttpRequest, membership: Membership) -> HttpResponse:
    token = invitations.invite_to_organisation(membership)
    context = {"organisation": membership.organisation, **link_to(request, token)}
    return render(request, "portal/people/invite_family.html", context)


@elder_page(Purpose.MANAGE, FORM)
def remove(request: HttpRequest, scope: Scope, access_id: UUID) -> HttpResponse:
    person = get_object_or_404(invitations.caregivers(scope), pk=access_id).membership.user
    if request.method != "POST":
        return show(request, scope, "people/remove", person=person)
    try:
        invitations.remove_caregiver(scope, access_id)
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
        return go(scope, "people")
    messages.success(request, _("%(name)s no longer has access.") % {"name": person})
    return redirect("home") if person == scope.user else go(scope, "people")


@never_cache
@sensitive_post_parameters()
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    try:
        return _answer(request, token)
    except NotFound:
        return render(request, "portal/people/invitation_gone.html", status=404)


def _answer(request: HttpRequest, token: str) -> HttpResponse:
    offer = invitations.find(token)
    arrival = redirect("overview", offer.elder_id) if offer.elder_id else redirect("home")
    form = AccountForm(posted(request))
    if request.user.is_authenticated:
        if request.method == "POST":
            invitations.accept(request.user, token)
            return arrival
    elif form.is_valid():
        with shown_on(form):
            SIGNUPS.spend(client_address(request))
            login(request, accounts.sign_up_invited(**form.cleaned_data, invitation_token=token))
            return arrival
    return render(request, "portal/people/invitation.html", {"invitation": offer, "form": form})


def link_to(request: HttpRequest, token: str) -> dict[str, object]:
    link = public_address(request, reverse("invitation", args=[token]))
    return {"link": link, "only_here": opens_only_here(link), "days": invitations.LIFETIME.days}
