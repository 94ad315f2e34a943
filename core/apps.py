from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import retention, schedule
        from core.archive import sources

        sources.register()
        schedule.every(24 * 3600, retention.enforce)
