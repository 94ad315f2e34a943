"""Ops staff edit the emergency numbers, and see which alerts reached no one. They see no one's words."""

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from companion.safety.models import Alert, CrisisNumbers
from companion.safety.scripts import NUMBERS
from core.admin import OpsAdmin
from core.notifications.models import Delivery


@admin.register(CrisisNumbers)
class CrisisNumbersAdmin(admin.ModelAdmin[CrisisNumbers]):
    fields = list_display = ("region", *NUMBERS)


@admin.register(Alert)
class AlertAdmin(OpsAdmin[Alert]):
    fields = list_display = ("created_at", "kind", "elder_id", "delivered", "acknowledged")
    readonly_fields = fields
    list_filter = ("kind",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Alert]:
        delivered = Delivery.objects.filter(notice=OuterRef("notice"), state=Delivery.State.DELIVERED)
        return super().get_queryset(request).select_related("notice").annotate(is_delivered=Exists(delivered))

    @admin.display(boolean=True, description=_("Delivered"))
    def delivered(self, alert: Alert) -> bool:
        return bool(vars(alert)["is_delivered"])

    @admin.display(boolean=True, description=_("Acknowledged"))
    def acknowledged(self, alert: Alert) -> bool:
        return not alert.is_open
