from django.urls import URLPattern, path

from stories.listening import public

elder_patterns: list[URLPattern] = []
urlpatterns = [
    path("v/<slug:token>", public.listen, name="listen"),
    path("v/<slug:token>/voice.mp3", public.voice, name="listen_voice"),
]
api_patterns: list[URLPattern] = []
