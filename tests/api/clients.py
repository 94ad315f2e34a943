"""Callers of the API, and what they check in its answers."""

import json
from datetime import timedelta

from django.test import Client

from core import clock
from core.people import api_tokens, tokens
from devices.models import Device


class Caller(Client):
    def __init__(self, token=None):
        headers = {"Accept-Language": "en"} | ({"Authorization": f"Bearer {token}"} if token else {})
        super().__init__(enforce_csrf_checks=True, headers=headers)

    def send(self, method, path, body=None, **headers):
        """Bytes go as they are, anything else as JSON."""
        raw = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.generic(method, f"/api/v1/{path}", raw, "application/json", headers=named)

    def ok(self, method, path, body=None, status=200, **headers):
        response = self.send(method, path, body, **headers)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def results(self, path):
        return self.ok("GET", path)["results"]

    def refused(self, status, method, path, body=None, **headers):
        return error_of(self.send(method, path, body, **headers), status)


def bearer(user):
    return Caller(api_tokens.issue(user, "tests")[1])


def error_of(response, status):
    assert response.status_code == status, (response.request["PATH_INFO"], response.content)
    assert "no-store" in response["Cache-Control"]
    (error,) = response.json().values()
    assert set(error) == {"code", "message", "fields"}
    assert isinstance(error["code"], str) and error["message"]
    return error


def device(**fields):
    return Device.objects.create(token_digest=tokens.digest(tokens.new_token()), **fields)


def showing(code):
    return device(code=code, code_expires_at=clock.now() + timedelta(minutes=5))
