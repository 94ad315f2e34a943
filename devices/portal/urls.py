from django.urls import path

from devices.portal import home, overview, views, wards

WARDS = "organisations/<uuid:organisation_id>/wards/"
WARD = f"{WARDS}<uuid:ward_id>/"

urlpatterns = [
    path("", home.home, name="home"),
    path(f"{WARDS}new/", wards.create, name="new_ward"),
    path(WARD, wards.screen, name="ward"),
    path(f"{WARD}settings/", wards.settings, name="ward_settings"),
    path(f"{WARD}invite/", wards.invite, name="invite_staff"),
    path(f"{WARD}staff/<uuid:member_id>/remove/", wards.remove_staff, name="remove_staff"),
    path(f"{WARD}tablets/<uuid:device_id>/", wards.lend, name="lend_tablet"),
    path(f"{WARD}tablets/<uuid:device_id>/remove/", wards.remove_tablet, name="remove_tablet"),
    path(f"{WARD}close/", wards.close, name="close_ward"),
]

elder_patterns = [
    path("", overview.overview, name="overview"),
    path("devices/", views.devices, name="devices"),
    path("devices/<uuid:device_id>/", views.change, name="device"),
    path("devices/<uuid:device_id>/revoke/", views.revoke, name="revoke_device"),
]
