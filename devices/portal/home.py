"""The front page, and the elders of whoever is signed in."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core import accounts
from core.access import accesses
from core.models import Consent, Membership
from devices.models import Device


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"signup_is_open": accounts.signup_is_open()}
    if not request.user.is_authenticated:
        return render(request, "portal/front.html", {**context, "first_account": not Membership.objects.exists()})
    mine = list(
        accesses(request.user)
        .select_related("elder")
        .annotate(
            consented=Exists(Consent.objects.filter(elder=OuterRef("elder"))),
            paired=Exists(Device.objects.filter(elder=OuterRef("elder"))),
        )
        .order_by("elder__created_at")
    )
    groups = [
        (membership, [access for access in mine if access.membership_id == membership.pk])
        for membership in accounts.memberships(request.user)
    ]
    return render(request, "portal/home.html", {**context, "groups": groups, "has_elders": bool(mine)})
