from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "companion.imports"

    def ready(self) -> None:
        from companion.imports import keeper, kinds, life, running, transcripts, undoing
        from companion.imports.models import Import
        from core.custody import keepers
        from core.work import jobs, schedule

        keepers.registered.append(keeper)
        kinds.registered[kinds.TRANSCRIPT] = transcripts.Transcripts()
        jobs.handlers[transcripts.READ] = life.handler(transcripts.read_later, Import.State.UPLOADED)
        jobs.handlers[life.STAGE] = life.handler(running.stage, Import.State.RUNNING)
        jobs.handlers[running.PART] = running.work_through
        jobs.handlers[undoing.UNDO] = undoing.carry_on
        schedule.every(24 * 3600, undoing.drop_unconfirmed)
