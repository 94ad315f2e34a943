from importlib import import_module

from django.conf import settings
from django.urls import include, path

from companion.portal import urls as companion
from core.portal import urls as core
from devices.portal import urls as devices
from memory.portal import urls as memory
from stories.portal import urls as stories

features = [import_module(f"{feature}.urls") for feature in settings.FEATURES]
elder_patterns = [
    pattern for app in (devices, companion, stories, memory, core, *features) for pattern in app.elder_patterns
]

urlpatterns = [
    *(pattern for app in (devices, core, *features) for pattern in app.urlpatterns),
    path("elders/<uuid:elder_id>/", include(elder_patterns)),
]
