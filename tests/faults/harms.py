"""The faults. Each lasts as long as its `with` block, and touches only what the stage started."""

import signal
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import psutil
import psycopg
import redis

from tests.launcher.installation import eventually

WEB, COURIER = "config.embedded.web", "config.embedded.courier"
BUSY_WAIT_SECONDS = 3
CLAIMS = "SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory'"
IN_A_TRANSACTION = "SELECT 1 FROM pg_stat_activity WHERE backend_xid IS NOT NULL"
CUT = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE usename = current_user AND pid <> pg_backend_pid()"""


def send(number, processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextmanager
def frozen(processes):
    try:
        send(signal.SIGSTOP, processes)
        yield
    finally:
        send(signal.SIGCONT, processes)


def await_a_bad_moment(stage, sql):
    """Most moments are idle, and a fault in one proves little."""
    deadline = time.monotonic() + BUSY_WAIT_SECONDS
    with stage.connect() as connection:
        while not connection.execute(sql).fetchone() and time.monotonic() < deadline:
            time.sleep(0.01)


@contextmanager
def killed(name, moment, stage):
    """The launcher is frozen meanwhile, or it would have the process back within a second."""
    eventually(lambda: len(stage.family(name)) > (name in ("worker", "postgres")))
    victims = stage.family(name)
    with frozen([stage.launcher]):
        await_a_bad_moment(stage, moment)
        send(signal.SIGKILL, victims)
        yield


@contextmanager
def job_killed(stage):
    children = eventually(lambda: stage.family("worker")[1:])
    await_a_bad_moment(stage, CLAIMS)
    send(signal.SIGKILL, children)
    yield


@contextmanager
def database_hanging(stage):
    with frozen(stage.family("postgres")):
        yield


@contextmanager
def connections_cut(stage):
    await_a_bad_moment(stage, IN_A_TRANSACTION)
    stage.query(CUT)
    yield


@contextmanager
def broker_emptied(stage):
    def empty():
        with suppress(redis.ConnectionError), redis.Redis.from_url(stage.broker_url) as broker:
            return broker.flushall()

    eventually(empty)
    yield
    eventually(empty)


@contextmanager
def providers(mood, stage):
    stage.providers.mood = mood
    yield
    stage.providers.mood = "well"


@contextmanager
def receiver_failing(stage):
    stage.receiver.status = 503
    yield
    stage.receiver.status = 200


def media_full(stage):
    return stage.media.full(lambda: stage.family(WEB))


def tables_full(stage):
    """No table can grow, while the write-ahead log still has room in its file."""
    return stage.disk.full(lambda: stage.family("postgres"))


@contextmanager
def log_full(stage):
    """The write-ahead log is used up too, on which PostgreSQL stops. It may not start again until there is room."""
    with stage.connect() as connection, tables_full(stage):
        with suppress(psycopg.Error):
            for _ in range(400):
                connection.execute("SELECT pg_logical_emit_message(false, 'filler', repeat('x', 1000000))")
        yield


@dataclass(frozen=True)
class Harm:
    name: str
    inflict: Callable
    weight: int
    """How many of it a round has."""
    spoken: float = 0
    """The share of the cries during it that are spoken, not typed."""
    kills: str = ""


def killing(title, name, moment, weight, spoken=0):
    return Harm(f"{title} killed", partial(killed, name, moment), weight, spoken, name)


HARMS = (
    killing("Daphne", WEB, IN_A_TRANSACTION, 1),
    killing("worker", "worker", CLAIMS, 1),
    killing("courier", COURIER, CLAIMS, 1),
    killing("Redis", "valkey-server", CLAIMS, 2),
    killing("PostgreSQL", "postgres", IN_A_TRANSACTION, 2, spoken=0.5),
    Harm("job's process killed", job_killed, 1),
    Harm("PostgreSQL hanging", database_hanging, 1),
    Harm("connections cut", connections_cut, 2),
    Harm("Redis emptied", broker_emptied, 2, spoken=0.5),
    Harm("providers hanging", partial(providers, "hanging"), 2, spoken=0.1),
    Harm("providers talking rubbish", partial(providers, "rubbish"), 3, spoken=0.1),
    Harm("webhook failing", receiver_failing, 1),
    Harm("media disk full", media_full, 1, spoken=1),
    Harm("database disk full", tables_full, 1, spoken=0.3),
    Harm("database disk and log full", log_full, 1, spoken=0.3, kills="postgres"),
)
