from django.apps import AppConfig


class ConsoleConfig(AppConfig):
    name = "opsconfig.console"
