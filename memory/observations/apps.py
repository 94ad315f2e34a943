from django.apps import AppConfig


class ObservationsConfig(AppConfig):
    name = "memory.observations"

    def ready(self) -> None:
        from core.custody import keepers
        from core.work import jobs
        from memory.observations import digesting, intake, keeper

        keepers.registered.append(keeper)
        jobs.handlers[intake.JOB] = digesting.digest
