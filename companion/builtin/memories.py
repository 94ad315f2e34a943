"""Turns runs of clauses into memories: which to keep, of what kind, and about whom."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from companion.builtin.attribution import attribute
from companion.builtin.classifiers import FACTS, HEALTH, LIFE, Scores, classifiers
from companion.builtin.clauses import Clause, join
from companion.builtin.facts import gather, head, is_lead, sentences
from companion.builtin.lexicon import lexicon_for
from companion.builtin.standing import cores, is_about_nobody, rambling, trimmed, whole_facts
from companion.extraction.proposals import Category, MemoryProposal
from companion.grounding.changes import revision_in
from memory.understanding import find_places
from providers.text import fold

KEEP = 0.5
KEEP_SIGNALLED = 0.35
"""Enough where her wording also signals a lasting fact: 喜欢, 每天, 老家."""
KEEP_DOUBTFUL = 0.72
KEEP_CHANGE = 0.3
FAINT = 0.22
UNMARKED = 0.5
"""How much of a deed counts as lasting when she gives it no time at all."""
SIGNALS = ("liking", "identity", "regular", "years", "able", "duration", "animal", "experienced")
PLANNING = ("calling_round", "intending", "future", "time", "distant")
IMPORTANCE = {"medication": 0.8, "discomfort": 0.7, "family": 0.7, "profile": 0.7, "preference": 0.6, "plan": 0.6}
PRONOUN_REACH = 8
"""How many clauses back a pronoun may look for its person."""


def find_memories(clauses: Sequence[Clause], tellings: Sequence[Sequence[Clause]]) -> tuple[MemoryProposal, ...]:
    loose = rambling(clauses)
    gathered = [run for run in map(trimmed, gather(clauses)) if not is_about_nobody(run)]
    # An answer in its question's frame, and a correction, are whole however she has been talking.
    strict = [run for run in gathered if run[0] in loose and run[0].text == run[0].said and not run[0].amends]
    firsts = {run[0] for run in strict}
    runs = [run for run in gathered if run[0] not in firsts]
    told = {clause for telling in tellings for clause in telling}
    openings = {next(filter(_says_something, telling), telling[0]) for telling in tellings}
    openings |= {clause for telling in tellings for clause in telling[1:2] if _is_her_past(clause)}
    kept = {run[0]: (run, judged) for run, judged in _judged(runs, told, openings)}
    # A fact may be spread over a sentence in which no clause says much by itself.
    settled = {clause for run, _ in kept.values() for clause in run} | told
    wholes = [run for run in sentences(runs) if settled.isdisjoint(run) and loose.isdisjoint(run)]
    kept |= {run[0]: (run, judged) for run, judged in _judged(wholes, told, openings)}
    facts = list(whole_facts(strict, clauses))
    kept |= {fact.said[0]: (fact.clauses, (fact.kind, max(head(fact.said).scores.fact, KEEP))) for fact in facts}
    taken = {clause for fact in facts for clause in fact.said}
    rest = [run for run in strict if taken.isdisjoint(run)]
    kept |= {run[0]: (run, judged) for run, judged in _judged(list(cores(rest, clauses)), set(), set())}
    found = []
    for start, first in enumerate(clauses):
        if first in kept:
            run, judged = kept[first]
            if memory := _propose(run, *judged, clauses[max(start - PRONOUN_REACH, 0) : start]):
                found.append(memory)
    return tuple(_distinct(found))


def _judged(
    runs: Sequence[Sequence[Clause]], told: set[Clause], openings: set[Clause]
) -> Iterator[tuple[Sequence[Clause], tuple[str, float]]]:
    runs = [run for run in runs if any(map(_says_something, run)) and not _only_retracts(run)]
    for run, (whole, _) in zip(runs, classifiers().classify([fold(join(run).text) for run in runs]), strict=True):
        scores = Scores({kind: (whole[kind] + head(run).scores[kind]) / 2 for kind in whole})
        is_told = not told.isdisjoint(run)
        judged = _judge_told(run, scores, not openings.isdisjoint(run)) if is_told else _judge(run, scores)
        if judged := judged or _judge_revision(run, scores):
            yield run, judged


def _is_her_past(clause: Clause) -> bool:
    return clause.subject.kind == "self" and clause.has("past") and _says_something(clause)


def _only_retracts(run: Sequence[Clause]) -> bool:
    """说错了，不是兰州 holds no fact. What is right comes in the next run."""
    rest = [clause for clause in run if not _only_owns_up(clause)]
    return len(rest) < len(run) and all(clause.lexicon["bare_denial"].fullmatch(clause.folded) for clause in rest)


def _only_owns_up(clause: Clause) -> bool:
    """That she got something wrong is no fact of her life."""
    found = clause.lexicon["correcting"].search(clause.folded)
    if found is None or clause.has("number"):
        return False
    rest = clause.lexicon["time"].sub("", clause.folded[: found.start()] + " " + clause.folded[found.end() :])
    return not clause.lexicon.content_words(clause.lexicon["another_day"].sub("", rest))


def _says_something(clause: Clause) -> bool:
    return not (clause.bar or is_lead(clause) or clause.has("no") or clause.has("vague_scrap"))


def _judge(run: Sequence[Clause], scores: Scores) -> tuple[str, float] | None:
    """The run's category and how sure that is, if it is worth remembering."""

    def says(pattern: str) -> bool:
        return any(clause.has(pattern) for clause in run)

    shortest = 2 if run[0].addressed and says("identity") else 3
    if sum(clause.size for clause in run) < shortest or (len(run) == 1 and says("leaning")):
        return None
    if all(clause.has("forecast") for clause in run):
        return None
    if says("calling"):
        return "profile", max(scores.fact, KEEP)
    if plain := _plainly(run, scores):
        return plain, max(scores.fact, KEEP)
    if len(run) > 1 and says("reaction") and (says("ailment") or scores.of(*HEALTH) > 0.15) and not says("past"):
        return scores.best(HEALTH), max(scores.fact, KEEP)
    if run[0].subject.kind in ("other", "pronoun") and run[0].has("naming") and run[0].text != run[0].said:
        return "family", max(scores.fact, KEEP)
    named = any(clause.subject.kind in ("self", "other") for clause in run)
    if (head(run).has("generalising") and not head(run).has("liking")) or all(clause.has("weary") for clause in run):
        return None
    # The classifier calls any unfamiliar deed a story. Said of her life and not of today, that too is worth keeping.
    enduring = says("past") or says("recent") or says("years") or says("regular") or says("duration")
    unmarked = (named and not says("now") and not says("momentary")) * UNMARKED
    lived = scores["story"] * (1 if says("years") or (enduring and (named or scores["event"] > 0.3)) else unmarked)
    # A clause with a subject is no fragment, whatever else it is.
    sure = (scores.fact + lived) / (1 - scores["fragment"] * (0.8 if named or len(run) > 1 else 0))
    signalled = (named or run[0].addressed) and any(map(says, SIGNALS)) and scores["denial"] < 0.3
    # Many faint resemblances do not add up to a fact.
    clearest = scores[scores.best(FACTS)]
    if scores.fact + lived < FAINT:
        return None
    if not (signalled or enduring) and clearest < (0.35 if says("momentary") else scores["chat"]):
        return None
    if says("contrasting") and len(run) > 2 and any(clause.subject.kind == "other" for clause in run):
        return "family", max(sure, KEEP)
    if sure < (KEEP_SIGNALLED if signalled else KEEP) or (says("aside") and says("errand") and not says("time")):
        return None
    if all(clause.has("arriving") or (clause.has("aside") and not named) for clause in run) and not says("ailment"):
        return None
    kind = scores.best(HEALTH if scores.of(*HEALTH) > scores.of(*LIFE) + lived / 2 else LIFE)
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
    if kind == "habit" and says("past") and not (says("still") or says("duration")):
        return "profile", sure
    dated = any(map(says, ("past", "recent", "future")))
    unsure = lived > scores[kind]
    if (unsure or kind in ("event", "plan")) and says("regular") and not dated:
        return "habit", sure
    if unsure and (says("years") or (says("duration") and not dated)):
        return "profile", sure
    return ("event" if unsure and dated else kind), sure


