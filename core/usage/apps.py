from django.apps import AppConfig


class UsageConfig(AppConfig):
    name = "core.usage"

    def ready(self) -> None:
        from core.usage import meter, quotas, saving
        from core.work import schedule
        from providers import metering

        metering.listeners.append(meter.hear)
        schedule.every(600, quotas.review)
        schedule.every(24 * 3600, saving.tidy)
