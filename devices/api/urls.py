from django.urls import path

from devices.api import devices

urlpatterns = [
    path("subjects/<uuid:elder_id>/devices", devices.DevicesView.as_view(), name="devices"),
    path("subjects/<uuid:elder_id>/devices/<uuid:device_id>", devices.DeviceView.as_view(), name="device"),
]
