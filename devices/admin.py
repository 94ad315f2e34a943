from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from devices.models import Device


@admin.register(Device)
class DeviceAdmin(admin.ModelAdmin[Device]):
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
    list_filter = ("kind", "firmware")
    ordering = ("-last_seen_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Device]:
        return super().get_queryset(request).exclude(elder=None)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Device | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Device | None = None) -> bool:
        return False
