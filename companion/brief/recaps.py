"""What the brief says of her last calls: their summaries or, until those exist, her last words."""

from itertools import groupby
from uuid import UUID

from django.db.models import F, Q

from companion.brief.types import Recap
from companion.models import SummarySentence
from companion.replies.intents import Intent, intent_of
from companion.replies.lexicon import parse
from companion.replies.limits import Limits
from core import clock, conversations, overlays
from core.access import Scope
from core.models import Mark, Speaker, Turn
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
    quiet = declined_turns | _disputed_turns(latest)
    sentences = (
        scope.rows(SummarySentence)
        .filter(conversation__in=latest, generation=F("conversation__generation"))
        .select_related("conversation")
        .order_by("-conversation__created_at", "conversation", "position")
    )
    cited = SummarySentence.spans.through.objects.filter(summarysentence__conversation__in=latest)
    left_out = {
        sentence_id
        for sentence_id, turn_id, doubtful in cited.values_list("summarysentence", "span__turn", "span__turn__doubtful")
        if doubtful or turn_id in quiet
    }
    kept = (sentence for sentence in sentences if sentence.pk not in left_out and not limits.touches(sentence.text))
    by_conversation = [list(group) for _id, group in groupby(kept, lambda sentence: sentence.conversation_id)]
    return [sentence for group in by_conversation[:RECAPS] for sentence in group]


def _disputed_turns(conversation_ids: list[UUID]) -> set[UUID]:
    """A summary must not bring back what was misheard, corrected, deleted, rejected or is over."""
    memories = Memory.spans.through.objects.filter(
        ~Q(memory__status=Memory.Status.ACTIVE) | Q(memory__valid_until__lte=clock.now())
    )
    sentences = StorySentence.spans.through.objects.filter(
        Q(storysentence__revision__thread__latest__status=StoryRevision.Status.REJECTED)
        | Q(storysentence__revision__thread__revisions__written_by__gt="")
    )
    return {
        turn_id
        for links in (memories, sentences)
        for turn_id in links.filter(span__turn__conversation__in=conversation_ids).values_list("span__turn", flat=True)
    }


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
