from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SearchConfig(AppConfig):
    name = "memory.search"
    verbose_name = _("Library")

    def ready(self) -> None:
        from core.custody import keepers
        from core.work import jobs, schedule
        from memory import changes
        from memory.search import indexing, keeper

        keepers.registered.append(keeper)
        jobs.handlers[indexing.JOB] = indexing.index_her_words
        changes.follow_ups.append(indexing.JOB)
        schedule.every(5 * 60, indexing.sweep)
        schedule.every(5 * 60, indexing.index_library)
        schedule.every(24 * 60 * 60, indexing.tidy)
        schedule.every(24 * 60 * 60, indexing.restamp)
