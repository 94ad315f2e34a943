"""Giving entries their terms and vectors, after the words are saved and outside any transaction."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import BigIntegerField, Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Now

from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import Forbidden, NotFound
from core.models import Consent, Elder, Job
from core.work import jobs
from core.work.schedule import in_batches
from memory.ranking import tags
from memory.ranking.query import passages
from memory.search.models import Entry, Layer
from memory.search.sources import EVERYONE, SOURCES, Wording, embeddable
from providers import registry
from providers.ports import Embedder, ProviderError

JOB = "search.index"
BATCH = 64
MOST_PIECES = 64
ANNOUNCED_FOR = timedelta(days=1)
_HERS = (Layer.MEMORY, Layer.TURN)

Choice = Callable[[Scope], Embedder | None]


def index_her_words(job: Job) -> None:
    """Whatever is new, and whatever another embedder read. An old vector serves until its successor is stored."""
    try:
        _catch_up(job.her_id, lambda scope: registry.embedder(remote_allowed=scope.remote_allowed), replacing=True)
    except ProviderError:
        # The built-in embedder serves whatever has no vector at all, and the job is still retried.
        with suppress(ProviderError):
            _catch_up(job.her_id, lambda _scope: registry.local_embedder(), replacing=False)
        _catch_up(job.her_id, lambda _scope: None, replacing=False)
        raise


def index_library() -> None:
    """Always by the built-in embedder, which every elder's words may reach."""
    embedder = registry.local_embedder()
    with suppress(ProviderError):
        for entry in _behind(EVERYONE, Layer.LIBRARY, embedder, replacing=True):
            _store([entry], SOURCES[Layer.LIBRARY].wordings(EVERYONE, [entry.row_id]), embedder)


def _maybe_behind() -> QuerySet[Elder]:
    """A few probes of an index for each elder. Only those who are left are worth an access check."""
    busy = Job.objects.filter(kind=JOB, elder=OuterRef("pk")).exclude(state=Job.State.DONE)
    agreed = Consent.objects.filter(elder=OuterRef("pk"), withdrawn_at=None)
    entries = Entry.objects.filter(owner=OuterRef("pk"), layer__in=_HERS, gone=False)

    def behind(remote_allowed: bool) -> Q:
        ranges = _stale(registry.embedder(remote_allowed=remote_allowed), replacing=True)
        return reduce(or_, (Q(Exists(entries.filter(one))) for one in ranges))

    remote = Q(Exists(agreed.filter(kind=Consent.Kind.PROVIDERS)))
    kept = Exists(agreed.filter(kind=Consent.Kind.CONVERSATIONS))
    elders = Elder.objects.filter(kept, ~Exists(busy), organisation__throwaway=False)
    return elders.filter((remote & behind(True)) | (~remote & behind(False)))


# After a change of embedder it is everyone, with all her words.
@in_batches(_maybe_behind, 2)
def sweep(elder_ids: list[UUID]) -> None:
    """Finds what no change announced: another embedder, a consent given again, a restored archive."""
    for elder_id in elder_ids:
        if scope := _scope(elder_id):
            embedder = registry.embedder(remote_allowed=scope.remote_allowed)
            if any(_due(scope, layer, embedder, replacing=True).exists() for layer in _HERS):
                jobs.enqueue(JOB, scope.elder)


@in_batches(lambda: Entry.objects.filter(gone=True, changed_at__lt=Now() - ANNOUNCED_FOR), 5000)
def tidy(entry_ids: list[int]) -> None:
    Entry.objects.filter(pk__in=entry_ids, gone=True, changed_at__lt=Now() - ANNOUNCED_FOR).delete()


@in_batches(Elder.objects.all, 200)
def restamp(elder_ids: list[UUID]) -> None:
    """Restored from another server, an entry may name a transaction yet to come, and would be news for ever."""
    coming = RawSQL("(SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint)", [], BigIntegerField())
    Entry.objects.filter(owner__in=[EVERYONE, *elder_ids], layer__in=Layer, writer__gt=coming).update(gone=F("gone"))


def _scope(elder_id: UUID) -> Scope | None:
    try:
        return access_elder(COMPANION, elder_id, Purpose.EXTRACT)
    except (NotFound, Forbidden):
        return None


def _catch_up(elder_id: UUID, choose: Choice, *, replacing: bool) -> None:
    for layer in _HERS:
        # Consent is asked again for each batch: it may be withdrawn while thousands are being sent.
        while scope := _scope(elder_id):
            embedder = choose(scope)
            batch = list(_due(scope, layer, embedder, replacing=replacing)[:BATCH])
            wordings = SOURCES[layer].wordings(elder_id, [entry.row_id for entry in batch])
            if not _store(batch, wordings, embedder):
                break


def _due(scope: Scope, layer: Layer, embedder: Embedder | None, *, replacing: bool) -> QuerySet[Entry]:
    allowed = embeddable(scope, layer).filter(pk=OuterRef("row_id"))
    return _behind(scope.elder.pk, layer, embedder, replacing=replacing).filter(Exists(allowed))


def _behind(owner: UUID, layer: Layer, embedder: Embedder | None, *, replacing: bool) -> QuerySet[Entry]:
    stale = reduce(or_, _stale(embedder, replacing=replacing))
    return Entry.objects.filter(stale, owner=owner, layer=layer, gone=False).only("row_id", "revision")


def _stale(embedder: Embedder | None, *, replacing: bool) -> list[Q]:
    """As ranges, since "not equal" cannot use an index, and a write must not cost more as the store grows."""
    ranges = [Q(edition__lt=tags.EDITION), Q(edition__gt=tags.EDITION)]
    if embedder:
        ranges += [Q(embedder__lt=embedder.id), Q(embedder__gt=embedder.id)] if replacing else [Q(embedder="")]
    return ranges


def _store(entries: list[Entry], wordings: dict[UUID, Wording], embedder: Embedder | None) -> int:
    """How many were stored. An entry whose words changed while the embedder worked has a new revision, and is left."""
    pieces = {key: passages(found.text, MOST_PIECES) if found.text else [] for key, found in wordings.items()}
    texts = [piece for own in pieces.values() for piece in own]
    rows = iter(embedder.embed(texts) if embedder and texts else ())
    vectors = {key: np.array(list(islice(rows, len(own))), np.float16) for key, own in pieces.items()}
    stored = 0
    for entry in entries:
        if (key := entry.row_id) in wordings:
            read = {embedder.id: vectors[key].astype(np.float32)} if embedder and pieces[key] else {}
            fields: dict[str, Any] = {"edition": tags.EDITION, "terms": wordings[key].terms(read)}
            if embedder:
                fields |= {"embedder": embedder.id, "width": vectors[key].shape[-1], "vectors": vectors[key].tobytes()}
            stored += Entry.objects.filter(pk=entry.pk, revision=entry.revision).update(**fields)
    return stored
