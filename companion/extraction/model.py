"""The extractor that asks a language model. It only proposes: the grounding gate decides."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources

from companion.extraction import schema
from companion.extraction.proposals import (
    Answer,
    Dialogue,
    Element,
    Extraction,
    MemoryProposal,
    Quote,
    Statement,
    StoryProposal,
)
from companion.extraction.windows import Passage, Window, windows
from providers.ports import Chat, Language, Message

PROMPT_VERSION = 1
ELLIPSIS = re.compile(r"…+|\.{3,}")


class ModelExtractor:
    def __init__(self, chat: Chat) -> None:
        self.chat = chat
        self.id = f"model/{PROMPT_VERSION}/{chat.id}"

    def extract(self, dialogue: Dialogue) -> Extraction:
        """A ProviderError in any window fails the whole, so that a retry finds nothing half done."""
        memories: list[MemoryProposal] = []
        stories: list[StoryProposal] = []
        summary: list[Statement] = []
        answers: list[Answer] = []
        for window in windows(dialogue.lines):
            if not any(passage.line.speaker == "elder" for passage in window.passages):
                continue
            found = self.chat.structured(_messages(window, dialogue.language), schema.Findings)
            proposed = [_memory(memory, window) for memory in found.memories]
            memories += [memory for memory in proposed if _is_new(memory.statement, window)]
            told = [quote for story in stories for sentence in story.sentences for quote in sentence.quotes]
            stories += filter(None, [_story(story, window, told) for story in found.stories])
            summary += [said for claim in found.summary if _is_new(said := _statement(claim, window), window)]
            for answered in found.answers:
                if window.is_new(quote := window.locate(answered.answer.turn, answered.answer.quote)):
                    answers.append(Answer(answered.question_turn, quote))
        return Extraction(tuple(memories), tuple(stories), tuple(summary), tuple(answers))


@cache
def _prompt() -> str:
    return (resources.files(__package__) / "prompts" / "extract.md").read_text(encoding="utf-8")


def _messages(window: Window, language: Language) -> list[Message]:
    def turns(passages: Iterable[Passage]) -> list[dict[str, str | int]]:
        return [{"turn": part.line.number, "speaker": part.line.speaker, "text": part.text} for part in passages]

    data = {"language": language, "context": turns(window.context), "turns": turns(window.passages)}
    return [Message("system", _prompt()), Message("user", json.dumps(data, ensure_ascii=False))]


def _statement(claim: schema.Claim, window: Window) -> Statement:
    """A quote with an ellipsis in it is two quotes."""
    quotes = [
        window.locate(citation.turn, words)
        for citation in claim.evidence
        for words in [part for part in ELLIPSIS.split(citation.quote) if any(map(str.isalnum, part))] or [""]
    ]
    return Statement(claim.text.strip(), tuple(dict.fromkeys(quotes)))


def _is_new(statement: Statement, window: Window) -> bool:
    """A claim with no quote counts as new, so that the gate records it."""
    return not statement.quotes or any(map(window.is_new, statement.quotes))


def _memory(memory: schema.Memory, window: Window) -> MemoryProposal:
    return MemoryProposal(
        _statement(memory, window),
        memory.category,
        about=memory.about,
        subject=memory.subject.strip() if memory.about == "other" else "",
        time_phrase=memory.time_phrase.strip(),
        confidence=min(max(memory.confidence, 0.0), 1.0),
        importance=min(max(memory.importance, 0.0), 1.0),
        passing=memory.passing,
        change="" if memory.change == "none" else memory.change,
        replaces=memory.replaces.strip(),
    )


def _story(story: schema.Story, window: Window, told: Sequence[Quote]) -> StoryProposal | None:
    """Without what an earlier window has told. An opening that the earlier window passed over stays."""

    def is_told(statement: Statement) -> bool:
        return not _is_new(statement, window) and all(
            any(old.line == quote.line and old.start < quote.end and quote.start < old.end for old in told)
            for quote in statement.quotes
        )

    sentences = [_statement(sentence, window) for sentence in story.sentences]
    if sentences and not any(_is_new(sentence, window) for sentence in sentences):
        return None
    untold = tuple(sentence for sentence in sentences if not is_told(sentence))
    elements = [Element(element.kind, _statement(element, window)) for element in story.elements]
    return StoryProposal(
        title=story.title.strip(),
        topic=story.topic,
        sentences=untold,
        elements=tuple(element for element in elements if not is_told(element.statement)),
        follow_up=_statement(story.follow_up, window) if story.follow_up and story.follow_up.text.strip() else None,
        continues=story.continues or len(untold) < len(sentences) or _runs_on(sentences, window, told),
    )


def _runs_on(sentences: Sequence[Statement], window: Window, told: Sequence[Quote]) -> bool:
    """Whether a story filled her last words before the window, and this one starts with her first words in it."""
    before = [passage for passage in window.context if passage.line.speaker == "elder"][-1:]
    first = next(passage for passage in window.passages if passage.line.speaker == "elder")
    opening = [quote for sentence in sentences[:1] for quote in sentence.quotes]
    return any(quote.line == first.line.number for quote in opening) and any(
        quote.line == passage.line.number and quote.end > passage.start for passage in before for quote in told
    )
