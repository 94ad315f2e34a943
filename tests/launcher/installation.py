"""Drives the real command line against a state folder of its own, as an operator would."""

import http.client
import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).resolve().parents[2]
WEILU = [sys.executable, str(CHECKOUT / "manage.py")]
PATIENCE_SECONDS = 300  # a first start downloads the models


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


class Command:
    """A command that is left running, with its output in files."""

    def __init__(self, words, environment, logs):
        self._out, self._err = logs.with_suffix(".out"), logs.with_suffix(".err")
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                words, env=environment, cwd=logs.parent, stdin=subprocess.PIPE, stdout=out, stderr=err
            )

    @property
    def stdout(self):
        return self._out.read_text()

    @property
    def stderr(self):
        return self._err.read_text()

    def printed(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.stdout)
            assert match or not ended, self.stderr
            return match

        return eventually(found)

    def finish(self):
        self.process.communicate(timeout=PATIENCE_SECONDS)
        return self

    @property
    def code(self):
        return self.process.returncode

    @property
    def port(self):
        return int(self.printed(r"ready at http://127\.0\.0\.1:(\d+)")[1])

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, ending):
        return next(child for child in psutil.Process(self.process.pid).children() if ending in child.cmdline())

    def get(self, path):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET", path)
            return connection.getresponse().status


class Installation:
    def __init__(self, home, logs, program=WEILU):
        self.program = program
        self.home = home
        self.logs = logs
        self.commands = []

    def start(self, *arguments, **settings):
        inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        environment = inherited | {"WEILU_HOME": str(self.home)} | settings
        self.commands.append(
            Command([*self.program, *arguments], environment, self.logs / f"command-{len(self.commands)}")
        )
        return self.commands[-1]

    def run(self, *arguments, **settings):
        return self.start(*arguments, **settings).finish()

    def up(self, *arguments, **settings):
        command = self.start("up", "--port", "0", *arguments, **settings)
        command.printed("Ctrl-C stops it")
        return command

    def python(self, code, **settings):
        return self.start("shell", "--no-imports", "--command", code, **settings)

    def server(self, program):
        return psutil.Process(int((self.home / "run" / f"{program}.pid").read_text()))

    def close(self):
        for command in self.commands:
            command.process.terminate()
            command.finish()
