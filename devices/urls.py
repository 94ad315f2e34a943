from django.urls import path

from devices import health
from devices.browser import views

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("talk/", views.talk, name="talk"),
    path("talk/status/", views.status, name="talk-status"),
]
