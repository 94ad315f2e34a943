from django.apps import AppConfig
from django.utils.module_loading import import_string


class CompanionConfig(AppConfig):
    name = "companion"

    def ready(self) -> None:
        from companion import keeper
        from companion.calling import acts, correcting, intake
        from companion.grounding.secrets import find_secrets
        from core.custody import keepers
        from core.work import jobs, schedule
        from memory import review, wording
        from memory.observations import intake as observations
        from stories.prose import polish

        keepers.registered.append(keeper)
        acts.registered.append(correcting.Correcting)
        observations.secret_finders.append(find_secrets)
        wording.secret_finders.append(find_secrets)
        jobs.handlers[review.DELETED] = keeper.forget_memory
        schedule.every(3600, intake.sweep_everyone)
        # Only a process that extracts pays for loading the extractors.
        jobs.handlers[intake.EXTRACT] = lambda job: import_string("companion.extraction.job.extract")(job)
        jobs.handlers[polish.POLISH] = lambda job: import_string("companion.narrative.polishing.polish")(job)
