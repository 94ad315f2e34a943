"""What each turn means for her wishes, whether it is said live, uploaded or subtitled late."""

from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

from django.db.models import Q, QuerySet

from companion.privacy import wishes
from companion.privacy.history import History
from companion.privacy.models import Wish
from companion.privacy.reach import LONGEST_PASSAGE, carries_on, reach_of, topic_under
from companion.privacy.requests import Request, find_request
from companion.privacy.sentences import Sentence, Topic, retells, sentences_of, weight
from core.access import Scope
from core.models import Mark, SourceKind, Speaker, Turn
from core.sources import overlays
from core.sources.retraction import Passage

MOST_SEALS = 100
"""The latest seals, against which a turn is checked for a retelling."""


class Done(Enum):
    HIDDEN = auto()
    EVERYTHING = auto()
    AWAITED = auto()
    NOT_FOUND = auto()
    CARRIED_ON = auto()
    QUIETLY = auto()
    """Nothing is said of it, since that would tell whoever holds the device that there is a secret."""


@dataclass(frozen=True)
class Result:
    done: Done
    wish: Wish


def hear(scope: Scope, turn: Turn, device_id: UUID | None = None) -> Result | None:
    """For a turn of hers, under her lock."""
    request = find_request(overlays.masked(turn))
    if request and request.hides:
        result: Result | None = _grant(scope, turn, request, device_id)
    elif not Wish.objects.filter(elder=scope.elder).exists():
        return None  # Her reply waits for this.
    else:
        result = _follow(scope, turn) or _catch_retelling(scope, turn)
    _cover_late(scope, turn)
    return result


def may_hide(scope: Scope, text: str) -> bool:
    """Whether `hear` might hide these words, for whatever must decide before they are a turn."""
    if (request := find_request(text)) and request.hides:
        return True
    hers = Wish.objects.filter(elder=scope.elder).exclude(kind=Wish.Kind.NOT_HERS)
    if hers.filter(Q(conversation__isnull=False, conversation__ended_at=None) | Q(settled_at=None)).exists():
        return True
    seals = hers.filter(kind=Wish.Kind.SEAL).order_by("-created_at").prefetch_related("marks__turn__marks")
    topics = [topic for wish in seals[:MOST_SEALS] for topic in _first_told(wish)]
    line = sentences_of(Turn(text=text)) if topics else ()
    return any(retells(sentence, topic) for sentence in line for topic in topics)


def overhear(scope: Scope, turn: Turn) -> None:
    """For anyone else's turn: an answer to hidden words may repeat them."""
    for wish in _covering(_hers_before(turn)):
        wishes.cover(scope, wish, [wishes.whole(turn)], refresh=False)


def _grant(scope: Scope, turn: Turn, request: Request, device_id: UUID | None) -> Result:
    reach = reach_of(request, history := History(scope, turn))
    period = wishes.UNDO_PERIOD_FOR_EVERYTHING if reach.everything else wishes.UNDO_PERIOD
    wish = wishes.make(scope, request.ask, turn, period, device_id=device_id, announced=reach.awaited)
    if reach.everything:
        wishes.cover(scope, wish, map(wishes.whole, scope.turns()))
        return Result(Done.EVERYTHING, wish)
    echoes = map(wishes.whole, history.echoes(reach.told, reach.topic))
    wishes.cover(scope, wish, [*_passages([*reach.asking, *reach.told]), *echoes])
    if not reach.found:
        return Result(Done.NOT_FOUND, wish)
    return Result(Done.AWAITED if reach.awaited and not (reach.told or reach.topic.matters) else Done.HIDDEN, wish)


def _follow(scope: Scope, turn: Turn) -> Result | None:
    """A secret may run over several turns."""
    wish = _covering(_hers_before(turn)).exclude(kind=Wish.Kind.NOT_HERS).first()
    if wish is None:
        return None
    topic, taken = _topic(wish), []
    is_asked_here = wish.conversation_id == turn.conversation_id
    promised = is_asked_here and wish.announced and wish.marks.count() < 2 * LONGEST_PASSAGE
    untold = promised and not _has_told(wish)
    for sentence in sentences_of(turn):
        is_awaited = untold and not sentence.has("permitting")
        if sentence.says_something and not (is_awaited or carries_on(sentence, topic, promised)):
            break
        taken.append(sentence)
        topic, untold = topic | sentence.topic, untold and not sentence.says_something
    if not taken:
        return None
    told = [sentence for sentence in taken if sentence.says_something]
    history = History(scope, turn)
    # It may name what an earlier request could not find, or be something that she has told before.
    before = [found for sentence in told for found in history.retellings(sentence.topic)] if promised else []
    wishes.cover(scope, wish, _passages([*taken, *before]))
    return Result(Done.CARRIED_ON if is_asked_here and told else Done.QUIETLY, wish)


