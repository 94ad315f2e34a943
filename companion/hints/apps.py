from django.apps import AppConfig


class HintsConfig(AppConfig):
    name = "companion.hints"
