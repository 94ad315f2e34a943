from django.urls import path, re_path

from devices import health
from devices.browser import views
from devices.xiaozhi import ota

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("talk/", views.talk, name="talk"),
    path("talk/status/", views.status, name="talk-status"),
    # The firmware follows no redirect, so both spellings answer.
    re_path(r"^ota/?$", ota.check_in, name="ota"),
    re_path(r"^ota/activate/?$", ota.activate),
]
