"""An elder's devices, as her caregivers manage them."""

from uuid import UUID

from django.db import transaction
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from devices import models, pairing


class Device(Shape):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(models.Device.Kind.choices)
    name = serializers.CharField()
    board = serializers.CharField(help_text="As hardware reports it; empty for a browser.")
    firmware = serializers.CharField()
    paired_at = serializers.DateTimeField()
    last_seen_at = serializers.DateTimeField(allow_null=True)


class Pairing(Body):
    code = serializers.CharField(max_length=40, help_text="The six digits that the device shows.")
    name = serializers.CharField(max_length=60, allow_blank=True, default="")


class DeviceChange(Body):
    name = serializers.CharField(max_length=60, allow_blank=True, required=False)
    subject_id = serializers.UUIDField(required=False, help_text="Another elder whom the caller manages.")


class DevicesView(ApiView):
    @operation("devices", "list_devices", returns=Device(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        return self.listing(Device, pairing.devices_of(access_elder(self.user, elder_id, Purpose.VIEW)))

    @operation("devices", "pair_device", body=Pairing, returns=Device, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """Too many wrong codes give 429."""
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return Response(Device(pairing.pair(scope, **self.body(Pairing))).data, 201)


class DeviceView(ApiView):
    @operation("devices", "update_device", body=DeviceChange, returns=Device)
    @transaction.atomic
    def patch(self, request: Request, elder_id: UUID, device_id: UUID) -> Response:
        """Renames it, or rebinds it. Rebinding ends its call at once."""
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        pairing.access_device(scope, device_id)
        change = self.body(DeviceChange)
        if "name" in change:
            pairing.rename(scope, device_id, change["name"])
        to = access_elder(self.user, change.get("subject_id", elder_id), Purpose.MANAGE)
        return Response(Device(pairing.rebind(scope, device_id, to)).data)

    @operation("devices", "revoke_device")
    def delete(self, request: Request, elder_id: UUID, device_id: UUID) -> Response:
        """It stops working at once. What she said through it stays hers."""
        pairing.revoke(access_elder(self.user, elder_id, Purpose.MANAGE), device_id)
        return Response(status=204)
