import threading
from datetime import timedelta

import pytest
import redis
from django.db import connection, transaction

from core import clock, tasks
from core.models import Job
from core.work import jobs
from tests.support.factories import ElderFactory


@pytest.fixture
def work(monkeypatch):
    def handle_with(handler):
        monkeypatch.setitem(jobs.handlers, "test", handler)

    return handle_with


@pytest.fixture
def broker(settings):
    client = redis.Redis.from_url(settings.REDIS_URL)
    client.flushall()
    yield client
    client.close()


def test_a_job_is_nudged_only_once_it_is_committed(transactional_db, broker):
    elder = ElderFactory()
    with transaction.atomic():
        job = jobs.enqueue("test", elder)
        assert broker.llen("celery") == 0
    assert str(job.pk).encode() in broker.lpop("celery")


def test_the_sweep_finds_a_job_whose_nudge_was_lost(transactional_db, broker):
    job = jobs.enqueue("test", ElderFactory())
    broker.flushall()
    tasks.sweep_jobs()
    assert str(job.pk).encode() in broker.lpop("celery")


def test_workers_leave_a_replays_jobs_alone(transactional_db, broker):
    jobs.enqueue("test", ElderFactory(organisation__throwaway=True))
    tasks.sweep_jobs()
    assert broker.llen("celery") == 0


def test_a_finished_job_does_not_run_again(mother, work):
    runs = []
    work(runs.append)
    job = jobs.enqueue("test", mother)
    tasks.run_job(str(job.pk))
    tasks.run_job(str(job.pk))
    assert len(runs) == 1


def test_a_failure_waits_its_turn_then_dies_without_her_words(mother, work):
    def fail(job):
        raise ValueError("我的密码")

    work(fail)
    job = jobs.enqueue("test", mother)
    jobs.run(job.pk)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts) == (Job.State.WAITING, 1)

    jobs.drain(mother)
    job.refresh_from_db()
    assert (job.state, job.attempts, job.error) == (Job.State.DEAD, jobs.MAX_ATTEMPTS, "ValueError")

    work(lambda job: None)
    assert jobs.retry(Job.objects.all()) == 1
    jobs.run(job.pk)
    assert Job.objects.get().state == Job.State.DONE


def test_a_job_that_keeps_killing_its_worker_ends_as_dead(mother, work):
    def die(job):
        raise SystemExit

    work(die)
    job = jobs.enqueue("test", mother)
    for days in range(jobs.MAX_ATTEMPTS):
        with clock.at(clock.now() + timedelta(days=days)), pytest.raises(SystemExit):
            jobs.run(job.pk)
    jobs.drain(mother)
    assert Job.objects.get().state == Job.State.DEAD


def test_a_slow_job_is_not_taken_by_a_second_worker(transactional_db, work):
    job = jobs.enqueue("test", ElderFactory())
    runs = []

    def second_worker():
        with clock.at(clock.now() + timedelta(days=1)):
            jobs.run(job.pk)
        connection.close()

    def slow(running):
        runs.append(running)
        if len(runs) == 1:
            thread = threading.Thread(target=second_worker)
            thread.start()
            thread.join()

    work(slow)
    jobs.run(job.pk)
    assert len(runs) == 1


def test_heavy_jobs_have_their_own_queue(transactional_db, broker, monkeypatch):
    monkeypatch.setattr(jobs, "queues", {"test": jobs.MEDIA_QUEUE})
    jobs.enqueue("test", ElderFactory())
    tasks.sweep_jobs()
    assert (broker.llen("celery"), broker.llen(jobs.MEDIA_QUEUE)) == (0, 2)


def test_a_job_may_be_about_no_one(db, monkeypatch):
    ran = []
    monkeypatch.setitem(jobs.handlers, "test", ran.append)
    job = jobs.enqueue("test", None)
    assert list(jobs.due()) == [job]
    jobs.run(job.pk)
    assert ran == [job]
