"""The one gate between any extractor and the database. docs/developers/grounding.md has the rules."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, TypeVar

from companion.extraction.proposals import (
    Answer,
    Dialogue,
    Element,
    Extraction,
    MemoryProposal,
    Quote,
    Rejection,
    Statement,
    StoryProposal,
)
from companion.grounding import attribution
from companion.grounding.changes import Revision, settle
from companion.grounding.clauses import HERSELF, Clause, Who, parse
from companion.grounding.evidence import Transcript, Unsupported
from companion.grounding.fallback import can_stand_in, own_words, related_clauses, title_from
from companion.grounding.phrases import check_phrase, find, is_doubted, is_unvisited
from companion.grounding.script import in_her_script
from companion.grounding.support import LONGEST_CLAIM, Support, support

Item = Literal["memory", "sentence", "title", "element", "follow_up", "summary", "answer"]
Proposal = TypeVar("Proposal")


def check(extraction: Extraction, dialogue: Dialogue) -> tuple[Extraction, list[Rejection]]:
    """What her words bear out, and why the rest was changed or dropped."""
    gate = _Gate(Transcript(dialogue))
    checked = Extraction(
        memories=gate.each("memory", extraction.memories, gate.memory),
        stories=tuple(story for proposal in extraction.stories if (story := gate.story(proposal))),
        summary=gate.prose("summary", extraction.summary),
        answers=gate.each("answer", extraction.answers, gate.answer),
    )
    return checked, gate.rejections


def _holds(whole: Quote, part: Quote) -> bool:
    return whole.line == part.line and whole.start <= part.start and part.end <= whole.end


class _Gate:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.rejections: list[Rejection] = []

    def each(
        self, item: Item, proposals: Iterable[Proposal], checker: Callable[[Proposal], Proposal]
    ) -> tuple[Proposal, ...]:
        kept = []
        for proposal in proposals:
            try:
                kept.append(checker(proposal))
            except Unsupported as failure:
                self.rejections.append(Rejection(item, failure.reason, fell_back=False))
        return tuple(dict.fromkeys(kept))

    def memory(self, memory: MemoryProposal) -> MemoryProposal:
        reasons = []
        try:
            statement, found = self._supported(memory.statement)
            attribution.check_assertion(memory, found, self.transcript)
        except Unsupported as failure:
            reasons.append(failure.reason)
            related = related_clauses(memory.statement, self.transcript)
            clauses = attribution.worth_keeping(memory, related, self.transcript)
            statement, found = self._own_words(clauses, failure)
            is_asserted = all(attribution.is_asserted(clause, self.transcript) for clause in found.clauses)
            if not is_asserted or not can_stand_in(found.clauses, memory.statement):
                raise
        evidence = self.transcript.evidence(statement.quotes)
        about, subject = attribution.whose(memory, found, evidence, self.transcript)
        attribution.check_voice(memory, about, found, evidence, self.transcript)
        subject = self._scripted(subject, statement.quotes)
        if about != memory.about or (subject != self._scripted(memory.subject, statement.quotes)):
            reasons.append("subject")
        time_phrase = attribution.when(memory.time_phrase, found, evidence, self.transcript)
        if memory.time_phrase and not time_phrase:
            reasons.append("time_phrase")
        change, replaces = self._revision(memory, statement)
        if (memory.change and not change) or (memory.replaces and not replaces):
            reasons.append("change")
        self.rejections += [Rejection("memory", reason, fell_back=True) for reason in dict.fromkeys(reasons)]
        memory = replace(memory, statement=statement, about=about, subject=subject, time_phrase=time_phrase)
        return replace(memory, change=change, replaces=replaces)

    def _revision(self, memory: MemoryProposal, statement: Statement) -> Revision:
        for slip in self.transcript.slips:
            if all(any(_holds(quote, part) for quote in statement.quotes) for part in (slip.wrong, slip.right)):
                return Revision("corrected", self.transcript.words(slip.wrong))
        last = max(statement.quotes, key=lambda quote: (quote.line, quote.end))
        start = min(quote.start for quote in statement.quotes if quote.line == last.line)
        turn = self.transcript.lines[last.line].text
        return settle(Revision(memory.change, memory.replaces), statement.text, turn[:start], turn[last.end :])

    def prose(self, item: Item, statements: Iterable[Statement]) -> tuple[Statement, ...]:
        """Sentences that are read in a row, so that one may go on with the subject of the last."""
        told_of = HERSELF
        told: set[Clause] = set()

        def sentence(statement: Statement) -> Statement:
            nonlocal told_of
            try:
                statement, found = self._supported(statement, told_of)
            except Unsupported as failure:
                clauses = [clause for clause in related_clauses(statement, self.transcript) if clause not in told]
                statement, found = self._own_words(clauses, failure, told_of)
                self.rejections.append(Rejection(item, failure.reason, fell_back=True))
            told_of = found.clauses[-1].topic
            told.update(found.clauses)
            return statement

        return self.each(item, statements, sentence)

    def story(self, story: StoryProposal) -> StoryProposal | None:
        sentences = self.prose("sentence", story.sentences)
        if not sentences:
            self.rejections.append(Rejection("title", "no_sentence", fell_back=False))
            return None
        follow_ups = self.each("follow_up", [story.follow_up] if story.follow_up else [], self._follow_up)
        return replace(
            story,
            title=self._title(story.title, sentences),
            sentences=sentences,
            elements=self.each("element", story.elements, self._element),
            follow_up=follow_ups[0] if follow_ups else None,
        )

    def answer(self, answer: Answer) -> Answer:
        evidence = self.transcript.evidence([answer.quote])
        if self.transcript.asked_in.get(answer.quote.line) != answer.question:
            raise Unsupported("not_asked")
        if all((clause.is_filler and not clause.has("yes")) or clause.asks for clause in evidence.clauses):
            raise Unsupported("empty")
        return answer

    def _supported(self, statement: Statement, told_of: Who = HERSELF) -> tuple[Statement, Support]:
        found = support(statement.text, self.transcript.evidence(statement.quotes), told_of)
        return replace(statement, text=self._scripted(statement.text, statement.quotes)), found

    def _own_words(
        self, clauses: list[Clause], failure: Unsupported, told_of: Who = HERSELF
    ) -> tuple[Statement, Support]:
        """The fallback passes the same check, or the first failure stands."""
        if statement := own_words(clauses, self.transcript, told_of):
            try:
                return self._supported(statement, told_of)
            except Unsupported:
                pass
        raise failure

    def _scripted(self, text: str, quotes: Iterable[Quote]) -> str:
        lines = dict.fromkeys(quote.line for quote in quotes)
        hers = "".join(self.transcript.lines[line].text for line in lines)
        return in_her_script(text[:LONGEST_CLAIM], hers, self.transcript.language)

    def _title(self, title: str, sentences: tuple[Statement, ...]) -> str:
        quotes = [quote for sentence in sentences for quote in sentence.quotes]
        try:
            check_phrase(title, self.transcript.evidence(quotes).corrected(), "title")
        except Unsupported as failure:
            own = title_from(sentences[0].text, parse(sentences[0].text))
            if own != title:
                self.rejections.append(Rejection("title", failure.reason, fell_back=True))
            return own
        return self._scripted(title, quotes)

    def _element(self, element: Element) -> Element:
        statement = element.statement
        evidence = self.transcript.evidence(statement.quotes)
        try:
            return replace(element, statement=self._supported(statement)[0])
        except Unsupported:
            pieces = find(statement.text, evidence)
            if element.kind == "place":
                pieces = [piece for piece in pieces if not is_unvisited(piece)]
            if element.kind in ("event", "outcome", "feeling"):
                pieces = [piece for piece in pieces if not is_doubted(piece)]
                pieces = [piece for piece in pieces if not piece.clause.who or piece.clause.is_impersonal]
            if not pieces:
                raise
        return replace(element, statement=replace(statement, text=self._scripted(statement.text, statement.quotes)))

    def _follow_up(self, question: Statement) -> Statement:
        check_phrase(question.text, self.transcript.evidence(question.quotes), "follow_up")
        if not parse(question.text)[-1].asks:
            raise Unsupported("not_a_question")
        return replace(question, text=self._scripted(question.text, question.quotes))
