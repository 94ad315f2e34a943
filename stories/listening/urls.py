from django.urls import path

from stories.listening import api, public, views

elder_patterns = [
    path("stories/links/", views.listing, name="voice_links"),
    path("stories/<uuid:thread_id>/link/", views.link, name="voice_link"),
    path("stories/<uuid:thread_id>/link/voice.mp3", views.preview, name="voice_link_preview"),
    path("stories/<uuid:thread_id>/link/complete/", views.complete, name="complete_story"),
    path("stories/<uuid:thread_id>/link/revoke/", views.revoke, name="revoke_voice_link"),
]
urlpatterns = [
    path("v/<slug:token>", public.listen, name="listen"),
    path("v/<slug:token>/voice.mp3", public.voice, name="listen_voice"),
]
api_patterns = [
    path("subjects/<uuid:elder_id>/voice-links", api.VoiceLinksView.as_view(), name="voice-links"),
    path("story-threads/<uuid:thread_id>/voice-link", api.VoiceLinkView.as_view(), name="voice-link"),
    path("story-threads/<uuid:thread_id>/voice-gaps", api.GapsView.as_view(), name="voice-gaps"),
]
