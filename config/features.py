"""The routes that the apps in `settings.FEATURES` offer."""

from importlib import import_module
from importlib.util import find_spec
from typing import Literal

from django.conf import settings
from django.urls import URLPattern, URLResolver


def routes(kind: Literal["urlpatterns", "elder_patterns", "api_patterns"]) -> list[URLPattern | URLResolver]:
    modules = (import_module(f"{name}.urls") for name in settings.FEATURES if find_spec(f"{name}.urls"))
    return [pattern for module in modules for pattern in getattr(module, kind, ())]
