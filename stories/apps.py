from django.apps import AppConfig


class StoriesConfig(AppConfig):
    name = "stories"

    def ready(self) -> None:
        from core.custody import keepers
        from stories import keeper

        keepers.registered.append(keeper)
