"""Chooses a title: the few words of hers that best say what happened."""

from collections.abc import Iterator, Sequence

from companion.builtin.clauses import Clause
from companion.builtin.lexicon import size
from providers.text import fold, words
from stories.lexicon import has, lexicon_for
from stories.prose.tidying import tidy
from stories.threads import matching

REACH = 8
SHORTEST, BEST, LONGEST = 4, 10, 16


def title_of(telling: Sequence[Clause]) -> str:
    whole = " ".join(clause.folded for clause in telling)
    trade = next((clause for clause in telling[:3] if clause.has("handiwork")), None)
    scored = [
        (_worth(text, whole) - 0.45 * at + 2 * (clause is trade), text)
        for at, clause in enumerate(telling[:REACH])
        if not clause.bar and not clause.support
        for text in _cuts(tidy(clause.text, punctuate=False))
    ]
    title = max(scored, key=lambda pair: pair[0])[1] if scored else telling[0].text
    return title[0].upper() + title[1:]


def _cuts(text: str) -> Iterator[str]:
    """The clause less its opening words; and the occasion or the first half that it holds."""
    lexicon, folded = lexicon_for(text), fold(text)
    lead = lexicon["title_lead"].match(folded)
    start = lead.end() if lead else 0
    ends = {len(text), *(found.start() for found in lexicon["title_cut"].finditer(folded, start + 1))}
    for end in sorted(ends):
        if size(cut := text[start:end].strip()) >= SHORTEST and not lexicon["title_headless"].match(fold(cut)):
            yield cut
        elif end == len(text) and size(text) >= SHORTEST:
            yield text


def _worth(text: str, whole: str) -> float:
    things = matching.particulars(text)
    is_chinese = lexicon_for(text).is_chinese
    length = size(text) if is_chinese else size(text) * 0.9
    worth = min(len(things), 2) + 0.6 * any(whole.count(thing) > 1 for thing in things)
    worth += 0.7 * (not is_chinese or any(word.tag[0] == "v" for word in words(text)))
    worth += 1.2 * has("title_occasion", text) - 1.8 * has("title_leaning", text) - 0.8 * has("negation", text)
    return worth - 0.15 * max(0, length - BEST) - 0.5 * max(0, length - LONGEST)
