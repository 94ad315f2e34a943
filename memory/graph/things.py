"""What a memory says that she likes, dislikes, often does, is learning or worked as, in her own phrase."""

from collections.abc import Iterator

from memory.graph import lexicon
from memory.graph.models import Theme
from memory.models import Memory
from providers.text import fold

Category = Memory.Category
THEMES: dict[str, tuple[Theme, ...]] = {
    Category.PREFERENCE: (Theme.DISLIKES, Theme.LEARNING, Theme.LIKES),
    Category.HABIT: (Theme.DISLIKES, Theme.LEARNING, Theme.LIKES, Theme.HABITS),
    Category.PROFILE: (Theme.WORK, Theme.LEARNING),
    Category.EVENT: (Theme.WORK,),
}
"""The first that fits a clause decides."""


def find(text: str, category: str) -> Iterator[tuple[Theme, str]]:
    """Too few is better than wrong: a long or vague phrase gives nothing."""
    language = lexicon.language_of(text)
    for start, end in clauses(text):
        clause = fold(text)[start:end]
        for theme in THEMES.get(category, ()):
            if found := lexicon.pattern(language, theme.value).search(clause):
                holds = theme == Theme.WORK or not lexicon.pattern(language, "no_longer").search(clause)
                denied = lexicon.pattern(language, "denying").search(clause, 0, found.start())
                if (
                    holds
                    and not denied
                    and (phrase := _trimmed(text[start + found.start("what") : start + found.end("what")]))
                ):
                    yield theme, phrase
                break
        if category == Category.HABIT and lexicon.pattern(language, "no_longer").search(clause):
            return


def key(phrase: str) -> str:
    return lexicon.pattern(lexicon.language_of(phrase), "light_verb").sub("", fold(phrase))


def clauses(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    breaks = [found.span() for found in lexicon.pattern(lexicon.language_of(text), "clause_break").finditer(fold(text))]
    for end, following in [*breaks, (len(text), len(text))]:
        if text[start:end].strip():
            yield end - len(text[start:end].lstrip()), end
        start = following


def _trimmed(phrase: str) -> str:
    language, folded = lexicon.language_of(phrase), fold(phrase)
    lead_in = lexicon.pattern(language, "lead_in").match(folded)
    start = lead_in.end() if lead_in else 0
    tail = lexicon.pattern(language, "tail").search(folded, start)
    end = tail.start() if tail else len(phrase)
    fits = 1 < end - start <= lexicon.load(language)["profile"]["longest_thing"]
    return (
        phrase[start:end].strip() if fits and not lexicon.pattern(language, "vague").search(folded[start:end]) else ""
    )
