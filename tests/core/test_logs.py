import logging
import sys

from django.test import RequestFactory

from core.logs import DiscreetFormatter


def formatted(message, **fields):
    return DiscreetFormatter().format(logging.makeLogRecord({"msg": message, **fields}))


def test_an_error_is_logged_without_what_it_choked_on():
    words = "我的存折在枕头底下"
    try:
        try:
            int(words)
        except ValueError as cause:
            raise KeyError(words) from cause
    except KeyError as error:
        line = formatted(f"Task raised {error!r}", exc_info=sys.exc_info())
    assert "存折" not in line
    assert "KeyError" in line and "test_logs.py" in line


def test_a_request_is_logged_without_its_secret_link():
    request = RequestFactory().get("/invitations/s3cr3t/")
    assert "s3cr3t" not in formatted(f"Internal Server Error: {request.path}", request=request, status_code=500)
