"""Which of her recorded turns say a story's words, and nothing else.

Sound has no word boundaries here, so a turn is played whole or not at all.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from core.access import Scope
from core.models import Span, Speaker, Turn
from core.sources import overlays
from providers.text import fold
from stories import reading
from stories.models import StoryRevision, StorySentence
from stories.prose import tidying

_UNCITED = re.compile(f"[^{overlays.HIDDEN}\\s，,。.！!？?][^{overlays.HIDDEN}]*")


@dataclass(frozen=True)
class Telling:
    """What can be heard of one confirmed wording."""

    turns: list[Turn]
    heard: list[StorySentence]
    unheard: list[StorySentence]

    @property
    def is_synthetic(self) -> bool:
        """Typed words have a sound only if a machine read them aloud, as in the demo."""
        return any(turn.typed for turn in self.turns)


def tellings(scope: Scope, confirmed: Sequence[StoryRevision]) -> dict[UUID, Telling]:
    """By revision id. Words that have left the story since it was confirmed are not played."""
    latest = {revision.pk: revision.thread.latest_id for revision in confirmed}
    wordings: dict[UUID | None, list[StorySentence]] = defaultdict(list)
    rows = reading.readable(scope, StorySentence).filter(revision__in={*latest, *latest.values()})
    for sentence in rows.prefetch_related(overlays.SPAN_DETAILS, "spans__turn__recording"):
        wordings[sentence.revision_id].append(sentence)
    withheld = set(reading.withheld_turns(scope).values_list("pk", flat=True))
    found = {}
    for pk, latest_id in latest.items():
        playable = (_said_whole(wordings[pk]) & _said_whole(wordings[latest_id])) - withheld
        found[pk] = _telling(wordings[pk], playable if scope.hears_voice else set())
    return found


def _telling(sentences: list[StorySentence], playable: set[UUID]) -> Telling:
    """A sentence that she told on several days is heard once."""
    turns: dict[Turn, None] = {}
    heard, unheard = [], []
    for sentence in sentences:
        takes = [take for take in _takes(sentence) if all(turn.pk in playable for turn in take)]
        if takes:
            turns |= dict.fromkeys(max(takes, key=lambda take: any(turn in turns for turn in take)))
            heard.append(sentence)
        else:
            unheard.append(sentence)
    return Telling(list(turns), heard, unheard)


def _takes(sentence: StorySentence) -> list[list[Turn]]:
    """The turns in which she said it, by conversation, the earliest first."""
    takes: dict[UUID, list[Turn]] = defaultdict(list)
    for turn in sorted({span.turn for span in hers(sentence)}, key=lambda turn: (turn.said_at, turn.sequence)):
        takes[turn.conversation_id].append(turn)
    return list(takes.values())


def _said_whole(sentences: Iterable[StorySentence]) -> set[UUID]:
    cited: dict[Turn, list[Span]] = defaultdict(list)
    for sentence in sentences:
        for span in hers(sentence):
            if not sentence.written_by or _keeps(sentence.text, overlays.shown(span.turn, span.start, span.end)):
                cited[span.turn].append(span)
    return {turn.pk for turn, spans in cited.items() if overlays.audible(turn) and not left_out(turn, spans)}


def hers(sentence: StorySentence) -> list[Span]:
    return [span for span in sentence.spans.all() if span.turn.speaker == Speaker.ELDER]


def left_out(turn: Turn, spans: Iterable[Span]) -> list[tuple[int, int]]:
    """The stretches of a turn that these spans miss, other than fillers and asides."""
    rest = overlays.blank(turn.text, [(span.start, span.end) for span in spans])
    return [piece.span() for piece in _UNCITED.finditer(rest) if _letters(piece[0])]


def _keeps(reworded: str, quote: str) -> bool:
    """A caregiver who took a word out, a name perhaps, does not want it heard."""
    kept = iter(fold(reworded).lower())
    return all(letter in kept for letter in _letters(quote))


def _letters(said: str) -> list[str]:
    """Some fillers are known by their comma, and some by ending the text."""
    bare = tidying.stripped(tidying.stripped(said).strip(" ，,。.！!？?"))
    return [letter for letter in fold(bare).lower() if letter.isalnum()]
