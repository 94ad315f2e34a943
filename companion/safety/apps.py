from django.apps import AppConfig


class SafetyConfig(AppConfig):
    name = "companion.safety"

    def ready(self) -> None:
        from companion.safety import keeper
        from core.custody import keepers

        keepers.registered.append(keeper)
