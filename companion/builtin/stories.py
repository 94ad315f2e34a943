"""Dresses a telling as a story: sentences, a title, its elements and perhaps a question for another day."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from companion.builtin.clauses import Clause, join
from companion.builtin.facts import is_lead
from companion.builtin.lexicon import size
from companion.builtin.people import mentions
from companion.extraction.proposals import Element, ElementKind, Statement, StoryProposal, Topic
from providers.ports import Language
from providers.text import fold, in_script, words

LONGEST_SENTENCE = 60
LONGEST_TITLE = 16
_PROPER_PLACE = re.compile(r"\b(?:in|at|to|from|outside|near) (?:the )?((?:[A-Z][a-z]+ ?)+)(?<! )")


def write_story(telling: Sequence[Clause], clauses: Sequence[Clause], language: Language) -> StoryProposal:
    first = telling[0]
    return StoryProposal(
        title=_title(telling),
        topic=_topic(telling),
        sentences=tuple(_sentences(telling)),
        elements=tuple({(found.kind, found.statement.text): found for found in _elements(telling)}.values()),
        follow_up=_follow_up(telling, clauses, language),
        continues=first.has("resuming") or (first.has("sequel") and not first.has("opening")),
    )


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


def _title(telling: Sequence[Clause]) -> str:
    """Her first short clause that names something, less its opening words."""
    lexicon = telling[0].lexicon
    trimmed = []
    for clause in telling[:5]:
        opening = lexicon["title_trim"].match(clause.folded)
        if not clause.bar and not clause.support:
            trimmed.append(clause.text[opening.end() if opening else 0 :])
    english = lexicon.language == "en"
    # 在工厂里面 only says where, so a clause that names the work comes first.
    for text in trimmed:
        if lexicon.has("handiwork", fold(text)) and 3 <= size(text) <= LONGEST_TITLE + 4:
            return text[0].upper() + text[1:]
    for longest, reach in ((LONGEST_TITLE + 4, 2), (LONGEST_TITLE, 5), (LONGEST_TITLE * 2, 5)):
        for text in trimmed[:reach]:
            names = lexicon.content_words(fold(text)) if english else [w for w in words(text) if w.tag[0] in "ns"]
            if names and 4 <= size(text) <= longest:
                return text[0].upper() + text[1:]
    return min((clause.text for clause in telling[:5]), key=lambda text: abs(size(text) - LONGEST_TITLE // 2))


def _topic(telling: Sequence[Clause]) -> Topic:
    """The opening counts double: it says what the story is about."""
    text = " ".join(clause.folded for clause in [telling[0], *telling])
    counts = {topic: len(pattern.findall(text)) for topic, pattern in telling[0].lexicon.topics.items()}
    topic = max(counts, key=counts.__getitem__)
    return cast(Topic, topic if counts[topic] else "other")


def _elements(telling: Sequence[Clause]) -> Iterator[Element]:
    for clause in telling:
        if clause.bar:
            continue
        lexicon, folded = clause.lexicon, clause.folded
        spans: list[tuple[ElementKind, tuple[int, int]]] = []
        spans += [("person", (mention.name_start, mention.end)) for mention in mentions(folded, lexicon)]
        spans += [("place", span) for span in _places(clause)]
        if not clause.has("resuming"):
            spans += [("time", found.span()) for found in lexicon["time"].finditer(folded)]
        if clause.has("feeling"):
            # The whole clause, which says whose feeling it was and whether she denied it.
            spans.append(("feeling", (0, len(folded))))
        for kind, (start, end) in spans:
            yield Element(kind, Statement(clause.text[start:end], (clause.quote, *clause.support)))


def _places(clause: Clause) -> Iterator[tuple[int, int]]:
    yield from (found.span("place") for found in clause.lexicon["place"].finditer(clause.folded))
    if clause.lexicon.language == "en":
        yield from (found.span(1) for found in _PROPER_PLACE.finditer(clause.text))
        return
    for before, word in zip(words(clause.text), words(clause.text)[1:], strict=False):
        if word.tag == "ns" and len(word.text) > 1 and before.text[-1] in "在到去从回来进了":
            yield word.start, word.end


def _follow_up(telling: Sequence[Clause], clauses: Sequence[Clause], language: Language) -> Statement | None:
    last = telling[-1]
    afterwards = clauses[clauses.index(last) + 1 :][:6]
    if any(clause.bar in ("request", "withheld") for clause in afterwards):
        return None
    if not last.has("suspense") and not any(clause.has("breaking_off") for clause in afterwards):
        return None
    reached = next((clause for clause in reversed(telling) if clause.size >= 5 and not is_lead(clause)), last)
    question = in_script(last.lexicon.phrases["follow_up"], language).format(reached.text)
    return Statement(question, (reached.quote, *reached.support))
