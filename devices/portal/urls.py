from django.urls import path

from devices.portal import home, overview, views

urlpatterns = [path("", home.home, name="home")]

elder_patterns = [
    path("", overview.overview, name="overview"),
    path("devices/", views.devices, name="devices"),
    path("devices/<uuid:device_id>/", views.change, name="device"),
    path("devices/<uuid:device_id>/revoke/", views.revoke, name="revoke_device"),
]
