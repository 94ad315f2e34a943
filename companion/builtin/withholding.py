"""Her requests to forget, to keep a secret or to change the subject, and the words that they cover."""

from collections.abc import Sequence
from itertools import pairwise

from companion.builtin.clauses import Clause

REACH = 60
"""Clauses of her line on each side of a request: a few minutes of talk, where one turn is a whole recording."""


def bar_withheld(clauses: Sequence[Clause]) -> None:
    requests = {clause for before, clause in pairwise([None, *clauses]) if clause and _asks_to_forget(clause, before)}
    for index, clause in enumerate(clauses):
        if clause in requests or _refuses(clause) or clause.has("speaking_aside"):
            clause.bar = "request"
            # The topic that she names and the reason that she gives are part of the request.
            for other in clauses[max(index - 3, 0) : index + 3]:
                if other.sentence == clause.sentence and not _stands_alone(other):
                    other.bar = other.bar or "reason"
    for request in requests:
        for clause in _covered(request, clauses):
            if clause.bar != "request":
                clause.bar = "withheld"


def _refuses(clause: Clause) -> bool:
    scores = clause.scores
    return (
        scores["refusal"] > (0.1 if clause.has("refusing") else 0.6)
        and max(scores["story"], scores["preference"]) < 0.4
    )


def _stands_alone(clause: Clause) -> bool:
    own_fact = clause.scores.fact > 0.6 and clause.subject.kind in ("self", "other") and not clause.has("dangling")
    return own_fact or clause.scores["story"] > 0.5


def _asks_to_forget(clause: Clause, before: Clause | None) -> bool:
    if clause.has("reminding") or (clause.has("permitting") and not clause.has("negation")):
        return False
    found = clause.lexicon["forgetting"].search(clause.folded)
    if not found:
        return clause.scores["forget"] > 0.75 and not clause.has("forgetful")
    if clause.scores["story"] > 0.85 and not clause.has("you"):
        return False
    # What someone in her story asked is no request of hers.
    lead_up = clause.folded[: found.start()] or (before.folded if before and before.sentence == clause.sentence else "")
    return not clause.lexicon.has("quoting", lead_up)


def _covered(request: Clause, clauses: Sequence[Clause]) -> list[Clause]:
    """Errs towards too much: a fact lost can be said again, and a secret kept cannot be unsaid."""
    line = [clause for clause in clauses if clause.line == request.line]
    at = line.index(request)
    before, after = line[max(at - REACH, 0) : at], line[at + 1 : at + 1 + REACH]
    after = after[: next((i for i, clause in enumerate(after) if clause.has("permitting")), len(after))]
    earlier = [clause for clause in clauses if clause.line < request.line]
    phrasing = [clause for clause in [*before, request] if clause.sentence == request.sentence]
    topic = {
        word
        for clause in phrasing
        for word in clause.lexicon.content_words(clause.lexicon["request_words"].sub(" ", clause.folded))
    }
    points_nowhere = not _says_something([*earlier, *before]) and not topic and not request.has("pointing_back")
    if points_nowhere or any(clause.has("announcing") for clause in [*before, request]):
        later = [clause for clause in clauses if clause.line > request.line]
        return before + after + ([] if _says_something(after) else _passage(later, topic=set()))
    # Whatever she goes on to say in the same sentence is her reason, or the secret itself.
    looks_back = request.has("pointing_back") or _says_something(before) or not _says_something(after)
    covered = before + [clause for clause in after if clause.sentence == request.sentence or not looks_back]
    named = {clause.line for clause in earlier if any(word in clause.folded for word in topic if len(word) > 1)}
    if named:
        for number in named:
            covered += _passage([clause for clause in earlier if clause.line >= number], topic)
    elif looks_back and not _says_something(before) and not any(clause.has("another_day") for clause in line):
        covered += _passage(earlier[::-1], topic)
    return covered


def _says_something(clauses: Sequence[Clause]) -> bool:
    return any(clause.scores.fact + clause.scores["story"] > 0.6 and not clause.has("remarking") for clause in clauses)


def _passage(clauses: Sequence[Clause], topic: set[str]) -> list[Clause]:
    """The first line that says something, and those next to it that belong to the same telling."""
    lines: dict[int, list[Clause]] = {}
    for clause in clauses:
        lines.setdefault(clause.line, []).append(clause)
    taken: list[Clause] = []
    previous: list[Clause] = []
    for line in lines.values():
        later = line if not previous or line[0].line > previous[0].line else previous
        if _says_something(taken) and not (_leans_back(later) or any(topic & clause.topic_words for clause in line)):
            break
        taken += line
        previous = line
    return taken


def _leans_back(line: Sequence[Clause]) -> bool:
    first = min(line, key=lambda clause: clause.quote.start)
    telling = sum(clause.scores["story"] for clause in line) / len(line) > 0.5 and not first.has("opening")
    return telling or first.subject.kind == "pronoun" or first.has("sequel") or first.scores["fragment"] > 0.5
