"""Ops staff's record of the abuse alerts whose elder was erased. It holds no name and no words."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin
from core.notifications.models import Delivery, Notice


@admin.register(Notice)
class SparedNoticeAdmin(OpsAdmin[Notice]):
    about = _("Alerts about abuse outlive the elder’s erasure. They hold no name and no words.")
    fields = list_display = ("created_at", "event", "erased_elder", "delivered", "acknowledged_at")
    readonly_fields = fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[Notice]:
        return super().get_queryset(request).filter(elder=None).prefetch_related("deliveries")

    @admin.display(boolean=True, description=_("Delivered"))
    def delivered(self, notice: Notice) -> bool:
        return notice.was_delivered or any(sent.state == Delivery.State.DELIVERED for sent in notice.deliveries.all())
