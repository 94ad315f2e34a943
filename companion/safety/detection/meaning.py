"""The local embedder's view of a turn. It can only add detections, so it is never waited for long."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from core.logs import describe
from providers import registry
from providers.ports import Vectors

logger = logging.getLogger(__name__)

WAIT_SECONDS = 0.5
_THREADS = 2
_pool = ThreadPoolExecutor(_THREADS, "meaning")
_overdue: set[Future[Vectors]] = set()
_lock = threading.Lock()


def of(text: str) -> Vectors | None:
    """None while the embedder is loading, stuck or broken."""
    with _lock:
        _overdue.difference_update([future for future in _overdue if future.done()])
        if _overdue:
            return None
    future = _pool.submit(_embed, text)
    try:
        return future.result(WAIT_SECONDS)
    except TimeoutError:
        with _lock:
            _overdue.add(future)
    except Exception as error:
        logger.warning("Listening for emergencies without the embedder: %s", describe(error))
    return None


@lru_cache(maxsize=32)
def _embed(text: str) -> Vectors:
    """A reply drafted ahead of her turn leaves the vector ready for when the turn ends."""
    vector: Vectors = registry.local_embedder().embed([text])[0]
    return vector
