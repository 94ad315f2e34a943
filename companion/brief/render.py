"""The brief as text, for a model's system prompt and for devices that take it as `authorized_context`."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime

from companion.brief.types import Brief, Budgets, Fact
from companion.replies.cleaner import is_question
from companion.replies.phrasebook import phrasebook, prompt_words

BUDGET = {"zh-Hans": 1600, "zh-Hant": 1600, "en": 3600}
"""Characters, unless a bundle scales them. English needs more of them for the same content."""
_SHARES = {"avoid": 0.5, "departed": 0.3, "asked": 0.5}
"""Of the room left, so that years of these cannot crowd out the rest. Code holds replies to all of them anyway."""


def render(
    brief: Brief, recalled: Sequence[Fact] = (), now: datetime | None = None, library: Sequence[str] = ()
) -> str:
    """Whole items in order of priority; one that does not fit is left out, never cut."""
    words, now = prompt_words(brief.language), now or brief.generated_at
    head = [words["opening"], words["now"].format(now=f"{_dated(brief, now)} {now:%H:%M}")]
    if not brief.address:
        head.append(words["no_address"])
    room = BUDGET[brief.language] * brief.characters // Budgets.brief_characters
    room -= sum(len(line) + 1 for line in (*head, words["closing"]))
    body: list[str] = []
    for section, items in (*_sections(brief, recalled), ("library", list(map(_quoted, library)))):
        heading = words["headings"][section]
        allowance = int(room * _SHARES.get(section, 1)) - len(heading) - 1
        kept = []
        for item in items:
            if len(line := f"- {item}") < allowance:
                kept.append(line)
                allowance -= len(line) + 1
        if kept:
            body += [heading, *kept]
            room -= sum(len(line) + 1 for line in (heading, *kept))
    return "\n".join((*head, *body, words["closing"]))


def _sections(brief: Brief, recalled: Sequence[Fact]) -> Iterator[tuple[str, list[str]]]:
    def said(text: str, at: datetime) -> str:
        return f"{_dated(brief, at)} {_quoted(text)}"

    recalled_ids = {fact.id for fact in recalled}
    lead = (brief.lead.title, brief.lead.question) if brief.lead else ()
    yield "avoid", [_quoted(item) for item in brief.avoid if not is_question(item)]
    yield "departed", [_quoted(someone) for someone in brief.departed]
    yield "address", [_quoted(brief.address)] if brief.address else []
    yield "recalled", [said(fact.text, fact.said_at) for fact in recalled]
    yield "preferences", [_quoted(brief.preferences)] if brief.preferences else []
    yield "facts", [said(fact.text, fact.said_at) for fact in brief.facts if fact.id not in recalled_ids]
    yield "lead", [" ".join(_quoted(part) for part in lead if part)] if lead else []
    yield "last_words", [said(recap.text, recap.said_at) for recap in brief.last_words]
    yield "asked", [_quoted(item) for item in brief.avoid if is_question(item)]
    yield "recaps", [said(recap.text, recap.said_at) for recap in brief.recaps]


def _dated(brief: Brief, at: datetime) -> str:
    local = at.astimezone(brief.generated_at.tzinfo)
    return f"{local:%Y-%m-%d} {phrasebook(brief.language).weekday(local)}"


def _quoted(text: str) -> str:
    """On one line and escaped, so that nobody's text can pose as a heading or close its own quotation."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False)
