"""Saying that it is an AI: at her first call, and after each two hours of use, however many calls they took."""

from datetime import timedelta

from companion.calling.acts import Act, Outcome, Said
from companion.replies.cleaner import sentences
from companion.safety.models import Usage
from companion.safety.scripts import phrases
from core import clock
from core.access import Scope
from core.models import Turn

REMIND_AFTER = timedelta(hours=2)
A_REAL_BREAK = timedelta(minutes=30)
_WRITE_EVERY = timedelta(minutes=1)


class Candour(Act):
    def __init__(self, scope: Scope, *, on_device: bool) -> None:
        """With no device it is a rehearsal, as in a replay, and there is nobody to be introduced to."""
        self._language, self._on_device = scope.elder.language, on_device
        self._usage = Usage.objects.filter(elder=scope.elder).first()
        self.line = self._due()
        """To be said before the next reply, unless that answers an emergency."""

    def hear(self, said: Said) -> Outcome | None:
        now, before = clock.now(), self.line
        if self._usage is None or now - self._usage.last_at >= _WRITE_EVERY:
            usage, _is_new = Usage.objects.get_or_create(
                elder=said.scope.elder, defaults={"since": now, "last_at": now}
            )
            usage.since, usage.last_at = now if now - usage.last_at > A_REAL_BREAK else usage.since, now
            usage.save(update_fields=["since", "last_at"])
            self._usage = usage
        self.line = self._due()
        return None if self.line == before else Outcome()

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        if self.line and self._usage and all(sentence in text for sentence in sentences(self.line)):
            self._usage.introduced, self._usage.since, self.line = True, clock.now(), ""
            self._usage.save(update_fields=["introduced", "since"])

    def _due(self) -> str:
        usage, now = self._usage, clock.now()
        if self._on_device and not (usage and usage.introduced):
            return str(phrases(self._language)["introduction"])
        is_due = usage and now - usage.last_at <= A_REAL_BREAK and now - usage.since >= REMIND_AFTER
        return str(phrases(self._language)["two_hours"]) if is_due else ""
