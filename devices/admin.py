from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import OpsAdmin
from devices.models import Device


@admin.register(Device)
class DeviceAdmin(OpsAdmin[Device]):
    """Ops staff see which devices are alive, but no code or name, and cannot bind one to an elder."""

    list_display = fields = readonly_fields = (
        "id",
        "kind",
        "board",
        "firmware",
        "elder_id",
        "paired_at",
        "last_seen_at",
    )
    list_filter = ["kind", "firmware"]
    ordering = ["-last_seen_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Device]:
        return super().get_queryset(request).exclude(elder=None, ward=None)
