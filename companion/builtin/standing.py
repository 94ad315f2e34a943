"""Whether a statement can be read alone. Real talk is full of clauses that sound like facts and lean on others."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from companion.builtin.classifiers import HEALTH, classifiers
from companion.builtin.clauses import Clause, join
from companion.builtin.facts import is_lead
from companion.builtin.shapes import Shaped, is_concrete, shaped
from companion.grounding.changes import revision_in
from memory.understanding import find_places
from providers.text import fold

SURROUNDINGS = 16
"""Clauses on each side that show how she is talking."""
RAMBLING = 7
"""The looseness of those clauses from which the talk counts as rambling."""
STANDS = 0.4
STANDS_UNSAID = 0.45
"""For a statement with no subject, which in rambling talk is mostly not about her."""
STANDS_SHAPELESS = 0.75
"""For one that fits no shape, in a language that has them."""
PLAIN = 0.7
PLAIN_FACT = 0.9
PLAIN_NAMED = 0.58
PLAIN_CHANGE = 0.4
"""Both models' chances multiplied, for a fluent sentence that says whom it is about."""
PLAIN_HOOKLESS = 0.77
"""The same, where it opens as no fact about a life is known to."""
UNSAID_REACH = 4
LONGER = 0.05
"""How much less sure a fuller statement may be, for each clause that it adds, and still be preferred."""


def rambling(clauses: Sequence[Clause]) -> set[Clause]:
    """The clauses amid loose talk, where neither an unsaid subject nor an unsaid object can be taken for granted."""
    loose = [0, *accumulate(map(_looseness, clauses))]
    width = 2 * SURROUNDINGS
    starts = (max(min(at - SURROUNDINGS, len(clauses) - width), 0) for at in range(len(clauses)))
    return {
        clause
        for clause, start in zip(clauses, starts, strict=True)
        if loose[min(start + width, len(clauses))] - loose[start] >= RAMBLING
    }


def _looseness(clause: Clause) -> float:
    """Small talk and bare answers are found beside plain facts too, so they count for less than halting does."""
    if clause.has("broken_off") or clause.has("stammering"):
        return 2
    if clause.scores["opinion"] > 0.4 or clause.has("pointing"):
        return 1
    return 0.5 if clause.scores.of("fragment", "chat", "question") > 0.5 else 0


def trimmed(run: Sequence[Clause]) -> list[Clause]:
    """Without false starts, and without a last clause that she never finished."""
    kept = [clause for clause, following in pairwise(run) if not _restarts(clause, following)] + [run[-1]]
    while len(kept) > 1 and _is_unfinished(kept[-1], kept[-2]) and not kept[-1].has("negation"):
        kept.pop()
    return kept


def _is_unfinished(clause: Clause, before: Clause) -> bool:
    """引起了肺炎，肺: she began to say it again."""
    return clause.has("broken_off") or (clause.size == 1 and clause.folded in before.folded)


def _restarts(clause: Clause, following: Clause) -> bool:
    return not following.run_on and following.folded.startswith(clause.folded) and not clause.support


def is_about_nobody(run: Sequence[Clause]) -> bool:
    """It is hearsay, or about people in general or the listener."""
    is_expected = (run[0].has("someone_coming") and run[0].has("future")) or run[0].has("calling_round")
    if is_expected or any(clause.has("me") or clause.addressed for clause in run):
        return False
    if run[0].has("hearsay") and all(clause.subject.kind == "unsaid" for clause in run):
        return True
    return run[0].has("people_at_large") or (run[0].has("about_you") and not run[0].has("manner"))


def whole_facts(runs: Sequence[Sequence[Clause]], clauses: Sequence[Clause]) -> Iterator[Shaped]:
    """The facts of a known shape in these runs, unless the words around one make it another's, or untrue today."""
    usable = {clause for run in runs for clause in run}
    after_anyone, after_others = _after_others(clauses), _after_others([c for c in clauses if not c.has("you")])
    sentences = {number: list(group) for number, group in groupby(clauses, key=lambda clause: clause.sentence)}
    stretches: list[list[Clause]] = [[]]
    for clause in clauses:
        if clause not in usable or (stretches[-1] and clause.line - stretches[-1][-1].line > 1):
            stretches.append([])
        stretches[-1] += [clause] if clause in usable else []
    for fact in (fact for stretch in stretches for fact in shaped(stretch)):
        opening, closing = sentences[fact.said[0].sentence], sentences[fact.said[-1].sentence]
        before, after = opening[: opening.index(fact.said[0])], closing[closing.index(fact.said[-1]) + 1 :]
        # She may be speaking of the listener's health, but hardly tells him of his own travels or tastes.
        doubtful = after_others if fact.kind in ("event", "plan", "preference", "profile") else after_anyone
        if doubtful.issuperset(fact.said) or _is_governed(before, fact.said) or _is_undone(after):
            continue
        if not _may_be_anyones(fact, opening):
            yield fact


