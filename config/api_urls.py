"""Routes under /api/v1 are a promise: add to them, and never rename or remove one."""

from django.urls import include, path, re_path
from django.views.generic import RedirectView

from config import features
from core.api import schema

app_name = "api"
urlpatterns = [
    re_path(r"^(?:v1/?)?$", RedirectView.as_view(pattern_name="api:docs"), name="root"),
    path("v1/schema", schema.schema, name="schema"),
    path("v1/docs", schema.docs, name="docs"),
    *(path("v1/", include(f"{app}.api.urls")) for app in ("core", "devices", "companion", "memory", "stories")),
    path("v1/", include(features.routes("api_patterns"))),
    re_path(r"", schema.UnknownRoute.as_view(), name="unknown"),
]
