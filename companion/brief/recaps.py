"""What the brief says of her last calls: their summaries or, until those exist, her last words."""

from itertools import groupby, islice
from uuid import UUID

from django.db.models import F, Q

from companion.brief.types import Recap
from companion.models import SummarySentence
from companion.replies.hearing.intents import Intent, intent_of
from companion.replies.lexicon import parse
from companion.replies.limits import Limits
from core import clock
from core.access import Scope
from core.models import Mark, Speaker, Turn
from core.queries.lookups import ids
from core.sources import conversations, overlays
from memory.models import Memory
from memory.ranking.terms import keywords
from memory.wording import touches_health
from stories.models import StoryRevision, StorySentence

RECAPS = 3
LAST_TURNS = 3
_LOOKED_AT = 8
_LONGEST_TURN = 300


def last_turns(scope: Scope, conversation_id: UUID, declined_turns: set[UUID], limits: Limits) -> list[Turn]:
    """Nothing has checked these words yet, so only plain, well-heard ones since any refusal or correction count."""
    kept = []
    for turn in scope.turns().filter(conversation=conversation_id, speaker=Speaker.ELDER).reverse()[:_LOOKED_AT]:
        intent = intent_of(parse(turn.text, scope.elder.language))
        if intent in (Intent.REFUSAL, Intent.CORRECTION) or any(m.kind != Mark.Kind.MENDED for m in turn.marks.all()):
            break
        is_plain = intent in (Intent.NONE, Intent.POSTPONE) and len(turn.text) <= _LONGEST_TURN and keywords(turn.text)
        is_free = turn.pk not in declined_turns and not limits.touches(turn.text) and not touches_health(turn.text)
        if is_plain and is_free and not turn.doubtful:
            kept.append(turn)
    return kept[:LAST_TURNS][::-1]


def as_last_words(scope: Scope, turns: list[Turn]) -> tuple[Recap, ...]:
    zone = scope.elder.zone
    return tuple(
        Recap(str(turn.conversation_id), turn.sequence, overlays.shown(turn), turn.said_at.astimezone(zone))
        for turn in turns
    )


def summary_sentences(scope: Scope, declined_turns: set[UUID], limits: Limits) -> list[SummarySentence]:
    latest = list(conversations.talks(scope).values_list("pk", flat=True)[: 3 * RECAPS])
    sentences = list(
        scope.rows(SummarySentence)
        .filter(conversation__in=latest, generation=F("conversation__generation"))
        .select_related("conversation")
        .only("text", "conversation__generation", "conversation__created_at")
        .order_by("-conversation__created_at", "conversation", "position")
    )
    left_out = _unsound(scope, sentences, declined_turns) if sentences else set()
    kept = (sentence for sentence in sentences if sentence.pk not in left_out and not limits.touches(sentence.text))
    by_conversation = (list(group) for _id, group in groupby(kept, lambda sentence: sentence.conversation_id))
    return [sentence for group in islice(by_conversation, RECAPS) for sentence in group]


def _unsound(scope: Scope, sentences: list[SummarySentence], declined_turns: set[UUID]) -> set[UUID]:
    """A summary must not bring back what was misheard, declined, corrected, deleted, rejected or is over."""
    links = SummarySentence.spans.through.objects.filter(summarysentence__in=ids(row.pk for row in sentences))
    cited = list(links.values_list("summarysentence", "span__turn", "span__turn__doubtful"))
    turns = ids(turn_id for _sentence, turn_id, _doubtful in cited)
    ended = Memory.spans.through.objects.filter(
        ~Q(memory__status=Memory.Status.ACTIVE) | Q(memory__valid_until__lte=clock.now()), span__turn__in=turns
    )
    quiet = declined_turns | set(ended.values_list("span__turn", flat=True))
    reworked = StoryRevision.objects.filter(
        Q(status=StoryRevision.Status.REJECTED, thread__latest=F("pk")) | Q(written_by__gt=""),
        thread__elder=scope.elder,
    )
    if threads := set(reworked.values_list("thread", flat=True)):
        told = StorySentence.spans.through.objects.filter(storysentence__revision__thread__in=ids(threads))
        quiet |= set(told.filter(span__turn__in=turns).values_list("span__turn", flat=True))
    return {sentence_id for sentence_id, turn_id, doubtful in cited if doubtful or turn_id in quiet}


def as_recaps(scope: Scope, sentences: list[SummarySentence]) -> tuple[Recap, ...]:
    return tuple(
        Recap(
            str(conversation.pk),
            conversation.generation,
            " ".join(sentence.text for sentence in group),
            conversation.created_at.astimezone(scope.elder.zone),
        )
        for conversation, group in groupby(sentences, lambda sentence: sentence.conversation)
    )
