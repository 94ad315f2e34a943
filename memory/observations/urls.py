from django.urls import URLPattern, path

from memory.health import api as health_api
from memory.health import views as health_views
from memory.observations import api, views

elder_patterns = [
    path("observations/", views.observations, name="observations"),
    path("observations/<uuid:observation_id>/photo/", views.photo, name="observation_photo"),
    path("observations/<uuid:observation_id>/delete/", views.delete, name="delete_observation"),
    path("health/", health_views.health, name="health"),
]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path("subjects/<uuid:elder_id>/observations", api.ObservationsView.as_view(), name="observations"),
    path("subjects/<uuid:elder_id>/interests", api.InterestsView.as_view(), name="interests"),
    path("subjects/<uuid:elder_id>/health", health_api.HealthView.as_view(), name="health"),
    path("observations/<uuid:observation_id>", api.ObservationView.as_view(), name="observation"),
    path("observations/<uuid:observation_id>/photo", api.ObservationPhotoView.as_view(), name="observation-photo"),
]
