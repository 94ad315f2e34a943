from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EvaluationConfig(AppConfig):
    name = "opsconfig.evaluation"
    verbose_name = _("Evaluation")

    def ready(self) -> None:
        from core.work import jobs, schedule
        from opsconfig.evaluation import baseline, runs

        jobs.handlers[runs.EVALUATE] = runs.evaluate
        jobs.handlers[baseline.TAKE] = baseline.fill_in
        jobs.queues[runs.EVALUATE] = jobs.queues[baseline.TAKE] = jobs.MEDIA_QUEUE
        schedule.every(900, runs.tidy)
