from django.apps import AppConfig


class VikingConfig(AppConfig):
    name = "memory.viking"
