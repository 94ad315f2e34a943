"""Turning what she told into a new story, or into more of an old one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from core.access import Scope
from core.models import Conversation, Span, Turn
from core.sources import conversations
from memory.wording import gist
from stories.models import MAX_TITLE, StoryElement, StorySentence, StoryThread
from stories.prose import mending, ordering, titles
from stories.prose.flowing import flow
from stories.prose.revisions import Cited, add_revision
from stories.threads import joining, questions, retelling, rewinding, states
from stories.threads.drafts import Draft, overlap, standing_drafts

TELLING_LENGTH = 16
"""A sentence this long, said again word for word, belongs to the same story."""


@dataclass(frozen=True)
class Telling:
    title: str
    topic: str
    sentences: Sequence[Cited]
    elements: Sequence[tuple[str, Cited]] = ()
    question: Cited | None = None
    continues: bool = False
    slight: bool = False
    """Too little to begin a story with."""
    prompt: str = ""
    """The companion's words just before it."""
    finished: bool = False
    """She said that this is the whole of it."""


def record(scope: Scope, conversation: Conversation, tellings: Sequence[Telling], turns: Sequence[Turn]) -> None:
    """Call it under the elder's lock, with all that the conversation holds. Each story gets one revision at most."""
    undone = rewinding.rewind(conversation)
    drafts = standing_drafts(scope)
    cited = _cited_by(conversation)
    for telling in tellings:
        _add(scope, telling, drafts, cited)
    mending.apply(scope, turns, drafts)
    emptied = [one for one in undone if one.thread.latest is None]
    for draft in drafts:
        if draft.changed and draft.sentences:
            _save(scope, conversation, draft, emptied)
    for one in emptied:
        if one.thread.declined:
            for thread in StoryThread.objects.filter(latest__sentences__spans__turn__spans__in=one.spans).distinct():
                states.pause(thread)
        one.thread.delete()


def note_offer(thread: StoryThread, question_id: UUID | None, asked_in: Turn, answered_in: Turn | None) -> None:
    """The companion raised this story, so it rests a while, and its question is not asked again."""
    states.rest(thread, asked_in.said_at)
    if question_id and (question := thread.questions.filter(pk=question_id).first()):
        questions.asked(question, asked_in)
        if answered_in:
            questions.answered(question, answered_in)


def _cited_by(conversation: Conversation) -> dict[Span, UUID]:
    """Words that a story has cited are not added again, even if an editor cut them."""
    links = StorySentence.spans.through.objects.filter(span__turn__conversation=conversation)
    return {
        link.span: link.storysentence.revision.thread_id
        for link in links.select_related("span", "storysentence__revision").order_by("storysentence__created_at")
    }


def _add(scope: Scope, telling: Telling, drafts: list[Draft], cited: dict[Span, UUID]) -> None:
    unused = [sentence for sentence in telling.sentences if not conversations.all_within(sentence.spans, list(cited))]
    sentences = flow(unused)
    if not sentences:
        return
    last = max((span.turn for sentence in sentences for span in sentence.spans), key=lambda turn: turn.sequence)
    draft = _holding(telling, sentences, drafts, cited) or joining.story_for(_lead(telling), drafts, scope.elder)
    if draft is None:
        if telling.slight:
            return
        title = titles.tidied(telling.title, sentences)
        drafts.append(draft := Draft(None, title, telling.topic, title, last.said_at))
    if new := _not_yet_told(draft, sentences):
        draft.write(ordering.weave(draft.sentences, new, scope.elder))
        draft.question, draft.unfinished = telling.question, telling.question is not None
        draft.taken_up_in = draft.taken_up_in or new[0].first_turn
    elif draft.thread:
        StoryThread.objects.filter(pk=draft.thread.pk, last_discussed_at__lt=last.said_at).update(
            last_discussed_at=last.said_at
        )
    draft.told_at = max(draft.told_at, last.said_at)
    draft.left_in = last
    draft.finished = telling.finished
    draft.elements += telling.elements


def _lead(telling: Telling) -> joining.Lead:
    first = telling.sentences[0]
    said = " ".join(sentence.text for sentence in telling.sentences)
    return joining.Lead(
        said, first.text, first.first_turn, telling.topic, telling.continues, telling.slight, telling.prompt
    )


def _holding(telling: Telling, tidied: Sequence[Cited], drafts: list[Draft], cited: dict[Span, UUID]) -> Draft | None:
    """The story that holds some of these very words."""
    spans = [span for sentence in telling.sentences for span in sentence.spans]
    holders = {thread_id for span, thread_id in cited.items() if overlap([span], spans)}
    wordings = [sentence.text for sentence in tidied if len(sentence.text) >= TELLING_LENGTH]
    for draft in drafts:
        if (draft.thread and draft.thread.pk in holders) or any(wording in draft.text for wording in wordings):
            return draft
    return None


def _not_yet_told(draft: Draft, sentences: Sequence[Cited]) -> list[Cited]:
    """A repeat in the same words adds evidence, in whichever revisions hold it."""
    told = list(dict.fromkeys([each.text for each in draft.earlier] + [each.text for each in draft.sentences]))
    new: list[Cited] = []
    for sentence in sentences:
        same = gist(sentence.text)
        for row in draft.earlier:
            if gist(row.text) == same:
                row.spans.add(*sentence.spans)
        draft.sentences = [
            replace(old, spans=[*old.spans, *sentence.spans]) if gist(old.text) == same else old
            for old in draft.sentences
        ]
        is_echo = bool(new) and sentence.text in new[-1].text
        is_repeat = is_echo or any(gist(text) == same for text in (*told, *(one.text for one in new)))
        if not is_repeat and (text := retelling.what_is_new(sentence.text, told)):
            new.append(replace(sentence, text=text))
    return new


def _save(scope: Scope, conversation: Conversation, draft: Draft, emptied: list[rewinding.Undone]) -> None:
    thread = draft.thread or _begin(scope, draft, emptied)
    if not thread.titled_by and (thread.title != draft.title or thread.latest is None):
        thread.title = draft.title[:MAX_TITLE]
        thread.spans.set(titles.spans_behind(draft.title, draft.sentences))
    thread.last_discussed_at = draft.told_at
    add_revision(thread, draft.sentences, conversation=conversation)
    if draft.taken_up_in:
        # Whatever was left open, she has now gone past it.
        for question in thread.questions.filter(state__in=questions.UNSETTLED):
            questions.answered(question, draft.taken_up_in)
    for kind, element in dict.fromkeys((kind, replace(one, spans=tuple(one.spans))) for kind, one in draft.elements):
        StoryElement.objects.create(elder=scope.elder, thread=thread, kind=kind, text=element.text).spans.set(
            element.spans
        )
    if draft.question:
        questions.propose(thread, draft.question)
    elif draft.finished:
        states.close(thread)


def _begin(scope: Scope, draft: Draft, emptied: list[rewinding.Undone]) -> StoryThread:
    spans = [span for sentence in draft.sentences for span in sentence.spans]
    if before := next((one for one in emptied if overlap(one.spans, spans)), None):
        emptied.remove(before)
        before.thread.topic = draft.topic
        return before.thread
    return StoryThread.objects.create(elder=scope.elder, topic=draft.topic, last_discussed_at=draft.told_at, version=0)
