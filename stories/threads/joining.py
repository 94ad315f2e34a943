"""Which story a telling belongs to: the things that both name, weighed against how she led into it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from core.models import Elder, Turn
from providers.text import fold
from stories.lexicon import clauses, has, lexicon_for
from stories.life import dating
from stories.threads import matching, retelling
from stories.threads.drafts import Draft

SHORTLIST = 12
STILL_IN_MIND = timedelta(days=14)
A_MOMENT = 12
"""In turns, hers and the companion's."""
STUB_LENGTH = 75
"""In UTF-8 bytes. A story no longer than this, in which nothing happens, only sets a scene."""
OTHER_TIME_YEARS = 10
STORY_HEAD = 3
"""In clauses: its title, and the two that say when it was."""

# How much two passages must share, in the units of `matching.likeness`.
NOTHING = 0.0
A_TRACE = 0.3
NOT_BY_CHANCE = 0.5
"""More than her mother, or a winter, which any two stories may share."""
ONE_THING = 0.9
MORE_THAN_ONE = 1.3
TWO_THINGS = 1.9
RETOLD = 2.8


@dataclass(frozen=True)
class Lead:
    """How a telling begins."""

    said: str
    """All of it, before tidying."""
    opening: str
    turn: Turn
    topic: str
    resumes: bool
    slight: bool
    prompt: str
    """The companion's words just before it."""


def story_for(lead: Lead, drafts: Sequence[Draft], elder: Elder) -> Draft | None:
    told = [draft for draft in drafts if draft.text]
    if not told:
        return None
    last = max(told, key=lambda draft: (draft.left_in.sequence if draft.left_in else 0, draft.told_at))
    prompted = _prompted(lead, told)
    among = [draft.folded for draft in told]
    passage = matching.Passage(lead.said, among)
    shortlist = [*sorted(told, key=lambda draft: -passage.glance(draft.folded))[:SHORTLIST], last, *prompted]
    margins: Counter[Draft] = Counter()
    for draft in dict.fromkeys(shortlist):
        in_mind = draft in prompted or (draft is last and _is_fresh(draft, lead.turn))
        if draft not in prompted and (rest := _beyond_its_date(lead, draft)):
            shared, needed = matching.Passage(rest, among).likeness(draft.text), ONE_THING
        else:
            shared = passage.likeness(draft.text)
            needed = _needed(lead, draft, elder, in_mind=in_mind, prompted=draft in prompted)
        if shared >= needed or (shared >= A_TRACE and retelling.retells(lead.said, draft.text)):
            margins[draft] = round(100 * (shared + A_TRACE * in_mind))
    return margins.most_common(1)[0][0] if margins else None


def _beyond_its_date(lead: Lead, draft: Draft) -> str:
    """What she tells, if she only dates it by another event ("the year after we moved"). Otherwise nothing.

    It may follow from a story that holds that event, unless that story was over in a day and this is years on.
    """
    lexicon, said = lexicon_for(lead.said), fold(lead.said)
    years_on = lexicon["years_on"].match(said)
    date = years_on or lexicon["after_event"].match(said)
    if not date or lead.resumes or not (years_on or (has("life_change", date["event"]) and not draft.unfinished)):
        return ""
    # A story that she began at its end has years still to be told, but none after that end.
    is_one_day = any(has("one_day", part) for part in clauses(draft.text)[:STORY_HEAD])
    is_over = years_on and is_one_day and (has("ending", date["event"]) or not has("parting", draft.text))
    is_elsewhere = matching.likeness(date["event"], draft.text) < A_TRACE
    return lead.said[date.end() :] if is_over or is_elsewhere else ""


def _is_fresh(draft: Draft, turn: Turn) -> bool:
    """She told it a moment ago, or in a recent call and this one has only begun."""
    since = turn.sequence - (draft.left_in.sequence if draft.left_in else 0)
    return since <= A_MOMENT and turn.said_at - draft.told_at <= STILL_IN_MIND


def _prompted(lead: Lead, drafts: Sequence[Draft]) -> list[Draft]:
    """The story that the companion had just brought up."""
    if not has("recalling", lead.prompt):
        return []
    prompt = matching.Passage(lead.prompt)
    nearest = max(drafts, key=lambda draft: prompt.glance(draft.folded))
    return [nearest] if prompt.likeness(nearest.text) >= ONE_THING else []


def _needed(lead: Lead, draft: Draft, elder: Elder, *, in_mind: bool, prompted: bool) -> float:
    start = lead.opening
    head = "，".join(clauses(start)[:2]) if not start.isascii() else start
    opens, refers, sequel = has("opening", head), has("referring", start), has("sequel", start)
    refers = refers or has("revealing", start)
    awaited = prompted or (in_mind and draft.unfinished)
    if lead.resumes or has("resuming", start):
        names_nothing = not matching.names_something(clauses(start)[0]) or sequel or not has("resuming", start)
        return NOTHING if in_mind and not opens and (awaited or names_nothing) else A_TRACE * (1 if in_mind else 2)
    if has("another", start):
        return RETOLD
    # Having begun at the end, she goes back to how it came about.
    if in_mind and draft.left_in and has("parting", draft.text) and (has("origin", start) or has("between", start)):
        return NOTHING
    if opens and not (refers or sequel or has("origin", start)):
        if _is_stub(draft) and not _is_other_time(lead, draft, elder):
            return A_TRACE if in_mind and draft.topic == lead.topic else ONE_THING
        return RETOLD if _is_other_time(lead, draft, elder) or not in_mind else TWO_THINGS
    if in_mind and not opens and (awaited or (sequel and not refers)) and (sequel or not lead.slight):
        return NOTHING if sequel or has("pointing", start) or prompted else A_TRACE
    if in_mind and has("dependent", start) and not lead.slight:
        return NOTHING
    if refers or sequel or has("origin", start) or has("pointing", start):
        return A_TRACE if in_mind else ONE_THING
    if _is_other_time(lead, draft, elder):
        return RETOLD
    if not in_mind:
        return MORE_THAN_ONE
    # People begin a new story by saying when it was.
    return ONE_THING if lead.slight or has("anchor", start) else NOT_BY_CHANCE


def _is_stub(draft: Draft) -> bool:
    return len(draft.text.encode()) <= STUB_LENGTH + len(draft.title.encode()) and not has("episode", draft.text)


def _is_other_time(lead: Lead, draft: Draft, elder: Elder) -> bool:
    ours, theirs = dating.when(lead.opening, lead.turn.said_at, elder), dating.when(draft.text, draft.told_at, elder)
    gap = ours.years_after(theirs) if ours and theirs else None
    return gap is not None and abs(gap) >= OTHER_TIME_YEARS
