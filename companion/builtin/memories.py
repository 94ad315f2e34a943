"""Turns runs of clauses into memories: which to keep, of what kind, and about whom."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from companion.builtin.attribution import attribute
from companion.builtin.classifiers import FACTS, HEALTH, LIFE, Scores, classifiers
from companion.builtin.clauses import Clause, join
from companion.builtin.facts import gather, head, is_lead
from companion.builtin.lexicon import lexicon_for
from companion.extraction.proposals import Category, MemoryProposal
from providers.text import fold

KEEP = 0.5
KEEP_SIGNALLED = 0.35
"""Enough where her wording also signals a lasting fact: 喜欢, 每天, 老家."""
KEEP_DOUBTFUL = 0.72
SIGNALS = ("liking", "identity", "regular", "years", "able")
IMPORTANCE = {"medication": 0.8, "discomfort": 0.7, "family": 0.7, "profile": 0.7, "preference": 0.6, "plan": 0.6}
PRONOUN_REACH = 8
"""How many clauses back a pronoun may look for its person."""


def find_memories(clauses: Sequence[Clause], tellings: Sequence[Sequence[Clause]]) -> tuple[MemoryProposal, ...]:
    runs = list(gather(clauses))
    told = {clause for telling in tellings for clause in telling}
    openings = {next((clause for clause in telling if not is_lead(clause)), telling[0]) for telling in tellings}
    position = {clause: index for index, clause in enumerate(clauses)}
    found = []
    for run, (whole, _) in zip(runs, classifiers().classify([fold(join(run).text) for run in runs]), strict=True):
        scores = Scores({kind: (whole[kind] + head(run).scores[kind]) / 2 for kind in whole})
        judged = (
            _judge_told(run, scores, not openings.isdisjoint(run)) if told.intersection(run) else _judge(run, scores)
        )
        start = position[run[0]]
        if judged and (memory := _propose(run, *judged, clauses[max(start - PRONOUN_REACH, 0) : start])):
            found.append(memory)
    return tuple(_distinct(found))


def _judge(run: Sequence[Clause], scores: Scores) -> tuple[str, float] | None:
    """The run's category and how sure that is, if it is worth remembering."""

    def says(pattern: str) -> bool:
        return any(clause.has(pattern) for clause in run)

    if all(map(is_lead, run)) or sum(clause.size for clause in run) < 3 or (len(run) == 1 and says("leaning")):
        return None
    named = any(clause.subject.kind in ("self", "other") for clause in run)
    lived = scores["story"] if named and (says("past") or says("recent") or says("years")) else 0
    # A clause with a subject is no fragment, whatever else it is.
    sure = (scores.fact + lived) / (1 - scores["fragment"] * (0.8 if named or len(run) > 1 else 0))
    signalled = named and any(map(says, SIGNALS)) and scores["denial"] < 0.3
    if says("contrasting") and len(run) > 2 and any(clause.subject.kind == "other" for clause in run):
        return "family", max(sure, KEEP)
    if sure < (KEEP_SIGNALLED if signalled else KEEP) or (says("aside") and says("errand") and not says("time")):
        return None
    kind = scores.best(HEALTH if scores.of(*HEALTH) > scores.of(*LIFE) else LIFE)
    if kind in HEALTH:
        kind = "medication" if kind in ("diet", "activity") and says("medicine") else kind
        long_over = says("past") and not (says("still") or says("diagnosis") or says("now") or kind == "medication")
        return ("event" if long_over else kind), sure
    if head(run).subject.kind == "outsider" and (not says("you") or scores["preference"] < 0.6):
        return None
    # What she did today is small talk unless it is plainly more; so is a scrap that names nobody and signals nothing.
    doubtful = says("today") and kind != "plan" if named else not any(map(says, (*SIGNALS, "time", "past")))
    if doubtful and not signalled and sure < KEEP_DOUBTFUL:
        return None
    if kind in ("event", "plan") and says("regular") and not any(map(says, ("past", "recent", "future"))):
        return "habit", sure
    return ("event" if lived > scores[kind] and not says("years") else kind), sure


def _judge_told(run: Sequence[Clause], scores: Scores, opens: bool) -> tuple[str, float] | None:
    """A story leaves its opening event and what is still true; its old injuries are not her health today."""
    kind = scores.best(FACTS)
    lasting = kind == "profile" or (kind == "family" and opens) or any(clause.has("still") for clause in run)
    if scores.fact > 0.65 and lasting and head(run).subject.kind != "unsaid":
        return kind, scores.fact
    if opens and not any(clause.has("resuming") or clause.has("sequel") for clause in run[:1]):
        return ("profile" if scores["profile"] > 0.35 else "event"), scores.fact + scores["story"]
    return None


def _propose(run: Sequence[Clause], kind: str, sure: float, earlier: Sequence[Clause]) -> MemoryProposal | None:
    found = attribute(run, kind, earlier)
    if found is None:
        return None
    statement, lexicon = join(found.clauses), run[0].lexicon
    if connective := lexicon["connective"].match(fold(statement.text)):
        rest = statement.text[connective.end() :]
        statement = replace(statement, text=rest[:1].upper() + rest[1:])
    if found.subject and kind in ("preference", "habit", "profile"):
        kind = "family"
    passing = _is_passing(kind, fold(statement.text), run[0])
    return MemoryProposal(
        statement,
        cast(Category, kind),
        about="other" if found.subject else "self",
        subject=found.subject,
        time_phrase=_time_phrase(run),
        confidence=round(min(0.5 + sure / 2, 0.99), 2),
        importance=round(IMPORTANCE.get(kind, 0.5) - 0.2 * passing - 0.2 * bool(found.subject and kind in HEALTH), 2),
        passing=passing,
    )


def _time_phrase(run: Sequence[Clause]) -> str:
    for clause in run:
        if found := clause.lexicon["time"].search(fold(clause.said)):
            return clause.said[found.start() : found.end()]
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
