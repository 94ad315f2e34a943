"""The serializers that several apps share. Docstrings on serializers and handlers are published in the schema."""

from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.models import Derived, SourceKind, Speaker
from core.sources import overlays

Shape = serializers.Serializer[Any]

JSON_TYPES: dict[type, type] = {
    serializers.BooleanField: bool,
    serializers.IntegerField: int,
    serializers.CharField: str,
    serializers.ChoiceField: str,
    serializers.UUIDField: str,
}
MAX_FAULTS = 20


# DRF would drop a misspelt field and take 7 for a name. Either would save something that the caller did not mean.
class Body(Shape):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            faults = ((name, [fault]) for name, value in data.items() if (fault := self._fault(name, value)))
            if found := dict(islice(faults, MAX_FAULTS)):
                raise serializers.ValidationError(found)
        return super().to_internal_value(data)

    def _fault(self, name: str, value: object) -> str:
        if name not in self.fields:
            return _("There is no such field.")
        for field_class, json_type in JSON_TYPES.items():
            if isinstance(self.fields[name], field_class) and value is not None and type(value) is not json_type:
                return _("This value is of the wrong type.")
        return ""


class ErrorDetail(Shape):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.CharField(help_text="For people, in the language of Accept-Language.")

    def get_fields(self) -> dict[str, Any]:
        # A serializer's own `fields` stands in the way of declaring this one.
        messages = serializers.ListField(child=serializers.CharField())
        faults = serializers.DictField(child=messages, help_text="Messages by field, such as sentences.0.text.")
        return super().get_fields() | {"fields": faults}


class Error(Shape):
    error = ErrorDetail()


class Person(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()


class Source(Shape):
    """The words that something rests on, set in the rest of their turn."""

    conversation_id = serializers.UUIDField()
    turn_id = serializers.UUIDField()
    start = serializers.IntegerField(help_text="In code points of the turn as it was said, before any masking.")
    end = serializers.IntegerField()
    before = serializers.CharField()
    quote = serializers.CharField()
    after = serializers.CharField()
    kind = serializers.ChoiceField(SourceKind.choices)
    speaker = serializers.ChoiceField(Speaker.choices)
    speaker_name = serializers.CharField()
    said_at = serializers.DateTimeField()
    doubtful = serializers.BooleanField(help_text="It may have been misheard.")
    offset_ms = serializers.IntegerField(allow_null=True, help_text="Where the turn begins in an imported recording.")


# For rows read with `overlays.SPAN_DETAILS` prefetched.
class Sourced(Shape):
    sources = serializers.SerializerMethodField()

    @extend_schema_field(Source(many=True))
    def get_sources(self, row: Derived) -> Any:
        return Source(overlays.sources(row.spans.all()), many=True).data
