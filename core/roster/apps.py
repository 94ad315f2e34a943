from django.apps import AppConfig


class RosterConfig(AppConfig):
    name = "core.roster"
