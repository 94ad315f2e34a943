"""Finding the few memories that bear on what she has just said."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from core.logs import describe
from memory.models import Memory
from memory.ranking import Candidate, rank
from providers import registry
from providers.ports import ProviderError, Vectors

logger = logging.getLogger(__name__)

EMBEDDING_DEADLINE_SECONDS = 1.0
# A thread waits on each remote answer, so there must be one for every call. They start only when needed.
_embedding = ThreadPoolExecutor(64, "recall")


async def relevant(text: str, memories: Sequence[Memory], *, remote_allowed: bool) -> list[Memory]:
    """It reads no database. With the embedder late or down, keywords alone decide."""
    if not memories:
        return []
    embedder_id, vector = "", None
    try:
        embedding = asyncio.wrap_future(_embedding.submit(_embed, text, {m.embedder for m in memories}, remote_allowed))
        embedder_id, vector = await asyncio.wait_for(embedding, EMBEDDING_DEADLINE_SECONDS)
    except (ProviderError, TimeoutError) as error:
        logger.warning("Recall went on without vectors: %s", describe(error))
    return await asyncio.to_thread(_rank, text, memories, embedder_id, vector)


def _embed(text: str, stored_by: set[str], remote_allowed: bool) -> tuple[str, Vectors]:
    embedder = registry.embedder(remote_allowed=remote_allowed)
    if embedder.id not in stored_by:
        embedder = registry.local_embedder()
    return embedder.id, embedder.embed([text])[0]


def _rank(text: str, memories: Sequence[Memory], embedder_id: str, vector: Vectors | None) -> list[Memory]:
    by_id = {str(memory.pk): memory for memory in memories}
    candidates = [
        Candidate(key, memory.content, memory.category, _vector_of(memory) if memory.embedder == embedder_id else None)
        for key, memory in by_id.items()
    ]
    return [by_id[key] for key in rank(text, vector, candidates)]


def _vector_of(memory: Memory) -> Vectors | None:
    return np.frombuffer(memory.vector, dtype=np.float32) if memory.vector else None
