"""A story's title, and the words that it rests on."""

from collections.abc import Sequence

from core.models import Span
from memory.ranking.terms import keywords
from stories.lexicon import clauses, lexicon_for
from stories.models import MAX_TITLE
from stories.prose.revisions import Cited
from stories.prose.tidying import tidy

LONGEST_CHINESE = 16
LONGEST_ENGLISH_WORDS = 9


def tidied(title: str, sentences: Sequence[Cited]) -> str:
    return tidy(title, punctuate=False).rstrip("。.")[:MAX_TITLE] or from_opening(sentences[0].text)


def from_opening(sentence: str) -> str:
    """Its first clause that names anything."""
    parts = clauses(sentence) or [sentence]
    clause = next((part for part in parts if len(keywords(part)) > 1), parts[0])
    if lexicon_for(clause).is_chinese:
        return clause if len(clause) <= LONGEST_CHINESE else clause[:LONGEST_CHINESE] + "…"
    words = clause.split()
    return " ".join(words[:LONGEST_ENGLISH_WORDS])[: MAX_TITLE - 1] + "…" * (len(words) > LONGEST_ENGLISH_WORDS)


def spans_behind(title: str, sentences: Sequence[Cited]) -> list[Span]:
    """Sealing these hides the story with its title. Sealing any other sentence hides only that sentence."""
    terms = keywords(title)
    whole = next((sentence for sentence in sentences if title.lower() in sentence.text.lower()), None)
    behind = [whole] if whole else [sentence for sentence in sentences if terms & keywords(sentence.text)]
    return [span for sentence in behind or sentences for span in sentence.spans]
