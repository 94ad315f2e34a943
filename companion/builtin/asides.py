"""Parts her clauses into those that a telling may hold and those that are beside it."""

from collections.abc import Sequence
from itertools import groupby

from companion.builtin.clauses import Clause
from stories.lexicon import has, lexicon_for
from stories.prose.tidying import finished


def without_asides(clauses: Sequence[Clause]) -> list[Clause]:
    usable: list[Clause] = []
    before = None
    for bar, group in groupby(clauses, key=lambda clause: clause.bar):
        stretch = list(group)
        lived = _lived(stretch, before) if bar in ("retold", "supposed") else []
        usable += [c for c in stretch if not (_interrupts(c) or (c not in lived and _is_barred(c)))]
        before = stretch[-1]
    return usable


def says_when(clause: Clause) -> bool:
    """我还没出嫁的时候 and 大概是我刚进厂不久 sound like wishes to the classifier."""
    if clause.has("condition"):
        return False
    return has("dating", clause.text) or (has("lead_in", finished(clause.text)) and has("time_of_life", clause.text))


def _lived(stretch: Sequence[Clause], before: Clause | None) -> list[Clause]:
    """A bar spreads from its first clause. One that is too doubtful for a fact may still be plainly of her life."""
    first = stretch[0]
    if first.bar == "supposed":
        is_hers = says_when(first) and not any(clause.has("condition") for clause in stretch)
    else:
        in_her_telling = before is not None and before.sentence == first.sentence and _is_her_telling(before)
        is_hers = has("apparatus", first.text) or (in_her_telling and not first.has("media"))
        is_hers = is_hers and not any(map(_names_a_source, stretch))
    return [clause for clause in stretch if is_hers and clause.line == first.line]


def _is_her_telling(clause: Clause) -> bool:
    is_watching = clause.has("media") or has("watching", clause.text)
    return not (clause.bar or is_watching) and has("herself", clause.text) and clause.scores["story"] > 0.7


def _names_a_source(clause: Clause) -> bool:
    """The set that she carried home is a thing in her story. What was on it is not."""
    rest = lexicon_for(clause.text)["apparatus"].sub(" ", clause.folded)
    cues = ("retelling", "reading_out", "programme", "media")
    return has("broadcast", clause.text) or any(clause.lexicon.has(cue, rest) for cue in cues)


def _interrupts(clause: Clause) -> bool:
    if clause.bar == "quoted":
        return False
    return has("recollecting", clause.text) or (has("interruption", clause.text) and not clause.has("past"))


def _is_barred(clause: Clause) -> bool:
    if clause.bar == "quoted":
        return False
    if clause.bar in ("question", "supposed"):
        return clause.scores["story"] < 0.3 and not says_when(clause)
    return bool(clause.bar) or (clause.has("aside") and clause.scores["story"] < 0.6) or clause.scores["device"] > 0.7
