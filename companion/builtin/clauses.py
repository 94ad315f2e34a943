"""Her clauses, each with what the classifiers and the lexicon make of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from companion.builtin.classifiers import Scores, classifiers
from companion.builtin.lexicon import Lexicon, lexicon_for, size
from companion.builtin.people import Subject, subject_of
from companion.extraction.proposals import HIDDEN, Dialogue, Line, Quote, Statement
from companion.grounding.voices import other_voices
from memory.understanding.splitting import LONGEST_PIECE, Piece, split, tidy
from providers.ports import Vectors
from providers.recent import recent
from providers.text import fold

Bar = Literal[
    "hidden", "withheld", "request", "reason", "question", "supposed", "retold", "quoted", "retracted", "scoffed"
]


_fold = recent(4096)(fold)


@dataclass(eq=False)
class Clause:
    quote: Quote
    text: str
    """Tidied, in her script. A bare answer or a correction may rewrite it."""
    said: str
    """`text` before any rewriting."""
    sentence: int
    """Counted through the whole conversation."""
    run_on: bool
    pause: bool
    follows: Quote | None
    """The clause before it in the line, if nothing but punctuation and fillers lies between."""
    lexicon: Lexicon
    scores: Scores
    vector: Vectors
    subject: Subject
    bar: Bar | None = None
    """Why it cannot be taken as a fact."""
    addressed: bool = False
    """It opens her reply to a question about herself."""
    amends: bool = False
    """She has just said that something which she told before was wrong."""
    support: tuple[Quote, ...] = ()
    """Her other words that `text` draws on."""

    @property
    def folded(self) -> str:
        return _fold(self.text)

    @property
    def line(self) -> int:
        return self.quote.line

    @property
    def size(self) -> int:
        return size(self.text)

    @property
    def topic_words(self) -> frozenset[str]:
        return self.lexicon.content_words(self.folded)

    def has(self, pattern: str) -> bool:
        return self.lexicon.has(pattern, self.folded)


class _Draft(NamedTuple):
    line: int
    piece: Piece
    text: str
    sentence: int
    follows: Quote | None
    lexicon: Lexicon
    bar: Bar | None


def read_clauses(dialogue: Dialogue) -> list[Clause]:
    drafts: list[_Draft] = []
    for line in dialogue.lines:
        if line.speaker == "elder":
            drafts.extend(_drafts(line, drafts[-1].sentence + 1 if drafts else 0))
    folded = [fold(draft.text) for draft in drafts]
    names = frozenset(
        found["name"]
        for draft, text in zip(drafts, folded, strict=True)
        if draft.lexicon.has("relation", text) and (found := draft.lexicon["naming"].search(text))
    )
    return [
        Clause(
            quote=Quote(draft.line, draft.piece.start, draft.piece.end),
            text=draft.text,
            said=draft.text,
            sentence=draft.sentence,
            run_on=draft.piece.run_on,
            pause=draft.piece.pause,
            follows=draft.follows,
            lexicon=draft.lexicon,
            scores=scores,
            vector=vector,
            subject=subject_of(draft.text, text, draft.lexicon, names),
            bar=draft.bar,
        )
        for draft, text, (scores, vector) in zip(drafts, folded, classifiers().classify(folded), strict=True)
    ]


def _drafts(line: Line, sentence: int) -> Iterator[_Draft]:
    lexicon, follows = lexicon_for(line.text), None
    voices = other_voices(line.text)
    for piece in split(line.text, lexicon):
        said = line.text[piece.start : piece.end]
        unreadable = HIDDEN in said or len(said) > LONGEST_PIECE
        text = "" if unreadable else tidy(said, lexicon)
        folded = fold(text)
        if unreadable:
            follows = None
        elif text and not lexicon.has("tag_question", folded) and not (_gropes(piece, folded, lexicon) and follows):
            hidden = lexicon.has("secret", folded) or _cut_by_hidden(line.text, piece, folded, lexicon)
            bar: Bar | None = "hidden" if hidden else "question" if piece.asked else None
            if lexicon.has("scoffing", fold(said).strip()):
                bar = bar or "scoffed"
            if voice := next((voice for voice in voices if voice.overlaps(piece.start, piece.end)), None):
                bar = bar or ("quoted" if voice.kind == "speech" else "retold")
            yield _Draft(line.number, piece, text, sentence, follows, lexicon, bar)
            follows = Quote(line.number, piece.start, piece.end)
        sentence += piece.ends_sentence


def _gropes(piece: Piece, folded: str, lexicon: Lexicon) -> bool:
    """She hunts for a word in mid-sentence, and asks nobody."""
    return not piece.ends_sentence and lexicon.has("groping", folded)


def _cut_by_hidden(text: str, piece: Piece, folded: str, lexicon: Lexicon) -> bool:
    """Half a clause may mean the opposite of the whole, unless it starts afresh with her as its subject."""
    after_hidden = text[max(piece.start - 2, 0) : piece.start].rstrip().endswith(HIDDEN)
    before_hidden = text[piece.end : piece.end + 2].lstrip().startswith(HIDDEN)
    return before_hidden or (after_hidden and not lexicon["me"].match(folded))


def _is_bare_subject(clause: Clause) -> bool:
    return clause.lexicon.language == "zh" and clause.has("bare_subject")


def join(clauses: Sequence[Clause]) -> Statement:
    """Clauses as one statement, with a quote for each stretch of her words."""
    phrases = clauses[0].lexicon.phrases
    text, quotes = clauses[0].text, [clauses[0].quote]
    for before, clause in pairwise(clauses):
        adjacent = clause.follows == before.quote
        if phrases["space"] and clause.sentence != before.sentence:
            text += phrases["stop"] + phrases["space"]
        else:
            text += (
                phrases["space"] if adjacent and (not clause.pause or _is_bare_subject(before)) else phrases["comma"]
            )
        text += clause.text
        if adjacent:
            quotes[-1] = Quote(clause.line, quotes[-1].start, clause.quote.end)
        else:
            quotes.append(clause.quote)
    quotes += [quote for clause in clauses for quote in clause.support]
    return Statement(re.sub("^[a-z]", lambda first: first[0].upper(), text), tuple(dict.fromkeys(quotes)))
