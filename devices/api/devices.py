"""An elder's devices, as her caregivers manage them."""

from uuid import UUID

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
    paired_at = serializers.DateTimeField()
    last_seen_at = serializers.DateTimeField(allow_null=True)


class Pairing(Body):
    code = serializers.CharField(max_length=40, help_text="The six digits that the device shows.")
    name = serializers.CharField(max_length=60, allow_blank=True, default="")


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
    @operation("devices", "revoke_device")
    def delete(self, request: Request, elder_id: UUID, device_id: UUID) -> Response:
        """It stops working at once. What she said through it stays hers."""
        pairing.revoke(access_elder(self.user, elder_id, Purpose.MANAGE), device_id)
        return Response(status=204)
