"""How long a step of background work lasts, and how it makes way for live calls."""

import time
from datetime import timedelta

from core import clock
from core.models import Conversation, SourceKind

STEP_SECONDS = 40
"""Whatever else waits for the media worker, such as a book, has its turn between steps."""
REST_FOR_WORK = 4
"""While anyone is talking, it works a fifth of the time. Stopping would starve it in a care home."""
LIVE_WITHIN = timedelta(minutes=2)


class Pace:
    """A low priority is not enough: Linux shares cores between sessions first, and `weilu import` has its own."""

    def __init__(self) -> None:
        self._began = self._rested = time.monotonic()

    @property
    def is_spent(self) -> bool:
        return time.monotonic() - self._began >= STEP_SECONDS

    def give_way(self) -> None:
        """Call it after each small piece of work, outside any transaction."""
        calls = Conversation.objects.filter(kind=SourceKind.CALL, ended_at=None)
        if calls.filter(last_turn_at__gt=clock.now() - LIVE_WITHIN).exists():
            time.sleep(min(REST_FOR_WORK * (time.monotonic() - self._rested), STEP_SECONDS))
        self._rested = time.monotonic()
