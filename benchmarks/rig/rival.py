"""Asking mem0, which runs in a process and an environment of its own."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.rig import peer
from benchmarks.rig.server import clean_environment
from providers import registry
from providers.ports import Vectors

Search = Callable[[str], tuple[float, list[str]]]


@contextmanager
def mem0_with(texts: Sequence[str], vectors: Vectors, meanwhile: Callable[[], None]) -> Iterator[Search]:
    """Its search, which gives the seconds that it took and what it found. `meanwhile` runs while it is filled."""
    python = peer.installed("mem0", "mem0-requirements.txt")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "texts.json").write_text(json.dumps(list(texts)), "utf-8")
        np.save(Path(folder, "vectors.npy"), vectors)
        command = [str(python), str(peer.FOLDER / "remember.py"), folder]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=clean_environment()) as process:

            def answer() -> dict[str, Any]:
                while process.stdout and (line := process.stdout.readline()):
                    message: dict[str, Any] = json.loads(line)
                    if "embed" not in message:
                        return message
                    vector = registry.local_embedder().embed([message["embed"]])[0]
                    print(json.dumps(vector.tolist()), file=process.stdin, flush=True)
                raise SystemExit("mem0 stopped")

            def search(text: str) -> tuple[float, list[str]]:
                print(json.dumps(text), file=process.stdin, flush=True)
                found = answer()
                return found["seconds"], found["found"]

            meanwhile()
            answer()
            yield search
