from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from core import keepers, schedule
        from memory import expiry, keeper

        keepers.registered.append(keeper)
        schedule.every(24 * 3600, expiry.expire)
