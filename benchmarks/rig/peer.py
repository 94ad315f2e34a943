"""Installs a peer in an environment of its own, once, and runs benchmarks/peer/bot.py in Pipecat's."""

import hashlib
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.rig.caller import WAIT_MS
from benchmarks.rig.server import ROOT, Service, clean_environment, running

FOLDER = ROOT / "benchmarks" / "peer"


def installed(name: str = "Pipecat", pins: str = "requirements.txt") -> Path:
    """Its Python."""
    requirements = FOLDER / pins
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()[:12]
    environment = user_cache_path("weilu-benchmarks") / f"{name.lower()}-{digest}"
    python, complete = environment / "bin" / "python", environment / "complete"
    if not complete.exists():
        print(f"Installing {name} in {environment}", flush=True)
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-deps", "-r", requirements], check=True)
        complete.touch()
    return python


def started(python: Path, endpoint: str) -> AbstractContextManager[Service]:
    command = [str(python), str(FOLDER / "bot.py"), "--endpoint", endpoint, "--wait-ms", str(WAIT_MS)]
    return running(command, clean_environment())