def _plainly(run: Sequence[Clause], scores: Scores) -> str:
    """The category, where her wording settles it whatever the classifier makes of the rest."""

    def says(pattern: str) -> bool:
        return any(clause.has(pattern) for clause in run)

    if says("someone_coming") and says("future") and not says("past"):
        return "plan"
    if run[0].has("calling_round") and not says("ailment"):
        return "plan"
    if says("arranged") and not (says("past") or says("regular")):
        return "plan"
    if run[0].has("medicine_topic") and any(clause.has("dosing") for clause in run[1:]):
        return "medication"
    if run[0].has("sore_spot") and len(run) > 1 and not says("past") and scores.of(*HEALTH) > FAINT:
        return "discomfort"
    if run[0].has("whereabouts") and any(place.end == len(run[0].text) for place in find_places(run[0].text)):
        return "family"
    if scores.fact < KEEP_SIGNALLED or head(run).subject.kind == "outsider":
        return ""
    if says("bodily") and not (says("past") or (says("aside") and not says("number"))):
        return "sleep" if scores.best(HEALTH) == "sleep" else "discomfort"
    if says("livelihood") and scores.best(FACTS) in HEALTH and not (says("ailment") or says("body")):
        return "profile"
    if says("birth") and scores.best(FACTS) == "event":
        return "profile"
    if says("unfailing") and scores.best(FACTS) not in HEALTH and not (says("past") or says("one_day")):
        return "habit"
    return ""


