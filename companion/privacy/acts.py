"""Her say within a turn: forgetting, sealing, undoing, and hearing what is remembered."""

from collections.abc import Sequence
from uuid import UUID

from companion import boundaries
from companion.brief.types import Brief
from companion.calling.acts import Act, Outcome, Said
from companion.privacy import hearing, pairings, requests, wishes
from companion.privacy.hearing import Done, Result
from companion.privacy.lexicon import phrases
from companion.privacy.models import Wish
from companion.privacy.requests import Ask, find_request
from companion.replies.builtin.echoes import turned
from companion.replies.lexicon import parse
from companion.safety.models import Alert
from core.access import Scope, refresh_live_calls
from core.models import Turn
from memory import reading
from memory.models import Memory
from providers.ports import Language, Message

MOST_RECITED = 3


class Withholding(Act):
    rank = 20

    def __init__(self) -> None:
        requests.warm()
        self._reassured, self._quiet = 0, False

    def concerns(self, text: str, language: Language) -> bool:
        return bool((request := find_request(text)) and request.hides)

    def hear(self, said: Said) -> Outcome | None:
        request, lines = find_request(said.text), phrases(said.scope.elder.language)
        if said.turn is None:
            if not (request and request.hides):
                return None
            refresh_live_calls(said.scope.elder)
            return Outcome(lines["nothing_kept"])
        if request and request.ask is Ask.UNDO and (reply := _undo(said)):
            return Outcome(lines[reply])
        if (result := hearing.hear(said.scope, said.turn, said.device_id)) is None:
            return None
        self._quiet = result.done is Done.QUIETLY
        return Outcome("" if self._quiet else self._answer(result, said.scope.elder.language))

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        if self._quiet:
            # An ordinary reply to hidden words is hidden with them, and must leave the call's history too.
            self._quiet = False
            refresh_live_calls(scope.elder)

    def _answer(self, result: Result, language: Language) -> str:
        lines, sealed = phrases(language), result.wish.kind == Wish.Kind.SEAL
        if result.done is Done.CARRIED_ON:
            choices = lines["still_sealing" if sealed else "still_forgetting"]
            self._reassured += 1
            return str(choices[(self._reassured - 1) % len(choices)])
        key = {
            Done.EVERYTHING: "forgotten_all",
            Done.NOT_FOUND: "not_found",
            Done.AWAITED: "will_seal" if sealed else "will_forget",
            Done.HIDDEN: "sealed" if sealed else "not_hers" if result.wish.kind == Wish.Kind.NOT_HERS else "forgotten",
        }[result.done]
        minutes, days = wishes.UNDO_PERIOD.seconds // 60, wishes.UNDO_PERIOD_FOR_EVERYTHING.days
        # Safety is the one exception, and she must not be promised otherwise.
        alerted = Alert.objects.filter(notice__span__turn__marks__wishes=result.wish).exists()
        return str(lines[f"{key}_alerted" if alerted and key in ("sealed", "forgotten") else key]).format(
            minutes=minutes, days=days
        )


def _undo(said: Said) -> str:
    """The key of the reply, or nothing when she must mean something else."""
    assert said.turn
    here = {"device_id": said.device_id, "asked_by": None}
    wish = wishes.undoable(said.scope).filter(**here).first()
    if wish is None:
        erased = Wish.objects.filter(conversation=said.turn.conversation_id, **here).exclude(kind=Wish.Kind.SEAL)
        return "too_late" if erased.exists() else ""
    # Whoever rings next on a shared device must not be able to open a secret.
    if wish.kind == Wish.Kind.SEAL and (said.doubtful or wish.conversation_id != said.turn.conversation_id):
        return ""
    wishes.undo(said.scope, wish)
    return "restored"


class Reciting(Act):
    """Answers "what do you remember about me?" from the rows, since a model would make something up."""

    rank = 30

    def __init__(self) -> None:
        self._recited: list[Memory] = []
        self._heard: set[UUID] = set()

    def concerns(self, text: str, language: Language) -> bool:
        return bool((request := find_request(text)) and request.ask is Ask.REVIEW)

    def hear(self, said: Said) -> Outcome | None:
        scope, language = said.scope, said.scope.elder.language
        if not self.concerns(said.text, language):
            return None
        lines, count = phrases(language), reading.current(scope).count()
        if not count:
            return Outcome(lines["review_empty" if scope.keeps_words else "review_unkept"])
        # Others may be in the room, so health is counted but not read out.
        sayable = boundaries.sayable(scope).filter(type=Memory.Type.GENERAL, touches_health=False, written_by="")
        sayable = sayable.order_by("-importance", "-said_at")
        self._recited = list(sayable.exclude(pk__in=self._heard)[:MOST_RECITED] or sayable[:MOST_RECITED])
        self._heard |= {memory.pk for memory in self._recited}
        facts = [turned(parse(memory.content, language), language).rstrip("。.！!？? ") for memory in self._recited]
        return Outcome(
            lines["review" if facts else "review_count"].format(count=count, facts=lines["joiner"].join(facts))
        )

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        if turn and self._recited:
            turn.echoes.add(*(span for memory in self._recited for span in memory.spans.all()))
        self._recited = []


class AnnouncingDevices(Act):
    rank = 40

    def __init__(self) -> None:
        self._new: list[UUID] | None = None

    def hear(self, said: Said) -> Outcome | None:
        if self._new is not None or not (said.answerable and said.device_id):
            return None
        self._new = pairings.unannounced(said.scope, said.device_id)
        return Outcome() if self._new else None

    def aside(self, scope: Scope, brief: Brief, text: str, earlier: Sequence[Message]) -> str:
        return str(phrases(brief.language)["new_device"]) if self._new else ""

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        if self._new and pairings.was_said(phrases(scope.elder.language)["new_device"], text):
            pairings.note_announced(scope, self._new)
            self._new = []
