"""The pinned multilingual sentence embedder."""

from collections.abc import Sequence
from typing import Any

import ctranslate2
import numpy as np
import sentencepiece

from providers.local import store
from providers.local.catalogue import EMBEDDER
from providers.local.runtime import loading, running
from providers.once import once
from providers.ports import Vectors

DIMENSIONS = 384
MAX_TOKENS = 128
"""The length that it was trained at; the rest of a text is ignored."""
MAX_CHARACTERS = MAX_TOKENS * 16
BATCH = 16


@once
def _load() -> tuple[Any, Any]:
    folder = store.require(EMBEDDER)
    with loading(folder):
        pieces = sentencepiece.SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        return pieces, ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)


class MiniLM:
    id = "paraphrase-multilingual-MiniLM-L12-v2/int8"

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        if not texts:
            return vectors
        pieces, encoder = _load()
        with running("The embedder"):
            encoded = (pieces.encode(text[:MAX_CHARACTERS].encode(errors="ignore"), out_type=str) for text in texts)
            tokens = [["<s>", *text[: MAX_TOKENS - 2], "</s>"] for text in encoded]
            by_length = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
            for start in range(0, len(texts), BATCH):
                batch = by_length[start : start + BATCH]
                output = encoder.forward_batch([tokens[index] for index in batch])
                for index, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                    vectors[index] = states[: len(tokens[index])].mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
