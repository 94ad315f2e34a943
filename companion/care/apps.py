from django.apps import AppConfig


class CareConfig(AppConfig):
    name = "companion.care"
