"""Turning a part's lines into turns: in bulk, with secrets masked and her wishes heard as they are in a call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from companion.calling import intake
from companion.grounding.secrets import find_secrets
from companion.imports.models import Import, Part
from companion.imports.staging import Staged
from companion.privacy import hearing, wishes
from companion.privacy.history import History
from companion.privacy.models import Wish
from companion.privacy.reach import topic_under
from companion.privacy.requests import find_request
from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Conversation, Mark, SourceKind, Speaker, Turn
from core.sources import overlays
from core.sources.retraction import Passage
from memory.graph import mending

Ranges = list[tuple[int, int]]
IN_BULK = 500
ONE_BY_ONE = 10
"""Lines to a transaction, once each must be checked against her wishes. A live call waits for her lock meanwhile."""


@dataclass(frozen=True)
class _Within(Scope):
    """What she asked an interviewer to forget, years ago, cannot be her calls with Weilu."""

    import_id: UUID = field(kw_only=True)

    def turns(self) -> QuerySet[Turn]:
        return super().turns().filter(conversation__import_part__source=self.import_id)


def store(part: Part) -> bool:
    """False if the import was stopped meanwhile. It carries on from where an earlier try left off."""
    lines: list[Staged] = part.lines
    secrets = _secrets(lines)
    asking = {index for index, line in enumerate(lines) if line["hers"] and _asks(line["text"], secrets[index])}
    while part.stored < len(lines):
        with transaction.atomic():
            scope = access_elder(COMPANION, part.source.elder_id, Purpose.EXTRACT, lock=True)
            if not (scope.keeps_words and Part.objects.filter(pk=part.pk, source__state=Import.State.RUNNING).exists()):
                return False
            part.refresh_from_db(fields=["conversation", "stored"])
            if part.stored and part.conversation is None:
                break
            _store_some(scope, part, secrets, asking)
    return True


def _store_some(scope: Scope, part: Part, secrets: list[Ranges], asking: set[int]) -> None:
    first, within = part.stored, _Within(scope.elder, scope.purpose, scope.consents, import_id=part.source_id)
    if part.conversation is None:
        # Its last turn is dated now, so that retention counts from the import and not from the tape.
        began = datetime.fromisoformat(part.lines[0]["said_at"])
        part.conversation = Conversation.objects.create(
            pk=part.pk, elder=scope.elder, kind=SourceKind.IMPORT, created_at=began, last_turn_at=clock.now()
        )
        part.save(update_fields=["conversation"])
    standing = Wish.objects.filter(elder=scope.elder, kind=Wish.Kind.SEAL).exclude(marks=None)
    if first in asking or standing.exists() or Wish.objects.filter(conversation=part.pk).exists():
        for index in range(first, min(first + ONE_BY_ONE, len(part.lines))):
            _hear(scope, within, *_insert(scope, part, secrets, index + 1))
    else:
        _insert(scope, part, secrets, min([first + IN_BULK, len(part.lines), *(i for i in asking if i > first)]))
    part.save(update_fields=["stored"])


def _insert(scope: Scope, part: Part, secrets: list[Ranges], until: int) -> list[Turn]:
    places = range(part.stored, until)
    turns = Turn.objects.bulk_create(_turn(part, index) for index in places)
    Mark.objects.bulk_create(
        Mark(turn=turn, start=start, end=end, kind=Mark.Kind.MASKED)
        for turn, index in zip(turns, places, strict=True)
        for start, end in secrets[index]
    )
    mends = mending.standing(scope.elder)
    for turn in turns if mends else ():
        mending.lay_over(turn, mends)
    Conversation.objects.filter(pk=part.pk).update(generation=until, last_turn_at=clock.now())
    part.stored = until
    return turns


def _turn(part: Part, index: int) -> Turn:
    line: Staged = part.lines[index]
    return Turn(
        conversation=part.conversation,
        sequence=index + 1,
        kind=SourceKind.IMPORT,
        speaker=Speaker.ELDER if line["hers"] else Speaker.OTHER,
        speaker_name="" if line["hers"] else line["label"][:60],
        external_id=line["key"],
        text=line["text"],
        said_at=datetime.fromisoformat(line["said_at"]),
        confidence=line["confidence"],
        doubtful=line["doubtful"],
        audio_start_ms=line["start_ms"],
        audio_end_ms=line["end_ms"],
    )


def _hear(scope: Scope, within: Scope, turn: Turn) -> None:
    if turn.speaker != Speaker.ELDER:
        hearing.overhear(within, turn)
        return
    result = hearing.hear(within, turn)
    if result and result.wish.kind == Wish.Kind.SEAL and result.done in (hearing.Done.HIDDEN, hearing.Done.CARRIED_ON):
        _seal_retellings(scope, result.wish, turn)


def _seal_retellings(scope: Scope, wish: Wish, turn: Turn) -> None:
    """A secret is one wherever else she has told it."""
    history = History(scope, turn)
    for mark in wish.marks.filter(turn__conversation=turn.conversation_id, turn__speaker=Speaker.ELDER):
        retold = history.retellings(topic_under(mark.turn, mark.start, mark.end))
        elsewhere = [each for each in retold if each.turn.conversation_id != turn.conversation_id]
        wishes.cover(scope, wish, [Passage(each.turn, each.start, each.end) for each in elsewhere])


def _asks(text: str, secrets: Ranges) -> bool:
    request = find_request(overlays.blank(text, secrets))
    return bool(request and request.hides)


def _secrets(lines: Sequence[Staged]) -> list[Ranges]:
    """A number may follow its introduction by a few turns, or come just before it."""
    found = []
    for index, line in enumerate(lines):
        before = " ".join(earlier["text"] for earlier in lines[max(index - intake.SECRET_REACH, 0) : index])
        secrets, number = set(find_secrets(line["text"], before=before)), line["text"].rstrip("。.！! ")
        for later in lines[index + 1 : index + 1 + intake.SECRET_REACH] if line["hers"] else ():
            secrets |= {each for each in find_secrets(f"{number}，{later['text']}") if each[1] <= len(number)}
            if later["hers"]:
                break
        found.append(sorted(secrets))
    return found
