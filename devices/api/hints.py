"""In-call hints as hardware sees them."""

from rest_framework import serializers

from companion.hints.models import Fate, Trigger
from core.api.shapes import Body, Shape

ANSWERS = [Fate.APPLIED, Fate.UNSUPPORTED, Fate.FAILED, Fate.OVERTAKEN, Fate.EXPIRED]


class Hint(Shape):
    """Add `text` to the vendor's instructions, unless she has finished a later turn or the time has run out."""

    conversation_id = serializers.UUIDField(source="hint.conversation_id")
    revision = serializers.IntegerField(source="hint.revision", help_text="A higher one replaces a lower.")
    based_on_turn = serializers.IntegerField(source="hint.based_on_turn", help_text="The subtitle's sequence.")
    trigger = serializers.ChoiceField(Trigger.values, source="hint.trigger")
    text = serializers.CharField()
    expires_at = serializers.DateTimeField(source="hint.expires_at")
    expires_in_ms = serializers.IntegerField(help_text="For a device with no clock.")


class Acknowledgement(Body):
    outcome = serializers.ChoiceField(
        [fate.value for fate in ANSWERS], help_text="After `unsupported`, this conversation is sent no more hints."
    )
