"""Whether a stretch of narrative is enough to begin a story with."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from companion.builtin.clauses import Clause
from companion.builtin.facts import is_lead
from companion.replies.hearing.moods import stated_mood
from companion.replies.lexicon import parse
from stories.lexicon import has

SHORTEST = 15
"""In the units of `lexicon.size`."""
SHORTEST_SORROW = 12
USUAL_CLAUSE = 9
HALTING_LINE, HALTING_FROM_LINES = 14, 24
HALTING_HAPPENINGS = 3.2
_NAME = re.compile(r"\w [A-Z][a-z]")


def is_halting(clauses: Sequence[Clause]) -> bool:
    """Long talk in short bursts, where a 那时候 begins every other line and seldom begins a story."""
    lines: Counter[int] = Counter()
    for clause in clauses:
        lines[clause.line] += clause.size
    return len(lines) >= HALTING_FROM_LINES and median(lines.values()) <= HALTING_LINE


def is_story(telling: Sequence[Clause], *, halting: bool = False) -> bool:
    body = [clause for clause in telling if not _only_leads(clause) and clause.bar != "quoted"]
    if _recalls_her_work(telling):
        return True
    if len(body) < 2 or sum(clause.size for clause in telling) < SHORTEST or telling[0].has("now"):
        return False
    happenings = sum(map(_happening, body)) + sum(clause.scores["event"] for clause in body[1:]) / 2
    is_past = any(clause.has("past") or clause.has("recent") or has("bygone", clause.text) for clause in telling)
    if halting and not _is_one_breath(body):
        return is_past and happenings >= HALTING_HAPPENINGS
    is_occasion = has("milestone", body[0].text) or has("exploit", body[0].text)
    if len(body) >= 3 and is_occasion and not body[0].has("negation"):
        return True
    if telling[0].has("resuming") or (len(body) >= 3 and any(clause.has("opening") for clause in telling[:2])):
        return happenings >= 0.3
    if telling[0].has("lately"):
        return happenings >= 2
    if is_past:
        return happenings >= 0.6 and (len(body) > 3 or max(map(_happening, body)) > 0.45)
    is_particular = any(_NAME.search(clause.text) for clause in body)
    return happenings >= (1.1 if len(body) >= 3 else 0.9 if is_particular else 1.6)


def is_weighty(line: Sequence[Clause], clauses: Sequence[Clause]) -> bool:
    """A sorrow or a parting is told in few words. It is a story if anything happens in it, or if she then stops."""
    if len(line) < 2 or sum(clause.size for clause in line) < SHORTEST_SORROW:
        return False
    if has("parting", line[0].text):
        return not line[0].has("future")
    if any(line[0].has(cue) for cue in ("now", "future", "lately", "recent", "liking")):
        return False
    said = ", ".join(clause.text for clause in line)
    if not has("grievous", said) and stated_mood(parse(said, "en")) not in ("grief", "hardship"):
        return False
    stops = any(clause.bar == "request" for clause in clauses[clauses.index(line[-1]) + 1 :][:3])
    return stops or sum(map(_happening, line)) >= 0.5 or (len(line) > 2 and has("grievous", said))


def _only_leads(clause: Clause) -> bool:
    return is_lead(clause) and not (clause.size >= USUAL_CLAUSE and clause.scores["story"] > 0.5)


def _happening(clause: Clause) -> float:
    """A long clause may hold two events, and a scrap holds less than one. English marks them by tense."""
    chance = max(clause.scores["story"], 0.5 * has("past_tense", clause.text) * (1 - clause.scores["profile"]))
    return chance * min(max(clause.size / USUAL_CLAUSE, 0.6), 1.6)


def _is_one_breath(body: Sequence[Clause]) -> bool:
    """One line that is a telling by itself, whatever the talk around it."""
    sizes: Counter[int] = Counter()
    for clause in body:
        sizes[clause.line] += clause.size * (clause.scores["story"] > 0.4)
    return max(sizes.values()) >= 2 * HALTING_LINE or has("occasion", body[0].text)


def _recalls_her_work(telling: Sequence[Clause]) -> bool:
    """What she did with her hands long ago is the start of a story, however briefly she puts it."""
    opening = [clause for clause in telling[:4] if not clause.bar]
    is_hers = next((clause.subject.kind for clause in opening if clause.subject.kind != "unsaid"), "self") == "self"
    worked = any(clause.has("handiwork") and not clause.has("negation") for clause in opening)
    return is_hers and worked and any(clause.has("past") for clause in opening)