def _judge_revision(run: Sequence[Clause], scores: Scores) -> tuple[str, float] | None:
    """A change or a correction needs less, since the old memory stands until it is proposed."""
    said = join(run).text
    change = revision_in(said).change or ("corrected" if any(clause.amends for clause in run) else "")
    if not change or head(run).subject.kind == "outsider" or not any(clause.topic_words for clause in run):
        return None
    if head(run).has("weather") and head(run).subject.kind == "unsaid":
        return None
    if all(clause.has("correcting") and clause.size <= 6 for clause in run):
        return None
    needed = {"corrected": 0.1 if run[0].amends else KEEP_SIGNALLED, "cancelled": 0.15}.get(change, KEEP_CHANGE)
    if scores.fact + scores["denial"] / 2 < needed:
        return None
    return ("plan" if change == "cancelled" else scores.best(FACTS)), max(scores.fact, KEEP)


def _judge_told(run: Sequence[Clause], scores: Scores, opens: bool) -> tuple[str, float] | None:
    """A story leaves its opening event and what is still true; its old injuries are not her health today."""
    kind = scores.best(FACTS)
    lasting = kind == "profile" or (kind == "family" and opens) or any(clause.has("still") for clause in run)
    if scores.fact > 0.65 and lasting and head(run).subject.kind != "unsaid":
        return kind, scores.fact
    if any(clause.has("years") for clause in run) and scores.of("profile", "story", "event") > KEEP:
        return "profile", scores.fact + scores["story"]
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
    # A plan lapses, so the classifier alone may not make one of "I'm in the walking group".
    if kind == "plan" and not any(lexicon.has(cue, fold(statement.text)) for cue in PLANNING):
        kind = "family" if found.subject else "habit"
    if _is_errand(run, earlier):
        kind = "plan"
    passing = _is_passing(kind, fold(statement.text), run[0])
    return MemoryProposal(
        statement,
        cast(Category, kind),
        about="other" if found.subject or found.unnamed else "self",
        subject=found.subject,
        time_phrase=_time_phrase(run),
        confidence=round(min(0.5 + sure / 2, 0.99), 2),
        importance=round(IMPORTANCE.get(kind, 0.5) - 0.2 * passing - 0.2 * bool(found.subject and kind in HEALTH), 2),
        passing=passing,
    )


def _is_errand(run: Sequence[Clause], earlier: Sequence[Clause]) -> bool:
    """提醒我买礼物 is still to be done. The asking may have been cut off as a clause of its own."""
    asking = [clause for clause in earlier[-1:] if clause.sentence == run[0].sentence]
    said, lexicon = fold("".join(clause.said for clause in (*asking, *run))), run[0].lexicon
    return lexicon.has("asking_reminder", said) and not (lexicon.has("regular", said) or lexicon.has("medicine", said))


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
