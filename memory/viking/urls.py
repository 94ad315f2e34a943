from django.urls import URLPattern, path

from memory.viking import api, views

elder_patterns = [path("memories/viking/", views.copies, name="viking")]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path("subjects/<uuid:elder_id>/viking", api.SyncView.as_view(), name="viking"),
    path("viking/removals", api.RemovalsView.as_view(), name="viking-removals"),
]
