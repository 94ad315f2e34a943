"""Turns quotes into the clauses that they touch, refusing any that is not a span of her own words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from companion.extraction.proposals import HIDDEN, Dialogue, Line, Quote
from companion.grounding.clauses import Clause, parse
from companion.grounding.corrections import Correction, corrections_in
from companion.grounding.frames import Frame, choice_frame, frame_of, question_in
from companion.grounding.slips import slips_in
from companion.grounding.tokens import STOPS, Token
from companion.grounding.voices import other_voices


class Unsupported(Exception):
    """A proposal failed. `reason` is one of the codes in docs/developers/grounding.md."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Evidence:
    clauses: Sequence[Clause]
    """In spoken order, and whole, however the quotes were cropped."""
    quoted: frozenset[Token]
    frames: Sequence[Frame]
    corrections: Sequence[Correction]
    """Those whose new words are quoted too."""
    cuts: frozenset[Token]
    """The tokens that a quote starts at, or stops short of."""

    def corrected(self) -> "Evidence":
        mended = {correction.mended: correction.mended for correction in self.corrections}
        new = {token for clause in mended for token in clause.tokens} - {t for c in self.clauses for t in c.tokens}
        return replace(self, clauses=[mended.get(clause, clause) for clause in self.clauses], quoted=self.quoted | new)


class Transcript:
    """A dialogue, each line of it parsed once."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.language, self._asker = dialogue.language, dialogue.asker
        self.lines = {line.number: line for line in dialogue.lines}
        self.clauses: dict[int, list[Clause]] = {}
        self.asked_in: dict[int, int] = {}
        """For a line of hers that follows a question, the line of that question."""
        self._frames: dict[int, list[Frame]] = {}
        self._order = {line.number: at for at, line in enumerate(dialogue.lines)}
        for at, line in enumerate(dialogue.lines):
            self._read(line, dialogue.lines[max(at - 2, 0) : at])
        hers = [clause for line in dialogue.lines if line.speaker == "elder" for clause in self.clauses[line.number]]
        self.voices = {line.number: other_voices(line.text) for line in dialogue.lines if line.speaker == "elder"}
        self.slips = list(slips_in(dialogue.lines))
        corrections = corrections_in(hers, self.slips)
        self.corrections = {correction.mended: correction for correction in corrections}

    def _read(self, line: Line, earlier: Sequence[Line]) -> None:
        before = earlier[-1] if earlier and line.speaker == "elder" else None
        question = question_in(self.clauses[before.number]) if before and before.speaker == self._asker else []
        hers = [clause for turn in earlier if turn.speaker == "elder" for clause in self.clauses[turn.number]]
        topic = self._topic(earlier, question) if before else None
        self.clauses[line.number] = parse(line.text, line.number, topic, hers if before else ())
        if before and question:
            self.asked_in[line.number] = before.number
            reply = self.clauses[line.number]
            frames = (frame_of(question, reply), choice_frame(question, before.text, reply, line.text))
            self._frames[line.number] = [frame for frame in frames if frame]

    def _topic(self, earlier: Sequence[Line], question: Sequence[Clause]) -> Clause | None:
        """The clause whose subject her next words go on with, when that may not be herself."""
        if question:
            asked = question[0]
            people = [token for token in asked.subject if not token.has("listeners")]
            if any(token.has("people") for token in people):
                return Clause(people, asked.line, subject=people, from_question=True)
            if not people and asked.has("listeners"):
                return None
        elif earlier[-1].speaker == "other" or any(c.has("listeners") for c in self.clauses[earlier[-1].number]):
            return None
        hers = [line for line in earlier if line.speaker == "elder"]
        clauses = self.clauses[hers[-1].number] if hers else []
        if not clauses:
            return None
        is_unfinished = hers[-1] is earlier[-1] and not any(mark in STOPS for mark in clauses[-1].tokens[-1].after)
        if not (question or is_unfinished or clauses[-1].has("ailments")):
            return None
        return clauses[-1] if clauses[-1].subject else clauses[-1].named_in

    def fault(self, quote: Quote) -> str | None:
        line = self.lines.get(quote.line)
        if line is None:
            return "unknown_line"
        if line.speaker != "elder":
            return "not_her_words"
        if not 0 <= quote.start < quote.end <= len(line.text):
            return "quote_not_found"
        if HIDDEN in self.words(quote):
            return "hidden_words"
        return None if any(char.isalnum() for char in self.words(quote)) else "quote_not_found"

    def words(self, quote: Quote) -> str:
        return self.lines[quote.line].text[quote.start : quote.end]

    def in_order(self, clauses: Iterable[Clause]) -> list[Clause]:
        return sorted(set(clauses), key=lambda clause: (self._order[clause.line], clause.index))

    def evidence(self, quotes: Sequence[Quote]) -> Evidence:
        if not quotes:
            raise Unsupported("no_quote")
        touched: list[Clause] = []
        quoted: set[Token] = set()
        cuts: set[Token] = set()
        for quote in quotes:
            if reason := self.fault(quote):
                raise Unsupported(reason)
            for clause in self.clauses[quote.line]:
                if clause.start < quote.end and quote.start < clause.end:
                    touched.append(clause)
                    cuts |= {t for t in clause.tokens if t.start in (quote.start, quote.end)}
                    quoted |= {t for t in clause.tokens if quote.start <= t.start and t.end <= quote.end}
        frames = [frame for line in sorted({quote.line for quote in quotes}) for frame in self._frames.get(line, ())]
        clauses = self.in_order(touched)
        corrections = [self.corrections[clause] for clause in clauses if clause in self.corrections]
        return Evidence(
            clauses,
            frozenset(quoted),
            [frame for frame in frames if frame.answer in clauses],
            [correction for correction in corrections if correction.source in clauses],
            frozenset(cuts),
        )
