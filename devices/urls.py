from django.urls import path, re_path

from devices import health
from devices.browser import her_memories, her_say, views
from devices.xiaozhi import ota

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("talk/", views.talk, name="talk"),
    path("talk/status/", views.status, name="talk-status"),
    path("talk/photo/", views.photo, name="talk-photo"),
    path("talk/me/", her_say.home, name="mine"),
    path("talk/me/speech/", her_say.speech, name="my_speech"),
    path("talk/me/memories/", her_memories.memories, name="my_memories"),
    path("talk/me/memories/clear/", her_memories.clear, name="clear_my_memories"),
    path("talk/me/memories/<uuid:memory_id>/correct/", her_memories.correct, name="correct_my_memory"),
    path("talk/me/memories/<uuid:memory_id>/delete/", her_memories.delete, name="delete_my_memory"),
    path("talk/me/undo/<uuid:wish_id>/", her_memories.undo, name="undo_my_wish"),
    path("talk/me/stories/", her_say.stories, name="my_stories"),
    path("talk/me/stories/<uuid:thread_id>/", her_say.story, name="my_story"),
    path("talk/me/stories/<uuid:thread_id>/played/", her_say.story_played, name="my_story_played"),
    path("talk/me/consents/", her_say.agreements, name="my_consents"),
    path("talk/me/consents/<slug:kind>/", her_say.agreement, name="my_consent"),
    # The firmware follows no redirect, so both spellings answer.
    re_path(r"^ota/?$", ota.check_in, name="ota"),
    re_path(r"^ota/activate/?$", ota.activate),
]
