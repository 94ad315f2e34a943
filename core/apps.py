from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core.archive import sources
        from core.custody import retention
        from core.media import files
        from core.work import schedule

        sources.register()
        schedule.every(60, files.sweep)
        for work in retention.ROUNDS:
            schedule.every(24 * 3600, work)