def _catch_retelling(scope: Scope, turn: Turn) -> Result | None:
    """A seal holds whenever she tells it again. What she had forgotten is hers to tell afresh in another call."""
    standing = Wish.objects.filter(elder=scope.elder).exclude(kind=Wish.Kind.NOT_HERS)
    standing = standing.filter(kind=Wish.Kind.SEAL) | standing.filter(conversation=turn.conversation_id)
    line = list(sentences_of(turn))
    for wish in standing.order_by("-created_at").prefetch_related("marks__turn__marks")[:MOST_SEALS]:
        topics = _first_told(wish)
        if hits := [i for i, sentence in enumerate(line) if any(retells(sentence, topic) for topic in topics)]:
            rest = [s for i, s in enumerate(line) if i in hits or not s.is_everyday]
            wishes.cover(scope, wish, _passages(rest))
            return Result(Done.QUIETLY, wish)
    return None


def _cover_late(scope: Scope, turn: Turn) -> None:
    """A subtitle may come after those that follow it, which must then be heard again in its light."""
    later = scope.turns().filter(conversation=turn.conversation_id, sequence__gt=turn.sequence, speaker=Speaker.ELDER)
    for position, following in enumerate(later[:LONGEST_PASSAGE]):
        wish = Wish.objects.filter(asked_in=following, asked_by=None).first()
        if wish and (request := find_request(overlays.masked(following))) and request.hides:
            reach = reach_of(request, History(scope, following))
            wishes.cover(scope, wish, _passages(reach.told))
            Wish.objects.filter(pk=wish.pk).update(announced=reach.awaited)
        elif wish and position == 0:
            # The request is already erased, so what it meant can no longer be read.
            wishes.cover(scope, wish, [wishes.whole(turn)])
        elif not _covering(following).exists():
            _follow(scope, following)


def _hers_before(turn: Turn) -> Turn | None:
    earlier = Turn.objects.filter(conversation=turn.conversation_id, sequence__lt=turn.sequence)
    return earlier.filter(speaker=Speaker.ELDER).last()


def _covering(turn: Turn | None) -> QuerySet[Wish]:
    if turn is None:
        return Wish.objects.none()
    return Wish.objects.filter(marks__turn=turn).distinct().order_by("-created_at")


def _has_told(wish: Wish) -> bool:
    asked = wish.asked_in.sequence if wish.asked_in else 0
    since = Turn.objects.filter(marks__wishes=wish, conversation=wish.conversation_id, sequence__gt=asked)
    told = any(s.says_something for turn in since.filter(speaker=Speaker.ELDER) for s in sentences_of(turn))
    return told or bool(wish.asked_in and weight(_topic(wish, wish.asked_in).things) >= 2)


def _first_told(wish: Wish) -> list[Topic]:
    return [topic for mark in wish.marks.all() if _is_first_telling(wish, mark) and (topic := _under(mark))]


def _is_first_telling(wish: Wish, mark: Mark) -> bool:
    """Retellings are not matched in their turn, or a seal would creep from subject to subject."""
    heard_at = mark.turn.created_at if mark.turn.kind == SourceKind.IMPORT else mark.turn.said_at
    return mark.turn.conversation_id == wish.conversation_id or heard_at <= wish.created_at


def _under(mark: Mark) -> Topic:
    return topic_under(mark.turn, mark.start, mark.end) if mark.turn.speaker == Speaker.ELDER else Topic()


def _topic(wish: Wish, only: Turn | None = None) -> Topic:
    marks = wish.marks.filter(turn=only) if only else wish.marks.all()
    topic = Topic()
    for mark in marks.order_by("-created_at").prefetch_related("turn__marks")[: 2 * LONGEST_PASSAGE]:
        topic |= _under(mark)
    return topic


def _passages(sentences: list[Sentence]) -> list[Passage]:
    return [Passage(sentence.turn, sentence.start, sentence.end) for sentence in sentences]
