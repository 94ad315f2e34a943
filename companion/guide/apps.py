from django.apps import AppConfig


class GuideConfig(AppConfig):
    name = "companion.guide"
