"""Follows her when she corrects herself, so that a claim may hold the new word and a memory may not hold the old."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from companion.extraction.proposals import Quote
from companion.grounding.clauses import Clause, who_is
from companion.grounding.slips import Slip
from companion.grounding.tokens import OPERATORS, PERSONS, Token

REACH = 12
"""How many of her clauses back a correction may point."""


@dataclass(frozen=True)
class Correction:
    mended: Clause
    """The earlier clause, with her new words in it."""
    source: Clause
    """Where she said them."""


def corrections_in(hers: Sequence[Clause], slips: Iterable[Slip]) -> Iterator[Correction]:
    """Of two for one clause, the later is the surer."""
    for at, marker in enumerate(hers):
        if not marker.has("corrections"):
            continue
        earlier = hers[max(at - REACH, 0) : at]
        after = [clause for clause in hers[at + 1 : at + 5] if clause.line == marker.line and not clause.is_filler]
        if len(after) > 1 and after[0].has("negations"):
            yield from _swapped(earlier, after[0], after[1])
        elif after:
            yield from _restated(earlier[-3:], after[0])
    for slip in slips:
        yield from _taken_back(hers, slip)


def _taken_back(hers: Sequence[Clause], slip: Slip) -> Iterator[Correction]:
    wrong, right = _tokens(hers, slip.wrong), _tokens(hers, slip.right)
    if wrong and right:
        clause = wrong[0][1]
        # Where she made no pause, her correction lies in the same clause.
        owned = {token for token, _ in _tokens([clause], slip.owned)}
        clause = replace(clause, tokens=[token for token in clause.tokens if token not in owned])
        if (at := next((at for at, token in enumerate(clause.tokens) if token is wrong[0][0]), None)) is not None:
            yield _mend(clause, at, at + len(wrong), [token for token, _ in right], right[0][1])


def _tokens(clauses: Sequence[Clause], quote: Quote) -> list[tuple[Token, Clause]]:
    spoken = ((token, clause) for clause in clauses if clause.line == quote.line for token in clause.tokens)
    return [(token, clause) for token, clause in spoken if token.start < quote.end and quote.start < token.end]


def _content(clause: Clause) -> list[Token]:
    return [token for token in clause.tokens if not (token.optional or token.has("negations", "selves"))]


def _swapped(earlier: Sequence[Clause], denial: Clause, source: Clause) -> Iterator[Correction]:
    """不是青海，是甘肃. In 蒸的不是包子, only what follows the denial is wrong."""
    after = next(at for at, token in enumerate(denial.tokens) if token.has("negations"))
    wrong = [token.key for token in _content(denial) if token in denial.tokens[after:]]
    # 女儿不是老师 does not mend what she said of her son.
    setting = {token.key for token in denial.tokens[:after] if token.weighty or token.has(*PERSONS)}
    for clause in earlier if wrong and not source.asks and not source.has(*OPERATORS) else ():
        keys = [token.key for token in clause.tokens]
        if not setting.issubset(keys):
            continue
        for at in [at for at in range(len(keys)) if keys[at : at + len(wrong)] == wrong][:1]:
            yield _mend(clause, at, at + len(wrong), _content(source), source)


def _restated(earlier: Sequence[Clause], source: Clause) -> Iterator[Correction]:
    """说错了，叫小俊: what followed the same verb gives way."""
    right = _content(source)
    if len(right) < 2 or not right[0].has("anchors") or source.asks or source.has(*OPERATORS):
        return
    for clause in reversed(earlier):
        if places := [at for at, token in enumerate(clause.tokens) if token.key == right[0].key]:
            yield _mend(clause, places[-1], len(clause.tokens), right, source)
            return


def _mend(clause: Clause, start: int, end: int, right: Sequence[Token], source: Clause) -> Correction:
    tokens = [*clause.tokens[:start], *(replace(token) for token in right), *clause.tokens[end:]]
    needs = [needed for needed in clause.needs if (needed.line, needed.index) < (clause.line, clause.index)]
    subject = clause.subject if set(clause.subject) <= set(tokens) else []
    # 不是表哥，是堂哥 changes whom the clause is about.
    is_renamed = clause.who and clause.who == who_is(clause.tokens[start:end])
    who = (is_renamed and who_is(right)) or clause.who
    return Correction(replace(clause, tokens=tokens, needs=needs, subject=subject, who=who), source)
