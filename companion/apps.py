from django.apps import AppConfig
from django.utils.module_loading import import_string


class CompanionConfig(AppConfig):
    name = "companion"

    def ready(self) -> None:
        from companion import intake, keeper
        from core import jobs, keepers
        from memory import review
        from stories import polish

        keepers.registered.append(keeper)
        jobs.handlers[review.DELETED] = keeper.forget_memory
        # Only a process that extracts pays for loading the extractors.
        jobs.handlers[intake.EXTRACT] = lambda job: import_string("companion.extraction.job.extract")(job)
        jobs.handlers[polish.POLISH] = lambda job: import_string("companion.narrative.polishing.polish")(job)
