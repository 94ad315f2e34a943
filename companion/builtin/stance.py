"""Bars the clauses that she did not assert of her own world: questions, suppositions, television."""

from collections.abc import Sequence
from itertools import dropwhile, groupby, pairwise, takewhile

from companion.builtin.clauses import Clause
from companion.grounding.changes import revision_in

SUPPOSITION_CLAUSES = 6
"""How far a supposition reaches in speech with no full stop to end it."""
RETELLING_LINES = 2
"""How many more of her lines a plot may run on for without her naming its source again."""


def bar_unasserted(clauses: Sequence[Clause]) -> None:
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        _bar_questions(sentence)
        _bar_suppositions(sentence)
        # The "I" of a song or a leaflet is not she.
        for clause in dropwhile(lambda clause: not clause.has("reading_out"), sentence):
            clause.bar = clause.bar or "retold"
    _bar_retellings(clauses)
    for _, group in groupby(clauses, key=lambda clause: clause.line):
        _bar_irony(list(group))
    for before, clause in pairwise(clauses):
        if (
            clause.has("retracting")
            and not before.has("bare_time")
            and (clause.line == before.line or clause.has("joking"))
        ):
            _bar_retracted(before, clause, clauses)


def _bar_irony(line: Sequence[Clause]) -> None:
    """A sentence that she scoffs at, or a liking that she goes on to curse."""
    for _, group in groupby(line, key=lambda clause: clause.sentence):
        sentence = list(group)
        gushes = any(clause.has("gushing") for clause in sentence) and any(c.has("exasperated") for c in sentence[1:])
        if gushes or any(clause.bar == "scoffed" for clause in sentence):
            for clause in takewhile(lambda clause: not clause.has("in_truth"), sentence):
                clause.bar = clause.bar or "scoffed"


def _bar_retracted(before: Clause, retraction: Clause, clauses: Sequence[Clause]) -> None:
    """A denial takes back one sentence, and a joke all that led up to it in the line."""
    for earlier in clauses:
        within = earlier.line == before.line if retraction.has("joking") else earlier.sentence == before.sentence
        if within and earlier.quote.start <= before.quote.start:
            earlier.bar = earlier.bar or "retracted"
    if retraction.has("joking"):
        retraction.bar = retraction.bar or "retracted"


def _bar_questions(sentence: Sequence[Clause]) -> None:
    is_asked = sentence[-1].bar == "question" or sentence[-1].has("question")
    for clause in sentence:
        sounds_asked = clause.has("asking") and clause.scores["question"] > (0.1 if is_asked else 0.5)
        if clause.bar is None and (sounds_asked or clause.has("question") or (is_asked and clause.has("unknown"))):
            clause.bar = "question"
    for before, clause in pairwise(sentence):
        if clause.bar == "question" and clause.run_on and before.subject.kind == "unsaid":
            before.bar = before.bar or "question"


def _bar_suppositions(sentence: Sequence[Clause]) -> None:
    reach = 0
    for clause in sentence:
        if clause.has("condition") or (clause.scores["wish"] > 0.8 and not clause.has("liking")):
            reach = SUPPOSITION_CLAUSES
        elif clause.has("in_truth"):
            reach = 0
        if reach > 0 or clause.scores["wish"] > (0.4 if clause.has("supposing") else 0.7):
            clause.bar = clause.bar or "supposed"
        reach -= clause.run_on


def _bar_retellings(clauses: Sequence[Clause]) -> None:
    """A plot sounds just like a life, so it lasts from its source until she speaks of herself or her own people."""
    lines_left, line = -1, None
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        lines_left -= clause.line != line
        line = clause.line
        # 那个连续剧啊 opens a plot, unless she goes on with herself.
        opens_a_plot = clause.has("programme") and following and not following.has("me") and not following.has("liking")
        if _names_a_source(clause) or opens_a_plot:
            lines_left = RETELLING_LINES
        elif _is_her_own(clause) or (lines_left < RETELLING_LINES and _stands_apart(clause)):
            lines_left = -1
        if lines_left >= 0:
            clause.bar = clause.bar or "retold"


def _names_a_source(clause: Clause) -> bool:
    if clause.has("reading_out"):
        return True
    if clause.subject.kind == "self" and clause.scores.of("preference", "habit", "profile", "event") > 0.6:
        return False
    if clause.has("retelling"):
        return not _is_her_own(clause) or clause.scores.of("media", "chat") > 0.3
    if not clause.has("media") and revision_in(clause.text).change:
        return False
    return clause.scores["media"] > (0.3 if clause.has("media") else 0.7) and not _is_her_own(clause)


def _is_her_own(clause: Clause) -> bool:
    return clause.has("me") and not clause.has("printed_me") and clause.scores["media"] < 0.5


def _stands_apart(clause: Clause) -> bool:
    unsaid = clause.subject.kind == "unsaid" and not clause.has("sequel")
    return (unsaid and clause.scores.of("preference", "habit", "plan") > 0.6) or (
        clause.subject.kind != "pronoun" and (clause.has("now") or clause.has("future")) and clause.scores.fact > 0.6
    )
