"""Embeddings from an endpoint."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import openai
from pydantic import BaseModel

from providers.ports import Unreadable, Vectors
from providers.remote import connection
from providers.remote.billing import billed
from providers.remote.settings import Endpoint

BATCH = 10
"""Qwen's endpoint takes no more in one request."""
MAX_CHARACTERS = 2000


class _Row(BaseModel):
    index: int = 0
    embedding: list[float]


class _Embeddings(BaseModel):
    data: list[_Row]
    usage: Any = None


class RemoteEmbedder:
    def __init__(self, endpoint: Endpoint) -> None:
        self.id = f"remote/{endpoint.model}"
        self._endpoint = endpoint

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, 0), np.float32)
        rows: list[list[float]] = []
        for start in range(0, len(texts), BATCH):
            # Endpoints refuse an empty input.
            batch = [text[:MAX_CHARACTERS].strip() or "." for text in texts[start : start + BATCH]]
            rows += connection.run(self._endpoint, partial(self._ask, batch), seconds=self._endpoint.timeout)
        if len({len(row) for row in rows}) == 1:
            lengths = np.linalg.norm(rows, axis=1, keepdims=True)
            if np.isfinite(lengths).all() and lengths.all():
                unit: Vectors = (np.array(rows) / lengths).astype(np.float32)
                return unit
        raise Unreadable(f"{self._endpoint.name}: the vectors are empty, uneven or not numbers")

    async def _ask(self, texts: list[str], client: openai.AsyncOpenAI) -> list[list[float]]:
        with billed(self._endpoint, texts) as bill:
            async with client.embeddings.with_streaming_response.create(
                model=self._endpoint.model, input=texts, encoding_format="float", extra_body=self._endpoint.extra_body
            ) as response:
                answer = _Embeddings.model_validate_json(await response.read())
            bill.read(answer.usage)
        rows = answer.data
        if len(rows) != len(texts):
            raise Unreadable(f"{len(rows)} vectors came back for {len(texts)} texts")
        return [row.embedding for row in sorted(rows, key=lambda row: row.index)]
