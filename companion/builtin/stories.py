"""Dresses a telling as a story: sentences, a title and perhaps a question for another day."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from companion.builtin.clauses import Clause, join
from companion.builtin.facts import is_lead
from companion.builtin.tellings import find_fragments
from companion.extraction.proposals import Statement, StoryProposal, Topic
from companion.narrative.titles import title_of
from companion.narrative.worth import is_halting, is_weighty
from providers.ports import Language
from providers.text import in_script
from stories.lexicon import has

LONGEST_SENTENCE = 60


def write_story(telling: Sequence[Clause], clauses: Sequence[Clause], language: Language) -> StoryProposal:
    return StoryProposal(
        title=title_of(telling),
        topic=_topic(telling),
        sentences=tuple(_sentences(telling)),
        follow_up=_follow_up(telling, clauses, language),
        continues=_resumes(telling[0], clauses),
    )


def write_fragments(
    clauses: Sequence[Clause], tellings: Sequence[Sequence[Clause]], language: Language
) -> list[StoryProposal]:
    """What may be more of a story from another day. Only her stored stories can say whether it is."""
    halting = is_halting(clauses)
    return [
        replace(write_story(found, clauses, language), slight=halting or not is_weighty(found, clauses))
        for found in find_fragments(clauses, tellings)
    ]


def _resumes(first: Clause, clauses: Sequence[Clause]) -> bool:
    """The words that take a story up are often an aside, and so no part of the telling."""
    at = clauses.index(first)
    leading_in = [clause for clause in clauses[max(0, at - 3) : at + 1] if clause.line == first.line]
    return any(clause.has("resuming") or has("resuming", clause.text) for clause in leading_in)


def _sentences(telling: Sequence[Clause]) -> Iterator[Statement]:
    groups: list[list[Clause]] = []
    for clause in telling:
        last = groups[-1] if groups else []
        length = sum(member.size for member in last)
        full = length > (
            LONGEST_SENTENCE // 2 if clause.run_on and clause.subject.kind != "unsaid" else LONGEST_SENTENCE
        )
        if not last or last[-1].sentence != clause.sentence or full:
            groups.append([])
        groups[-1].append(clause)
    for group in groups:
        statement = join(group)
        yield replace(statement, text=statement.text + group[0].lexicon.phrases["stop"])


def _topic(telling: Sequence[Clause]) -> Topic:
    """The opening counts double: it says what the story is about."""
    text = " ".join(clause.folded for clause in [telling[0], *telling])
    counts = {topic: len(pattern.findall(text)) for topic, pattern in telling[0].lexicon.topics.items()}
    topic = max(counts, key=counts.__getitem__)
    return cast(Topic, topic if counts[topic] else "other")


def _follow_up(telling: Sequence[Clause], clauses: Sequence[Clause], language: Language) -> Statement | None:
    last = telling[-1]
    afterwards = clauses[clauses.index(last) + 1 :][:6]
    if any(clause.bar in ("request", "withheld") for clause in afterwards):
        return None
    if not last.has("suspense") and not any(map(_breaks_off, afterwards)):
        return None
    # 他就说了一句话 would mean nothing to her a week later.
    whole = [clause for clause in telling[::-1][:3] if clause.size >= 5 and not is_lead(clause)]
    reached = next((clause for clause in whole if not has("pointing", clause.text)), whole[0] if whole else last)
    question = in_script(last.lexicon.phrases["follow_up"], language).format(reached.text)
    return Statement(question, (reached.quote, *reached.support))


def _breaks_off(clause: Clause) -> bool:
    return clause.has("breaking_off") or has("interruption", clause.text)
