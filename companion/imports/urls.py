from django.urls import URLPattern, path

from companion.imports import api, views

elder_patterns = [
    path("imports/", views.imports, name="imports"),
    path("imports/<uuid:import_id>/", views.detail, name="import"),
    path("imports/<uuid:import_id>/preview/", views.preview, name="import_preview"),
    path("imports/<uuid:import_id>/reread/", views.read_again, name="reread_import"),
    path("imports/<uuid:import_id>/undo/", views.undo, name="undo_import"),
    path("imports/<uuid:import_id>/original/", views.original, name="import_original"),
]
urlpatterns: list[URLPattern] = []
_ONE = "subjects/<uuid:elder_id>/imports/<uuid:import_id>"
api_patterns = [
    path("subjects/<uuid:elder_id>/imports", api.ImportsView.as_view(), name="imports"),
    path(_ONE, api.ImportView.as_view(), name="import"),
    path(f"{_ONE}/confirm", api.ImportConfirmationView.as_view(), name="import-confirmation"),
    path(f"{_ONE}/original", api.ImportOriginalView.as_view(), name="import-original"),
]
