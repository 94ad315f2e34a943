"""Turns runs of clauses into memories: which to keep, of what kind, and about whom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from companion.builtin.classifiers import FACTS, HEALTH, LIFE, Scores, classifiers
from companion.builtin.clauses import Clause, join
from companion.builtin.facts import gather, head, is_lead
from companion.builtin.lexicon import lexicon_for
from companion.builtin.people import Mention, mentions
from companion.extraction.proposals import Category, MemoryProposal, Quote, Statement
from providers.text import fold

KEEP = 0.5
IMPORTANCE = {"medication": 0.8, "discomfort": 0.7, "family": 0.7, "profile": 0.7, "preference": 0.6, "plan": 0.6}
PRONOUN_REACH = 8
"""How many clauses back a pronoun may look for its person."""


@dataclass(frozen=True)
class Person:
    clause: Clause
    mention: Mention

    @property
    def name(self) -> str:
        return self.clause.text[self.mention.name_start : self.mention.end]

    @property
    def phrase(self) -> str:
        return self.clause.text[self.mention.start : self.mention.end]

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (self.clause.quote, *self.clause.support)


def find_memories(clauses: Sequence[Clause], tellings: Sequence[Sequence[Clause]]) -> tuple[MemoryProposal, ...]:
    runs = list(gather(clauses))
    told = {clause for telling in tellings for clause in telling}
    openings = {next((clause for clause in telling if not is_lead(clause)), telling[0]) for telling in tellings}
    position = {clause: index for index, clause in enumerate(clauses)}
    found = []
    for run, (whole, _) in zip(runs, classifiers().classify([fold(join(run).text) for run in runs]), strict=True):
        scores = Scores({kind: (whole[kind] + head(run).scores[kind]) / 2 for kind in whole})
        judged = _judge_told(run, scores, not openings.isdisjoint(run)) if head(run) in told else _judge(run, scores)
        start = position[run[0]]
        if judged and (memory := _propose(run, *judged, clauses[max(start - PRONOUN_REACH, 0) : start])):
            found.append(memory)
    return tuple(_distinct(found))


def _judge(run: Sequence[Clause], scores: Scores) -> tuple[str, float] | None:
    """The run's category and how sure that is, if it is worth remembering."""
    if all(map(is_lead, run)) or sum(clause.size for clause in run) < 3 or head(run).subject.kind == "listener":
        return None
    named = any(clause.subject.kind in ("self", "other") for clause in run)
    lived = scores["story"] if named and any(clause.has("past") or clause.has("recent") for clause in run) else 0
    # A clause with a subject is no fragment, whatever else it is.
    sure = (scores.fact + lived) / (1 - scores["fragment"] * (0.8 if named or len(run) > 1 else 0))
    if sure < KEEP:
        return None
    kind = scores.best(HEALTH if scores.of(*HEALTH) > scores.of(*LIFE) else LIFE)
    return ("event" if lived > scores[kind] else kind), sure


def _judge_told(run: Sequence[Clause], scores: Scores, opens: bool) -> tuple[str, float] | None:
    """A story leaves the event that it opens with, and what is still true; its old injuries are not her health today."""
    kind = scores.best(FACTS)
    lasting = kind in ("profile", "family", "event") or any(clause.has("still") for clause in run)
    if scores.fact > 0.65 and lasting:
        return kind, scores.fact
    if opens and not any(clause.has("resuming") or clause.has("sequel") for clause in run[:1]):
        return ("profile" if scores["profile"] > 0.35 else "event"), scores.fact + scores["story"]
    return None


def _propose(run: Sequence[Clause], kind: str, sure: float, earlier: Sequence[Clause]) -> MemoryProposal | None:
    statement, lexicon = join(run), run[0].lexicon
    leading = next((clause for clause in run if clause.subject.kind not in ("unsaid", "listener")), None)
    person = None
    if leading is None:
        if person := _carried_over(run[0], kind, earlier):
            statement = _with_person(run, person, Mention(0, 0, 0))
    elif leading.subject.kind == "pronoun" and leading.subject.mention:
        if person := _last_person(earlier):
            statement = _with_person(run[run.index(leading) :], person, leading.subject.mention)
        elif kind != "event" and not lexicon.has("me", fold(statement.text)):
            return None
        elif kind in HEALTH and not _about_her(leading, leading.subject.mention):
            return None
    elif leading.subject.mention:
        person = Person(leading, leading.subject.mention)
        if kind in HEALTH and _about_her(leading, leading.subject.mention):
            person = None
    elif kind in HEALTH:
        person = _cared_for(run, earlier)
        kind = "family" if person else kind
    if person and kind in ("preference", "habit", "profile"):
        kind = "family"
    folded = fold(statement.text)
    passing = _is_passing(kind, folded, run[0])
    return MemoryProposal(
        statement,
        cast(Category, kind),
        about="other" if person else "self",
        subject=person.name if person else "",
        time_phrase=_time_phrase(run),
        confidence=round(min(0.5 + sure / 2, 0.99), 2),
        importance=round(IMPORTANCE.get(kind, 0.5) - 0.2 * passing - 0.2 * bool(person and kind in HEALTH), 2),
        passing=passing,
    )


