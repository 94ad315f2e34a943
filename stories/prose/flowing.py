"""Making sentences of talk that came in bursts."""

from collections.abc import Sequence
from dataclasses import replace

from stories.lexicon import clauses, has, lexicon_for
from stories.prose.revisions import Cited
from stories.prose.tidying import finished, tidy

NEXT_TURN = 2
"""With or without the companion's between."""
SCRAP = 8


def flow(sentences: Sequence[Cited]) -> list[Cited]:
    """Tidied, less what she abandoned, and with a bare 那时候 joined to what it leads into."""
    told: list[Cited] = []
    lead: Cited | None = None
    for sentence in sentences:
        text = tidy(sentence.text)
        if has("lead_in", text) and len(clauses(text)) == 1:
            lead = replace(sentence, text=text)
        elif text := _less_abandoned(text):
            told.append(_led_in(lead, replace(sentence, text=text)))
            lead = None
    return told


def _led_in(lead: Cited | None, sentence: Cited) -> Cited:
    text, lexicon = sentence.text, lexicon_for(sentence.text)
    if not lead or has("opening", text) or sentence.first_turn.sequence - lead.first_turn.sequence > NEXT_TURN:
        return sentence
    return Cited(lead.text.removesuffix(lexicon.stop) + lexicon.comma + text, [*lead.spans, *sentence.spans])


def _less_abandoned(sentence: str) -> str:
    """Without a short last clause that trails off."""
    parts = clauses(sentence)
    if parts and has("abandoned", sentence) and len(parts[-1]) <= SCRAP and not has("negation", parts[-1]):
        rest = sentence[: sentence.rindex(parts[-1])]
        return finished(rest) if rest else ""
    return sentence
