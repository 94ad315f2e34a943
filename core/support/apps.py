from django.apps import AppConfig


class SupportConfig(AppConfig):
    name = "core.support"

    def ready(self) -> None:
        from core import access
        from core.support import grants

        access.passes.append(grants.find)
