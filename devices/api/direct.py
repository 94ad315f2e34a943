"""For hardware that talks straight to a voice vendor. These routes take a device's token, and nobody else's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, cast
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from companion.calling import subtitles
from companion.hints import hardware
from companion.hints.models import Fate
from core.access import COMPANION, Purpose, Scope, access_elder
from core.api.base import ApiView, operation
from core.api.errors import Refusal
from core.api.shapes import Body, Shape
from core.errors import Forbidden, NotFound
from core.models import Speaker
from devices import identity
from devices.api import hints
from devices.models import Device
from opsconfig.releases import persona_for
from providers.choices import BUILTIN, ENVIRONMENT, Choice

MOST_A_BATCH = 200
MOST_CHARACTERS = 10_000
LAST_SEQUENCE = 20_000


class DeviceAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Device]:
        scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
        device = identity.recognise(token.strip()) if scheme.lower() == "bearer" else None
        if device is None or device.elder_id is None:
            raise exceptions.AuthenticationFailed(_("This device is not paired."))
        return AnonymousUser(), device


class DeviceScheme(OpenApiAuthenticationExtension):
    target_class = DeviceAuthentication
    name = "deviceToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "The token that a paired device got from /ota/."}


class DeviceVendor(Shape):
    """What the bundle chooses for speech to speech. Where a field is empty, the device keeps its own setting."""

    provider = serializers.SerializerMethodField()
    model = serializers.CharField()
    voice = serializers.CharField()

    def get_provider(self, choice: Choice) -> str:
        return "" if choice.provider in (ENVIRONMENT, BUILTIN) else choice.provider


class DevicePersona(Shape):
    version = serializers.CharField()
    rules = serializers.CharField()
    end_of_turn_ms = serializers.IntegerField(help_text="Set it where the vendor really reads it.")
    bundle = serializers.IntegerField(help_text="The number of its agent bundle, or 0 if none is released.")
    release = serializers.IntegerField(help_text="The number of the release that chose the bundle, or 0.")
    vendor = DeviceVendor(source="providers.realtime")


class Opening(Shape):
    conversation_id = serializers.UUIDField(
        help_text="Always upload to it. When nothing may be kept, subtitles are read for emergencies and dropped."
    )
    persona = DevicePersona()
    authorized_context = serializers.CharField(help_text="Background about her, as text.")
    instructions = serializers.CharField(help_text="Persona and background as one prompt, exactly as our calls use it.")
    content_digest = serializers.CharField(source="snapshot.content_digest", allow_null=True)
    config_digest = serializers.CharField(source="snapshot.config_digest", allow_null=True)


class Subtitle(Body):
    sequence = serializers.IntegerField(min_value=0, max_value=LAST_SEQUENCE, help_text="Its place in spoken order.")
    speaker = serializers.ChoiceField(Speaker.choices)
    text = serializers.CharField(max_length=MOST_CHARACTERS, allow_blank=True)
    offset_ms = serializers.IntegerField(min_value=0, max_value=10**9, default=0, help_text="Since the opening.")
    confidence = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)
    final = serializers.BooleanField(default=True, help_text="One that is not final is ignored.")


class Batch(Body):
    subtitles = serializers.ListField(child=Subtitle(), max_length=MOST_A_BATCH)


class Receipt(Shape):
    stored = serializers.IntegerField(help_text="How many were new.")
    context_withdrawn = serializers.BooleanField(help_text="If true, end the vendor's session and open a new one.")
    hint = hints.Hint(required=False, help_text="Absent unless there is one. A device may ignore it.")


class DirectView(ApiView):
    authentication_classes = [DeviceAuthentication]
    permission_classes = [permissions.AllowAny]

    @property
    def device(self) -> Device:
        return cast(Device, self.request.auth)

    @contextmanager
    def her_scope(self) -> Iterator[Scope]:
        elder_id = cast(UUID, self.device.elder_id)
        with transaction.atomic():
            scope = access_elder(COMPANION, elder_id, Purpose.CONVERSE, lock=True)
            if not identity.is_bound(self.device.pk, elder_id):
                raise NotFound
            yield scope


class ConversationsView(DirectView):
    @operation("hardware", "open_conversation", returns=Opening, status=201)
    def post(self, request: Request) -> Response:
        """It also closes any conversation that this device left open."""
        try:
            with self.her_scope() as scope:
                opening = subtitles.open_conversation(scope, persona_for(scope.elder, self.device), self.device.pk)
                if opening.snapshot and opening.persona.switches.in_call_guidance:
                    hardware.switch_on(opening.conversation_id)
        except Forbidden:
            raise Refusal(403, "no_consent", _("There is no consent to use outside AI services.")) from None
        return Response(Opening(opening).data, 201)


class SubtitlesView(DirectView):
    @operation("hardware", "upload_subtitles", body=Batch, returns=Receipt)
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """Batches may repeat, come in any order, and come after the close. They are durable once this answers."""
        batch: list[dict[str, Any]] = self.body(Batch)["subtitles"]
        with self.her_scope() as scope:
            receipt = subtitles.add(scope, self.device.pk, conversation_id, [subtitles.Subtitle(**s) for s in batch])
            hint = hardware.offer(scope, conversation_id)
        return Response(Receipt(asdict(receipt) | ({"hint": hint} if hint else {})).data)


class HintView(DirectView):
    @operation("hardware", "acknowledge_hint", body=hints.Acknowledgement)
    def post(self, request: Request, conversation_id: UUID, revision: int) -> Response:
        """The first answer stands."""
        fate = Fate(self.body(hints.Acknowledgement)["outcome"])
        with self.her_scope() as scope:
            hardware.acknowledge(scope, self.device.pk, conversation_id, revision, fate)
        return Response(status=204)


class CloseView(DirectView):
    @operation("hardware", "close_conversation")
    def post(self, request: Request, conversation_id: UUID) -> Response:
        """At the end of the call, or at the next boot after a power cut. Harmless to repeat."""
        with self.her_scope() as scope:
            subtitles.close(scope, self.device.pk, conversation_id)
        return Response(status=204)
