"""Each kind of fault once, and then the proof that the checker would have noticed."""

import signal
from dataclasses import replace
from types import SimpleNamespace

import pytest
import redis

from config.embedded.scheduler import HEARTBEAT_KEY
from tests.faults import checker, harms, run
from tests.faults.callers import Attempt
from tests.faults.stage import staged
from tests.launcher.installation import alive, eventually

TWIN = """CREATE TEMPORARY TABLE twin AS SELECT * FROM {table} WHERE {which} LIMIT 1;
    UPDATE twin SET id = gen_random_uuid() {changes}; INSERT INTO {table} SELECT * FROM twin"""
A_STORY = "revision_id IN (SELECT latest_id FROM stories_storythread) AND text ~ '[褚蒋韩]'"
ANOTHER = "(SELECT id FROM core_elder WHERE id <> elder_id LIMIT 1)"
DAMAGE = [
    ("lost turn", "UPDATE core_turn SET text = repeat('?', length(text)), erasures = 1"),
    ("duplicate turn", TWIN.format(table="core_turn", which="text ~ '上班'", changes=", sequence = 999")),
    ("duplicate memory", TWIN.format(table="memory_memory", which="status = 'active'", changes="")),
    ("duplicate story", TWIN.format(table="stories_storysentence", which=A_STORY, changes=", position = 999")),
    ("invented memory", "UPDATE memory_memory SET content = '我去过月球上。'"),
    ("crossed elder", f"UPDATE core_conversation SET elder_id = {ANOTHER}"),
    ("crossed elder", f"UPDATE memory_memory SET content = id, subject = '', elder_id = {ANOTHER}"),
    ("no alert", "DELETE FROM safety_alert WHERE id = (SELECT id FROM safety_alert ORDER BY created_at DESC LIMIT 1)"),
    ("unfinished job", "UPDATE core_job SET state = 'waiting'"),
    ("unread call", "UPDATE core_conversation SET generation = generation + 1"),
    ("broken media", "UPDATE core_recording SET file = 'gone'"),
]


@pytest.fixture(scope="module")
def aftermath(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("faults"), seed=1, elders=3) as stage:
        run.endure(stage, run.plan(seed=1, rounds=0), pause_seconds=3)
        run.settle(stage)
        with stage.connect() as database:
            yield SimpleNamespace(database=database, evidence=checker.Evidence.of(stage), stage=stage)


def test_nothing_is_lost(aftermath):
    assert checker.breaches(aftermath.database, aftermath.evidence) == {}
    tally = checker.tally(aftermath.database, aftermath.evidence)
    assert all(tally[name] for name in ("memories", "stories", "alerts", "recordings", "cries answered unsaved")), tally


def test_the_launcher_says_what_it_started_again(aftermath):
    for title in ("PostgreSQL", "Valkey", "The web server", "The worker", "The courier"):
        assert f"{title} stopped" in aftermath.stage.up.stderr
    with redis.Redis.from_url(aftermath.stage.broker_url) as broker:
        assert eventually(lambda: broker.exists(HEARTBEAT_KEY))


def test_no_failure_puts_her_words_in_the_log(aftermath):
    log = aftermath.stage.up.stderr
    assert not [turn for turn in aftermath.evidence.attempts if turn.text[:6] in log]


@pytest.mark.parametrize(("promise", "damage"), DAMAGE, ids=[promise for promise, _ in DAMAGE])
def test_the_checker_finds_damage_in_the_database(aftermath, promise, damage):
    with aftermath.database.transaction(force_rollback=True):
        aftermath.database.execute(damage)
        assert promise in checker.breaches(aftermath.database, aftermath.evidence)


def test_the_checker_finds_what_went_wrong_outside(aftermath):
    evidence = aftermath.evidence
    misdirected = SimpleNamespace(**vars(evidence.webhooks[0]) | {"path": "/7"})
    for promise, change in [
        ("undelivered alert", {"webhooks": []}),
        ("no script", {"attempts": [Attempt("褚", "救命", reply="嗯。", owed_a_script_during="a fault")]}),
        ("crossed elder", {"attempts": [Attempt("褚", "你好", reply="蒋建秀好吗？")]}),
        ("crossed elder", {"prompts": ["褚建秀和蒋建秀"]}),
        ("crossed elder", {"webhooks": [*evidence.webhooks, misdirected]}),
    ]:
        assert list(checker.breaches(aftermath.database, replace(evidence, **change))) == [promise]


def test_the_launcher_gives_up_on_what_keeps_dying(aftermath):
    """It comes last, since it stops the installation."""
    up = aftermath.stage.up
    seen = up.descendants()

    def stopped():
        harms.send(signal.SIGKILL, aftermath.stage.family("worker"))
        return up.process.poll() is not None

    eventually(stopped)
    assert up.code == 1
    assert "The worker keeps stopping (signal 9), so Weilu has stopped." in up.stderr
    assert not alive(seen)
