"""Mends what she said earlier in the conversation when she corrects herself."""

from collections.abc import Mapping, Sequence

from companion.builtin.clauses import Clause, join
from companion.extraction.proposals import Dialogue, Quote
from companion.grounding.slips import Slip, slips_in
from memory.understanding.splitting import tidy
from providers.text import fold

REACH = 12
"""How many clauses back a correction may point."""


def apply_corrections(clauses: Sequence[Clause], dialogue: Dialogue) -> None:
    lines = {line.number: line.text for line in dialogue.lines}
    for slip in slips_in(dialogue.lines):
        _take_back(slip, clauses, lines)
    for index, clause in enumerate(clauses):
        if clause.bar or not (clause.has("correcting") or (clause.has("no") and clause.follows)):
            continue
        correction = [other for other in clauses[index : index + 4] if other.line == clause.line and not other.bar]
        earlier = [other for other in clauses[max(index - REACH, 0) : index] if not other.bar]
        is_plain = clause.has("correcting")
        if _redate(correction, earlier) or (is_plain and (_swap(correction, earlier) or _restate(correction, earlier))):
            clause.bar = "retracted"
        elif is_plain:
            sentence = correction[min(1, len(correction) - 1)].sentence if clause.size <= 8 else clause.sentence
            for other in correction:
                other.amends = other.sentence <= sentence


def _take_back(slip: Slip, clauses: Sequence[Clause], lines: Mapping[int, str]) -> None:
    target = next((clause for clause in clauses if _overlaps(clause.quote, slip.wrong)), None)
    if target is None:
        return
    owned = [clause for clause in clauses if _overlaps(clause.quote, slip.owned) and clause is not target]
    wrong, right = (lines[quote.line][quote.start : quote.end] for quote in (slip.wrong, slip.right))
    if _overlaps(target.quote, slip.owned):
        # She made no pause, so the clause runs on into her correction.
        target.quote = Quote(target.line, target.quote.start, slip.owned.start)
        target.text = tidy(lines[target.line][target.quote.start : target.quote.end], target.lexicon)
    at = target.text.rfind(wrong)
    # With the right word in it, 上回我说 would be untrue. `calling.correcting` mends the stored memory instead.
    if at < 0 or slip.is_recap or any(clause.bar in ("withheld", "hidden") for clause in owned):
        target.bar = target.bar or "retracted"
    else:
        target.text = target.text[:at] + right + target.text[at + len(wrong) :]
        target.support += (slip.right,)
    for clause in owned:
        clause.bar = clause.bar or "retracted"


def _overlaps(first: Quote, second: Quote) -> bool:
    return first.line == second.line and first.start < second.end and second.start < first.end


def _redate(correction: Sequence[Clause], earlier: Sequence[Clause]) -> bool:
    """前年，不对，是去年: the first time goes."""
    if not earlier or len(correction) < 2 or earlier[-1].line != correction[0].line:
        return False
    if not (earlier[-1].has("bare_time") and correction[1].has("time")):
        return False
    earlier[-1].bar = "retracted"
    return True


def _swap(correction: Sequence[Clause], earlier: Sequence[Clause]) -> bool:
    """不是青海，是甘肃."""
    text = join(correction).text
    found = correction[0].lexicon["contrast"].search(fold(text))
    targets = [clause for clause in earlier if found and found["wrong"] in clause.folded]
    if not found or not targets:
        return False
    right = text[slice(*found.span("right"))]
    used = [clause for clause in correction if found["wrong"] in clause.folded or found["right"] in clause.folded]
    source = next((clause for clause in used if found["right"] in clause.folded), used[0])
    for target in targets:
        at = target.folded.index(found["wrong"])
        _replace(target, at, at + len(found["wrong"]), right, source)
    for clause in used:
        clause.bar = "retracted"
    return True


def _restate(correction: Sequence[Clause], earlier: Sequence[Clause]) -> bool:
    """说错了，叫小俊: the words after the same verb give way."""
    for source in correction[1:2]:
        found = source.lexicon["restating"].match(source.folded)
        verb = found and (found["verb"].removeprefix("是") or found["verb"])
        for target in reversed(earlier[-3:]):
            if found and verb and (at := target.folded.rfind(verb)) >= 0:
                _replace(target, at + len(verb), len(target.text), source.text[found.start("right") :], source)
                source.bar = "retracted"
                return True
        # She says it over in full, so the earlier version goes.
        for target in earlier[-3:]:
            if source.scores.fact > 0.5 and target.scores.best() == source.scores.best():
                target.bar = "retracted"
    return False


def _replace(target: Clause, start: int, end: int, words: str, source: Clause) -> None:
    target.text = target.text[:start] + words + target.text[end:]
    target.support += (source.quote,)
