"""Chooses the adapter behind each port."""

from functools import cache

from providers.ports import Embedder


@cache
def local_embedder() -> Embedder:
    """Always the pinned model, which the built-in classifiers were trained on."""
    from providers.local.embedder import MiniLM

    return MiniLM()
