"""Which newly paired devices she has not been told of."""

from collections.abc import Iterable
from uuid import UUID

from companion.privacy.models import Announcement
from core.access import Scope
from core.models import AuditEvent

_GIST = 30
"""Characters of the announcement by which she has heard what matters."""


def unannounced(scope: Scope, on_device: UUID) -> list[UUID]:
    """Those paired after the one that she is using. Telling the new device's holder would not be telling her."""
    events = AuditEvent.objects.filter(elder_id=scope.elder.pk, action="device.paired").order_by("created_at")
    paired = [device for device in dict.fromkeys(events.values_list("target_id", flat=True)) if device]
    later = paired[paired.index(on_device) + 1 :] if on_device in paired else paired
    if not later:
        return []
    told = set(Announcement.objects.filter(elder=scope.elder).values_list("device_id", flat=True))
    return [device for device in later if device not in told]


def was_said(announcement: str, played: str) -> bool:
    return "".join(announcement.split())[:_GIST] in "".join(played.split())


def note_announced(scope: Scope, devices: Iterable[UUID]) -> None:
    rows = [Announcement(elder=scope.elder, device_id=device) for device in devices]
    Announcement.objects.bulk_create(rows, ignore_conflicts=True)
