"""Checks what is not a sentence: a title, a story's element, a question for another day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from companion.grounding.clauses import Clause, parse, who_is
from companion.grounding.evidence import Evidence, Unsupported
from companion.grounding.lexicon import entries
from companion.grounding.tokens import PERSONS, Token, lemma, tokenise

LONGEST_PHRASE = 200
PLACE_REACH = 4
DOUBTS = ("negations", "unreal", "conditions")


@dataclass(frozen=True)
class Piece:
    """A stretch of one of her clauses."""

    clause: Clause
    start: int
    end: int

    @property
    def tokens(self) -> list[Token]:
        return self.clause.tokens[self.start : self.end]


def find(text: str, evidence: Evidence) -> list[Piece]:
    """Each place where she said just this."""
    tokens = _tokens(text)
    return [piece for piece, size in _pieces_at(tokens, 0, evidence) if size == len(tokens)]


def check_phrase(text: str, evidence: Evidence, glue: str) -> None:
    """Raises Unsupported unless the text is pieces of her words and the lexicon's `glue`, implying nothing new."""
    tokens = _tokens(text)
    keys = [lemma(token.key) for token in tokens]
    pieces: list[Piece] = []
    at, is_glued = 0, True
    reason = "unsupported_words"
    while at < len(tokens):
        glued = max((len(word) for word in _glue(glue) if tuple(keys[at : at + len(word)]) == word), default=0)
        glued = glued or tokens[at].has("free") or (glue == "follow_up" and tokens[at].has("open", "marks"))
        found = [(piece, size) for piece, size in _pieces_at(tokens, at, evidence) if size > glued]
        if found:
            faults = [_fault(piece, pieces, tokens, is_glued) for piece, _ in found]
            found, reason = [pair for pair, fault in zip(found, faults, strict=True) if not fault], faults[0] or reason
        if found:
            piece, size = max(found, key=lambda pair: pair[1])
            pieces.append(piece)
            at, is_glued = at + size, False
        elif glued:
            is_glued |= tokens[at].key not in ("是", "在", "了", "有", "is", "was", "have", "in")
            at += glued
        else:
            raise Unsupported("number" if tokens[at].has("number") else reason)
    if glue == "title" and not pieces:
        raise Unsupported("unsupported_words")


def is_doubted(piece: Piece, kept: Sequence[Token] = ()) -> bool:
    """Whether a 不, 想 or 要是 that governs the piece was left behind."""
    clause = piece.clause
    before = [token for other in clause.needs for token in other.tokens] + clause.tokens[: piece.start]
    # 吃不了 and 辣的我不吃 deny what comes before them.
    after = [token for token in clause.tokens[piece.end : piece.end + 3] if token.has("negations")]
    is_verb = piece.tokens[-1].has("verb")
    doubts = [token for token in (*before, *(after[:1] if is_verb else ())) if token.has(*DOUBTS)]
    return clause.asks or any(token not in kept and not token.has("stutter") for token in doubts)


def is_unvisited(place: Piece) -> bool:
    """想去北京, "never got to Paris"."""
    return any(token.has(*DOUBTS) for token in place.clause.tokens[: place.start][-PLACE_REACH:])


def _tokens(text: str) -> list[Token]:
    if len(text) > LONGEST_PHRASE:
        raise Unsupported("too_long")
    if tokens := [token for clause in parse(text) for token in clause.tokens]:
        return tokens
    raise Unsupported("empty")


@cache
def _glue(name: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(lemma(token.key) for token in tokenise(word)) for word in entries("glue", name))


def _pieces_at(tokens: Sequence[Token], at: int, evidence: Evidence) -> list[tuple[Piece, int]]:
    """The longest match at each place in her words, and how many of the tokens it accounts for."""
    found = []
    wanted = [lemma(token.key) for token in tokens[at:]]
    for clause in evidence.clauses:
        keys = [lemma(token.key) if token in evidence.quoted else None for token in clause.tokens]
        for start in (start for start, key in enumerate(keys) if key == wanted[0]):
            size, end, matched = 0, start, start
            while size < len(wanted) and end < len(keys):
                if keys[end] == wanted[size]:
                    size, matched = size + 1, end + 1
                elif not (clause.tokens[end].optional or clause.tokens[end].key == "过"):
                    break
                end += 1
            found.append((Piece(clause, start, matched), size))
    return found


def _is_telling(verb: Token) -> bool:
    """您说到…: she told of it, and need not have done it."""
    return verb.has("reports") or verb.key in ("说", "讲", "提", "got", "mentioned")


def _fault(piece: Piece, earlier: Sequence[Piece], text: Sequence[Token], is_glued: bool) -> str | None:
    clause, last = piece.clause, earlier[-1] if earlier else None
    unit = clause.tokens[piece.end : piece.end + 1]
    if len(piece.tokens) == 1 and not piece.tokens[0].begins_word and not piece.tokens[0].tags:
        return "unsupported_words"
    if piece.tokens[-1].has("number") and unit and not unit[0].key.isascii() and not unit[0].optional:
        return "number"  # 三 of 三个月 could be joined to any unit
    if is_doubted(piece, [token for other in earlier for token in other.tokens]):
        return "cropped"
    if last and last.tokens[-1].has("negations") and (last.clause, last.end) != (clause, piece.start):
        return "negation"
    if last and not is_glued and last.clause is clause and piece.start < last.end and last.clause.has(*PERSONS):
        return "recombined"
    named = [who_is(other.tokens) for other in (*earlier, piece) if who_is(other.tokens)]
    if all(token.optional or token.has("modifiers", *PERSONS) for token in piece.tokens) and (is_glued or not last):
        return None
    if last and not is_glued and last.clause is not clause:
        if who_is(last.tokens) and who_is(last.tokens) not in clause.names:
            return "subject"
        if last.tokens[-1].has("number", "time_units") or (
            last.tokens[-1].has("verb") and not piece.tokens[0].has("verb")
        ):
            return "recombined"
    # Of someone else, said as though of her.
    is_hers = any(token.is_her and not _is_telling(following) for token, following in pairwise(text))
    if clause.who and is_hers and not any(token.is_her for token in clause.tokens) and not clause.is_impersonal:
        is_named = any(set(who) & set(name) for who in named for name in clause.names)
        return None if is_named or any(token.has("pronouns") for token in text) else "subject"
    return None
