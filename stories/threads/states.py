"""Whether and when the companion may bring a story up. Writers hold the elder's lock."""

from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet

from core import clock
from core.access import Scope
from core.custody import ledger
from stories import reading
from stories.models import StoryQuestion, StoryRevision, StoryThread
from stories.threads import questions

COOL_DOWN = timedelta(days=7)
State = StoryThread.State


def continuable(scope: Scope) -> QuerySet[StoryThread]:
    """Open, rested, not withheld, and well heard or confirmed. The most recently discussed first."""
    trusted = Q(latest__status=StoryRevision.Status.CONFIRMED) | ~Q(spans__turn__doubtful=True)
    rested = Q(raise_after=None) | Q(raise_after__lte=clock.now())
    offerable = reading.standing(scope).filter(trusted, rested, state=State.OPEN)
    return offerable.exclude(her_word=StoryThread.HerWord.WITHHELD)


def next_questions(scope: Scope) -> QuerySet[StoryQuestion]:
    """Never yet asked, of stories that can continue. Those of the most recently discussed first."""
    waiting = scope.rows(StoryQuestion).filter(state=StoryQuestion.State.PROPOSED, thread__in=continuable(scope))
    return waiting.select_related("thread").order_by("-thread__last_discussed_at", "-created_at")


def rest(thread: StoryThread, raised_at: datetime) -> None:
    """The companion raised it, so it is not raised again for a while."""
    until = raised_at + COOL_DOWN
    _change(thread, raise_after=max(until, thread.raise_after or until))


def pause(thread: StoryThread) -> None:
    """She declined it. It still takes whatever she tells of her own accord."""
    if _change(thread, state=State.PAUSED, declined=True):
        ledger.record_change(thread.elder, thread, state=State.PAUSED, declined=True)
    unsettled = thread.questions.filter(state__in=questions.UNSETTLED)
    ledger.record_change(thread.elder, unsettled, state=StoryQuestion.State.DECLINED)
    unsettled.update(state=StoryQuestion.State.DECLINED)


def close(thread: StoryThread) -> None:
    """She has told it to the end. That never lifts a pause."""
    if thread.state == State.OPEN:
        _change(thread, state=State.CLOSED)


def _change(thread: StoryThread, **fields: object) -> bool:
    """Doing it twice is doing it once, so the version rises only with a real change."""
    row = StoryThread.objects.filter(pk=thread.pk)
    if changed := row.exclude(**fields).update(**fields, version=F("version") + 1):
        thread.refresh_from_db(fields=[*fields, "version"])
    return bool(changed)
