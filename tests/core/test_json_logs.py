import json
import logging

import pytest

from core.logs import JsonFormatter
from core.work import jobs
from tests.portal.family import url


@pytest.fixture
def lines(caplog, monkeypatch):
    monkeypatch.setattr(caplog.handler, "formatter", JsonFormatter())
    caplog.set_level(logging.INFO, "core")
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_a_failed_job_is_logged_with_its_ids_and_none_of_her_words(lines, mother, monkeypatch):
    def choke(job):
        raise ValueError(mother.name)

    monkeypatch.setitem(jobs.handlers, "test", choke)
    job = jobs.enqueue("test", mother)
    jobs.run(job.pk)
    (line,) = lines()
    assert (line["job_id"], line["elder_id"], line["error"]) == (str(job.pk), str(mother.pk), "ValueError")
    assert "choke" in line["traceback"] and mother.name not in str(line)


def test_a_request_is_logged_by_its_route_and_never_its_address(lines, client, mother, daughter):
    client.force_login(daughter)
    response = client.get(url("memories", mother), {"q": "s3cret"})
    client.get("/invitations/s3cret/")
    line = lines()[0]
    assert (line["request_id"], line["status"]) == (response["X-Request-ID"], 200)
    assert (line["elder_id"], line["route"]) == (str(mother.pk), "elders/<uuid:elder_id>/memories/")
    assert "s3cret" not in str(lines())
