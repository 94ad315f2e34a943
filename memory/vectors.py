"""Giving memories their vectors, after they are saved and outside any transaction."""

from core.access import COMPANION, Purpose, access_elder
from core.models import Job
from memory.models import Memory
from memory.reading import readable
from providers import registry
from providers.ports import Embedder, ProviderError

JOB = "memory.embed"
BATCH = 32


def embed_missing(job: Job) -> None:
    """Until it has run, a memory is found by its keywords."""
    try:
        while _embed_batch(job, fallback=None):
            pass
    except ProviderError:
        # The built-in embedder serves whatever has no vector at all, and the job is still retried.
        while _embed_batch(job, fallback=registry.local_embedder()):
            pass
        raise


def _embed_batch(job: Job, fallback: Embedder | None) -> bool:
    scope = access_elder(COMPANION, job.elder_id, Purpose.EXTRACT)
    embedder = fallback or registry.embedder(remote_allowed=scope.remote_allowed)
    memories = readable(scope).exclude(status=Memory.Status.SUPERSEDED)
    behind = memories.filter(vector=None) if fallback else memories.exclude(embedder=embedder.id)
    batch = dict(behind.values_list("pk", "content")[:BATCH])
    vectors = embedder.embed(list(batch.values())) if batch else ()
    for (memory_id, content), vector in zip(batch.items(), vectors, strict=True):
        # It may have been deleted while the embedder worked.
        Memory.objects.filter(pk=memory_id, content=content).update(vector=vector.tobytes(), embedder=embedder.id)
    return bool(batch)
