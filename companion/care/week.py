"""Her last seven days, as one relative may read them."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q

from companion import boundaries
from companion.care import reminders
from core import clock
from core.access import Scope
from core.models import SourceKind, Turn
from core.sources import conversations
from memory.models import Memory
from stories import reading as stories
from stories.models import StoryThread

WEEK = timedelta(days=7)
MOST_STORIES = 3
MOST_NEWS = 5


@dataclass(frozen=True)
class Week:
    days_talked: int
    stories: list[tuple[StoryThread, str]]
    news: list[Memory]
    coming: list[reminders.Occasion]
    undelivered: list[reminders.Occasion]
    opener: StoryThread | Memory | None
    """Something to phone about. It may be older than the week, and is never something that she turned away from."""


def of(scope: Scope) -> Week:
    """Health is left out, since this also goes by email."""
    since, today = clock.now() - WEEK, reminders.today(scope.elder)
    calls = conversations.talks(scope).filter(kind=SourceKind.CALL, created_at__gt=since)
    of_health = Memory.objects.filter(Q(type=Memory.Type.HEALTH) | Q(touches_health=True), elder=scope.elder)
    standing = stories.standing(scope).exclude(state=StoryThread.State.PAUSED)
    ailing = Turn.objects.filter(pk__in=of_health.values("spans__turn"))
    told = list(standing.exclude(latest__sentences__spans__turn__in=ailing)[:MOST_STORIES])
    texts = stories.texts(scope, told)
    lately = [(thread, texts[thread.pk]) for thread in told if thread.last_discussed_at > since and texts[thread.pk]]
    said = boundaries.sayable(scope).filter(type=Memory.Type.GENERAL, touches_health=False, said_at__gt=since)
    said = stories.apart_from_withheld(scope, said)
    news = list(said.order_by("-importance", "-said_at")[:MOST_NEWS])
    near = [occasion for occasion in reminders.occasions(scope) if abs(occasion.day - today) <= WEEK]
    openers: list[StoryThread | Memory] = [*(thread for thread, _text in lately), *news, *told]
    return Week(
        days_talked=min(WEEK.days, len(calls.datetimes("created_at", "day", tzinfo=scope.elder.zone))),
        stories=lately,
        news=news,
        coming=[occasion for occasion in near if not occasion.past],
        undelivered=[occasion for occasion in near if occasion.undelivered],
        opener=next(iter(openers), None),
    )
