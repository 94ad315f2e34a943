"""Runs a trial in a process of its own, under a cap on memory and time."""

import asyncio
import inspect
import os
import resource
import signal
import sys
import traceback
from contextlib import suppress

import psutil
from django.db import transaction

from tests.limits.home import Home
from tests.limits.table import MB, TRIALS

WALL_SECONDS_A_CPU_SECOND = 20


def try_the_edge(row, mother, daughter):
    """The child borrows the test's transaction, while this process waits. Returns what it cost."""
    trial, held = TRIALS[row.constant], psutil.Process().memory_info()
    if (child := os.fork()) == 0:
        try:
            _cap(trial, held)
            for amount, expected in [(row.figure, True), (row.figure + trial.step, False)][trial.counts_up :]:
                with transaction.atomic():
                    taken = trial.takes(Home(mother, daughter), amount)
                    taken = asyncio.run(taken) if inspect.iscoroutine(taken) else taken
                    transaction.set_rollback(True)
                assert taken is expected, f"{amount:,} was {'taken' if taken else 'refused'}"
        except BaseException:
            traceback.print_exc()
            sys.stderr.flush()
            os._exit(1)
        os._exit(0)
    _child, status, used = os.wait4(child, 0)
    assert os.waitstatus_to_exitcode(status) == 0
    return f"{used.ru_utime + used.ru_stime:.1f} s, {max(0, used.ru_maxrss * 1024 - held.rss) // MB} MB"


def _cap(trial, held):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (trial.cpu_seconds, trial.cpu_seconds))
    signal.alarm(trial.cpu_seconds * WALL_SECONDS_A_CPU_SECOND)
    with suppress(AttributeError):  # Only Linux counts a process's data.
        resource.setrlimit(resource.RLIMIT_DATA, (held.data + trial.memory, held.data + trial.memory))
