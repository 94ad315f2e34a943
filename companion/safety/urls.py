from django.urls import URLPattern, path

from companion.safety import api, views

elder_patterns = [
    path("alerts/", views.listing, name="alerts"),
    path("alerts/<uuid:alert_id>/acknowledge/", views.acknowledge, name="acknowledge_alert"),
]
urlpatterns: list[URLPattern] = []

ALERTS = "subjects/<uuid:elder_id>/alerts"
api_patterns = [
    path(ALERTS, api.AlertsView.as_view(), name="alerts"),
    path(f"{ALERTS}/<uuid:alert_id>/acknowledge", api.AcknowledgementView.as_view(), name="acknowledge_alert"),
]
