"""Which subtitles are live, and ids for calls that may not be stored but must still be listened to."""

import secrets
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.utils.crypto import constant_time_compare, salted_hmac

from core import clock
from core.access import Scope

LIVE_FOR = timedelta(hours=1)
LONGEST_CALL = timedelta(hours=12)


def is_live(opened_at: datetime, offset_ms: int, active_at: datetime) -> bool:
    """With no offset, a subtitle is as old as the last sign that its call was going on."""
    said_at = opened_at + timedelta(milliseconds=offset_ms) if offset_ms else min(active_at, opened_at + LONGEST_CALL)
    return clock.now() - said_at <= LIVE_FOR


def unkept_id(scope: Scope, device_id: UUID) -> UUID:
    """The time of opening and a signature, since no row may say that the call took place."""
    head = int(clock.now().timestamp()).to_bytes(5) + secrets.token_bytes(3)
    return UUID(bytes=head + _signature(scope, device_id, head))


def opened_at(scope: Scope, device_id: UUID, conversation_id: UUID) -> datetime | None:
    """None unless `unkept_id` made it for this elder and device."""
    head, signature = conversation_id.bytes[:8], conversation_id.bytes[8:]
    is_ours = constant_time_compare(signature, _signature(scope, device_id, head))
    return datetime.fromtimestamp(int.from_bytes(head[:5]), UTC) if is_ours else None


def _signature(scope: Scope, device_id: UUID, head: bytes) -> bytes:
    return salted_hmac(__name__, scope.elder.pk.bytes + device_id.bytes + head, algorithm="sha256").digest()[:8]
