from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import files, retention, schedule
        from core.archive import sources

        sources.register()
        schedule.every(60, files.sweep)
        for work in retention.ROUNDS:
            schedule.every(24 * 3600, work)
