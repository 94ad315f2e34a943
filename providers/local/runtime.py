"""What the local adapters share: thread bounds and safe errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from providers.ports import ProviderError, Unavailable

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = max(1, min(4, _CORES // 2))
"""For one speech model. Half the cores at most: its threads stall each other whenever one has to wait for a core."""


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each native runtime has its own exception types.
        raise Unavailable(
            f"Could not load a model ({type(error).__name__}). Delete {folder} to fetch it anew."
        ) from error


@contextmanager
def running(name: str) -> Iterator[None]:
    """A runtime's own message may quote its input, so only the type is passed on."""
    try:
        yield
    except ProviderError:
        raise
    except Exception as error:
        raise Unavailable(f"{name} failed ({type(error).__name__})") from None


def onnx_session(file: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
