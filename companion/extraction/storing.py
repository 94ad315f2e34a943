"""Handing checked proposals to the apps that keep them."""

from collections.abc import Sequence
from uuid import UUID

from companion import boundaries
from companion.extraction import findings
from companion.extraction.citing import Citer
from companion.extraction.proposals import Extraction, StoryProposal
from companion.models import ContextSnapshot, SummarySentence
from core.access import Scope
from core.models import Conversation, Speaker, Turn
from core.sources import conversations, overlays
from memory.wording import touches_health
from stories import reading as stories
from stories.lexicon import has
from stories.models import StoryThread
from stories.prose.tidying import tidy
from stories.threads import drafting, matching


def store(scope: Scope, conversation: Conversation, turns: Sequence[Turn], extraction: Extraction) -> None:
    """Call it under the elder's lock."""
    citer = Citer(scope, turns)
    offered = _note_offer(citer, conversation, extraction)
    findings.store(citer, extraction)
    in_order = sorted(extraction.stories, key=lambda story: _lines(story)[0])
    drafting.record(scope, conversation, [_telling(citer, proposal) for proposal in in_order], turns)
    boundaries.record_refusals(scope, turns, offered)
    _summarise(citer, conversation, extraction)


def _lines(story: StoryProposal) -> list[int]:
    return sorted(quote.line for sentence in story.sentences for quote in sentence.quotes)


def _telling(citer: Citer, proposal: StoryProposal) -> drafting.Telling:
    first, last = _lines(proposal)[0], _lines(proposal)[-1]
    before = citer.turns.get(first - 1)
    closing = [turn for line in range(last, last + 3) if (turn := citer.turns.get(line))]
    return drafting.Telling(
        title=conversations.storable(proposal.title),
        topic=proposal.topic,
        sentences=[citer.cited(sentence) for sentence in proposal.sentences],
        elements=[(element.kind, citer.cited(element.statement)) for element in proposal.elements],
        question=citer.cited(proposal.follow_up) if proposal.follow_up else None,
        continues=proposal.continues,
        slight=proposal.slight,
        prompt=overlays.blanked(before) if before and before.speaker == Speaker.COMPANION else "",
        finished=any(has("finished", overlays.blanked(turn)) for turn in closing if turn.speaker == Speaker.ELDER),
    )


def _summarise(citer: Citer, conversation: Conversation, extraction: Extraction) -> None:
    """Everyone who reads her conversations reads the summary, so health stays out of it."""
    health = [span for m in extraction.memories if m.type == "health" for span in citer.spans(m.statement)]
    conversation.summary_sentences.all().delete()
    for position, statement in enumerate(extraction.summary):
        cited = citer.cited(statement)
        is_health = touches_health(cited.text) or any(conversations.all_within([span], health) for span in cited.spans)
        if not is_health and (text := tidy(cited.text, punctuate=False)):
            SummarySentence.objects.create(
                elder=citer.scope.elder,
                conversation=conversation,
                generation=conversation.generation,
                position=position,
                text=text,
            ).spans.set(cited.spans)


def _note_offer(citer: Citer, conversation: Conversation, extraction: Extraction) -> dict[Turn, StoryThread]:
    """A lead in the brief counts as raised only if a reply that reached her raised it."""
    snapshot = ContextSnapshot.objects.filter(conversation=conversation).first()
    lead = snapshot.brief.get("lead") if snapshot else None
    thread = stories.threads(citer.scope).filter(pk=lead["thread_id"]).first() if lead else None
    if lead is None or thread is None:
        return {}
    for turn in citer.turns.values():
        if turn.speaker == Speaker.COMPANION and _raises(turn.text, lead["title"], lead["question"]):
            answer = next((citer.turns[a.quote.line] for a in extraction.answers if a.question == turn.sequence), None)
            drafting.note_offer(thread, UUID(lead["question_id"]) if lead["question_id"] else None, turn, answer)
            return {turn: thread}
    return {}


def _raises(reply: str, title: str, question: str) -> bool:
    verbatim = title in reply or (question != "" and question in reply)
    return verbatim or matching.likeness(reply, f"{title} {question}") >= matching.MENTIONED
