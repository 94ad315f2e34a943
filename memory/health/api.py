"""Health mentions over time."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Shape
from memory.health import trends

CATEGORY = "One of sleep, diet, activity, medication and discomfort."


class HealthFlag(Shape):
    category = serializers.CharField(help_text=CATEGORY)
    change = serializers.ChoiceField(["more_trouble", "less_mentioned"])
    text = serializers.CharField()
    recent_days = serializers.IntegerField()
    recent_talking_days = serializers.IntegerField()
    baseline_days = serializers.IntegerField()
    baseline_talking_days = serializers.IntegerField()


class HealthWeek(Shape):
    first_day = serializers.DateField()
    talking_days = serializers.IntegerField()
    trouble_days = serializers.IntegerField()
    other_days = serializers.IntegerField()
    noted_days = serializers.IntegerField(help_text="Days with a care note about it.")


class HealthMention(Shape):
    day = serializers.DateField()
    trouble = serializers.BooleanField()
    text = serializers.CharField(help_text="Empty for care staff, unless it is from a care note.")
    noted_by = serializers.CharField(help_text="Empty when she said it herself.")
    conversation_id = serializers.UUIDField(allow_null=True)
    turn_id = serializers.UUIDField(allow_null=True)


class HealthSeries(Shape):
    category = serializers.CharField(help_text=CATEGORY)
    weeks = HealthWeek(many=True)
    mentions = HealthMention(many=True)


class HealthReport(Shape):
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    talking_days = serializers.IntegerField()
    has_baseline = serializers.BooleanField()
    flags = HealthFlag(many=True)
    series = HealthSeries(many=True)


class HealthPeriod(Shape):
    weeks = serializers.IntegerField(min_value=1, max_value=52, default=trends.USUAL_PERIOD)


class HealthView(ApiView):
    @operation("health", "read_health", returns=HealthReport, parameters=[HealthPeriod])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """What she mentioned, not a diagnosis. It needs the health consent and the health permission, or gives 403."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return Response(HealthReport(trends.report(scope, **self.query(HealthPeriod))).data)
