"""A real `weilu up` in a throwaway home, and the other processes that a benchmark starts."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
WEILU = [sys.executable, str(ROOT / "manage.py")]
LOOPBACK = "127.0.0.1"
START_SECONDS = 1800
"""The first start on a machine downloads the models."""
SETTLE_SECONDS = 150
IDLE_CORES = 0.04
LOG_CHARACTERS = 4000
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "OTEL_SDK_DISABLED": "true"}
"""ONNX Runtime's official builds report to Microsoft unless told not to."""
ROLES = ("web", "worker", "media", "scheduler", "keeper", "up")


@dataclass(frozen=True)
class Service:
    host: str
    """With its port."""
    process: psutil.Process
    start_seconds: float

    def processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        total = 0.0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total

    def memory(self) -> int:
        """PSS in bytes, which counts a shared page once. The worker is left out: it loads its models when it likes."""
        total = 0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                total += 0 if role(process) == "worker" else process.memory_full_info().pss
        return total

    def settle(self) -> None:
        """Waits out the start of the workers, or the extraction of the last calls."""
        # Long enough that a job which waits on a provider is not taken for the last.
        for _look in range(SETTLE_SECONDS // 3):
            before = self.cpu_seconds()
            time.sleep(3)
            if self.cpu_seconds() - before < IDLE_CORES * 3:
                return


@dataclass(frozen=True)
class Server(Service):
    environment: Mapping[str, str]

    def enrol(self, count: int, *, hardware: bool = False, wait_ms: int = 1500, past: bool = True) -> list[str]:
        """The device token of each new elder."""
        call = f"from benchmarks.rig.households import enrol; enrol({count}, {hardware}, {wait_ms}, {past})"
        command = [*WEILU, "shell", "--no-imports", "--command", call]
        done = subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE)
        return list(json.loads(done.stdout.splitlines()[-1]))


def role(process: psutil.Process) -> str:
    words = {word.rpartition(".")[2] for word in process.cmdline()}
    return next((name for name in ROLES if name in words), process.name())


def clean_environment() -> dict[str, str]:
    """Without whatever would lead to a real database, endpoint or proxy."""
    outside = ("WEILU_", "OPENAI_", "PIPECAT_", "OTEL_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    kept = {name: value for name, value in os.environ.items() if name == "WEILU_CACHE" or not name.startswith(outside)}
    direct = ",".join(filter(None, [LOOPBACK, os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]))
    return kept | NO_TELEMETRY | {"NO_PROXY": direct, "no_proxy": direct}


def get(host: str, path: str) -> bytes | None:
    """The body of a 200."""
    with suppress(OSError), closing(http.client.HTTPConnection(host, timeout=60)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.read() if response.status == 200 else None
    return None


@contextmanager
def running(command: Sequence[str], environment: Mapping[str, str]) -> Iterator[Service]:
    """The command must take --port, and answer /healthz once it is ready."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    host, began = f"{LOOPBACK}:{port}", time.monotonic()
    command = [*command, "--port", str(port)]
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(command, env=environment, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=log)
        try:
            while get(host, "/healthz") is None:
                if child.poll() is not None or time.monotonic() > began + START_SECONDS:
                    sys.exit(f"This did not start: {' '.join(command)}")
                time.sleep(0.05)
            yield Service(host, psutil.Process(child.pid), time.monotonic() - began)
        finally:
            died = child.poll() is not None
            child.terminate()
            child.wait()
            log.seek(0)
            logged = log.read().decode(errors="replace")
            if died or re.search("WARNING|ERROR|Traceback", logged):
                print(f"The end of its log:\n{logged[-LOG_CHARACTERS:]}", file=sys.stderr)


@contextmanager
def weilu_up(*options: str, settings: Mapping[str, str] | None = None, home: str | None = None) -> Iterator[Server]:
    """Give a home to start on the same data again."""
    with tempfile.TemporaryDirectory(prefix="weilu-benchmark-") as throwaway:
        environment = {**clean_environment(), **(settings or {}), "WEILU_HOME": home or throwaway}
        with running([*WEILU, "up", *options], environment) as launcher:
            yield Server(launcher.host, launcher.process, launcher.start_seconds, environment)
