"""An elder's alerts. No route changes or deletes one."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from companion.safety import alerts, models, reading
from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Shape
from core.notifications.models import Delivery, Failure, Means


class DeliveryReceipt(Shape):
    recipient = serializers.CharField()
    means = serializers.ChoiceField(Means.choices)
    state = serializers.ChoiceField(Delivery.State.choices)
    attempts = serializers.IntegerField()
    delivered_at = serializers.DateTimeField(allow_null=True)
    failure = serializers.ChoiceField(Failure.choices, allow_blank=True)


class Alert(Shape):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(models.Alert.Kind.choices)
    sign = serializers.ChoiceField(models.Alert.Sign.choices, allow_blank=True)
    words = serializers.SerializerMethodField(help_text="Empty unless the viewer may read them.")
    created_at = serializers.DateTimeField()
    last_at = serializers.DateTimeField()
    times = serializers.IntegerField(help_text="Repeats are counted here, and send nothing.")
    acknowledged_at = serializers.DateTimeField(source="notice.acknowledged_at", allow_null=True)
    acknowledged_by = serializers.CharField(source="notice.acknowledged_by")
    receipts = serializers.SerializerMethodField()

    def get_words(self, alert: models.Alert) -> str:
        return reading.words(self.context["scope"], alert)

    @extend_schema_field(DeliveryReceipt(many=True))
    def get_receipts(self, alert: models.Alert) -> Any:
        return DeliveryReceipt(reading.receipts(alert), many=True).data


class AlertsView(ApiView):
    @operation("alerts", "list_alerts", returns=Alert(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Open ones first, then newest first. One about abuse is listed only for its safeguarding contact."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return self.paged(Alert, self.page(reading.with_receipts(scope)), scope=scope)


class AcknowledgementView(ApiView):
    @operation("alerts", "acknowledge_alert", returns=Alert)
    def post(self, request: Request, elder_id: UUID, alert_id: UUID) -> Response:
        """It ends the escalation. The first acknowledgement stands."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return Response(Alert(alerts.acknowledge(scope, alert_id), context={"scope": scope}).data)
