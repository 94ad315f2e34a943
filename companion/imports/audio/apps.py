from django.apps import AppConfig


class AudioConfig(AppConfig):
    name = "companion.imports.audio"

    def ready(self) -> None:
        from companion.imports import causes, kinds, life
        from companion.imports.audio import keeper, kind, transcribing, uploading
        from companion.imports.models import Import
        from core.custody import keepers
        from core.sources import recordings
        from core.work import jobs, schedule

        kinds.registered[kind.Recording.name] = kind.Recording()
        causes.WORDINGS.update(kind.WORDINGS)
        keepers.registered.append(keeper)
        recordings.on_erase_all.append(keeper.erase_sound)
        jobs.handlers[transcribing.STEP] = life.handler(transcribing.step, Import.State.UPLOADED)
        jobs.queues[transcribing.STEP] = jobs.MEDIA_QUEUE
        schedule.every(3600, uploading.drop_abandoned)
