"""Gathers clauses into runs that each state one thing about one person."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from companion.builtin.classifiers import FACTS, HEALTH
from companion.builtin.clauses import Clause
from companion.builtin.medicines import hunts
from companion.builtin.people import mentions

MOST_CLAUSES = 5
SURE = 0.5
KINDRED = ({"profile", "event"}, {"profile", "family"}, {"preference", "habit"}, {"plan", "event"})
"""Kinds so close that a following clause of the other one only adds a detail."""


def gather(clauses: Sequence[Clause]) -> Iterator[list[Clause]]:
    run: list[Clause] = []
    names = hunts(clauses)
    hunting = {clause for hunt in names.values() for clause in hunt}
    clauses = [clause for clause in clauses if clause not in hunting]
    for index, clause in enumerate(clauses):
        following = clauses[index + 1] if index + 1 < len(clauses) else None
        leads_on = following is not None and following.sentence == clause.sentence
        if run and clause not in names and (clause.bar or not _belongs(clause, run, leads_on)):
            yield run
            run = []
        if not clause.bar:
            run.append(clause)
    if run:
        yield run


def sentences(runs: Sequence[Sequence[Clause]]) -> Iterator[list[Clause]]:
    """Each short sentence about one person that was parted into several runs, whole again."""
    for _, group in groupby(runs, key=lambda run: run[0].sentence):
        parts = list(group)
        whole = [clause for run in parts for clause in run]
        unbroken = all(clause.follows == before.quote for before, clause in pairwise(whole))
        people = {clause.subject.kind for clause in whole} - {"unsaid"}
        passing = any(clause.has("now") or clause.has("aside") for clause in whole)
        if len(parts) > 1 and len(whole) <= MOST_CLAUSES and unbroken and people <= {"self"} and not passing:
            yield whole


def head(run: Sequence[Clause]) -> Clause:
    """The clause that carries the fact: the first that plainly states one."""
    stating = (clause for clause in run if clause.scores.fact > SURE and not is_lead(clause))
    return next(stating, max(run, key=lambda clause: clause.scores.fact))


def is_lead(clause: Clause) -> bool:
    """It only sets the time or the topic for what follows."""
    return clause.has("lead")


def _belongs(clause: Clause, run: Sequence[Clause], leads_on: bool) -> bool:
    last, scores = run[-1], clause.scores
    if clause.line != last.line:
        return False
    if _reverses(clause, run) or (clause.sentence == last.sentence and _contrasts(clause, last, leads_on)):
        return True
    if len(run) >= MOST_CLAUSES:
        return False
    if _explains(clause, run) or _doses(clause, run) or _complains(clause, last):
        return True
    if clause.sentence != last.sentence:
        bare = clause.size <= 6 and scores["fragment"] > 0.3 and not clause.has("dodging")
        return (
            bare
            and clause.subject.kind != "pronoun"
            and not clause.has("me")
            and not leads_on
            and head(run).scores.fact > SURE
        )
    if scores["fragment"] > 0.7 and clause.has("number") and not leads_on and head(run).scores.fact > SURE:
        return True
    # 我出嫁那天，我妈哭了: the day belongs to what happened on it, whoever did it.
    if len(run) == 1 and last.has("occasion") and clause.subject.kind == "other":
        return True
    if _changes_person(clause, run):
        return False
    # "I've got two hundred" counts what she has just named.
    if clause.subject.kind == "self" and clause.has("counting_it"):
        return True
    if all(member.has("no") for member in run):
        return False
    if all(is_lead(member) or member.scores.best() == "fragment" for member in run):
        return scores.idle < 0.7 or (clause.run_on and clause.has("dangling_object"))
    if (is_lead(clause) and leads_on) or clause.has("episode"):
        return False
    if clause.has("dangling") and scores.idle < SURE:
        return True
    if clause.run_on and _leaves_a_career(clause, last):
        return False
    # A guessed break may fall inside a phrase, so it takes more to part the two sides.
    unsure = not clause.pause and clause.subject.kind == "unsaid"
    if _is_idle(clause, 0.9 if unsure else 0.75) or _is_idle(head(run), 0.9 if unsure else 0.6):
        return False
    return not _is_another_fact(clause, run, 0.85 if unsure else 0.6)


def _leaves_a_career(clause: Clause, last: Clause) -> bool:
    """Her years of work are a whole fact, which the talk that runs on from them would only spoil."""
    whole = last.subject.kind == "self" and last.has("career_with_object") and last.scores.fact > SURE
    return whole and clause.scores.fact < SURE and clause.scores.best() != "fragment"


def _is_idle(clause: Clause, beyond: float) -> bool:
    """Small talk that brings its own subject or time is more plainly apart from the fact beside it."""
    apart = clause.subject.kind != "unsaid" or clause.has("now") or clause.has("aside")
    return clause.scores.idle > (0.5 if apart else beyond)


def _explains(clause: Clause, run: Sequence[Clause]) -> bool:
    """虾我沾不得，过敏: a reaction means nothing without its cause, whichever she says first."""
    if any(member.subject.kind not in ("self", "unsaid") for member in (clause, *run)):
        return False
    if clause.has("reaction"):
        return clause.sentence == run[-1].sentence or any(member.has("avoiding") for member in run)
    return all(member.has("reaction") for member in run) and clause.has("avoiding")


def _doses(clause: Clause, run: Sequence[Clause]) -> bool:
    """管血压的那个，氨氯地平，早起一片: she names it first, and then says how she takes it."""
    named = all(member.has("medicine_topic") for member in run) and clause.sentence == run[-1].sentence
    return (
        named and clause.subject.kind in ("self", "unsaid") and (clause.has("medicine_topic") or clause.has("dosing"))
    )


def _complains(clause: Clause, last: Clause) -> bool:
    """我自己是手指头，早上都僵: she names the part first, and then says how it ails."""
    return last.has("sore_spot") and clause.subject.kind in ("self", "unsaid")


def _contrasts(clause: Clause, last: Clause, leads_on: bool) -> bool:
    """老郑啊，不是师傅，是同事: each part needs the others."""
    return (clause.has("contrasting") and (leads_on or not clause.has("me") or clause.has("relation"))) or (
        (last.has("contrasting") or last.has("not_that")) and clause.has("leaning")
    )


def _reverses(clause: Clause, run: Sequence[Clause]) -> bool:
    """现在不了: without it, what went before would be untrue."""
    # 现在吃不了了 names nothing, and may follow a full stop.
    if clause.has("given_up") and (clause.subject.kind == "unsaid" or not _changes_person(clause, run)):
        return True
    short = clause.size <= 6 or clause.has("dangling") or clause.has("anaphor")
    own_fact = clause.scores.fact > SURE and clause.topic_words and not clause.has("dangling")
    same_person = clause.subject.kind == "unsaid" or not _changes_person(clause, run)
    return clause.has("reversing") and short and same_person and not own_fact and clause.sentence == run[-1].sentence


def _changes_person(clause: Clause, run: Sequence[Clause]) -> bool:
    said = [member.subject.kind for member in run if member.subject.kind != "unsaid"]
    kind = clause.subject.kind
    if kind == "pronoun":
        return not said or (said[0] == "self" and not any(mentions(c.folded, c.lexicon) for c in run))
    if kind == "unsaid" or (not said and all(member.scores.fact < SURE or is_lead(member) for member in run)):
        return False
    return kind == "other" or kind != (said[0] if said else "self")


def _is_another_fact(clause: Clause, run: Sequence[Clause], needed: float) -> bool:
    first = head(run)
    turns_to_past = clause.subject.kind == "self" and clause.has("past") and not any(c.has("past") for c in run)
    if turns_to_past and not (clause.has("dangling") or clause.has("anaphor") or clause.has("bound")):
        return True
    kind, first_kind = clause.scores.best(FACTS), first.scores.best(FACTS)
    if clause.scores.fact < needed or first.scores.fact < SURE:
        return clause.subject.kind == "self" and first.scores.fact >= SURE and clause.scores.idle > 0.3
    if any(member.has("past") for member in run) and not clause.has("still") and clause.subject.kind == "unsaid":
        return False
    if (kind in HEALTH) != (first_kind in HEALTH) and clause.scores.of(*HEALTH) > 0.6:
        return not clause.has("bound") or clause.has("body")
    shared = any(clause.topic_words & member.topic_words for member in run)
    if shared or clause.has("anaphor") or clause.has("bound"):
        return False
    if clause.subject.kind == "self":
        return True
    if first_kind == "family" or any(member.subject.kind in ("other", "pronoun") for member in run):
        return False
    if clause.size >= 6 and clause.has("regular") and kind == "habit" and first_kind != "habit":
        return True
    if kind == first_kind:
        return kind == "preference" and clause.has("liking") and first.has("liking")
    return clause.scores[kind] > needed and clause.size >= 4 and {kind, first_kind} not in KINDRED
