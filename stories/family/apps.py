from django.apps import AppConfig


class FamilyConfig(AppConfig):
    name = "stories.family"
