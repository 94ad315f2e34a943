from django.apps import AppConfig


class ListeningConfig(AppConfig):
    name = "stories.listening"
