from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import retention, schedule
        from core.archive import sources

        sources.register()
        for work in retention.ROUNDS:
            schedule.every(24 * 3600, work)
