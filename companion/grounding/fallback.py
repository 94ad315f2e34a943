"""Her own whole clauses, to stand in for a claim that failed."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from companion.extraction.proposals import HIDDEN, Quote, Statement
from companion.grounding.clauses import HERSELF, Clause, Who, parse
from companion.grounding.evidence import Transcript
from companion.grounding.support import LONGEST_CLAIM
from companion.grounding.tidying import RUN_ON
from companion.grounding.tokens import Token, lemma, tokenise
from providers.text import is_chinese

CLOSING = re.compile(r"[。！.!]?[”」\"]")
RELATED = 0.4
"""The share of a clause's content that the claim must hold, or the reverse."""
BARE = 3
MOST_ADDED = 12
"""Both count the tokens that say something."""
LONGEST_TITLE = {True: 14, False: 7}
"""Tokens, by whether the title is Chinese."""


def related_clauses(statement: Statement, transcript: Transcript) -> list[Clause]:
    """The clauses of the valid quotes that the claim was evidently made from."""
    quotes = [quote for quote in statement.quotes if not transcript.fault(quote)]
    claimed = _content(tokenise(statement.text[:LONGEST_CLAIM]))
    clauses = transcript.evidence(quotes).clauses if quotes else ()
    return [clause for clause in clauses if not clause.asks and _is_related(claimed, _content(clause.tokens))]


class _Content(NamedTuple):
    keys: set[str]
    pairs: set[tuple[str, str]]


def _content(tokens: Sequence[Token]) -> _Content:
    return _Content(
        {lemma(token.key) for token in tokens if token.weighty},
        {(first.key, second.key) for first, second in pairwise(tokens) if first.weighty or second.weighty},
    )


def _is_related(claimed: _Content, said: _Content) -> bool:
    shared = claimed.keys & said.keys
    if not shared or len(shared) < RELATED * min(len(claimed.keys), len(said.keys)):
        return False
    # One character in common is chance, unless it is a word or all that one side says.
    is_word = any(len(key) > 1 for key in shared) or bool(claimed.pairs & said.pairs)
    return is_word or shared in (claimed.keys, said.keys)


def own_words(clauses: Sequence[Clause], transcript: Transcript, told_of: Who = HERSELF) -> Statement | None:
    """The clauses verbatim, with whatever governs them, names their subject or lies between them."""
    wanted, waiting = set(), list(clauses)
    while waiting:
        if (clause := waiting.pop()) not in wanted:
            wanted.add(clause)
            waiting += clause.needs
            is_unclear = clause.referent and told_of not in clause.names and not clause.is_impersonal
            if is_unclear and clause.named_in and not clause.named_in.from_question:
                waiting.append(clause.named_in)
    quotes = []
    for line, group in groupby(transcript.in_order(wanted), key=lambda clause: clause.line):
        spoken = list(group)
        end = spoken[-1].end
        if spoken[-1].tokens[-1].is_speech and (closing := CLOSING.match(transcript.lines[line].text, end)):
            end = closing.end()
        quotes.append(Quote(line, spoken[0].start, end))
    parts = [transcript.words(quote) for quote in quotes]
    text = ("，" if is_chinese("".join(parts)) else ", ").join(parts)
    return Statement(text, tuple(quotes)) if quotes and HIDDEN not in text else None


def can_stand_in(clauses: Sequence[Clause], claim: Statement) -> bool:
    """A memory is read alone, so it may be neither a bare answer nor a run-on line that is mostly other matters."""
    claimed = _content(tokenise(claim.text[:LONGEST_CLAIM])).keys
    said = _content([token for clause in clauses for token in clause.tokens]).keys
    is_bare = len(said) <= BARE and not any(clause.subject or clause.has("verb") for clause in clauses)
    if is_bare and all(clause.opens_sentence for clause in clauses) and not any(c.has("ailments") for c in clauses):
        return False
    # Widening a clean claim into halting speech would store her false starts as the memory.
    clean = parse(claim.text[:LONGEST_CLAIM])
    if claimed <= said and _length(clauses) > _length(clean) and _stammers(clauses) and not _stammers(clean):
        return False
    runs_on = any(len(clause.tokens) >= RUN_ON for clause in clauses)
    return not runs_on or len(said - claimed) <= max(len(said & claimed), MOST_ADDED)


def _length(clauses: Sequence[Clause]) -> int:
    return sum(not (token.optional or token.has("selves")) for clause in clauses for token in clause.tokens)


def _stammers(clauses: Sequence[Clause]) -> bool:
    """我我 does; 散散步 does not."""
    return any(token.has("stutter") and token.has("selves", "fillers") for clause in clauses for token in clause.tokens)


def title_from(sentence: str, clauses: Sequence[Clause]) -> str:
    """The first clause that says something. It is cut short only where no negation is lost."""
    clause = next((clause for clause in clauses if not clause.is_lead_in), clauses[0])
    first = next((at for at, token in enumerate(clause.tokens) if not token.optional), 0)
    start = min([clause.tokens[first].start, *(needed.start for needed in clause.needs)])
    end = max([clause.end, *(needed.end for needed in clause.needs)])
    rest = clause.tokens[first + LONGEST_TITLE[is_chinese(sentence)] :]
    cut = next((token for token in rest if token.begins_word), None)
    if cut and end == clause.end and not any(token.has("negations") for token in rest):
        return sentence[start : cut.start].rstrip() + "…"
    return sentence[start:end]
