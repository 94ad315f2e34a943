from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from core.custody import keepers
        from core.work import schedule
        from memory import expiry, keeper

        keepers.registered.append(keeper)
        schedule.every(24 * 3600, expiry.expire)
