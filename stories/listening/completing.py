"""Taking into a story the rest of what she said in the same breath, so that the whole turn can be played."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked
from core.models import Span, Turn
from core.sources import conversations, overlays
from stories import reading, review
from stories.listening import takes
from stories.models import StoryRevision, StoryThread
from stories.prose import tidying
from stories.prose.revisions import Cited, add_revision, stored_sentences


@dataclass(frozen=True)
class Gap:
    turn: Turn
    missing: list[tuple[int, int]]

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The whole turn, each piece with whether the story lacks it."""
        cuts = [0, *(cut for stretch in self.missing for cut in stretch), len(self.turn.text)]
        return [(overlays.shown(self.turn, *ends), ends in self.missing) for ends in pairwise(cuts)]


def gaps(scope: Scope, thread: StoryThread) -> list[Gap]:
    """None while the story is being revised, and none in a turn that holds anything hidden or withheld."""
    if not (scope.hears_voice and thread.latest and thread.latest.status == StoryRevision.Status.CONFIRMED):
        return []
    cited: dict[Turn, list[Span]] = defaultdict(list)
    for sentence in reading.sentences(scope, thread.latest_id):
        for span in takes.hers(sentence):
            cited[span.turn].append(span)
    withheld = set(reading.withheld_turns(scope).values_list("pk", flat=True))
    found = (Gap(turn, takes.left_out(turn, spans)) for turn, spans in cited.items() if overlays.audible(turn))
    return [gap for gap in found if gap.missing and gap.turn.pk not in withheld]


@transaction.atomic
def complete(scope: Scope, thread_id: UUID, *, version: int, turn_ids: Collection[UUID]) -> None:
    """Each missing stretch goes where she said it. The caregiver has read them, so the story stays confirmed."""
    scope = locked(scope, Purpose.EDIT)
    thread = review.as_seen(scope, thread_id, version)
    chosen = [gap for gap in gaps(scope, thread) if gap.turn.pk in turn_ids]
    if not chosen or len(chosen) != len(set(turn_ids)):
        raise ValidationError({"turn_ids": _("Tick at least one of these passages.")})
    sentences = [Cited.of(row) for row in stored_sentences(thread)]
    for gap in chosen:
        for start, end in gap.missing:
            text = tidying.finished(tidying.stripped(overlays.shown(gap.turn, start, end)))
            span = conversations.cite(scope, gap.turn, start, end)
            sentences.insert(_place(sentences, span), Cited(text, [span]))
    revision = add_revision(thread, sentences, written_by=str(scope.user)[:60])
    audit.record(scope, "story.revised", thread, revision=revision.number)
    review.confirm(scope, thread_id, version=thread.version)


def _place(sentences: list[Cited], new: Span) -> int:
    near = [(at, span) for at, one in enumerate(sentences) for span in one.spans if span.turn_id == new.turn_id]
    return max((at + 1 for at, span in near if span.start < new.start), default=near[0][0])