def _about_her(clause: Clause, subject: Mention) -> bool:
    """女儿说我血压高: someone else speaks or acts, and the health is hers."""
    rest = clause.folded[subject.end :]
    me = clause.lexicon["me"].search(rest)
    others = [mention for mention in mentions(rest, clause.lexicon) if me and mention.start >= me.start()]
    return bool(me and not others and clause.lexicon.has("reporting", rest[: me.start()]))


def _cared_for(run: Sequence[Clause], earlier: Sequence[Clause]) -> Person | None:
    """我给老伴打针: she acts, and the health is someone else's."""
    clause = head(run)
    verb = clause.lexicon["caring"].search(clause.folded)
    if not verb or clause.lexicon["me"].fullmatch(clause.folded[verb.end() :].strip()[:1]):
        return None
    for mention in mentions(clause.folded, clause.lexicon):
        if mention.end > verb.end():
            return Person(clause, mention)
    return _last_person(earlier) if clause.lexicon["pronoun"].search(clause.folded, verb.end()) else None


def _last_person(earlier: Sequence[Clause]) -> Person | None:
    for clause in reversed(earlier):
        if clause.bar in ("withheld", "retold", "hidden", "request"):
            return None
        if clause.subject.kind == "other" and clause.subject.mention:
            return Person(clause, clause.subject.mention)
        if clause.subject.kind != "pronoun" and (people := mentions(clause.folded, clause.lexicon)):
            return Person(clause, people[-1])
    return None


def _carried_over(first: Clause, kind: str, earlier: Sequence[Clause]) -> Person | None:
    """The person whom a clause with no subject goes on about, or None when that is herself."""
    for index in range(len(earlier) - 1, -1, -1):
        clause = earlier[index]
        if clause.subject.kind == "unsaid":
            continue
        if clause.subject.kind not in ("other", "pronoun") or not clause.subject.mention:
            return None
        same_matter = (kind in HEALTH) == (clause.scores.of(*HEALTH) > KEEP)
        if clause.sentence == first.sentence:
            carries = not clause.lexicon.has("me", clause.folded[clause.subject.mention.end :]) and (
                clause.scores.idle < 0.6 or is_lead(clause) or clause.has("ailment")
            )
        elif clause.line == first.line:
            carries = clause.scores.fact > KEEP and (same_matter or not first.has("now"))
        else:
            adjoining = earlier[-1].line == clause.line and first.line - clause.line <= 2
            carries = (
                adjoining and same_matter and kind in ("discomfort", "medication", "family") and not first.has("now")
            )
        return _last_person(earlier[: index + 1]) if carries else None
    return None


def _with_person(run: Sequence[Clause], person: Person, place: Mention) -> Statement:
    first = run[0]
    possessive = (
        "'s" if first.lexicon.language == "en" and first.folded[place.start : place.end] in ("his", "her") else ""
    )
    space = first.lexicon.phrases["space"] if place.end == 0 else ""
    text = first.text[: place.start] + person.phrase + possessive + space + first.text[place.end :]
    return join([replace(first, text=text, support=first.support + person.quotes), *run[1:]])


def _time_phrase(run: Sequence[Clause]) -> str:
    for clause in run:
        if found := clause.lexicon["time"].search(clause.folded):
            return clause.text[found.start() : found.end()]
    return ""


def _is_passing(kind: str, folded: str, clause: Clause) -> bool:
    lexicon = clause.lexicon
    if kind == "plan":
        return not lexicon.has("distant", folded) and not lexicon.has("regular", folded)
    dated = lexicon.has("now", folded) or lexicon.has("recent", folded) or lexicon.has("brief_illness", folded)
    return kind in HEALTH and dated and not lexicon.has("lasting", folded)


def _distinct(memories: Sequence[MemoryProposal]) -> Iterator[MemoryProposal]:
    """Of two that say the same, the fuller stays."""
    keys = [_gist(memory) for memory in memories]
    for index, (memory, (person, gist)) in enumerate(zip(memories, keys, strict=True)):
        if not any(
            person == other_person and (gist < other or (gist == other and at < index))
            for at, (other_person, other) in enumerate(keys)
        ):
            yield memory


def _gist(memory: MemoryProposal) -> tuple[tuple[str, str, bool], frozenset[str]]:
    folded = fold(memory.statement.text)
    lexicon = lexicon_for(folded)
    numbers = {found[0] for name in ("number", "time") for found in lexicon[name].finditer(folded)}
    gist = lexicon.content_words(folded)
    return (fold(memory.subject), memory.type, lexicon.has("negation", folded)), (gist or frozenset([folded])) | numbers
