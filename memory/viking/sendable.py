"""What of hers may be in Viking. Nothing is sent that was not read through here just before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac

from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import NotFound
from core.models import Mark, SourceKind, Speaker, Turn
from core.sources import overlays
from memory import reading
from memory.graph.profile.reading import sentences
from memory.models import Deletion, Memory
from memory.viking.models import Identity
from providers.viking.port import Said
from providers.viking.settings import Store


def digest(content: object) -> str:
    """Keyed, so that no one can test a guess at her words against it."""
    return salted_hmac("memory.viking", repr(content), algorithm="sha256").hexdigest()


def is_allowed(scope: Scope) -> bool:
    return scope.keeps_words and scope.remote_allowed


def of(identity: Identity, store: Store) -> "Sendable | None":
    """None when nothing of hers may be there."""
    if store.leaving or identity.elder_id is None:
        return None
    try:
        scope = access_elder(COMPANION, identity.elder_id, Purpose.EXTRACT)
    except NotFound:
        return None
    # Viking would make health memories from a transcript, so without that consent she has the mirror alone.
    return Sendable(scope, store.sends_transcripts and scope.sees_health) if is_allowed(scope) else None


@dataclass(frozen=True)
class Sendable:
    scope: Scope
    by_session: bool

    def memories(self) -> QuerySet[Memory]:
        """Those whose words a session carries are left to Viking, so that no fact is written by both paths."""
        if not self.by_session:
            return self._sure()
        cited = Memory.spans.through.objects.filter(memory=OuterRef("pk"), span__turn__in=self._carried())
        return self._sure().exclude(Exists(cited))

    def profile(self) -> str:
        unsure = Memory.objects.filter(elder=self.scope.elder).exclude(doubt="")
        lines = sentences(self.scope).filter(observation=None).exclude(memories__in=unsure).prefetch_related(None)
        return "\n".join(lines.values_list("text", flat=True))

    def sessions(self, **only: UUID | None) -> Iterator[tuple[UUID, str]]:
        """Each call with a digest of its transcript. A turn's text never changes, so none need be read."""
        if self.by_session:
            parts = self._carried().filter(**only).order_by("conversation").values("conversation")
            order = ("sequence", "marks__start", "marks__id")
            rows: QuerySet[Any, Any] = parts.annotate(
                turns=ArrayAgg("pk", order_by=order), mends=ArrayAgg("marks__replacement", order_by=order)
            )
            for row in rows.iterator(100):
                yield row["conversation"], digest((row["turns"], row["mends"]))

    def transcript(self, conversation_id: UUID | None) -> list[Said]:
        turns = self._carried().filter(conversation=conversation_id) if self.by_session else []
        return [Said(overlays.shown(turn), int(turn.said_at.timestamp() * 1000)) for turn in turns]

    def _sure(self) -> QuerySet[Memory]:
        return reading.current(self.scope).filter(doubt="").exclude(content__contains=overlays.HIDDEN)

    def _carried(self) -> QuerySet[Turn]:
        """Her own turns alone: the companion's hold planned questions. Viking keeps them, so any doubt leaves one out.

        They wait for extraction, which finds doubts and wishes that the call missed. A turn behind a memory that was
        corrected, confirmed, deleted or doubted is left out, and the mirror takes what still stands.
        """
        elder = self.scope.elder
        automatic = self._sure().filter(confirmed_at=None, written_by="")
        others = Memory.objects.filter(elder=elder).exclude(pk__in=automatic)
        cited = Memory.spans.through.objects.filter(memory__in=others, span__turn=OuterRef("pk"))
        hidden = Mark.objects.filter(~Q(kind=Mark.Kind.MENDED), turn=OuterRef("pk"))
        cleared = Deletion.objects.filter(elder=elder, digest="", created_at__gte=OuterRef("said_at"))
        read = Turn.objects.filter(pk=OuterRef("pk"), conversation__extraction_runs__generation__gte=F("sequence"))
        return self.scope.turns().filter(
            Exists(read),
            ~Exists(cited),
            ~Exists(hidden),
            ~Exists(cleared),
            kind=SourceKind.CALL,
            speaker=Speaker.ELDER,
            doubtful=False,
            erasures=0,
            conversation__ended_at__isnull=False,
        )
