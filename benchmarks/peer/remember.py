"""mem0 with its default store, for benchmarks.recall. It runs in mem0's environment and speaks JSON lines.

Each vector is asked of the benchmark, so that both sides use the very same embedder. No language model is called.
"""

import json
import os
import sys
import time
import uuid
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(sys.argv[1])
os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(FOLDER))
ANSWERS, sys.stdout = sys.stdout, sys.stderr
HER = {"user_id": "elder"}


def tell(message: dict[str, Any]) -> None:
    print(json.dumps(message), file=ANSWERS, flush=True)


class SharedEmbedder:
    def embed(self, text: str, memory_action: str | None = None) -> Any:
        tell({"embed": text})
        return json.loads(input())


def loaded() -> Any:
    from mem0 import Memory

    texts, vectors = json.loads((FOLDER / "texts.json").read_text("utf-8")), np.load(FOLDER / "vectors.npy")
    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://unused.invalid"}}
    store = {"path": str(FOLDER / "qdrant"), "embedding_model_dims": vectors.shape[1]}
    memory = Memory.from_config(
        {
            "llm": unused,
            "embedder": unused,
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": str(FOLDER / "history.db"),
        }
    )
    memory.embedding_model = SharedEmbedder()
    # In bulk, as the other side is filled.
    payloads = [{"data": text, "text_lemmatized": text, **HER} for text in texts]
    memory.vector_store.insert(vectors.tolist(), payloads, [str(uuid.uuid4()) for _ in texts])
    return memory


def main() -> None:
    memory = loaded()
    tell({"ready": True})
    while line := sys.stdin.readline():
        began = time.perf_counter()
        found = memory.search(json.loads(line), top_k=3, filters=HER)["results"]
        tell({"seconds": time.perf_counter() - began, "found": [item["memory"] for item in found]})


if __name__ == "__main__":
    main()
