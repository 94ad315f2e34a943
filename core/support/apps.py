from django.apps import AppConfig


class SupportConfig(AppConfig):
    name = "core.support"
