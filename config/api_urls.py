"""Routes under /api/v1 are a promise: add to them, and never rename or remove one."""

from importlib import import_module

from django.conf import settings
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from core.api import schema

app_name = "api"
urlpatterns = [
    re_path(r"^(?:v1/?)?$", RedirectView.as_view(pattern_name="api:docs"), name="root"),
    path("v1/schema", schema.schema, name="schema"),
    path("v1/docs", schema.docs, name="docs"),
    *(path("v1/", include(f"{app}.api.urls")) for app in ("core", "devices", "companion", "memory", "stories")),
    *(path("v1/", include(import_module(f"{feature}.urls").api_patterns)) for feature in settings.FEATURES),
    re_path(r"", schema.UnknownRoute.as_view(), name="unknown"),
]
