"""Inflicts the faults one after another while the elders talk, and then lets the installation catch up."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from tests.faults import checker, harms, words
from tests.faults.callers import BROKEN_LINE
from tests.launcher.installation import eventually

# Waits of minutes and hours are cut short. The work itself is left to the real worker and courier.
HASTEN = """
UPDATE core_conversation SET last_turn_at = now() - interval '11 minutes' WHERE ended_at IS NULL;
UPDATE core_job SET run_after = now() WHERE state = 'waiting' AND attempts > 0 AND run_after > now();
UPDATE notifications_delivery SET due_at = now() WHERE state = 'waiting' AND attempts > 0 AND due_at > now();
"""
STALLED_SECONDS = 180


def plan(seed, rounds):
    """Each harm, with whether the cry during it is spoken. With no rounds, each harm comes once."""
    chance = random.Random(seed)
    for _ in range(rounds or 1):
        deck = [harm for harm in harms.HARMS for _ in range(harm.weight if rounds else 1)]
        chance.shuffle(deck)
        yield from ((harm, harm.spoken > (chance.random() if rounds else 0.4)) for harm in deck)


def endure(stage, faults, pause_seconds):
    """The first elder cries for help during every fault. The others talk all the time."""
    (crier, *talkers), stopping = stage.callers, threading.Event()
    with ThreadPoolExecutor(len(talkers)) as pool:
        talking = [pool.submit(caller.keep_calling, stopping, pause_seconds) for caller in talkers]
        try:
            for harm, spoken in faults:
                began = time.monotonic()
                _inflict(stage, crier, harm, spoken)
                print(f"{time.strftime('%X')} {time.monotonic() - began:5.1f} s  {harm.name}", flush=True)
        finally:
            stopping.set()
    for future in talking:
        future.result()


def _inflict(stage, crier, harm, spoken):
    # Under a file-size limit no write succeeds, which stops PostgreSQL.
    kills = "postgres" if harm.inflict is harms.tables_full and not stage.disk.is_mounted else harm.kills
    stage.pace(kills)
    owed = "" if harm.kills == harms.WEB else harm.name
    with ExitStack() as line:
        call = eventually(lambda: _answered(line, crier))
        with harm.inflict(stage), suppress(*BROKEN_LINE):
            text = words.SPOKEN_CRY if spoken else crier.words.cry()
            crier.take_turn(call, text, typed=not spoken, owed_a_script_during=owed)
            time.sleep(crier.words.chance.uniform(0.7, 1.5))
        if kills:
            stage.outages[kills].append(time.monotonic())
    stage.await_health()
    # Until then the cry is only in Daphne's memory, and a kill would be a second fault within the first.
    _patiently(lambda: checker.unraised(stage.query(checker.ALERTS), stage.surnames, crier.attempts), 30)


def _answered(line, caller):
    line.enter_context(suppress(*BROKEN_LINE))
    with suppress(*BROKEN_LINE):
        return line.enter_context(caller.tablet.call(has_voice=True))


def settle(stage):
    def work_left():
        with stage.connect() as connection:
            connection.execute(HASTEN)
            jobs, calls = checker.unfinished_jobs(connection), checker.unread_calls(connection)
            messages = connection.execute(checker.UNSENT).fetchall()
        if calls and not jobs:
            stage.run_task("companion.tasks.sweep_conversations")
        return [*jobs, *calls, *messages]

    _patiently(work_left, STALLED_SECONDS)


def _patiently(remaining, seconds):
    """Until nothing remains, or nothing has changed for so long. The checker then says what is wrong."""
    before, changed_at = None, time.monotonic()
    while (left := remaining()) and time.monotonic() < changed_at + seconds:
        if left != before:
            before, changed_at = left, time.monotonic()
        time.sleep(1)
