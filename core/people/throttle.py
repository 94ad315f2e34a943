"""Limits on guessing. They live in PostgreSQL, so that emptying Redis or losing it lifts none."""

import ipaddress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from core import clock
from core.errors import Throttled
from core.models import Attempt


@dataclass(frozen=True)
class Limit:
    name: str
    tries: int
    window: timedelta

    def spend(self, who: object) -> Attempt:
        """Count one try, or raise Throttled. Call it outside any transaction that a failed try rolls back."""
        key = self._key(who)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [key])
            recent = Attempt.objects.filter(key=key, created_at__gt=clock.now() - self.window)
            times = sorted(recent.values_list("created_at", flat=True))
            if len(times) >= self.tries:
                raise Throttled(int((times[0] + self.window - clock.now()).total_seconds()) + 1)
            return Attempt.objects.create(key=key)

    def forgive(self, who: object) -> None:
        Attempt.objects.filter(key=self._key(who)).delete()

    def _key(self, who: object) -> str:
        return salted_hmac(self.name, ascii(str(who)), algorithm="sha256").hexdigest()


def client_address(request: HttpRequest) -> str:
    """Behind our proxy the client is the last address that the proxy appended; earlier ones are the client's say-so."""
    address: str = request.META.get("REMOTE_ADDR", "")
    if settings.BEHIND_PROXY:
        try:
            return str(ipaddress.ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()))
        except ValueError:
            pass
    return address