def _may_be_anyones(fact: Shaped, sentence: Sequence[Clause]) -> bool:
    """Old people talk much of what ails old people, and of "the likes of us"."""
    if any(clause.has("likes_of_us") for clause in sentence):
        return not any(clause.has("me_alone") for clause in fact.said)
    is_hers = any(clause.has("me") or clause.has("time_of_telling") or clause.has("relation") for clause in sentence)
    return fact.kind in HEALTH and not is_hers


def _is_governed(before: Sequence[Clause], part: Sequence[Clause]) -> bool:
    """Whether what she said first is its subject or its time, or a denial that may run on into it."""
    if not before:
        return False
    first, is_dated = part[0], any(clause.has("past") or clause.has("still") for clause in part)
    if (first.run_on and before[-1].has("negation")) or (
        before[-1].has("past") and is_lead(before[-1]) and not is_dated
    ):
        return True
    if first.subject.kind != "unsaid":
        return False
    return any(
        clause.subject.kind not in ("self", "unsaid") or (clause.has("past") and not is_dated) for clause in before
    )


def _is_undone(after: Sequence[Clause]) -> bool:
    if not after:
        return False
    return after[0].has("given_up") or (after[0].has("reversing") and after[0].size <= 6 and not after[0].topic_words)


def cores(runs: Sequence[Sequence[Clause]], clauses: Sequence[Clause]) -> Iterator[list[Clause]]:
    """From each run, the stretch that best stands alone, if any does."""
    doubtful = _after_others(clauses)
    halting = {clause.sentence for clause in clauses if any(map(clause.has, ("broken_off", "stammering", "you")))}
    # The gate would not part these from the denial that runs on into them.
    denied = {clause for before, clause in pairwise(clauses) if clause.run_on and before.has("negation")}
    runs = [run for run in runs if run[0] not in denied]
    plain = _plain([run for run in runs if run[0].sentence not in halting], doubtful)
    yield from plain.values()
    rest = [run for run in runs if run[0] not in plain]
    options = [[part for part in _stretches(run) if not doubtful.issuperset(part)] for run in rest]
    chances = iter(classifiers().standing([fold(join(part).text) for parts in options for part in parts]))
    for parts in options:
        scored = [(next(chances), part) for part in parts]
        standing = [(chance + LONGER * len(part), part) for chance, part in scored if chance >= _needed(part)]
        if standing:
            yield max(standing, key=lambda each: each[0])[1]


def _plain(runs: Sequence[Sequence[Clause]], doubtful: set[Clause]) -> dict[Clause, list[Clause]]:
    """The runs from fluent sentences that both models are sure of, whatever their shape."""
    runs = [run for run in runs if _names_its_matter(run) and not any(clause.has("leaning_back") for clause in run)]
    texts = [fold(join(run).text) for run in runs]
    found = {}
    for run, text, (scores, _), chance in zip(
        runs, texts, classifiers().classify(texts), classifiers().standing(texts), strict=True
    ):
        symptom = scores.of(*HEALTH) > PLAIN_FACT and any(run[0].lexicon.has(cue, text) for cue in ("body", "medicine"))
        # These matter most, so they need less.
        urgent = symptom or bool(revision_in(text).change)
        is_sure = scores.fact > PLAIN_FACT and chance > (STANDS if urgent else PLAIN)
        is_sure |= _says_who(run) and scores.fact * chance > (PLAIN_CHANGE if urgent else PLAIN_NAMED)
        is_sure &= is_concrete(text, run[0].lexicon) or (urgent and _says_who(run))
        is_sure &= _is_anchored(run) and (urgent or _has_a_hook(run) or _is_plainly_hers(run, scores.fact * chance))
        if is_sure and (urgent or not doubtful.issuperset(run)):
            found[run[0]] = list(run)
    return found


