from django.urls import include, path

from companion.portal import urls as companion
from config import features
from core.portal import urls as core
from devices.portal import urls as devices
from memory.portal import urls as memory
from stories.portal import urls as stories

elder_patterns = [
    *(pattern for app in (devices, companion, stories, memory, core) for pattern in app.elder_patterns),
    *features.routes("elder_patterns"),
]

urlpatterns = [
    *(pattern for app in (devices, core) for pattern in app.urlpatterns),
    *features.routes("urlpatterns"),
    path("elders/<uuid:elder_id>/", include(elder_patterns)),
]
