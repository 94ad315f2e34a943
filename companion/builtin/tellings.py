"""Finds the stretches in which she tells an experience, and tells one experience from the next."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log

import numpy as np

from companion.builtin.asides import says_when, without_asides
from companion.builtin.clauses import Clause, join
from companion.builtin.facts import is_lead
from companion.narrative.worth import SHORTEST, is_halting, is_story, is_weighty
from stories.lexicon import has, lexicon_for

SHORTEST_FRAGMENT = 8
"""In the units of `lexicon.size`."""
LONGEST_PAUSE = 6
"""Clauses of something else after which a telling can still go on unannounced."""
ALIKE = 0.55


def find_tellings(clauses: Sequence[Clause]) -> list[list[Clause]]:
    usable = without_asides(clauses)
    position = {clause: index for index, clause in enumerate(usable)}
    tellings: list[list[Clause]] = []
    halting = is_halting(clauses)
    for passage in _passages(usable):
        near = bool(tellings) and position[passage[0]] - position[tellings[-1][-1]] <= LONGEST_PAUSE
        if near and (_goes_on(passage, tellings[-1]) or (halting and not has("occasion", passage[0].text))):
            tellings[-1] += passage
        elif earlier := next((t for t in reversed(tellings) if _returns_to(passage, t)), None):
            earlier += passage
        else:
            tellings.append(passage)
    return [
        telling for telling in tellings if is_story(telling, halting=halting) or (not halting and _is_episode(telling))
    ]


def find_fragments(clauses: Sequence[Clause], tellings: Sequence[Sequence[Clause]]) -> Iterator[list[Clause]]:
    """Lines that make no story, yet speak of the past. A later part of a story often has no mark of one."""
    told = {clause.line for telling in tellings for clause in telling}
    halting = is_halting(clauses)
    shortest = 2 * SHORTEST_FRAGMENT if halting else SHORTEST_FRAGMENT
    for _line, group in groupby((c for c in without_asides(clauses) if c.line not in told), lambda c: c.line):
        line = list(group)
        if not halting and is_weighty(line, clauses):
            yield line
            continue
        present = next((at for at, clause in enumerate(line) if _is_of_the_present(clause)), len(line))
        if present < len(line) and not any(map(_takes_up, line[:present])):
            continue
        past = line[:present]
        if sum(clause.size for clause in past) >= shortest:
            chance = sum(_narrative(clause) * clause.size for clause in past) / sum(clause.size for clause in past)
            if chance >= (0.2 if any(map(_takes_up, past)) else 0.25 if has("referring", past[0].text) else 0.4):
                yield past


def _is_episode(telling: Sequence[Clause]) -> bool:
    """She says when in her life it was, and then something plainly happens."""
    if sum(clause.size for clause in telling) < SHORTEST or len(telling) < 2:
        return False
    if any(clause.has(cue) for clause in telling for cue in ("now", "future", "lately", "recent", "liking", "regular")):
        return False
    opening = join(telling[:2]).text
    if not (has("dated", opening) or has("years_on", opening)):
        return False
    after = telling[1:]
    deeds = sum(len(lexicon_for(clause.text)["deed"].findall(clause.folded)) for clause in telling)
    is_plain = any(clause.size >= SHORTEST_FRAGMENT and clause.scores["story"] >= 0.7 for clause in after)
    return is_plain or deeds >= 2 or sum(c.scores["story"] for c in after if c.scores["story"] > 0.4) >= 1


def _takes_up(clause: Clause) -> bool:
    return any(has(cue, clause.text) for cue in ("resuming", "sequel", "origin", "between", "revealing"))


def _is_of_the_present(clause: Clause) -> bool:
    if _takes_up(clause) or clause.has("past"):
        return False
    return has("arranged", clause.text) or any(map(clause.has, ("now", "future", "lately", "liking")))


def _narrative(clause: Clause) -> float:
    """How likely the clause is, by itself, to be part of a telling."""
    scores = clause.scores
    # Any clause can occur inside a story, so only marks of the present speak strongly against one.
    # A request that has not been barred is one that she quotes.
    chance = scores.of("story", "event", "forget") + scores["fragment"] * 0.5 + scores.of("profile", "family") * 0.3
    if clause.has("past") or clause.has("resuming") or (clause.has("recent") and scores["event"] > 0.6):
        return min(max(chance + scores.of("profile", "family") * 0.6, 0.8), 0.96)
    if says_when(clause) or any(has(cue, clause.text) for cue in ("milestone", "exploit", "revealing", "parting")):
        return 0.9
    if has("dated", clause.text) and not any(map(clause.has, ("now", "future", "liking"))):
        return max(chance, 0.8)
    if clause.has("looking_back") or (clause.has("years") and scores["profile"] > 0.5):
        return 0.8
    if clause.has("handiwork") and not (clause.has("now") or clause.has("future") or clause.has("regular")):
        return max(chance, 0.6)
    if clause.has("now") or clause.has("future") or clause.has("regular") or clause.has("liking"):
        return max(chance * 0.6, 0.04)
    return min(max(chance, 0.7 if clause.has("sequel") or has("past_tense", clause.text) else 0.15), 0.96)


def _passages(clauses: Sequence[Clause]) -> Iterator[list[Clause]]:
    """Stretches of narrative, cut wherever a line or a new opening begins."""
    passage: list[Clause] = []
    for clause, told in zip(clauses, _smooth(clauses), strict=True):
        if passage:
            new_sentence = clause.sentence != passage[-1].sentence or (clause.run_on and len(passage) > 2)
            if not told or clause.line != passage[-1].line or (new_sentence and _opens(clause)):
                yield passage
                passage = []
        if told:
            passage.append(clause)
    if passage:
        yield passage


def _opens(clause: Clause) -> bool:
    return clause.has("opening") or has("years_on", clause.text)


def _smooth(clauses: Sequence[Clause]) -> list[bool]:
    """The likeliest labelling as narrative or not, given that she seldom switches in mid-sentence (Viterbi)."""
    best = [0.0, 0.0]
    came_from = []
    for before, clause in zip([None, *clauses], clauses, strict=False):
        within = before is not None and before.sentence == clause.sentence
        switch = (1.8 if clause.run_on else 4.0) if within else 1.0 if before and before.line == clause.line else 0.3
        chance = _narrative(clause)
        sources = [state if best[state] >= best[1 - state] - switch else 1 - state for state in (0, 1)]
        best = [
            best[source] - switch * (source != state) + log(chance if state else 1 - chance)
            for state, source in enumerate(sources)
        ]
        came_from.append(sources)
    state, labels = int(best[1] > best[0]), []
    for sources in reversed(came_from):
        labels.append(bool(state))
        state = sources[state]
    return labels[::-1]


def _goes_on(passage: Sequence[Clause], telling: Sequence[Clause]) -> bool:
    opening = passage[: 2 if is_lead(passage[0]) else 1]
    if any(clause.has("another_story") for clause in opening):
        return False
    # Whether years later is still this story is for `stories.threads.joining` to weigh.
    if has("years_on", join(passage[:2]).text) and has("one_day", telling[0].text) and is_story(passage):
        return False
    if _shared_words(passage, telling) >= 2 or _likeness(passage, telling) > ALIKE:
        return True
    if any(clause.has("opening") or clause.has("recent") for clause in opening):
        background = telling[0].scores["profile"] > 0.4 and not any(clause.has("episode") for clause in telling)
        signs = (
            passage[0].has("episode"),
            background or len(telling) < 3 or not is_story(telling),
            _shared_words(passage, telling) > 0,
        )
        return sum(signs) >= 2
    # A bare fact of her past with its own subject starts afresh; anything else leans on what came before.
    first = passage[0]
    return not (first.subject.kind in ("self", "other") and first.scores.fact > 0.6 and not first.has("sequel"))


def _returns_to(passage: Sequence[Clause], telling: Sequence[Clause]) -> bool:
    return not _opens(passage[0]) and _shared_words(passage, telling) >= 2


def _shared_words(one: Sequence[Clause], other: Sequence[Clause]) -> int:
    words = [{word for clause in side for word in clause.topic_words if len(word) > 1} for side in (one, other[-40:])]
    return len(words[0] & words[1])


def _likeness(one: Sequence[Clause], other: Sequence[Clause]) -> float:
    """Between the most alike pair of clauses: the means of any two long passages are alike."""
    pairs = np.array([clause.vector for clause in one]) @ np.array([clause.vector for clause in other[-40:]]).T
    return float(np.median(pairs.max(axis=1)))