def _is_plainly_hers(run: Sequence[Clause], sure: float) -> bool:
    opens_with_her = run[0].has("opening_with_me") or run[0].subject.kind == "other"
    return "shapes" not in run[0].lexicon.source or (opens_with_her and sure > PLAIN_HOOKLESS)


def _is_anchored(part: Sequence[Clause]) -> bool:
    """It says whose it is, or tells of these days as only she can."""
    if "shapes" not in part[0].lexicon.source:
        return True
    if any(clause.has("likes_of_us") or clause.has("just_then") for clause in part):
        return False
    return _says_who(part) or any(clause.has("time_of_telling") for clause in part)


def _after_others(clauses: Sequence[Clause]) -> set[Clause]:
    """The clauses with no subject since she last spoke of, or to, someone else."""
    found, since = set(), UNSAID_REACH
    for clause in clauses:
        if clause.subject.kind == "unsaid" and not clause.has("you"):
            since += 1
            if since <= UNSAID_REACH and not clause.has("time_of_telling"):
                found.add(clause)
        else:
            since = UNSAID_REACH if clause.subject.kind == "self" and not clause.has("you") else 0
    return found


def _needed(part: Sequence[Clause]) -> float:
    if "shapes" in part[0].lexicon.source:
        return STANDS_SHAPELESS
    return STANDS if _says_who(part) else STANDS_UNSAID


def _says_who(part: Sequence[Clause]) -> bool:
    return any(clause.subject.kind == "self" or _is_her_relative(clause) for clause in part)


def _is_her_relative(clause: Clause) -> bool:
    mention = clause.subject.mention
    return bool(mention and clause.lexicon.has("me", clause.folded[mention.start : mention.name_start]))


def _stretches(run: Sequence[Clause]) -> Iterator[list[Clause]]:
    for start in range(len(run)):
        for end in range(start + 1, len(run) + 1):
            part = list(run[start:end])
            if _is_faulty(part[-1]):
                break
            if _may_part(run[:start], part, run[end:]) and _is_whole(part):
                yield part


def _is_faulty(clause: Clause) -> bool:
    return any(map(clause.has, ("broken_off", "you", "pointing", "stammering"))) or clause.subject.kind == "outsider"


def _may_part(before: Sequence[Clause], part: Sequence[Clause], after: Sequence[Clause]) -> bool:
    """What is left out must not be the part's subject, its time or its undoing."""
    if after and (after[0].has("given_up") or (after[0].has("reversing") and after[0].size <= 6)):
        return False
    if part[0].subject.kind == "unsaid" and any(clause.subject.kind != "unsaid" for clause in before):
        return False
    return not (before and is_lead(before[-1]) and before[-1].has("past") and not part[0].has("past"))


def _is_whole(part: Sequence[Clause]) -> bool:
    is_a_fact = _names_its_matter(part) and _is_anchored(part) and _has_a_hook(part)
    return is_a_fact and is_concrete(fold(join(part).text), part[0].lexicon)


def _names_its_matter(part: Sequence[Clause]) -> bool:
    first, text = part[0], fold(join(part).text)
    if is_lead(part[-1]) or first.subject.kind == "pronoun" or is_about_nobody(part):
        return False
    if first.lexicon.has("stammering", text.replace("，", "#" * 9)) or first.lexicon.has("restarting", text):
        return False
    if any(clause.has("pronoun") for clause in part) and not _is_her_relative(first):
        return False
    if first.subject.kind == "other" and not _is_her_relative(first) and first.has("anyones_kin"):
        return False
    names = first.lexicon.content_words(re.sub(first.lexicon["empty_words"], " ", text))
    return bool(names) or first.lexicon.has("identity", text)


def _has_a_hook(part: Sequence[Clause]) -> bool:
    """Whether it opens with a fact of one of the shapes that facts about a life take."""
    opening = next(at for at, clause in enumerate(part) if not is_lead(clause))
    first, lexicon, text = part[0], part[0].lexicon, fold(join(part[: opening + 1]).text)
    if lexicon.has("hook", text) or (revision_in(text).change and first.subject.kind == "self"):
        return True
    # A journey made or meant.
    towns = [place for place in find_places(text) if not place.vague and not lexicon.has("site", place.text)]
    return bool(towns) and lexicon.has("journey", text)
