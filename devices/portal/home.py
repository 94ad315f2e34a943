"""The front page, and the elders of whoever is signed in."""

from dataclasses import dataclass
from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core import clock
from core.access import Purpose, access_elder
from core.models import Membership, User
from core.people import accounts, wards
from devices import glances
from devices.portal import badges
from memory import reading as memories
from stories import reading as stories

PAGE_SIZE = 50
NEW_WITHIN = timedelta(days=7)
MOST_WITH_NEWS = 4
"""Each takes queries of its own. Someone with more runs a care home, and has the ward screen."""


@dataclass(frozen=True)
class Card:
    glance: glances.Glance
    badges: list[badges.Badge]
    new_story: str = ""
    new_memories: int = 0


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"signup_is_open": accounts.signup_is_open()}
    user = request.user
    if not user.is_authenticated:
        return render(request, "portal/front.html", {**context, "first_account": not Membership.objects.exists()})
    everyone = glances.of(user)
    mine = [glance for glance in everyone if glance.alerts or not glance.by_ward]
    page = Paginator(sorted(mine, key=lambda glance: not glance.alerts), PAGE_SIZE).get_page(request.GET.get("page"))
    cards = [_card(user, glance, len(mine) <= MOST_WITH_NEWS) for glance in page]
    groups = [
        (
            membership,
            [card for card in cards if card.glance.elder.organisation_id == membership.organisation_id],
            list(wards.wards_of(membership)),
        )
        for membership in accounts.memberships(user)
    ]
    has_elders = bool(everyone) or any(on_wards for _membership, _cards, on_wards in groups)
    return render(request, "portal/home.html", {**context, "groups": groups, "has_elders": has_elders, "page": page})


def _card(user: User, glance: glances.Glance, with_news: bool) -> Card:
    since = clock.now() - NEW_WITHIN
    if not (with_news and glance.last_talk and glance.last_talk > since):
        return Card(glance, badges.of(glance))
    scope = access_elder(user, glance.elder.pk, Purpose.VIEW)
    story = stories.standing(scope).filter(last_discussed_at__gt=since).first()
    new_memories = memories.current(scope).filter(said_at__gt=since).count()
    return Card(glance, badges.of(glance), story.title if story else "", new_memories)
