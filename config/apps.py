from django.apps import AppConfig
from django.utils.module_loading import import_string


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Nudges sent from any process must go to our broker.
        import config.celery  # noqa: F401
        from config import demo, portable
        from config.backup import aside
        from core.custody import ledger
        from core.work import jobs, schedule
        from opsconfig.evaluation import capabilities

        portable.list_tables()
        capabilities.examiners.append(lambda: import_string("config.examining.checks")())
        schedule.every(60, ledger.copy_out)
        schedule.every(24 * 3600, aside.expire)
        jobs.handlers[demo.VOICE_JOB] = lambda job: import_string("config.demo.voice.read_aloud")(job)
        jobs.queues[demo.VOICE_JOB] = jobs.MEDIA_QUEUE
