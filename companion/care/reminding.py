"""Reminders within a call: taking hers, and mentioning the day's."""

from collections.abc import Sequence

from companion.brief.types import Brief
from companion.calling import acts
from companion.care import reminders, requests
from companion.care.models import Hearing, Reminder
from companion.care.wording import addressed, phrase
from core import clock
from core.access import Scope
from core.models import Turn
from core.sources import conversations
from providers.ports import Language, Message


class Reminding(acts.Act):
    rank = 60

    def __init__(self) -> None:
        self._due: list[Reminder] = []
        self._due_as_of: object = None
        self._unfinished: tuple[requests.Request, list[Turn]] | None = None
        self._latest: Reminder | None = None

    def concerns(self, text: str, language: Language) -> bool:
        is_hers = requests.find(text, language, clock.now()) or (self._latest and requests.cancels(text, language))
        return bool(is_hers or self._due or self._unfinished)

    def hear(self, said: acts.Said) -> acts.Outcome | None:
        language, now = said.scope.elder.language, clock.now().astimezone(said.scope.elder.zone)
        unfinished, self._unfinished = self._unfinished, None
        if said.answerable:
            self._due_today(said.scope)
        if self._latest and requests.cancels(said.text, language):
            return self._cancel(self._latest, language)
        turns = [said.turn] if said.turn else []
        if request := requests.find(said.text, language, now):
            if not request.what and (before := _her_last_turn(said)):
                earlier = requests.read(before.text, language, now)
                if earlier.day:
                    request, turns = request.completed_by(earlier), [before, *turns]
            return acts.Outcome(self._take(said, request, turns, may_ask=True))
        if unfinished:
            request = unfinished[0].completed_by(requests.read(said.text, language, now))
            if request.needs_an_alarm or (request.day and request.what):
                return acts.Outcome(self._take(said, request, [*unfinished[1], *turns], may_ask=False))
        return None

    def aside(self, scope: Scope, brief: Brief, text: str, earlier: Sequence[Message]) -> str:
        due = self._due_today(scope)
        return sentence(due[0], scope.elder.language) if due else ""

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        for reminder in self._due:
            if _bare(sentence(reminder, scope.elder.language)) in _bare(text):
                if Reminder.objects.filter(pk=reminder.pk).exists():
                    Hearing.objects.get_or_create(reminder=reminder, day=reminders.today(scope.elder))
                self._due, self._due_as_of = [other for other in self._due if other != reminder], None
                self._latest = reminder if not reminder.set_by else self._latest
        if turn and self._latest and _bare(_matter(self._latest, scope.elder.language)) in _bare(text):
            turn.echoes.add(*self._latest.spans.all())

    def _due_today(self, scope: Scope) -> list[Reminder]:
        """Read once a minute, not for every draft."""
        as_of = scope.elder.epoch, clock.now().replace(second=0, microsecond=0)
        if as_of != self._due_as_of:
            self._due, self._due_as_of = reminders.due(scope), as_of
        return self._due

    def _take(self, said: acts.Said, request: requests.Request, turns: list[Turn], *, may_ask: bool) -> str:
        scope, language = said.scope, said.scope.elder.language
        obstacles = {
            "no_alarm": request.needs_an_alarm,
            "cannot_keep": said.turn is None,
            "misheard": said.doubtful,
            "full": reminders.is_full(scope.elder),
        }
        if obstacle := next((name for name, stands in obstacles.items() if stands), None):
            return phrase(obstacle, language)
        if not (request.day and reminders.spoken(request.what)):
            self._unfinished = (request, turns) if may_ask and said.answerable else None
            return phrase("of_what" if request.day else "which_day", language)
        same = reminders.visible(scope).filter(text=request.what, first_day=request.day, set_by="").first()
        self._latest = same or reminders.dated(
            Reminder(elder=scope.elder, text=request.what, repeat=request.repeat), request.day
        )
        self._latest.save()
        still_there = scope.turns().filter(pk__in=[turn.pk for turn in turns])
        self._latest.spans.add(*(conversations.cite(scope, turn, 0, len(turn.text)) for turn in still_there))
        date = phrase("date", language, day=request.day)
        return phrase("set", language, date=date, what=_matter(self._latest, language))

    def _cancel(self, reminder: Reminder, language: Language) -> acts.Outcome:
        Reminder.objects.filter(pk=reminder.pk).delete()
        self._latest = self._due_as_of = None
        return acts.Outcome(phrase("cancelled", language))


def sentence(reminder: Reminder, language: Language) -> str:
    if reminder.is_birthday:
        return phrase("birthday" if reminder.text else "her_birthday", language, whose=reminders.spoken(reminder.text))
    if reminder.set_by:
        who, what = reminders.spoken(reminder.set_by), reminders.spoken(reminder.text)
        return phrase("from_family", language, who=who, what=what)
    return phrase("from_her", language, what=_matter(reminder, language))


def _matter(reminder: Reminder, language: Language) -> str:
    return addressed(reminders.spoken(reminder.text), language)


def _her_last_turn(said: acts.Said) -> Turn | None:
    """For "remind me of that", unless it has been sealed or taken back."""
    if said.turn is None:
        return None
    hers = said.scope.turns().filter(conversation=said.turn.conversation_id, speaker=said.turn.speaker)
    before = hers.filter(sequence__lt=said.turn.sequence).last()
    return before if before and not before.marks.all() else None


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))
