"""Periodic work, with a list standing in for the queue."""

from datetime import timedelta

import pytest

from core import clock
from core.models import Elder
from core.work import schedule
from tests.support.factories import ElderFactory

DAY = 24 * 3600


class Killed(BaseException):
    pass


@pytest.fixture
def queue(db, monkeypatch):
    messages = []
    monkeypatch.setattr(schedule, "chores", {})
    monkeypatch.setattr(schedule.run_one, "delay", lambda *arguments: messages.append(arguments))
    return messages


@pytest.fixture
def everyone(db):
    return sorted(ElderFactory(consents=[]).pk for _ in range(5))


def work_off(queue):
    while queue:
        schedule.run_one(*queue.pop(0))


def later(**span):
    return clock.at(clock.now() + timedelta(**span))


def daily_round(work):
    schedule.every(DAY, schedule.in_batches(Elder.objects.all, 2)(work))


def test_a_round_gives_up_the_worker_after_each_batch_and_runs_once_a_period(queue, everyone):
    batches = []
    daily_round(lambda ids: batches.append(ids))
    schedule.run_due()
    schedule.run_one(*queue.pop())
    assert batches == [everyone[:2]]
    queue *= 2
    schedule.run_due()
    work_off(queue)
    assert batches == [everyone[:2], everyone[2:4], everyone[4:]]
    with later(hours=23):
        schedule.run_due()
    assert not queue
    with later(hours=25):
        schedule.run_due()
        work_off(queue)
    assert batches[3:] == batches[:3]


def test_a_round_goes_on_from_the_batch_in_which_it_was_killed(queue, everyone):
    done, deaths = [], [everyone[2]]

    def work(ids):
        if ids[0] in deaths:
            raise Killed(deaths.pop())
        done.extend(ids)

    daily_round(work)
    schedule.run_due()
    with pytest.raises(Killed):
        work_off(queue)
    with later(minutes=3):
        schedule.run_due()
        work_off(queue)
    assert done == everyone


def test_plain_work_that_was_killed_does_not_wait_for_its_next_day(queue):
    tries = []

    def work():
        tries.append(1)
        if len(tries) == 1:
            raise Killed

    schedule.every(DAY, work)
    schedule.run_due()
    with pytest.raises(Killed):
        work_off(queue)
    for minutes in 3, 6:
        with later(minutes=minutes):
            schedule.run_due()
            work_off(queue)
    assert len(tries) == 2


def test_one_bad_row_costs_no_other_its_turn(queue, everyone):
    done = []

    def work(ids):
        if everyone[0] in ids:
            raise ValueError
        done.extend(ids)

    daily_round(work)
    schedule.run_due()
    work_off(queue)
    assert done == everyone[1:]
