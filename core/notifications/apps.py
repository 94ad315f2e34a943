from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "core.notifications"

    def ready(self) -> None:
        from core.custody import keepers
        from core.notifications import deliveries, keeper
        from core.work import schedule

        keepers.registered.append(keeper)
        schedule.every(30, deliveries.send_overdue)
        schedule.every(3600, keeper.sweep_spared)
